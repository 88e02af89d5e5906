// This header gives nvcc clang's atomic builtins. A scope may be widened, which only costs time.
#ifndef GPUPORT_SCOPED_ATOMICS_H
#define GPUPORT_SCOPED_ATOMICS_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuport_atomic_fetch_add __atomic_fetch_add
#define gpuport_atomic_fetch_sub __atomic_fetch_sub
#define gpuport_atomic_fetch_and __atomic_fetch_and
#define gpuport_atomic_fetch_or __atomic_fetch_or
#define gpuport_atomic_fetch_xor __atomic_fetch_xor
#define gpuport_atomic_exchange_n __atomic_exchange_n
#define gpuport_atomic_compare_exchange_n __atomic_compare_exchange_n

#elif defined(__CUDACC__)

#include <cuda/atomic>

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

namespace gpuport {
template <class T> using Plain = typename cuda::std::remove_cv<T>::type;
template <cuda::thread_scope Scope, class T>
__host__ __device__ cuda::atomic_ref<Plain<T>, Scope> atomic_at(T *address) {
    return cuda::atomic_ref<Plain<T>, Scope>(*const_cast<Plain<T> *>(address));
}
} // namespace gpuport

#define GPUPORT_IN_SCOPE(call) \
    (scope == __HIP_MEMORY_SCOPE_SYSTEM ? gpuport::atomic_at<cuda::thread_scope_system>(address).call \
                                        : gpuport::atomic_at<cuda::thread_scope_device>(address).call)
#define GPUPORT_SCOPED_ATOMIC(name, method) \
    template <class T> \
    __host__ __device__ inline auto name(T *address, gpuport::Plain<T> value, int order, \
                                         int scope = __HIP_MEMORY_SCOPE_SYSTEM) { \
        return GPUPORT_IN_SCOPE(method(value, cuda::memory_order(order))); \
    }
GPUPORT_SCOPED_ATOMIC(__hip_atomic_store, store)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_exchange, exchange)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_add, fetch_add)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_sub, fetch_sub)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_and, fetch_and)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_or, fetch_or)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_xor, fetch_xor)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_min, fetch_min)
GPUPORT_SCOPED_ATOMIC(__hip_atomic_fetch_max, fetch_max)
GPUPORT_SCOPED_ATOMIC(gpuport_atomic_fetch_add, fetch_add)
GPUPORT_SCOPED_ATOMIC(gpuport_atomic_fetch_sub, fetch_sub)
GPUPORT_SCOPED_ATOMIC(gpuport_atomic_fetch_and, fetch_and)
GPUPORT_SCOPED_ATOMIC(gpuport_atomic_fetch_or, fetch_or)
GPUPORT_SCOPED_ATOMIC(gpuport_atomic_fetch_xor, fetch_xor)
GPUPORT_SCOPED_ATOMIC(gpuport_atomic_exchange_n, exchange)

template <class T> __host__ __device__ inline gpuport::Plain<T> __hip_atomic_load(T *address, int order, int scope) {
    return GPUPORT_IN_SCOPE(load(cuda::memory_order(order)));
}
template <class T>
__host__ __device__ inline bool __hip_atomic_compare_exchange_strong(T *address, gpuport::Plain<T> *expected,
                                                                     gpuport::Plain<T> value, int order, int failure,
                                                                     int scope) {
    return GPUPORT_IN_SCOPE(
        compare_exchange_strong(*expected, value, cuda::memory_order(order), cuda::memory_order(failure)));
}
#define __hip_atomic_compare_exchange_weak __hip_atomic_compare_exchange_strong
#define gpuport_atomic_compare_exchange_n(address, expected, value, is_weak, order, failure) \
    __hip_atomic_compare_exchange_strong(address, expected, value, order, failure, __HIP_MEMORY_SCOPE_SYSTEM)

#endif

#endif
