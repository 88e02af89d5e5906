// This header brings in the runtime of the vendor that is compiling, and says which that is.
#ifndef GPUPORT_BACKEND_H
#define GPUPORT_BACKEND_H

#ifndef GPUPORT_HIP
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define GPUPORT_HIP 1
#else
#define GPUPORT_HIP 0
#endif
#endif

#if GPUPORT_HIP && defined(__cplusplus)
#include <hip/hip_runtime.h>
#elif GPUPORT_HIP
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#elif defined(__CUDACC__) || __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#endif

#endif
