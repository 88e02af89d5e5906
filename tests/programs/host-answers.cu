// What the host asks of the runtime, the driver and libcu++.
#include <cuda.h>
#include <cuda/std/limits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>

template <class Half> void print_limits() {
  using Limits = cuda::std::numeric_limits<Half>;
  for (Half value : {Limits::min(), Limits::max(), Limits::lowest(), Limits::epsilon(), Limits::round_error(), Limits::infinity(), Limits::denorm_min()})
    printf("%a ", double(float(value)));
  printf("%d %d %d %d %d\n", Limits::digits, Limits::digits10, Limits::max_digits10, Limits::min_exponent, Limits::max_exponent);
}

int main() {
  int version, major, minor, is_tcc, next = 0;
  cudaRuntimeGetVersion(&version);
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&is_tcc, cudaDevAttrTccDriver, 0);
  cuDeviceComputeCapability(&major, &minor, 0);
  printf("%d %d %d %d %d\n", version >= 11000 && version < 20000, properties.unifiedAddressing, is_tcc, major, minor);

  CUdeviceptr parts[2];
  cudaFree(0), cuMemAlloc(&parts[0], 64);
  parts[1] = parts[0];
  parts[next++] += 16;
  printf("%d %d %d\n", next, int(size_t(parts[0]) - size_t(parts[1])), cuMemAlloc(nullptr, 4) == CUDA_ERROR_INVALID_VALUE);
  print_limits<__half>(), print_limits<__nv_bfloat16>();
}
