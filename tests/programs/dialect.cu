// What nvcc takes and clang doesn't.
#include <cstdio>
#include <cuda/std/complex>

struct Count {
  int value;
  __host__ __device__ Count() {}
  __host__ __device__ int twice() const;
};
int Count::twice() const { return 2 * value; }

struct Scale {
  __device__ Scale(int by) : by(by) {}
  int by;
};

template <int N> struct Row {
  const int *cells;
  __device__ Row(const int *cells) : cells(cells) {}
  template <int At> __device__ int at(int more) const { return cells[At % N] + more; }
};

template <class R> __device__ int second(const int *cells) {
  R row(cells + 1);
  return row.at<1>(100);
}

__global__ void fill(int *out, int by) {
  __shared__ Count counts[4];
  __shared__ dim3 places[4];
  uint3 place = threadIdx;
  dim3 block = blockIdx;
  float4 sum = {7};
  counts[place.x].value = place.x * Scale(by).by + block.x;
  places[place.x] = dim3(place.x, 5, 6);
  __syncthreads();
  int cells[4] = {1, 2, 3, 4}, *mine = out + 8 * (4 * block.x + place.x);
#pragma unroll
  mine[0] = counts[3 - place.x].twice();
  mine[1] = places[3 - place.x].x + places[0].z;
  mine[2] = sum.x + 10 * sum.y + 100 * sum.w;
  mine[3] = second<Row<3>>(cells);
  unsigned a = 0x01ff8003u * (place.x + 1), b = 0x02ff7f03u + block.x;
  asm("vset4.u32.u32.lt %0, %1, %2, %3;" : "=r"(mine[4]) : "r"(a), "r"(b), "r"(0x55555555));
  asm("vset4.u32.u32.ge.add %0, %1, %2, %3;" : "=r"(mine[5]) : "r"(a), "r"(b), "r"(10));
  cuda::std::complex<float> z(place.x + 1, 2), quotient = z * z * conj(z) / z;
  mine[6] = lroundf(quotient.real() + 100 * quotient.imag());
  mine[7] = lroundf(1000 * abs(exp(z)));
}

int main() {
  int *out, blocks = 2;
  cudaMallocManaged(&out, 64 * sizeof(int));
  fill<<<dim3{blocks, 1, 1}, 4>>>(out, 3);
  cudaDeviceSynchronize();
  for (int i = 0; i < 64; i++) printf("%d%c", out[i], i % 8 == 7 ? '\n' : ' ');
}
