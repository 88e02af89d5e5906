// A kernel that asks for more shared memory than a block has can't be launched, and many programs check neither call.
#ifndef GPUPORT_SHARED_REQUESTS_H
#define GPUPORT_SHARED_REQUESTS_H

#include "backend.h"

#if GPUPORT_HIP

#include <stdio.h>

#ifdef __clang__
#define GPUPORT_IF_TOO_LARGE \
    __attribute__((diagnose_if(bytes > limit, "this asks for more shared memory than a block has", "warning")))
#else
#define GPUPORT_IF_TOO_LARGE
#endif

// The compiler compares a constant with the limit of the GPUs that it builds for. The running program asks its own GPU.
static inline int gpuportSharedBytes(int bytes, int limit, const char *file, int line) GPUPORT_IF_TOO_LARGE {
    static int reported;
    int device, most;
    if (bytes > limit && hipGetDevice(&device) == hipSuccess &&
        hipDeviceGetAttribute(&most, hipDeviceAttributeMaxSharedMemoryPerBlock, device) == hipSuccess && bytes > most &&
        __atomic_exchange_n(&reported, bytes, __ATOMIC_RELAXED) != bytes)
        fprintf(stderr,
                "%s:%d: error: a kernel asks for %d bytes of shared memory, and a block has %d on this GPU: "
                "use smaller tiles\n",
                file, line, bytes, most);
    return bytes;
}

#endif

#endif
