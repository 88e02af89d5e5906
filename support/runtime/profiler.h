// These calls mark where profiling starts and stops. That is only a hint, and HIP's calls for it always fail.
#ifndef GPUPORT_PROFILER_H
#define GPUPORT_PROFILER_H

#include "backend.h"

#if GPUPORT_HIP

static inline hipError_t gpuportProfilerStart(void) { return hipSuccess; }
static inline hipError_t gpuportProfilerStop(void) { return hipSuccess; }

#else

#include <cuda_profiler_api.h>
#define gpuportProfilerStart cudaProfilerStart
#define gpuportProfilerStop cudaProfilerStop

#endif

#endif
