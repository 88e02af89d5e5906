// This header defines PyTorch's warp functions on warps of 32 lanes.
#ifndef GPUPORT_TORCH_WARP_H
#define GPUPORT_TORCH_WARP_H

#include "warp.h"

#ifdef __HIP__

#define GPUPORT_TORCH_SHUFFLE(name, function) \
    template <class T> GPUPORT_DEVICE T name(T value, int lane, int width = 32, unsigned mask = ~0u) { \
        return function(mask, value, lane, width); \
    }
GPUPORT_TORCH_SHUFFLE(gpuport_warp_shfl, gpuport_shfl_sync)
GPUPORT_TORCH_SHUFFLE(gpuport_warp_shfl_up, gpuport_shfl_up_sync)
GPUPORT_TORCH_SHUFFLE(gpuport_warp_shfl_down, gpuport_shfl_down_sync)
GPUPORT_TORCH_SHUFFLE(gpuport_warp_shfl_xor, gpuport_shfl_xor_sync)
GPUPORT_DEVICE unsigned gpuport_warp_ballot(int vote, unsigned mask = ~0u) { return gpuport_ballot_sync(mask, vote); }
#define gpuport_warp_sync gpuport_syncwarp
#define gpuport_active_mask gpuport_activemask

#else

#define gpuport_warp_shfl WARP_SHFL
#define gpuport_warp_shfl_up WARP_SHFL_UP
#define gpuport_warp_shfl_down WARP_SHFL_DOWN
#define gpuport_warp_shfl_xor WARP_SHFL_XOR
#define gpuport_warp_ballot WARP_BALLOT
#define gpuport_warp_sync WARP_SYNC
#define gpuport_active_mask ACTIVE_MASK

#endif

#endif
