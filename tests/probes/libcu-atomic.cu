// libcu++'s atomics and standard library.
#include <cuda/atomic>
#include <cuda/std/limits>
#include <cuda/std/type_traits>

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ int total, least;
  if (t == 0) total = 0, least = cuda::std::numeric_limits<int>::max();
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block>(total).fetch_add(t, cuda::memory_order_relaxed);
  cuda::atomic_ref<int, cuda::thread_scope_block>(least).fetch_min(500 - (int)t);
  __syncthreads();
  out[t] = total + least * 65536 + cuda::std::is_same<int, unsigned>::value;
}
