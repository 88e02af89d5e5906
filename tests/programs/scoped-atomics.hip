// clang's atomic builtins, and a constant table that only the host declares.
#include <cstdio>
#include <hip/hip_runtime.h>

static const int weights[] = {2, 3, 5, 7};

__global__ void gather(int *out) {
  int weight = weights[threadIdx.x % 4], none = 0;
  __hip_atomic_fetch_add(out, weight, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  __hip_atomic_fetch_max(out + 1, weight, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __atomic_fetch_or(out + 2, 1 << weight, __ATOMIC_RELAXED);
  if (__hip_atomic_compare_exchange_strong(out + 3, &none, 9, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT))
    __hip_atomic_fetch_add(out + 4, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

int main() {
  int *out, got[5];
  (void)hipMalloc(&out, sizeof got);
  (void)hipMemset(out, 0, sizeof got);
  gather<<<1, 64>>>(out);
  (void)hipMemcpy(got, out, sizeof got, hipMemcpyDeviceToHost);
  for (int value : got) printf("%d\n", value);
}
