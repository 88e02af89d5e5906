all: program symbol.o
program: main.cu lenient.cuh
	nvcc -std=c++17 main.cu -o program
symbol.o: symbol.cu
	nvcc -arch=sm_80 --default-stream per-thread -c symbol.cu
