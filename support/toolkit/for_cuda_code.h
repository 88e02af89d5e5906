// HIP has this for C++ alone.
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

// The host learns what the kernels were built to assume: warps of 32 lanes, and compute capability 9.0.
static inline hipError_t gpuportGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    hipError_t status = hipGetDeviceProperties(properties, device);
    if (status != hipSuccess) return status;
    properties->warpSize = 32;
    properties->major = 9;
    properties->minor = 0;
    properties->unifiedAddressing = 1;
    return status;
}
#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties gpuportGetDeviceProperties
