// This header restores the parts of Thrust that rocThrust and CUDA 12 have, and that CUDA 13 removed.
#ifndef GPUPORT_THRUST_REMOVED_H
#define GPUPORT_THRUST_REMOVED_H

#include "backend.h"

#if !GPUPORT_HIP

#include <thrust/functional.h>
#include <thrust/version.h>

#if THRUST_VERSION >= 300000

THRUST_NAMESPACE_BEGIN

template <class Argument, class Result> struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};

template <class T = void> struct identity : unary_function<T, T> {
    __host__ __device__ constexpr const T &operator()(const T &value) const { return value; }
};
template <> struct identity<void> : ::cuda::std::identity {};

THRUST_NAMESPACE_END

#endif

#endif

#endif
