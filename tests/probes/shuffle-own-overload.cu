// The project overloads a shuffle for its own type, and calls both.

struct Pair { unsigned key; float value; };
__device__ Pair __shfl_down_sync(unsigned mask, Pair p, int step) {
  return {__shfl_down_sync(mask, p.key, step), __shfl_down_sync(mask, p.value, step)};
}

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  Pair p = __shfl_down_sync(~0u, Pair{t, t * 2.0f}, 2);
  out[t] = p.key * 1000 + (unsigned)p.value + (__shfl_down_sync(~0u, t, 30) << 20);
}
