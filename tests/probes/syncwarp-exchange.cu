// Lanes exchange values through shared memory.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ unsigned cell[128];
  cell[t] = t;
  for (int step = 1; step < 32; step *= 2) {
    __syncwarp();
    unsigned other = cell[t ^ step];
    __syncwarp();
    cell[t] = cell[t] * 3 + other;
  }
  out[t] = cell[t];
}
