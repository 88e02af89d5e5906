// This header defines the atomic functions that HIP lacks.
#ifndef GPUPORT_ATOMICS_H
#define GPUPORT_ATOMICS_H

#include "bits.h"

#ifdef __HIP__

#include <initializer_list>

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace gpuport {

template <class T, class... Others> constexpr bool is_one_of() {
    for (bool is_same : {std::is_same<T, Others>::value...})
        if (is_same) return true;
    return false;
}

template <class T, class F> GPUPORT_DEVICE T update_atomically(T *address, F update) {
    auto *word = reinterpret_cast<Unsigned<sizeof(T)> *>(address);
    auto old = __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    while (!__hip_atomic_compare_exchange_weak(word, &old, bits<decltype(old)>(T(update(bits<T>(old)))),
                                               __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
    }
    return bits<T>(old);
}

// T holds one or two 16-bit floats. Some GPUs have an instruction for a pair that is right on memory of any kind.
template <bool IsBfloat16, class T, class F> GPUPORT_DEVICE T add_atomically(T *address, T value, F add) {
#if defined(__gfx942__) || defined(__gfx950__)
    using Halves = _Float16 __attribute__((ext_vector_type(2)));
    using Shorts = short __attribute__((ext_vector_type(2)));
    if (sizeof(T) == 4) {
        unsigned word = bits<Unsigned<sizeof(T)>>(value);
        word = IsBfloat16
                   ? bits<unsigned>(__builtin_amdgcn_flat_atomic_fadd_v2bf16((Shorts *)address, bits<Shorts>(word)))
                   : bits<unsigned>(__builtin_amdgcn_flat_atomic_fadd_v2f16((Halves *)address, bits<Halves>(word)));
        return bits<T>(Unsigned<sizeof(T)>(word));
    }
#endif
    return (void)value, update_atomically(address, add);
}

} // namespace gpuport

template <class T, std::enable_if_t<gpuport::is_one_of<T, __half, __hip_bfloat16>(), int> = 0>
GPUPORT_DEVICE T atomicAdd(T *address, gpuport::Same<T> value) {
    return gpuport::update_atomically(address, [&](T old) { return __hadd(old, value); });
}
template <class T, std::enable_if_t<gpuport::is_one_of<T, __half2, __hip_bfloat162>(), long> = 0>
GPUPORT_DEVICE T atomicAdd(T *address, gpuport::Same<T> value) {
    constexpr bool is_bfloat16 = std::is_same<T, __hip_bfloat162>::value;
    return gpuport::add_atomically<is_bfloat16>(address, value, [&](T old) { return __hadd2(old, value); });
}
// As in CUDA, each element is atomic on its own.
GPUPORT_MISSING float2 atomicAdd(float2 *to, float2 value) {
    return {atomicAdd(&to->x, value.x), atomicAdd(&to->y, value.y)};
}
GPUPORT_MISSING float4 atomicAdd(float4 *to, float4 value) {
    return {atomicAdd(&to->x, value.x), atomicAdd(&to->y, value.y), atomicAdd(&to->z, value.z),
            atomicAdd(&to->w, value.w)};
}

GPUPORT_MISSING float2 atomicAdd_system(float2 *to, float2 value) {
    return {atomicAdd_system(&to->x, value.x), atomicAdd_system(&to->y, value.y)};
}
GPUPORT_MISSING float4 atomicAdd_system(float4 *to, float4 value) {
    return {atomicAdd_system(&to->x, value.x), atomicAdd_system(&to->y, value.y), atomicAdd_system(&to->z, value.z),
            atomicAdd_system(&to->w, value.w)};
}

#define GPUPORT_SIGNED_ATOMIC(name) \
    GPUPORT_MISSING long long name(long long *address, long long value) { \
        return name(reinterpret_cast<unsigned long long *>(address), value); \
    }
GPUPORT_SIGNED_ATOMIC(atomicAnd)
GPUPORT_SIGNED_ATOMIC(atomicOr)
GPUPORT_SIGNED_ATOMIC(atomicXor)
GPUPORT_SIGNED_ATOMIC(atomicAnd_system)
GPUPORT_SIGNED_ATOMIC(atomicOr_system)
GPUPORT_SIGNED_ATOMIC(atomicXor_system)

GPUPORT_MISSING unsigned atomicInc_system(unsigned *address, unsigned limit) {
    return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "");
}
GPUPORT_MISSING unsigned atomicDec_system(unsigned *address, unsigned limit) {
    return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "");
}

// The following are nvcc's builtins that take an order and a scope.
enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD = __HIP_MEMORY_SCOPE_SINGLETHREAD,
    __NV_THREAD_SCOPE_BLOCK = __HIP_MEMORY_SCOPE_WORKGROUP,
    __NV_THREAD_SCOPE_DEVICE = __HIP_MEMORY_SCOPE_AGENT,
    __NV_THREAD_SCOPE_SYSTEM = __HIP_MEMORY_SCOPE_SYSTEM,
};
template <class T>
GPUPORT_DEVICE gpuport::Same<T> __nv_atomic_load_n(T *address, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __hip_atomic_load(address, order, scope);
}
#define GPUPORT_ATOMIC(name, builtin) \
    template <class T> \
    GPUPORT_DEVICE auto name(T *address, gpuport::Same<T> value, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) { \
        return builtin(address, value, order, scope); \
    }
GPUPORT_ATOMIC(__nv_atomic_store_n, __hip_atomic_store)
GPUPORT_ATOMIC(__nv_atomic_exchange_n, __hip_atomic_exchange)
GPUPORT_ATOMIC(__nv_atomic_fetch_add, __hip_atomic_fetch_add)
GPUPORT_ATOMIC(__nv_atomic_fetch_sub, __hip_atomic_fetch_sub)
GPUPORT_ATOMIC(__nv_atomic_fetch_and, __hip_atomic_fetch_and)
GPUPORT_ATOMIC(__nv_atomic_fetch_or, __hip_atomic_fetch_or)
GPUPORT_ATOMIC(__nv_atomic_fetch_xor, __hip_atomic_fetch_xor)
GPUPORT_ATOMIC(__nv_atomic_fetch_min, __hip_atomic_fetch_min)
GPUPORT_ATOMIC(__nv_atomic_fetch_max, __hip_atomic_fetch_max)

// What is atomic for the device is atomic for a block.
template <class T> GPUPORT_DEVICE T atomicAdd_block(T *address, gpuport::Same<T> value) {
    return atomicAdd(address, value);
}
template <class T> GPUPORT_DEVICE T atomicSub_block(T *address, gpuport::Same<T> value) {
    return atomicSub(address, value);
}
template <class T> GPUPORT_DEVICE T atomicExch_block(T *address, gpuport::Same<T> value) {
    return atomicExch(address, value);
}
template <class T> GPUPORT_DEVICE T atomicMin_block(T *address, gpuport::Same<T> value) {
    return atomicMin(address, value);
}
template <class T> GPUPORT_DEVICE T atomicMax_block(T *address, gpuport::Same<T> value) {
    return atomicMax(address, value);
}
template <class T> GPUPORT_DEVICE T atomicInc_block(T *address, gpuport::Same<T> value) {
    return atomicInc(address, value);
}
template <class T> GPUPORT_DEVICE T atomicDec_block(T *address, gpuport::Same<T> value) {
    return atomicDec(address, value);
}
template <class T> GPUPORT_DEVICE T atomicAnd_block(T *address, gpuport::Same<T> value) {
    return atomicAnd(address, value);
}
template <class T> GPUPORT_DEVICE T atomicOr_block(T *address, gpuport::Same<T> value) {
    return atomicOr(address, value);
}
template <class T> GPUPORT_DEVICE T atomicXor_block(T *address, gpuport::Same<T> value) {
    return atomicXor(address, value);
}
template <class T> GPUPORT_DEVICE T atomicCAS_block(T *address, gpuport::Same<T> expected, gpuport::Same<T> value) {
    return atomicCAS(address, expected, value);
}

#endif

#endif
