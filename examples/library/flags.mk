NVCC ?= nvcc
GPU_FLAGS = -std=c++17 -Iinclude -gencode arch=compute_80,code=sm_80 \
            -gencode arch=compute_90,code=sm_90 -Xcompiler=-fPIC,-Wall --maxrregcount 64
