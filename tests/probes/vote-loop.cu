// Each warp loops until its own lanes are done.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned left = t * 37 % (t / 32 * 9 + 5), rounds = 0;
  while (__any_sync(~0u, left > 0)) {
    left -= left > 0;
    rounds += 1 + __popc(__ballot_sync(~0u, left & 1));
  }
  out[t] = rounds;
}
