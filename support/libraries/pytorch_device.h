// What an extension learns from PyTorch about a device agrees with its kernels, as in device_model.h.
#ifndef GPUPORT_PYTORCH_DEVICE_H
#define GPUPORT_PYTORCH_DEVICE_H

#include "device_model.h"

#if GPUPORT_HIP && defined(__cplusplus)

#include <map>
#include <mutex>
#include <stdexcept>

namespace at {
namespace cuda {

inline hipDeviceProp_t *gpuport_getDeviceProperties(int device) {
    static std::mutex mutex;
    static std::map<int, hipDeviceProp_t> known;
    hipError_t status = device == -1 ? hipGetDevice(&device) : hipSuccess;
    std::lock_guard<std::mutex> lock(mutex);
    if (status == hipSuccess && known.count(device)) return &known[device];
    hipDeviceProp_t found;
    if (status == hipSuccess) status = hipGetDeviceProperties(&found, device);
    if (status != hipSuccess) throw std::runtime_error(hipGetErrorString(status));
    found.warpSize = gpuportWarpSize(&found);
    found.major = gpuportMajor(&found);
    found.minor = gpuportMinor(&found);
    __builtin_memcpy(found.maxGridSize, gpuportLimits.maxGridSize, sizeof found.maxGridSize);
    return &(known[device] = found);
}
inline hipDeviceProp_t *gpuport_getCurrentDeviceProperties() { return gpuport_getDeviceProperties(-1); }

} // namespace cuda
} // namespace at

#elif !GPUPORT_HIP

#define gpuport_getDeviceProperties getDeviceProperties
#define gpuport_getCurrentDeviceProperties getCurrentDeviceProperties

#endif

#endif
