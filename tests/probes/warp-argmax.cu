// The largest value of each warp and the lane that has it, as a classifier's last layer finds them.

extern "C" __global__ void probe(unsigned *out) {
  int best = (threadIdx.x * 2654435761u) >> 20, place = threadIdx.x;
  for (int step = warpSize / 2; step > 0; step /= 2) {
    int other = __shfl_xor_sync(0xffffffff, best, step), its_place = __shfl_xor_sync(0xffffffff, place, step);
    if (other > best || (other == best && its_place < place)) best = other, place = its_place;
  }
  out[threadIdx.x] = best << 8 | place;
}
