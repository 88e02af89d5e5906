// The first generation of PyTorch's hipify renamed c10's classes for ROCm. This header gives them CUDA's names again.
#ifndef GPUPORT_PYTORCH_H
#define GPUPORT_PYTORCH_H

#include "backend.h"

#if GPUPORT_HIP

#include <c10/hip/HIPException.h>

#ifndef C10_CUDA_CHECK

#include <ATen/hip/impl/HIPCachingAllocatorMasqueradingAsCUDA.h>
#include <ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h>

#define C10_CUDA_CHECK C10_HIP_CHECK
#define C10_CUDA_CHECK_WARN C10_HIP_CHECK_WARN
#define C10_CUDA_CLEAR_ERROR C10_HIP_CLEAR_ERROR
#define C10_CUDA_ERROR_HANDLED C10_HIP_ERROR_HANDLED
#define C10_CUDA_IGNORE_ERROR C10_HIP_IGNORE_ERROR
#define C10_CUDA_KERNEL_LAUNCH_CHECK C10_HIP_KERNEL_LAUNCH_CHECK

#define GPUPORT_MASQUERADING(name, own) \
    template <class... T> auto name(T &&...given) { return c10::hip::own##MasqueradingAsCUDA(given...); }

namespace c10::cuda {

using namespace c10::hip;
using CUDAGuard = hip::HIPGuardMasqueradingAsCUDA;
using CUDAStream = hip::HIPStreamMasqueradingAsCUDA;
using CUDAStreamGuard = hip::HIPStreamGuardMasqueradingAsCUDA;
using OptionalCUDAGuard = hip::OptionalHIPGuardMasqueradingAsCUDA;
using OptionalCUDAStreamGuard = hip::OptionalHIPStreamGuardMasqueradingAsCUDA;
GPUPORT_MASQUERADING(getCurrentCUDAStream, getCurrentHIPStream)
GPUPORT_MASQUERADING(getDefaultCUDAStream, getDefaultHIPStream)
GPUPORT_MASQUERADING(getStreamFromExternal, getStreamFromExternal)
GPUPORT_MASQUERADING(getStreamFromPool, getStreamFromPool)
GPUPORT_MASQUERADING(setCurrentCUDAStream, setCurrentHIPStream)

namespace CUDACachingAllocator {
using namespace hip::HIPCachingAllocator;
using hip::HIPCachingAllocatorMasqueradingAsCUDA::get;
GPUPORT_MASQUERADING(recordStream, HIPCachingAllocatorMasqueradingAsCUDA::recordStream)
} // namespace CUDACachingAllocator

} // namespace c10::cuda

// This namespace sees HIP's functions of the same names too.
namespace at::cuda {
using c10::cuda::getStreamFromExternal;
using c10::cuda::getStreamFromPool;
} // namespace at::cuda

#endif

#endif

#endif
