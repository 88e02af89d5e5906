// This header has the common parts of libcu++. hipcc compiles the standard library's constexpr code for the device.
#ifndef GPUPORT_LIBCU_H
#define GPUPORT_LIBCU_H

#include "bits.h"
#include "libcu_complex.h"
#include "libcu_vocabulary.h"

#if GPUPORT_HIP

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <ratio>
#include <tuple>
#include <utility>

struct __half;
struct __hip_bfloat16;

namespace cuda {

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

using ::std::memory_order;
constexpr auto memory_order_relaxed = ::std::memory_order_relaxed, memory_order_acquire = ::std::memory_order_acquire,
               memory_order_release = ::std::memory_order_release, memory_order_acq_rel = ::std::memory_order_acq_rel,
               memory_order_seq_cst = ::std::memory_order_seq_cst;

#ifdef __HIP__

namespace detail {

// These atomic operations act on the T at Self's `address()`.
template <class Self, class T, thread_scope Scope> class Atomic {
    using Word = gpuport::Unsigned<sizeof(T)>;
    static constexpr int scope = Scope == thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM
                                 : Scope == thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
                                                                : __HIP_MEMORY_SCOPE_WORKGROUP;
    __host__ __device__ T *target() const { return static_cast<const Self *>(this)->address(); }
    __host__ __device__ Word *word() const { return reinterpret_cast<Word *>(target()); }
    template <class F> __host__ __device__ T update(memory_order order, F next) const {
        T old = load(memory_order_relaxed);
        while (!compare_exchange_strong(old, next(old), order)) {
        }
        return old;
    }

  public:
    using value_type = T;
    __host__ __device__ T load(memory_order order = memory_order_seq_cst) const {
        return gpuport::bits<T>(__hip_atomic_load(word(), int(order), scope));
    }
    __host__ __device__ void store(T value, memory_order order = memory_order_seq_cst) const {
        __hip_atomic_store(word(), gpuport::bits<Word>(value), int(order), scope);
    }
    __host__ __device__ T exchange(T value, memory_order order = memory_order_seq_cst) const {
        return gpuport::bits<T>(__hip_atomic_exchange(word(), gpuport::bits<Word>(value), int(order), scope));
    }
    // The strongest order satisfies whichever was asked for.
    __host__ __device__ bool compare_exchange_strong(T &expected, T value, memory_order = memory_order_seq_cst,
                                                     memory_order = memory_order_seq_cst) const {
        return __hip_atomic_compare_exchange_strong(word(), reinterpret_cast<Word *>(&expected),
                                                    gpuport::bits<Word>(value), __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST,
                                                    scope);
    }
    template <class... Orders> __host__ __device__ bool compare_exchange_weak(T &expected, T value, Orders...) const {
        return compare_exchange_strong(expected, value);
    }
    __host__ __device__ T fetch_add(T value, memory_order order = memory_order_seq_cst) const {
        return __hip_atomic_fetch_add(target(), value, int(order), scope);
    }
    __host__ __device__ T fetch_sub(T value, memory_order order = memory_order_seq_cst) const {
        return fetch_add(T(0) - value, order);
    }
    __host__ __device__ T fetch_and(T value, memory_order order = memory_order_seq_cst) const {
        return __hip_atomic_fetch_and(target(), value, int(order), scope);
    }
    __host__ __device__ T fetch_or(T value, memory_order order = memory_order_seq_cst) const {
        return __hip_atomic_fetch_or(target(), value, int(order), scope);
    }
    __host__ __device__ T fetch_xor(T value, memory_order order = memory_order_seq_cst) const {
        return __hip_atomic_fetch_xor(target(), value, int(order), scope);
    }
    __host__ __device__ T fetch_min(T value, memory_order order = memory_order_seq_cst) const {
        return update(order, [=](T old) { return value < old ? value : old; });
    }
    __host__ __device__ T fetch_max(T value, memory_order order = memory_order_seq_cst) const {
        return update(order, [=](T old) { return old < value ? value : old; });
    }

    __host__ __device__ operator T() const { return load(); }
    __host__ __device__ T operator=(T value) const { return store(value), value; }
    __host__ __device__ T operator+=(T value) const { return fetch_add(value) + value; }
    __host__ __device__ T operator-=(T value) const { return fetch_sub(value) - value; }
    __host__ __device__ T operator&=(T value) const { return fetch_and(value) & value; }
    __host__ __device__ T operator|=(T value) const { return fetch_or(value) | value; }
    __host__ __device__ T operator^=(T value) const { return fetch_xor(value) ^ value; }
    __host__ __device__ T operator++() const { return *this += 1; }
    __host__ __device__ T operator--() const { return *this -= 1; }
    __host__ __device__ T operator++(int) const { return fetch_add(1); }
    __host__ __device__ T operator--(int) const { return fetch_sub(1); }
};

} // namespace detail

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : detail::Atomic<atomic_ref<T, Scope>, T, Scope> {
    __host__ __device__ explicit atomic_ref(T &value) : pointer(&value) {}
    using detail::Atomic<atomic_ref, T, Scope>::operator=;
    __host__ __device__ T *address() const { return pointer; }
    T *const pointer;
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : detail::Atomic<atomic<T, Scope>, T, Scope> {
    atomic() = default;
    atomic(const atomic &) = delete;
    __host__ __device__ constexpr atomic(T initial) : value(initial) {}
    using detail::Atomic<atomic, T, Scope>::operator=;
    __host__ __device__ T *address() const { return &value; }
    alignas(sizeof(T)) mutable T value;
};

__device__ inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
    if (order == memory_order_relaxed) return;
    if (scope == thread_scope_system)
        __threadfence_system();
    else
        __threadfence();
}

#endif

namespace std {

using namespace ::std;

#ifdef __HIP__
template <class T> using atomic = ::cuda::atomic<T>;
template <class T> using atomic_ref = ::cuda::atomic_ref<T>;
using ::cuda::atomic_thread_fence;
#endif

template <class T> struct numeric_limits : ::std::numeric_limits<T> {};

// The standard library knows no 16-bit floats. `Half` may be incomplete until one of these is called.
template <class Half, int Digits> struct SmallFloatLimits : ::std::numeric_limits<float> {
    static constexpr int digits = Digits, max_exponent = 1 << (15 - Digits), min_exponent = 3 - max_exponent;
    static constexpr int digits10 = (Digits - 1) * 3 / 10, max_digits10 = digits10 + 2;
    static constexpr int min_exponent10 = Digits == 11 ? -4 : -37, max_exponent10 = Digits == 11 ? 4 : 38;
    static constexpr unsigned short step = 1 << (Digits - 1), top = 0x8000 - step, one = (max_exponent - 1) * step;
    __host__ __device__ static Half of(unsigned short word) { return __builtin_bit_cast(Half, word); }
    __host__ __device__ static Half(min)() { return of(step); }
    __host__ __device__ static Half(max)() { return of(top - 1); }
    __host__ __device__ static Half lowest() { return of(0x8000 | (top - 1)); }
    __host__ __device__ static Half epsilon() { return of(one - (Digits - 1) * step); }
    __host__ __device__ static Half round_error() { return of(one - step); }
    __host__ __device__ static Half infinity() { return of(top); }
    __host__ __device__ static Half quiet_NaN() { return of(top | step / 2); }
    __host__ __device__ static Half signaling_NaN() { return of(top | step / 4); }
    __host__ __device__ static Half denorm_min() { return of(1); }
};
template <> struct numeric_limits<__half> : SmallFloatLimits<__half, 11> {};
template <> struct numeric_limits<__hip_bfloat16> : SmallFloatLimits<__hip_bfloat16, 8> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

// C++20 has this one. A temporary comes back as a value, or Thrust's iterators would take a reference for their type.
struct identity {
    template <class T> __host__ __device__ constexpr T operator()(T &&value) const { return static_cast<T &&>(value); }
};

} // namespace std

#define GPUPORT_CHOOSER(name, choice) \
    template <class T = void> struct name { \
        __host__ __device__ constexpr T operator()(const T &a, const T &b) const { return choice; } \
    }; \
    template <> struct name<void> { \
        template <class A, class B> __host__ __device__ constexpr auto operator()(const A &a, const B &b) const { \
            return choice; \
        } \
    };
GPUPORT_CHOOSER(maximum, a < b ? b : a)
GPUPORT_CHOOSER(minimum, a < b ? a : b)
#undef GPUPORT_CHOOSER

} // namespace cuda

#else

#include <cuda/atomic>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/atomic>
#include <cuda/std/cassert>
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cmath>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/functional>
#include <cuda/std/iterator>
#include <cuda/std/limits>
#include <cuda/std/ratio>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

#endif

#endif
