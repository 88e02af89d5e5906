// A warp sorts its keys one bit at a time, ranking them by ballots.

extern "C" __global__ void probe(unsigned *out) {
  __shared__ unsigned keys[128];
  const unsigned lane = threadIdx.x % 32, first = threadIdx.x - lane, below = (1u << lane) - 1;
  unsigned key = (threadIdx.x * 2654435761u) >> 27 << 8 | threadIdx.x;
  for (int bit = 8; bit < 13; bit++) {
    unsigned ones = __ballot_sync(0xffffffff, key >> bit & 1);
    keys[first + (key >> bit & 1 ? __popc(~ones) + __popc(ones & below) : __popc(~ones & below))] = key;
    __syncwarp();
    key = keys[threadIdx.x];
    __syncwarp();
  }
  out[threadIdx.x] = key;
}
