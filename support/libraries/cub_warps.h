// This header makes hipCUB give CUB's results where its own depend on the wavefront.
#ifndef GPUPORT_CUB_WARPS_H
#define GPUPORT_CUB_WARPS_H

#include "lanes.h"

#ifdef __HIP__

#include <hipcub/block/block_exchange.hpp>
#include <hipcub/block/block_reduce.hpp>
#include <hipcub/block/block_scan.hpp>
#include <hipcub/util_ptx.hpp>

BEGIN_HIPCUB_NAMESPACE

// hipCUB ignores the architecture that its classes take last, so the class for another one is its own version.
#define GPUPORT_OWN_VERSION (HIPCUB_ARCH + 1)

template <class T, int X, int Items, bool Sliced, int Y, int Z>
class BlockExchange<T, X, Items, Sliced, Y, Z, HIPCUB_ARCH>
    : public BlockExchange<T, X, Items, Sliced, Y, Z, GPUPORT_OWN_VERSION> {
    using Own = BlockExchange<T, X, Items, Sliced, Y, Z, GPUPORT_OWN_VERSION>;
    T *room;

    static __device__ typename Own::TempStorage &private_room() {
        __shared__ typename Own::TempStorage room;
        return room;
    }

    template <class Out> __device__ void rearrange(const T (&in)[Items], Out (&out)[Items], bool is_striped) {
        constexpr int lanes = X * Y * Z < 32 ? X * Y * Z : 32;
        int rank = gpuport::thread_rank(), lane = rank % lanes;
        T *of_warp = room + (rank - lane) * Items;
        for (int i = 0; i < Items; i++) of_warp[is_striped ? i * lanes + lane : lane * Items + i] = in[i];
        gpuport::sync_lanes();
        for (int i = 0; i < Items; i++) out[i] = of_warp[is_striped ? lane * Items + i : i * lanes + lane];
        gpuport::sync_lanes();
    }

  public:
    __device__ BlockExchange() : BlockExchange(private_room()) {}
    __device__ BlockExchange(typename Own::TempStorage &room) : Own(room), room(reinterpret_cast<T *>(&room)) {}

    template <class Out> __device__ void WarpStripedToBlocked(const T (&in)[Items], Out (&out)[Items]) {
        rearrange(in, out, true);
    }
    template <class Out> __device__ void BlockedToWarpStriped(const T (&in)[Items], Out (&out)[Items]) {
        rearrange(in, out, false);
    }
    __device__ void WarpStripedToBlocked(T (&items)[Items]) { rearrange(items, items, true); }
    __device__ void BlockedToWarpStriped(T (&items)[Items]) { rearrange(items, items, false); }
};

// CUB's classes have a barrier in any block. hipCUB's have none in a block of one wavefront, where a fence suffices.
#define GPUPORT_FENCED(Class) \
    template <class T, int X, Class##Algorithm Algorithm, int Y, int Z> \
    class Class<T, X, Algorithm, Y, Z, HIPCUB_ARCH> : public Class<T, X, Algorithm, Y, Z, GPUPORT_OWN_VERSION> { \
        using Own = Class<T, X, Algorithm, Y, Z, GPUPORT_OWN_VERSION>; \
\
      public: \
        using Own::Own; \
        __device__ ~Class() { \
            if (X * Y * Z <= 64) gpuport::sync_lanes(); \
        } \
    };
GPUPORT_FENCED(BlockReduce)
GPUPORT_FENCED(BlockScan)
#undef GPUPORT_FENCED
#undef GPUPORT_OWN_VERSION

// hipCUB's shuffles ignore the first and the last lane. The attribute wins the tie with them.
template <int Lanes, class T>
__attribute__((enable_if(true, ""))) __device__ T ShuffleUp(T value, int distance, int first, unsigned) {
    int lane = __lane_id() % Lanes;
    return ::rocprim::warp_shuffle(value, lane - distance < first % Lanes ? lane : lane - distance, Lanes);
}
template <int Lanes, class T>
__attribute__((enable_if(true, ""))) __device__ T ShuffleDown(T value, int distance, int last, unsigned) {
    int lane = __lane_id() % Lanes;
    return ::rocprim::warp_shuffle(value, lane + distance > last % Lanes ? lane : lane + distance, Lanes);
}

END_HIPCUB_NAMESPACE

#endif

#endif
