include flags.mk

objects = src/vectors.o src/factor.o app/main.o

program: $(objects)
	$(NVCC) $(GPU_FLAGS) $^ -o $@ -lcublas

%.o: %.cu
	$(NVCC) $(GPU_FLAGS) -dc $< -o $@

%.o: %.cpp
	$(NVCC) $(GPU_FLAGS) -c $< -o $@
