// These macros mark a call that only the host or only the device can make, in a function for both.
// As under nvcc, the program ends if the other one gets there.
#ifndef GPUPORT_SPACES_H
#define GPUPORT_SPACES_H

#include "backend.h"

#ifdef __HIP__
#include <stdio.h>

namespace gpuport {
template <class T> __attribute__((noreturn)) __host__ __device__ T absent(const char *call) {
    printf("gpuport: %s can't run in this execution space\n", call);
    __builtin_trap();
}
} // namespace gpuport
#endif

#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__)
#define GPUPORT_ON_DEVICE(...) gpuport::absent<decltype(__VA_ARGS__)>(#__VA_ARGS__)
#else
#define GPUPORT_ON_DEVICE(...) __VA_ARGS__
#endif

#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
#define GPUPORT_ON_HOST(...) gpuport::absent<decltype(__VA_ARGS__)>(#__VA_ARGS__)
#else
#define GPUPORT_ON_HOST(...) __VA_ARGS__
#endif

#endif
