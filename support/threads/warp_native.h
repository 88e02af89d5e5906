// These versions of CUDA's warp functions span a whole wavefront, for code that is written for any width.
#ifndef GPUPORT_WARP_NATIVE_H
#define GPUPORT_WARP_NATIVE_H

#include "lanes.h"

#ifdef __HIP__

namespace gpuport {
using Mask = unsigned long long;
// CUDA's mask of every lane still means every lane.
GPUPORT_DEVICE Mask widen(Mask mask) { return mask == 0xffffffffu ? ~Mask() : mask; }
} // namespace gpuport

template <class T>
GPUPORT_DEVICE auto gpuport_wave_shfl_sync(gpuport::Mask, GPUPORT_UNSET T value, int lane,
                                           int width = __builtin_amdgcn_wavefrontsize()) {
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, (__lane_id() & -width) | (lane & (width - 1)));
}
template <class T>
GPUPORT_DEVICE auto gpuport_wave_shfl_up_sync(gpuport::Mask, GPUPORT_UNSET T value, unsigned delta,
                                              int width = __builtin_amdgcn_wavefrontsize()) {
    unsigned self = __lane_id();
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, (self & (width - 1)) >= delta ? self - delta : self);
}
template <class T>
GPUPORT_DEVICE auto gpuport_wave_shfl_down_sync(gpuport::Mask, GPUPORT_UNSET T value, unsigned delta,
                                                int width = __builtin_amdgcn_wavefrontsize()) {
    unsigned self = __lane_id();
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, (self & (width - 1)) + delta < unsigned(width) ? self + delta
                                                                                                          : self);
}
template <class T>
GPUPORT_DEVICE auto gpuport_wave_shfl_xor_sync(gpuport::Mask, GPUPORT_UNSET T value, int flip,
                                               int width = __builtin_amdgcn_wavefrontsize()) {
    unsigned self = __lane_id(), other = self ^ flip;
    return gpuport::from_lane<gpuport::Shuffled<T>>(value, other <= (self | (width - 1)) ? other : self);
}

GPUPORT_DEVICE gpuport::Mask gpuport_wave_ballot_sync(gpuport::Mask mask, int predicate) {
    return __builtin_amdgcn_ballot_w64(predicate != 0) & gpuport::widen(mask);
}
GPUPORT_DEVICE gpuport::Mask gpuport_wave_activemask() { return gpuport_wave_ballot_sync(~0u, 1); }
GPUPORT_DEVICE int gpuport_wave_any_sync(gpuport::Mask mask, int predicate) {
    return gpuport_wave_ballot_sync(mask, predicate) != 0;
}
GPUPORT_DEVICE int gpuport_wave_all_sync(gpuport::Mask mask, int predicate) {
    return gpuport_wave_ballot_sync(mask, !predicate) == 0;
}
GPUPORT_DEVICE int gpuport_wave_uni_sync(gpuport::Mask mask, int predicate) {
    return gpuport_wave_all_sync(mask, predicate) | gpuport_wave_all_sync(mask, !predicate);
}
GPUPORT_DEVICE void gpuport_wave_syncwarp(gpuport::Mask = ~0u) { gpuport::sync_lanes(); }

template <class T> GPUPORT_DEVICE gpuport::Mask gpuport_wave_match_any_sync(gpuport::Mask mask, T value) {
    gpuport::Mask peers = 0;
    for (gpuport::Mask left = gpuport_wave_ballot_sync(mask, 1); left; left &= left - 1) {
        if (gpuport::same_bits(value, gpuport::from_lane(value, __builtin_ctzll(left)))) peers |= left & -left;
    }
    return peers;
}
template <class T>
GPUPORT_DEVICE gpuport::Mask gpuport_wave_match_all_sync(gpuport::Mask mask, T value, int *all_same) {
    gpuport::Mask members = gpuport_wave_ballot_sync(mask, 1);
    *all_same = gpuport_wave_match_any_sync(mask, value) == members;
    return *all_same ? members : 0;
}

namespace gpuport {
template <class T, class F> GPUPORT_DEVICE T reduce_wave(Mask mask, T value, F combine) {
    Mask members = gpuport_wave_ballot_sync(mask, 1);
    T total = from_lane(value, __builtin_ctzll(members));
    while (members &= members - 1) total = combine(total, from_lane(value, __builtin_ctzll(members)));
    return total;
}
} // namespace gpuport

template <class T> GPUPORT_DEVICE auto gpuport_wave_reduce_add_sync(gpuport::Mask mask, T value) {
    return gpuport::reduce_wave(mask, +value, [](auto a, auto b) { return decltype(a)(unsigned(a) + unsigned(b)); });
}
template <class T> GPUPORT_DEVICE auto gpuport_wave_reduce_min_sync(gpuport::Mask mask, T value) {
    return gpuport::reduce_wave(mask, +value, [](auto a, auto b) { return a < b ? a : b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_wave_reduce_max_sync(gpuport::Mask mask, T value) {
    return gpuport::reduce_wave(mask, +value, [](auto a, auto b) { return a > b ? a : b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_wave_reduce_and_sync(gpuport::Mask mask, T value) {
    return gpuport::reduce_wave(mask, unsigned(value), [](auto a, auto b) { return a & b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_wave_reduce_or_sync(gpuport::Mask mask, T value) {
    return gpuport::reduce_wave(mask, unsigned(value), [](auto a, auto b) { return a | b; });
}
template <class T> GPUPORT_DEVICE auto gpuport_wave_reduce_xor_sync(gpuport::Mask mask, T value) {
    return gpuport::reduce_wave(mask, unsigned(value), [](auto a, auto b) { return a ^ b; });
}

#else

#define gpuport_wave_shfl_sync __shfl_sync
#define gpuport_wave_shfl_up_sync __shfl_up_sync
#define gpuport_wave_shfl_down_sync __shfl_down_sync
#define gpuport_wave_shfl_xor_sync __shfl_xor_sync
#define gpuport_wave_ballot_sync __ballot_sync
#define gpuport_wave_any_sync __any_sync
#define gpuport_wave_all_sync __all_sync
#define gpuport_wave_uni_sync __uni_sync
#define gpuport_wave_match_any_sync __match_any_sync
#define gpuport_wave_match_all_sync __match_all_sync
#define gpuport_wave_reduce_add_sync __reduce_add_sync
#define gpuport_wave_reduce_min_sync __reduce_min_sync
#define gpuport_wave_reduce_max_sync __reduce_max_sync
#define gpuport_wave_reduce_and_sync __reduce_and_sync
#define gpuport_wave_reduce_or_sync __reduce_or_sync
#define gpuport_wave_reduce_xor_sync __reduce_xor_sync
#define gpuport_wave_activemask __activemask
#define gpuport_wave_syncwarp __syncwarp

#endif

#endif
