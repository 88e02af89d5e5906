// A sum over the block: each warp, then the first warp over the partial sums.

__device__ int warp_sum(int v) {
  for (int step = warpSize / 2; step > 0; step /= 2) v += __shfl_down_sync(0xffffffff, v, step);
  return v;
}

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ int partial[32];
  int sum = warp_sum(t * t);
  if (t % warpSize == 0) partial[t / warpSize] = sum;
  __syncthreads();
  int total = t < blockDim.x / warpSize ? partial[t % warpSize] : 0;
  if (t < warpSize) total = warp_sum(total);
  out[t] = t % 32 == 0 ? sum * 7 + total : 0;
}
