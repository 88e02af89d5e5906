// CUB's warp classes, reached through a using directive.
#include <cub/cub.cuh>
using namespace cub;

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ WarpScan<int>::TempStorage whole[4];
  __shared__ WarpReduce<int, 8>::TempStorage narrow[16];
  int before, total, part = WarpReduce<int, 8>(narrow[t / 8]).Sum(t);
  WarpScan<int>(whole[t / 32]).ExclusiveSum(t, before, total);
  out[t] = before + 4096 * total + (t % 8 ? 0 : part << 24);
}
