// One lane of each warp adds for all its active lanes.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ unsigned counts[4];
  if (t < 4) counts[t] = 100 * t;
  __syncthreads();
  if (t % 3 != 1) {
    unsigned active = __activemask(), leader = __ffs(active) - 1, first = 0;
    if (t % 32 == leader) first = atomicAdd(&counts[t / 32], __popc(active));
    out[t] = __shfl_sync(active, first, leader) + __popc(active & ((1u << t % 32) - 1));
  }
}
