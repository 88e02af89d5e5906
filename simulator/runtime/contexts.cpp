// On AMD's GPUs a context is only a name for its device, and several of its functions aren't implemented.
#include "runtime.h"

using namespace simulator;

struct ihipCtx_t {};

namespace {

ihipCtx_t only;
thread_local size_t depth;

hipError_t check(hipCtx_t context) { return context ? hipSuccess : fail(hipErrorInvalidContext); }

} // namespace

hipError_t hipCtxCreate(hipCtx_t *context, unsigned, hipDevice_t device) {
    return device ? fail() : (depth++, give(context, &only));
}
hipError_t hipCtxDestroy(hipCtx_t context) { return context ? (depth -= depth > 0, hipSuccess) : fail(); }
hipError_t hipCtxPushCurrent(hipCtx_t context) { return depth += context != nullptr, check(context); }
hipError_t hipCtxPopCurrent(hipCtx_t *context) {
    if (!depth) return check(nullptr);
    return depth--, context ? give(context, &only) : hipSuccess;
}
hipError_t hipCtxSetCurrent(hipCtx_t context) { return depth = depth - (depth > 0) + (context != nullptr), hipSuccess; }
hipError_t hipCtxGetCurrent(hipCtx_t *context) { return give(context, &only); }
hipError_t hipCtxGetDevice(hipDevice_t *device) { return give(device, 0); }
hipError_t hipCtxSynchronize() { return fail(hipErrorNotSupported); }
hipError_t hipCtxGetFlags(unsigned *) { return fail(hipErrorNotSupported); }
hipError_t hipCtxGetCacheConfig(hipFuncCache_t *) { return fail(hipErrorNotSupported); }
hipError_t hipCtxSetCacheConfig(hipFuncCache_t) { return fail(hipErrorNotSupported); }
hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig) { return fail(hipErrorNotSupported); }

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t device) {
    return device ? check_device(device) : give(context, &only);
}
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) { return check_device(device); }
hipError_t hipDevicePrimaryCtxReset(hipDevice_t device) { return check_device(device); }
hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t device, unsigned) {
    return device ? check_device(device) : fail(hipErrorContextAlreadyInUse);
}
