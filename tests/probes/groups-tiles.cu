// Tiles of tiles, with their votes, shuffles and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::thread_block_tile<8> eight = cg::tiled_partition<8>(warp);
  unsigned sum = eight.ballot(t % 3 == 0) + eight.meta_group_rank() * 1000 + eight.meta_group_size() + warp.meta_group_rank() * 77;
  sum = sum * 31 + eight.shfl(t, 11) + eight.shfl_up(t, 3) * 3 + eight.shfl_down(t, 6) * 5 + eight.shfl_xor(t, 5) * 7;
  sum = sum * 31 + cg::inclusive_scan(eight, t) + cg::exclusive_scan(warp, t) * 3 + cg::reduce(eight, t * 29 % 17, cg::greater<unsigned>());
  out[t] = sum * 31 + eight.match_any(t % 3) + eight.any(t == 77) + 2 * warp.all(t != 3);
}
