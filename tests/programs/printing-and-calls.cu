// printf, the heap, recursion and virtual calls in a kernel.
#include <cstdio>

struct Shape {
  __device__ virtual float area() const = 0;
};
struct Square : Shape {
  float side;
  __device__ Square(float side) : side(side) {}
  __device__ float area() const override { return side * side; }
};
struct Dot : Shape {
  __device__ float area() const override { return 0; }
};

// Each depth has a shuffle of its own.
__device__ __noinline__ int sum_down(int value, int step) { return step ? sum_down(value + __shfl_xor_sync(~0u, value, step), step / 2) : value; }

__global__ void talk(const char *name) {
  Shape *shape = threadIdx.x % 2 ? (Shape *)new Square(threadIdx.x) : new Dot;
  int sum = sum_down(int(shape->area()), 16);
  free(shape);
  if (threadIdx.x == 33) printf("%s: %5d|%-4x|%.3f|%lld|%c|100%%\n", name, sum, 255, 1 / 3.0, -1ll << 40, 'z');
}

int main() {
  char *name;
  cudaMalloc(&name, 8), cudaMemcpy(name, "squares", 8, cudaMemcpyHostToDevice);
  printf("%d\n", cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20) == cudaSuccess);
  talk<<<1, 64>>>(name);
  return cudaDeviceSynchronize() != cudaSuccess;
}
