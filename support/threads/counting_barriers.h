// These barriers count or vote. HIP's assume that no thread of the block has ended, and that its wavefronts are full.
#ifndef GPUPORT_COUNTING_BARRIERS_H
#define GPUPORT_COUNTING_BARRIERS_H

#include "bits.h"

#ifdef __HIP__

namespace gpuport {
GPUPORT_DEVICE int count_in_block(bool vote) {
    __shared__ int total;
    unsigned long long active = __builtin_amdgcn_ballot_w64(true), votes = __builtin_amdgcn_ballot_w64(vote);
    total = 0;
    __syncthreads();
    if (__lane_id() == unsigned(__builtin_ctzll(active))) atomicAdd(&total, __builtin_popcountll(votes));
    __syncthreads();
    int count = total;
    __syncthreads();
    return count;
}
} // namespace gpuport

#define GPUPORT_ON_DEVICE_INSTEAD __attribute__((enable_if(true, ""))) GPUPORT_DEVICE
GPUPORT_ON_DEVICE_INSTEAD int __syncthreads_count(int vote) { return gpuport::count_in_block(vote); }
GPUPORT_ON_DEVICE_INSTEAD int __syncthreads_or(int vote) { return gpuport::count_in_block(vote) != 0; }
GPUPORT_ON_DEVICE_INSTEAD int __syncthreads_and(int vote) { return gpuport::count_in_block(!vote) == 0; }
#undef GPUPORT_ON_DEVICE_INSTEAD

#endif

#endif
