// A sum of floats depends on its order, which must be the same.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  out[t] = __float_as_uint(cg::reduce(tile, __uint_as_float(0x3f800000u + t * t * t * 0x357u % 0x3000000), cg::plus<float>()));
}
