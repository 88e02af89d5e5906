// Here each asynchronous copy is done when its call returns, so waiting only orders the threads.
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

typedef uint64_t __mbarrier_t, __mbarrier_token_t;
#define GPUPORT_STATE(barrier) reinterpret_cast<gpuport::barriers::State *>(barrier)
GPUPORT_MISSING __host__ unsigned __mbarrier_maximum_count() { return (1 << 20) - 1; }
GPUPORT_MISSING void __mbarrier_init(__mbarrier_t *it, unsigned count) {
    *GPUPORT_STATE(it) = gpuport::barriers::expecting(count);
}
GPUPORT_MISSING void __mbarrier_inval(__mbarrier_t *) {}
GPUPORT_MISSING void __pipeline_arrive_on(__mbarrier_t *) {}
GPUPORT_MISSING __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *it) {
    return gpuport::barriers::arrive(GPUPORT_STATE(it), 1);
}
GPUPORT_MISSING __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *it) {
    return gpuport::barriers::arrive(GPUPORT_STATE(it), 1, true);
}
GPUPORT_MISSING unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) {
    return gpuport::barriers::pending(token);
}
GPUPORT_MISSING bool __mbarrier_test_wait_parity(__mbarrier_t *it, bool parity) {
    return gpuport::barriers::has_passed(GPUPORT_STATE(it), parity);
}
GPUPORT_MISSING bool __mbarrier_test_wait(__mbarrier_t *it, __mbarrier_token_t token) {
    return __mbarrier_test_wait_parity(it, gpuport::barriers::parity_of(token));
}
GPUPORT_MISSING bool __mbarrier_try_wait_parity(__mbarrier_t *it, bool parity, unsigned) {
    return __mbarrier_test_wait_parity(it, parity);
}
GPUPORT_MISSING bool __mbarrier_try_wait(__mbarrier_t *it, __mbarrier_token_t token, unsigned) {
    return __mbarrier_test_wait(it, token);
}

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;
    __host__ __device__ explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
    __host__ __device__ constexpr operator size_t() const { return value; }
};

template <thread_scope Scope> class barrier {
  public:
    using arrival_token = uint64_t;
    barrier() = default;
    __host__ __device__ barrier(ptrdiff_t count) : state(gpuport::barriers::expecting(count)) {}
    friend __host__ __device__ void init(barrier *target, ptrdiff_t count) { *target = barrier(count); }
    static __host__ __device__ constexpr ptrdiff_t(max)() { return (1 << 20) - 1; }

    GPUPORT_DEVICE arrival_token arrive(ptrdiff_t count = 1) { return gpuport::barriers::arrive<scope>(&state, count); }
    GPUPORT_DEVICE void arrive_and_drop() { gpuport::barriers::arrive<scope>(&state, 1, true); }
    GPUPORT_DEVICE void wait_parity(bool parity) {
        while (!gpuport::barriers::has_passed<scope>(&state, parity)) {
        }
    }
    GPUPORT_DEVICE void wait(arrival_token &&token) { wait_parity(gpuport::barriers::parity_of(token)); }
    GPUPORT_DEVICE void arrive_and_wait() { wait(arrive()); }

  private:
    static constexpr int scope = Scope >= thread_scope_block    ? __HIP_MEMORY_SCOPE_WORKGROUP
                                 : Scope == thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT
                                                                : __HIP_MEMORY_SCOPE_SYSTEM;
    gpuport::barriers::State state;
};

enum class pipeline_role { producer, consumer };

template <thread_scope Scope> struct pipeline_stage {
    barrier<Scope> filled, emptied;
};
template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
    pipeline_stage<Scope> stages[Stages];
};

// Without stages every thread both produces and consumes, and the block's own barrier will do.
template <thread_scope Scope> struct pipeline {
    pipeline_stage<Scope> *stages = nullptr;
    unsigned count = 0, produced = 0, consumed = 0;
    bool produces = false;

    GPUPORT_DEVICE void producer_acquire() {
        if (count) stages[produced % count].emptied.wait_parity(produced / count % 2 == 0);
    }
    GPUPORT_DEVICE void producer_commit() {
        if (count) stages[produced++ % count].filled.arrive();
    }
    GPUPORT_DEVICE void consumer_wait() {
        if (count)
            stages[consumed % count].filled.wait_parity(consumed / count % 2);
        else if (Scope != thread_scope_thread)
            __syncthreads();
    }
    GPUPORT_DEVICE void consumer_release() {
        if (count)
            stages[consumed++ % count].emptied.arrive();
        else
            consumer_wait();
    }
    GPUPORT_DEVICE bool quit() {
        for (unsigned i = 0; i < count; i++) (produces ? stages[i].filled : stages[i].emptied).arrive_and_drop();
        return count = 0, true;
    }
};

GPUPORT_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <unsigned char Stages>
GPUPORT_DEVICE pipeline<thread_scope_block> make_pipeline(const cooperative_groups::thread_block &,
                                                          pipeline_shared_state<thread_scope_block, Stages> *) {
    return {};
}
template <unsigned char Stages>
GPUPORT_DEVICE pipeline<thread_scope_block> make_pipeline(const cooperative_groups::thread_block &block,
                                                          pipeline_shared_state<thread_scope_block, Stages> *shared,
                                                          pipeline_role role) {
    unsigned producers = __syncthreads_count(role == pipeline_role::producer);
    for (unsigned i = block.thread_rank(); i < Stages; i += block.size())
        shared->stages[i] = {producers, block.size() - producers};
    __syncthreads();
    return {shared->stages, Stages, 0, 0, role == pipeline_role::producer};
}
template <unsigned char Stages>
GPUPORT_DEVICE pipeline<thread_scope_block> make_pipeline(const cooperative_groups::thread_block &block,
                                                          pipeline_shared_state<thread_scope_block, Stages> *shared,
                                                          size_t producers) {
    return make_pipeline(block, shared,
                         block.thread_rank() < producers ? pipeline_role::producer : pipeline_role::consumer);
}
template <unsigned char> GPUPORT_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}
template <thread_scope Scope>
GPUPORT_DEVICE void pipeline_producer_commit(pipeline<thread_scope_thread> &, barrier<Scope> &) {}

template <size_t Alignment, class Waiter>
GPUPORT_DEVICE void memcpy_async(void *to, const void *from, aligned_size_t<Alignment> bytes, Waiter &) {
    __builtin_memcpy(__builtin_assume_aligned(to, Alignment), __builtin_assume_aligned(from, Alignment), bytes);
}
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
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#endif

#endif
