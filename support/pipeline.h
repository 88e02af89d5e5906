// Asynchronous copies. Here each is done when its call returns, so waiting only orders the threads.
#ifndef GPUPORT_PIPELINE_H
#define GPUPORT_PIPELINE_H

#include "groups.h"
#include "libcu.h"

#if GPUPORT_HIP

#ifdef __HIP__

GPUPORT_MISSING void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeroes = 0) {
    __builtin_memcpy(to, from, bytes - zeroes);
    __builtin_memset(static_cast<char *>(to) + bytes - zeroes, 0, zeroes);
}
GPUPORT_MISSING void __pipeline_commit() {}
GPUPORT_MISSING void __pipeline_wait_prior(size_t) {}

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;
    __host__ __device__ explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
    __host__ __device__ constexpr operator size_t() const { return value; }
};

template <thread_scope, unsigned char Stages> struct pipeline_shared_state {};

// Every thread of a block's pipeline both produces and consumes. Threads with roles would wait on their own wavefront.
template <thread_scope Scope> struct pipeline {
    GPUPORT_DEVICE void producer_acquire() {}
    GPUPORT_DEVICE void producer_commit() {}
    GPUPORT_DEVICE void consumer_wait() {
        if (Scope != thread_scope_thread) __syncthreads();
    }
    GPUPORT_DEVICE void consumer_release() { consumer_wait(); }
    GPUPORT_DEVICE bool quit() { return true; }
};

GPUPORT_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <unsigned char Stages>
GPUPORT_DEVICE pipeline<thread_scope_block> make_pipeline(const cooperative_groups::thread_block &,
                                                          pipeline_shared_state<thread_scope_block, Stages> *) {
    return {};
}
template <unsigned char> GPUPORT_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}

// All lanes of a wavefront that take part must arrive before any of them waits.
template <thread_scope Scope> class barrier {
  public:
    using arrival_token = unsigned;
    barrier() = default;
    __host__ __device__ barrier(ptrdiff_t count) : expected(count), pending(count), phase(0) {}
    friend __host__ __device__ void init(barrier *target, ptrdiff_t count) { *target = barrier(count); }

    GPUPORT_DEVICE arrival_token arrive(ptrdiff_t count = 1) {
        unsigned current = Counter(phase).load(std::memory_order_relaxed);
        if (Counter(pending).fetch_sub(count, std::memory_order_acq_rel) == count) {
            Counter(pending).store(Counter(expected).load(std::memory_order_relaxed), std::memory_order_relaxed);
            Counter(phase).store(current + 1, std::memory_order_release);
        }
        gpuport_syncwarp();
        return current;
    }
    GPUPORT_DEVICE void wait(arrival_token &&token) {
        while (Counter(phase).load(std::memory_order_acquire) == token) __builtin_amdgcn_s_sleep(1);
    }
    GPUPORT_DEVICE void arrive_and_wait() { wait(arrive()); }
    GPUPORT_DEVICE void arrive_and_drop() {
        Counter(expected).fetch_sub(1, std::memory_order_relaxed);
        arrive();
    }

  private:
    using Counter = atomic_ref<unsigned, Scope>;
    unsigned expected, pending, phase;
};

template <class Waiter> GPUPORT_DEVICE void memcpy_async(void *to, const void *from, size_t bytes, Waiter &) {
    __builtin_memcpy(to, from, bytes);
}
template <class Group, class Waiter>
GPUPORT_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes, Waiter &) {
    cooperative_groups::memcpy_async(group, to, from, bytes);
}

} // namespace cuda

#endif

#else

#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#endif

#endif
