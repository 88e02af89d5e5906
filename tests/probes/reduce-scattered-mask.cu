// Reductions over scattered lanes, signed and unsigned.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned members = __ballot_sync(~0u, t * 7 % 5 < 3);
  if (t * 7 % 5 < 3)
    out[t] = __reduce_min_sync(members, (int)t - 70) + __reduce_max_sync(members, t - 70) * 3 + __reduce_xor_sync(members, t * t) * 5 +
             __reduce_or_sync(members, 1u << t % 29) * 7 + __reduce_and_sync(members, t | 9) * 11 + __reduce_add_sync(members, (int)t);
}
