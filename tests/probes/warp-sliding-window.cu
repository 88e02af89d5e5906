// A five-point convolution whose neighbours come from other lanes. A lane at the warp's edge gets its own value.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned value = threadIdx.x * threadIdx.x + 3;
  unsigned sum = 6 * value;
  for (int reach = 1; reach <= 2; reach++)
    sum += (7 - 3 * reach) * (__shfl_up_sync(0xffffffff, value, reach) + __shfl_down_sync(0xffffffff, value, reach));
  out[threadIdx.x] = sum;
}
