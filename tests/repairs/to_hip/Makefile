all: program symbol.o
program: main.cu lenient.cuh
	nvcc -std=c++17 main.cu -o program
symbol.o: symbol.cu
	nvcc --default-stream per-thread -c symbol.cu
