// This header declares objects in shared memory whose constructors never run, as under nvcc.
#ifndef GPUPORT_SHARED_H
#define GPUPORT_SHARED_H

#include "backend.h"

#ifdef __HIP__

namespace gpuport {
template <class T> union Unbuilt {
    T value;
    __device__ Unbuilt() {}
    __device__ ~Unbuilt() {}
};
} // namespace gpuport

// The reference is a constant, so a lambda reaches the object and captures no copy.
#define GPUPORT_SHARED(name, ...) \
    __shared__ gpuport::Unbuilt<__VA_ARGS__> gpuport_##name; \
    constexpr auto &name = gpuport_##name.value

#else

namespace gpuport {
template <class T> using Unbuilt = T;
}

#define GPUPORT_SHARED(name, ...) __shared__ gpuport::Unbuilt<__VA_ARGS__> name

#endif

#endif
