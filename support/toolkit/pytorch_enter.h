// PyTorch's headers see what they see in a build for ROCm, and the project sees none of that.
#pragma GCC system_header
#include <hip/hip_version.h>
#include "hide.h"
#define GPUPORT_IN_PYTORCH
#pragma push_macro("USE_ROCM")
#undef USE_ROCM
#define USE_ROCM 1
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#ifndef TORCH_HIP_VERSION
#define TORCH_HIP_VERSION (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR)
#endif
#ifndef HIPBLAS_V2
#define HIPBLAS_V2
#endif
#pragma push_macro("warpSize")
#if defined(GPUPORT_STANDS_IN) && defined(__HIP__)
#define warpSize gpuport_hip_warpSize
#endif
