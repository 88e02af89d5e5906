NVCC = nvcc
ARCH = sm_80
FLAGS = -O2 -arch=$(ARCH) -Xcompiler -Wall -lineinfo

saxpy: saxpy.cu
	$(NVCC) $(FLAGS) $< -o $@
