// Sums of 256 bits modulo a number. The carry passes through calls, macros and loops, and a predicate through statements.
#include <cstdio>

#define SUBTRACT_NEXT(to, a, b) asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(to) : "r"(a), "r"(b))

__device__ __forceinline__ unsigned add_first(unsigned a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ __forceinline__ unsigned add_next(unsigned a, unsigned b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__global__ void grow(unsigned *out) {
  unsigned a[8], less[8], t = threadIdx.y * blockDim.x + threadIdx.x;
  for (int i = 0; i < 8; i++) a[i] = i < 7 ? ~0u - t * i : t;
  for (int round = 0; round < 40; round++) {
    a[0] = add_first(a[0], a[0]);
#pragma unroll
    for (int i = 1; i < 8; i++) a[i] = add_next(a[i], a[i]);
    asm volatile("sub.cc.u32 %0, %1, 0x7654321;" : "=r"(less[0]) : "r"(a[0]));
#pragma unroll
    for (int i = 1; i < 8; i++) SUBTRACT_NEXT(less[i], a[i], 0x7fedcba9u);
    asm volatile("{ .reg .pred %fits; .reg .u32 borrow;");
    asm volatile("subc.u32 borrow, 0, 0; setp.eq.u32 %fits, borrow, 0;");
#pragma unroll
    for (int i = 0; i < 8; i++) asm volatile("@%fits mov.b32 %0, %1;" : "+r"(a[i]) : "r"(less[i]));
    asm volatile("}");
  }
  for (int i = 0; i < 8; i++) atomicAdd(&out[i], a[i] * (t + 1));
}

int main() {
  unsigned *out, host[8];
  cudaMalloc(&out, sizeof host), cudaMemset(out, 0, sizeof host);
  grow<<<1, dim3(16, 6)>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (unsigned word : host) printf("%08x\n", word);
}
