// PCIe doesn't carry these atomics, so they use compare-and-swaps, which it does. They work on the host's memory too.
#ifndef GPUPORT_HOST_ATOMICS_H
#define GPUPORT_HOST_ATOMICS_H

#include "bits.h"

#ifdef __HIP__

namespace gpuport {

// An update that changes nothing needs no swap.
template <int Scope, class T, class F> GPUPORT_DEVICE T swap_in(T *address, F update) {
    T old = __hip_atomic_load(address, __ATOMIC_RELAXED, Scope);
    while (update(old) != old &&
           !__hip_atomic_compare_exchange_weak(address, &old, update(old), __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope)) {
    }
    return old;
}

} // namespace gpuport

// The attribute wins the tie with HIP's function.
#define GPUPORT_IN_SCOPE_BY_SWAP(name, scope, T, updated, in_shared_memory) \
    __attribute__((enable_if(true, ""))) GPUPORT_DEVICE T name(T *at, T value) { \
        if (__builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)at)) return in_shared_memory; \
        return gpuport::swap_in<scope>(at, [=](T old) -> T { return updated; }); \
    }
#define GPUPORT_BY_SWAP(name, ...) \
    GPUPORT_IN_SCOPE_BY_SWAP(name, __HIP_MEMORY_SCOPE_AGENT, __VA_ARGS__) \
    GPUPORT_IN_SCOPE_BY_SWAP(name##_system, __HIP_MEMORY_SCOPE_SYSTEM, __VA_ARGS__)
#define GPUPORT_FETCH(operation) \
    __hip_atomic_fetch_##operation(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)
#define GPUPORT_ALL_BY_SWAP(T) \
    GPUPORT_BY_SWAP(atomicMax, T, old < value ? value : old, GPUPORT_FETCH(max)) \
    GPUPORT_BY_SWAP(atomicMin, T, value < old ? value : old, GPUPORT_FETCH(min)) \
    GPUPORT_BY_SWAP(atomicAnd, T, (old & value), GPUPORT_FETCH(and)) \
    GPUPORT_BY_SWAP(atomicOr, T, old | value, GPUPORT_FETCH(or)) \
    GPUPORT_BY_SWAP(atomicXor, T, old ^ value, GPUPORT_FETCH(xor))
GPUPORT_ALL_BY_SWAP(int)
GPUPORT_ALL_BY_SWAP(unsigned)
GPUPORT_ALL_BY_SWAP(long long)
GPUPORT_ALL_BY_SWAP(unsigned long long)
GPUPORT_BY_SWAP(atomicInc, unsigned, old >= value ? 0 : old + 1,
                __builtin_amdgcn_atomic_inc32(at, value, __ATOMIC_RELAXED, "workgroup"))
GPUPORT_BY_SWAP(atomicDec, unsigned, old == 0 || old > value ? value : old - 1,
                __builtin_amdgcn_atomic_dec32(at, value, __ATOMIC_RELAXED, "workgroup"))
#undef GPUPORT_ALL_BY_SWAP
#undef GPUPORT_FETCH
#undef GPUPORT_BY_SWAP
#undef GPUPORT_IN_SCOPE_BY_SWAP

#endif

#endif
