// HIP's header brings these to the host's compiler too.
#ifdef __cplusplus
#include <limits>
#include <string>
#endif

// HIP has these macros for what CUDA has as syntax.
#define hipLaunchKernelGGL(...) gpuportLaunchKernel(__VA_ARGS__)
#define HIP_KERNEL_NAME(...) (__VA_ARGS__)
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
