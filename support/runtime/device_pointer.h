// This header provides `+=` for the driver's device pointer, which is an integer in CUDA and `void *` in HIP.
#ifndef GPUPORT_DEVICE_POINTER_H
#define GPUPORT_DEVICE_POINTER_H

#include "backend.h"

#if GPUPORT_HIP
static inline void *gpuportAdvance(void **pointer, long long bytes) { return *pointer = (char *)*pointer + bytes; }
#else
static inline unsigned long long gpuportAdvance(unsigned long long *pointer, long long bytes) {
    return *pointer += bytes;
}
#endif

#endif
