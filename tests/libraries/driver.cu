// This runs kernels through the driver's API, from a module's file and from text, on memory that it maps for itself.
#include "common.h"

#include <cuda.h>
#include <fstream>
#include <nvrtc.h>
#include <sstream>

void run(const char *name, CUmodule module, CUdeviceptr all) {
    CUfunction function;
    CUdeviceptr offset;
    size_t bytes;
    int value = 7;
    printf("an absent kernel: %d\n", cuModuleGetFunction(&function, module, "absent") == CUDA_ERROR_NOT_FOUND);
    cuModuleGetFunction(&function, module, "scale"), cuModuleGetGlobal(&offset, &bytes, module, "offset");
    struct {
        char factor;
        CUdeviceptr all;
        short step;
    } packed = {2, all, -3};
    void *arguments[] = {&packed.factor, &packed.all, &packed.step};
    show(name, cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, 0, arguments, nullptr), (int *)all);
    cuMemcpyHtoD(offset, &value, bytes), bytes = 18;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
    show("with one buffer", cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, 0, nullptr, extra), (int *)all);
    cuCtxSynchronize(), cuModuleUnload(module);
}

int main() {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    if (cuInit(0) || cuDeviceGet(&device, 0) || cuDevicePrimaryCtxRetain(&context, device) || cuCtxSetCurrent(context)) return 1;
    CUmemAllocationProp kind = {};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED, kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    size_t part;
    CUdeviceptr start;
    cuMemGetAllocationGranularity(&part, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM), cuMemAddressReserve(&start, 4 * part, 0, 0, 0);
    for (int i = 0; i < 2; i++) {
        CUmemGenericAllocationHandle memory;
        cuMemCreate(&memory, part, &kind, 0), cuMemMap(start + i * part, part, 0, memory, 0), cuMemRelease(memory);
        cuMemSetAccess(start + i * part, part, &access, 1);
    }
    CUdeviceptr all = start + part - 128;
    if (cuMemsetD32(all, 1, 64) || cuModuleLoad(&module, "module.fatbin")) return 2;
    run("from a file", module, all);

    std::stringstream text;
    text << std::ifstream("module.cu").rdbuf();
    nvrtcProgram program;
    size_t bytes;
    if (nvrtcCreateProgram(&program, text.str().c_str(), "module.cu", 0, nullptr, nullptr) || nvrtcCompileProgram(program, 0, nullptr)) return 3;
    std::vector<char> code((nvrtcGetPTXSize(program, &bytes), bytes));
    if (nvrtcGetPTX(program, code.data()) || cuModuleLoadData(&module, code.data())) return 4;
    run("from text", module, all);
    return cuMemUnmap(start, 2 * part) || cuMemAddressFree(start, 4 * part);
}
