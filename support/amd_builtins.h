// AMD's device functions that CUDA has under other names, or lacks.
#ifndef GPUPORT_AMD_BUILTINS_H
#define GPUPORT_AMD_BUILTINS_H

#include "backend.h"

#if !GPUPORT_HIP

#ifdef __CUDACC__

template <class = void> __device__ inline unsigned __bitextract_u32(unsigned word, unsigned start, unsigned length) {
    return (word >> (start & 31)) & ((1u << (length & 31)) - 1);
}
template <class = void> __device__ inline unsigned long long __bitextract_u64(unsigned long long word, unsigned start, unsigned length) {
    return (word >> (start & 63)) & ((1ull << (length & 63)) - 1);
}
template <class = void> __device__ inline unsigned __bitinsert_u32(unsigned word, unsigned field, unsigned start, unsigned length) {
    unsigned mask = (1u << (length & 31)) - 1;
    return (word & ~(mask << (start & 31))) | (field & mask) << (start & 31);
}
template <class = void> __device__ inline unsigned __smid() {
    unsigned id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
}

template <class = void> __device__ inline int __builtin_amdgcn_sdot4(int a, int b, int c, bool clamp) {
    long long sum = (long long)__dp4a(a, b, 0) + c;
    return clamp ? int(max(min(sum, 2147483647ll), -2147483648ll)) : int(sum);
}
template <class = void> __device__ inline unsigned __builtin_amdgcn_udot4(unsigned a, unsigned b, unsigned c, bool clamp) {
    unsigned sum = __dp4a(a, b, c);
    return clamp && sum < c ? ~0u : sum;
}
template <class = void> __device__ inline void __builtin_amdgcn_wave_barrier() { __syncwarp(__activemask()); }
template <class = void> __device__ inline void __builtin_amdgcn_s_barrier() { __syncthreads(); }
template <class T> __device__ inline T __builtin_amdgcn_readfirstlane(T value) {
    unsigned active = __activemask();
    return __shfl_sync(active, value, __ffs(active) - 1);
}

// Streaming is only a hint.
template <class T> __host__ __device__ inline T gpuport_nontemporal_load(const T *address) { return *address; }
template <class T, class V> __host__ __device__ inline void gpuport_nontemporal_store(V value, T *address) { *address = value; }

#endif

#else

#define gpuport_nontemporal_load __builtin_nontemporal_load
#define gpuport_nontemporal_store __builtin_nontemporal_store

#endif

#endif
