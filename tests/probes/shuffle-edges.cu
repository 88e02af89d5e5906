// Lanes, steps and widths at and past their limits.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned v = t * 5 + 1, sum = 0;
  for (int width = 1; width <= 32; width *= 2) {
    sum = sum * 31 + __shfl_sync(~0u, v, (int)t * 3 - 40, width);
    sum = sum * 31 + __shfl_up_sync(~0u, v, t % 37, width);
    sum = sum * 31 + __shfl_down_sync(~0u, v, t % 41, width);
    sum = sum * 31 + __shfl_xor_sync(~0u, v, t % 43, width);
  }
  out[t] = sum;
}
