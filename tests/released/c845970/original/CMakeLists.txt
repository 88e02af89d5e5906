cmake_minimum_required(VERSION 3.21)
project(peak LANGUAGES CXX CUDA)
add_executable(peak src/peak.cu)
