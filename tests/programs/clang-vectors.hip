// Clang's vectors and their builtins. It runs on the host, so it needs no GPU with either compiler.
#include <hip/hip_runtime.h>
#include <cstdio>

typedef float Quad __attribute__((ext_vector_type(4)));
typedef __attribute__((ext_vector_type(3))) short Triple;
using Words = int __attribute__((ext_vector_type(4)));
typedef unsigned char Bytes __attribute__((vector_size(16)));

__host__ __device__ Quad mix(Quad a) {
  Quad first = {1.5f}, all = 2;
  a += first * all - 1.0f;
  a.y = -a[3];
  return __builtin_elementwise_max(__builtin_shufflevector(a, all, 1, 0, 5, 2), -all) / 2.0f;
}

__global__ void run(Quad *values) {
  __shared__ Quad kept[32];
  kept[threadIdx.x] = mix(values[threadIdx.x]);
  values[threadIdx.x] = kept[0];
}

int main() {
  Quad mixed = mix(Quad{3, 5, 7, 9});
  Words whole = (__builtin_convertvector(mixed, Words) << 2) + (mixed > 1.0f);
  Bytes bytes = (Bytes)mixed;
  Triple triple = {1, 2};
  triple = ~triple;
  for (int i = 0; i < 4; i++) printf("%g %d %d\n", mixed[i], whole[i], bytes[4 * i + 3]);
  printf("%d %d %d %d\n", triple.x + triple.z, int(sizeof triple), int(alignof(Quad)), int(sizeof bytes));
}
