// min and max of a signed and an unsigned integer compare without sign, and give an integer.

extern "C" __global__ void probe(unsigned *out) {
  __shared__ unsigned row[128];
  row[threadIdx.x] = threadIdx.x * 7 + 1;
  __syncthreads();
  int left = (int)threadIdx.x - 2;
  unsigned char small = threadIdx.x * 5;
  out[threadIdx.x] = row[min(left, blockDim.x - 1)] + max(small, 9) / 2 * 2000 + min(threadIdx.x, 101) / 4 * 1000000;
}
