// The active lanes as a group, and its partitions.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  if (t % 5 < 3) {
    cg::coalesced_group active = cg::coalesced_threads();
    auto same = cg::labeled_partition(active, t % 4);
    auto side = cg::binary_partition(active, t % 2 == 0);
    unsigned sum = active.size() * 64 + active.thread_rank() + active.ballot(t % 2) * 5 + active.shfl(t, 7) * 3 + active.shfl_down(t, 2) * 9;
    sum = sum * 31 + cg::reduce(active, t, cg::plus<unsigned>()) + cg::exclusive_scan(active, t) * 3;
    out[t] = sum * 31 + same.size() * 16 + same.thread_rank() + cg::reduce(side, t, cg::less<unsigned>()) * 256;
  }
}
