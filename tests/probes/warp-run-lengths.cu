// Run-length encoding in a warp: each lane finds where its run of equal values starts.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned lane = threadIdx.x & 31, value = threadIdx.x * threadIdx.x / 300;
  const unsigned previous = __shfl_up_sync(0xffffffff, value, 1);
  const unsigned heads = __ballot_sync(0xffffffff, lane == 0 || previous != value);
  const unsigned start = 31 - __clz(heads & (0xffffffffu >> (31 - lane)));
  out[threadIdx.x] = __popc(heads) << 16 | start << 8 | __shfl_sync(0xffffffff, threadIdx.x, start);
}
