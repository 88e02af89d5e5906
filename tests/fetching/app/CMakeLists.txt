cmake_minimum_required(VERSION 3.24)
project(fetching CXX CUDA)

include(FetchContent)
FetchContent_Declare(lanes URL ${CMAKE_SOURCE_DIR}/../lanes.tar)
FetchContent_MakeAvailable(lanes)

add_custom_command(OUTPUT shifted.cu DEPENDS generate.sh COMMAND sh ${CMAKE_SOURCE_DIR}/generate.sh >shifted.cu)
add_executable(program main.cu host.cpp shifted.cu)
target_compile_definitions(program PRIVATE OPERATION=max)
target_include_directories(program PRIVATE ../elsewhere)
target_include_directories(program SYSTEM PRIVATE ${lanes_SOURCE_DIR})
