// A kernel with two launch bounds, and a vector store with a cache hint.

extern "C" __global__ void __launch_bounds__(128, 4) probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  if (t < 32) __stcg(reinterpret_cast<uint4 *>(out) + t, make_uint4(t, t * 2, t * 3, t * 4));
  __syncthreads();
  uint2 pair = __ldcv(reinterpret_cast<uint2 *>(out) + t / 2);
  __nanosleep(40);
  __syncthreads();
  out[t] = pair.x * 1000 + pair.y;
}
