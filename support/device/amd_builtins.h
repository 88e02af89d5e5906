// This header defines AMD's device functions that CUDA has under other names, or lacks.
#ifndef GPUPORT_AMD_BUILTINS_H
#define GPUPORT_AMD_BUILTINS_H

#include "backend.h"
#include "wide_atomics.h"

#if !GPUPORT_HIP

#ifdef __CUDACC__

template <class = void> __device__ inline unsigned __bitextract_u32(unsigned word, unsigned start, unsigned length) {
    return (word >> (start & 31)) & ((1u << (length & 31)) - 1);
}
template <class = void>
__device__ inline unsigned long long __bitextract_u64(unsigned long long word, unsigned start, unsigned length) {
    return (word >> (start & 63)) & ((1ull << (length & 63)) - 1);
}
template <class = void>
__device__ inline unsigned __bitinsert_u32(unsigned word, unsigned field, unsigned start, unsigned length) {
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
template <class = void>
__device__ inline unsigned __builtin_amdgcn_udot4(unsigned a, unsigned b, unsigned c, bool clamp) {
    unsigned sum = __dp4a(a, b, c);
    return clamp && sum < c ? ~0u : sum;
}
template <class = void> __device__ inline unsigned __builtin_amdgcn_workitem_id_x() { return threadIdx.x; }
template <class = void> __device__ inline unsigned __builtin_amdgcn_workitem_id_y() { return threadIdx.y; }
template <class = void> __device__ inline unsigned __builtin_amdgcn_workitem_id_z() { return threadIdx.z; }
template <class = void> __device__ inline unsigned __builtin_amdgcn_workgroup_id_x() { return blockIdx.x; }
template <class = void> __device__ inline unsigned __builtin_amdgcn_workgroup_id_y() { return blockIdx.y; }
template <class = void> __device__ inline unsigned __builtin_amdgcn_workgroup_id_z() { return blockIdx.z; }
template <class = void> __device__ inline unsigned short __builtin_amdgcn_workgroup_size_x() { return blockDim.x; }
template <class = void> __device__ inline unsigned short __builtin_amdgcn_workgroup_size_y() { return blockDim.y; }
template <class = void> __device__ inline unsigned short __builtin_amdgcn_workgroup_size_z() { return blockDim.z; }

template <class = void> __device__ inline void __builtin_amdgcn_wave_barrier() { __syncwarp(__activemask()); }
template <class = void> __device__ inline void __builtin_amdgcn_s_barrier() { __syncthreads(); }
template <class T> __device__ inline T __builtin_amdgcn_readfirstlane(T value) {
    unsigned active = __activemask();
    return __shfl_sync(active, value, __ffs(active) - 1);
}

// The strongest fence satisfies any order and scope. The others are hints.
#define __builtin_amdgcn_fence(...) __threadfence_system()
#define __builtin_amdgcn_s_sleep(rounds) __nanosleep(32 * (rounds))
#define __builtin_amdgcn_s_setprio(priority) ((void)0)
#define __builtin_amdgcn_sched_barrier(mask) ((void)0)

__device__ inline void gpuport_abort() { __trap(); }
__device__ inline int gpuport_ctzll(unsigned long long bits) { return __ffsll(bits) - 1; }

// nvcc has the compiler's atomic builtins on the host only.
template <class T> __device__ inline T gpuport_atomic_load_n(const T *address, int order) {
    if (order == __ATOMIC_SEQ_CST) __threadfence_system();
    T value = *static_cast<const volatile T *>(address);
    if (order != __ATOMIC_RELAXED) __threadfence_system();
    return value;
}
template <class T, class V> __device__ inline void gpuport_atomic_store_n(T *address, V value, int order) {
    if (order != __ATOMIC_RELAXED) __threadfence_system();
    *static_cast<volatile T *>(address) = value;
    if (order == __ATOMIC_SEQ_CST) __threadfence_system();
}

// Streaming is only a hint.
template <class T> __host__ __device__ inline T gpuport_nontemporal_load(const T *address) { return *address; }
template <class T, class V> __host__ __device__ inline void gpuport_nontemporal_store(V value, T *address) {
    *address = value;
}

#endif

#else

#define gpuport_abort abort
#define gpuport_ctzll __builtin_ctzll
#define gpuport_atomic_load_n __atomic_load_n
#define gpuport_atomic_store_n __atomic_store_n
#define gpuport_nontemporal_load __builtin_nontemporal_load
#define gpuport_nontemporal_store __builtin_nontemporal_store

#endif

#endif
