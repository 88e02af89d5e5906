// Matches on 64-bit keys and on floats, where -0 and 0 differ.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  int all_same, some_same;
  unsigned mask = __match_all_sync(~0u, (unsigned long long)(t / 32) << 40, &all_same) ^ __match_all_sync(~0u, t / 48, &some_same) >> 1;
  out[t] = __match_any_sync(~0u, (unsigned long long)(t % 3) << 33) * 3 + __match_any_sync(~0u, t % 2 ? 0.0f : -0.0f) + mask +
           all_same + 2 * some_same + 4 * __uni_sync(~0u, t < 40);
}
