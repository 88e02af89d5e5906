// The halves of each warp work apart, each under its own mask.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned mask = t % 32 < 16 ? 0x0000ffffu : 0xffff0000u;
  out[t] = __ballot_sync(mask, t % 3) ^ __reduce_add_sync(mask, t) ^ __shfl_sync(mask, t, 5, 16) << 20 ^ __all_sync(mask, t != 50) << 30;
}
