// Asynchronous copies to shared memory.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ unsigned first[128], second[128];
  out[t] = t * 3;
  __syncthreads();
  __pipeline_memcpy_async(&first[t], &out[127 - t], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  auto block = cooperative_groups::this_thread_block();
  cooperative_groups::memcpy_async(block, second, out, sizeof second);
  cooperative_groups::wait(block);
  out[t] = first[t] + 1000 * second[t ^ 5];
}
