// This header provides CUDA's warps of 32 lanes. On a wavefront of 64, each half is a warp.
#ifndef GPUPORT_WARP_H
#define GPUPORT_WARP_H

#include "lanes.h"

#if GPUPORT_HIP

#ifdef __HIP__

// A shuffle needs no mask: the lanes that it names are the ones that run the call.
template <class T, class Mask>
GPUPORT_DEVICE auto gpuport_shfl_sync(Mask, GPUPORT_UNSET T value, int lane, int width = 32) {
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, (__lane_id() & -width) | (lane & (width - 1)));
}
template <class T, class Mask>
GPUPORT_DEVICE auto gpuport_shfl_up_sync(Mask, GPUPORT_UNSET T value, unsigned delta, int width = 32) {
    unsigned self = __lane_id(), step = delta & 31;
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, (self & (width - 1)) >= step ? self - step : self);
}
template <class T, class Mask>
GPUPORT_DEVICE auto gpuport_shfl_down_sync(Mask, GPUPORT_UNSET T value, unsigned delta, int width = 32) {
    unsigned self = __lane_id(), step = delta & 31;
    return gpuport::from_lane<gpuport::Shuffled<T>>(value,
                                                    int(self & (width - 1)) < width - int(step) ? self + step : self);
}
// A lane may read an earlier group of `width` lanes, and not a later one.
template <class T, class Mask>
GPUPORT_DEVICE auto gpuport_shfl_xor_sync(Mask, GPUPORT_UNSET T value, int flip, int width = 32) {
    unsigned self = __lane_id(), other = self ^ (flip & 31);
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, width == 32 || other <= (self | (width - 1)) ? other : self);
}

GPUPORT_DEVICE unsigned gpuport_ballot_sync(unsigned mask, int predicate) {
    return unsigned(__builtin_amdgcn_ballot_w64(predicate != 0) >> (__lane_id() & 32)) & mask;
}
GPUPORT_DEVICE unsigned gpuport_activemask() { return gpuport_ballot_sync(~0u, 1); }
GPUPORT_DEVICE int gpuport_any_sync(unsigned mask, int predicate) { return gpuport_ballot_sync(mask, predicate) != 0; }
GPUPORT_DEVICE int gpuport_all_sync(unsigned mask, int predicate) { return gpuport_ballot_sync(mask, !predicate) == 0; }
GPUPORT_DEVICE int gpuport_uni_sync(unsigned mask, int predicate) {
    unsigned votes = gpuport_ballot_sync(mask, predicate);
    return (votes == gpuport_ballot_sync(mask, 1)) | (votes == 0);
}
GPUPORT_DEVICE void gpuport_syncwarp(unsigned = ~0u) { gpuport::sync_lanes(); }

template <class T> GPUPORT_DEVICE unsigned gpuport_match_any_sync(unsigned mask, T value) {
    unsigned peers = 0;
    for (unsigned left = gpuport_ballot_sync(mask, 1); left;) {
        bool is_same = gpuport::same_bits(value, T(gpuport_shfl_sync(mask, value, __builtin_ctz(left))));
        unsigned group = gpuport_ballot_sync(mask, is_same);
        peers = is_same ? group : peers;
        left &= ~group;
    }
    return peers;
}
template <class T> GPUPORT_DEVICE unsigned gpuport_match_all_sync(unsigned mask, T value, int *all_same) {
    unsigned members = gpuport_ballot_sync(mask, 1);
    *all_same =
        gpuport_all_sync(mask, gpuport::same_bits(value, T(gpuport_shfl_sync(mask, value, __builtin_ctz(members)))));
    return *all_same ? mask : 0;
}

namespace gpuport {
template <class T, class F> GPUPORT_DEVICE T reduce_lanes(unsigned mask, T value, F combine) {
    unsigned members = gpuport_ballot_sync(mask, 1);
    if (members == ~0u) {
#pragma unroll
        for (int flip = 16; flip > 0; flip /= 2) value = combine(value, gpuport_shfl_xor_sync(mask, value, flip));
        return value;
    }
    // A butterfly would pass through lanes that don't take part.
    T total = gpuport_shfl_sync(mask, value, __builtin_ctz(members));
    while (members &= members - 1) total = combine(total, gpuport_shfl_sync(mask, value, __builtin_ctz(members)));
    return total;
}
} // namespace gpuport

template <class T> GPUPORT_DEVICE auto gpuport_reduce_add_sync(unsigned mask, T value) {
    return gpuport::reduce_lanes(mask, +value, [](auto a, auto b) { return decltype(a)(unsigned(a) + unsigned(b)); });
}
template <class T> GPUPORT_DEVICE auto gpuport_reduce_min_sync(unsigned mask, T value) {
    return gpuport::reduce_lanes(mask, +value, [](auto a, auto b) { return a < b ? a : b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_reduce_max_sync(unsigned mask, T value) {
    return gpuport::reduce_lanes(mask, +value, [](auto a, auto b) { return a > b ? a : b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_reduce_and_sync(unsigned mask, T value) {
    return gpuport::reduce_lanes(mask, unsigned(value), [](auto a, auto b) { return a & b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_reduce_or_sync(unsigned mask, T value) {
    return gpuport::reduce_lanes(mask, unsigned(value), [](auto a, auto b) { return a | b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_reduce_xor_sync(unsigned mask, T value) {
    return gpuport::reduce_lanes(mask, unsigned(value), [](auto a, auto b) { return a ^ b; });
}

#endif

#define GPUPORT_WARP_SIZE 32

#else

#define gpuport_shfl_sync __shfl_sync
#define gpuport_shfl_up_sync __shfl_up_sync
#define gpuport_shfl_down_sync __shfl_down_sync
#define gpuport_shfl_xor_sync __shfl_xor_sync
#define gpuport_ballot_sync __ballot_sync
#define gpuport_any_sync __any_sync
#define gpuport_all_sync __all_sync
#define gpuport_uni_sync __uni_sync
#define gpuport_match_any_sync __match_any_sync
#define gpuport_match_all_sync __match_all_sync
#define gpuport_reduce_add_sync __reduce_add_sync
#define gpuport_reduce_min_sync __reduce_min_sync
#define gpuport_reduce_max_sync __reduce_max_sync
#define gpuport_reduce_and_sync __reduce_and_sync
#define gpuport_reduce_or_sync __reduce_or_sync
#define gpuport_reduce_xor_sync __reduce_xor_sync
#define gpuport_activemask __activemask
#define gpuport_syncwarp __syncwarp
#define GPUPORT_WARP_SIZE warpSize

#endif

#endif
