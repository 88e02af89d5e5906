// AMD's GPUs lack barriers for some of a block's threads, so this header makes them from counters in memory.
//
// A wavefront waits as a whole, so a kernel whose warps wait in different branches needs wave_per_warp.h too.
#ifndef GPUPORT_BARRIERS_H
#define GPUPORT_BARRIERS_H

#include "counting_barriers.h"
#include "warp.h"

#ifdef __HIP__

namespace gpuport {
namespace barriers {

using State = unsigned long long;
constexpr int in_block = __HIP_MEMORY_SCOPE_WORKGROUP;

extern "C" __device__ State gpuport_dispatch_number() __asm("llvm.amdgcn.dispatch.id");

// Shared memory starts with whatever was there. So 48 bits of a counter say which block of which launch wrote it.
GPUPORT_DEVICE State signature() {
    constexpr State odd = 0x9e3779b97f4a7c15;
    State block = (State(blockIdx.z) << 16 | blockIdx.y) << 32 | blockIdx.x;
    State launch = (gpuport_dispatch_number() * odd + State(__builtin_amdgcn_dispatch_ptr())) * odd;
    return (launch + block) * odd >> 16 << 16;
}

// Below its signature a counter has a byte of rounds, and a byte of the warps that have come.
GPUPORT_DEVICE void meet(State *counter, unsigned threads, bool waits) {
    auto read = [=] { return __hip_atomic_load(counter, __ATOMIC_RELAXED, in_block); };
    bool is_first = unsigned(__builtin_ctz(gpuport_activemask())) == __lane_id() % 32;
    State own = signature(), found = 0;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    for (State old = read(), next; is_first;) {
        found = (old ^ own) >> 16 ? own : old;
        next = ((found & 255) + 1) * 32 < threads ? found + 1 : own | ((found + 256) & 0xff00);
        if (__hip_atomic_compare_exchange_strong(counter, &old, next, __ATOMIC_RELAXED, __ATOMIC_RELAXED, in_block))
            break;
    }
    sync_lanes();
    while (waits && is_first && !((read() ^ found) & 0xff00)) __builtin_amdgcn_s_sleep(1);
    sync_lanes();
    if (waits) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

GPUPORT_DEVICE void named(unsigned name, unsigned threads, bool waits) {
    __shared__ State counters[16];
    meet(counters + name % 16, threads, waits);
}

// An mbarrier has its phase in 16 bits, then in 24 each the arrivals that it expects and those that are pending.
constexpr State one_phase = 1ull << 48, one_expected = 1 << 24;

__host__ GPUPORT_DEVICE constexpr State expecting(unsigned count) { return count * one_expected + count; }
GPUPORT_DEVICE unsigned pending(State state) { return state % one_expected; }

template <int Scope = in_block> GPUPORT_DEVICE State arrive(State *barrier, unsigned count, bool drops = false) {
    State change = drops ? expecting(count) : count;
    State before = __hip_atomic_fetch_add(barrier, -change, __ATOMIC_ACQ_REL, Scope);
    if (pending(before) == count)
        __hip_atomic_fetch_add(barrier, one_phase + pending((before - change) / one_expected), __ATOMIC_RELEASE, Scope);
    sync_lanes();
    return before;
}

// This tests whether the phase of this parity is over.
template <int Scope = in_block> GPUPORT_DEVICE bool has_passed(State *barrier, unsigned parity) {
    sync_lanes();
    bool is_over = (__hip_atomic_load(barrier, __ATOMIC_ACQUIRE, Scope) / one_phase ^ parity) & 1;
    if (!is_over) __builtin_amdgcn_s_sleep(1);
    return is_over;
}
GPUPORT_DEVICE unsigned parity_of(State state) { return state / one_phase % 2; }

} // namespace barriers
} // namespace gpuport

#endif

#endif
