// This calls gpuport's adapters of NVTX and NVML, and prints what doesn't depend on the GPU.
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <nvml.h>
#include <nvtx3/nvToolsExt.h>

int main() {
    nvtxEventAttributes_t event = {};
    event.version = NVTX_VERSION, event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE, event.colorType = NVTX_COLOR_ARGB;
    event.messageType = NVTX_MESSAGE_TYPE_ASCII, event.message.ascii = "step";
    nvtxDomainHandle_t domain = nvtxDomainCreateA("own");
    nvtxRangePushEx(&event), nvtxDomainRangePushEx(domain, &event), nvtxMarkEx(&event), nvtxDomainMarkEx(domain, &event);
    nvtxRangeEnd(nvtxRangeStartEx(&event)), nvtxDomainRangePop(domain), nvtxRangePop(), nvtxDomainDestroy(domain);

    unsigned count = 0, index = 9, degrees = 0;
    int devices;
    nvmlDevice_t device, again, absent;
    nvmlPciInfo_t place;
    cudaDeviceProp properties;
    char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE], version[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
    if (nvmlInit() || nvmlDeviceGetCount(&count) || nvmlDeviceGetHandleByIndex(0, &device)) return 1;
    cudaGetDeviceCount(&devices), cudaGetDeviceProperties(&properties, 0);
    printf("count: %d\n", int(count) == devices);
    printf("an absent device: %d\n", nvmlDeviceGetHandleByIndex(count, &absent));
    printf("name: %d\n", !nvmlDeviceGetName(device, name, sizeof name) && !strcmp(name, properties.name));
    printf("a short buffer: %d\n", nvmlDeviceGetName(device, name, 3));
    printf("version: %d\n", !nvmlSystemGetDriverVersion(version, sizeof version) && strchr(version, '.'));
    printf("bus: %d\n", !nvmlDeviceGetPciInfo(device, &place) && int(place.bus) == properties.pciBusID);
    printf("by its bus: %d\n", !nvmlDeviceGetHandleByPciBusId(place.busId, &again) && !nvmlDeviceGetIndex(again, &index) && index == 0);
    nvmlReturn_t status = nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &degrees);
    printf("a sensor: %d\n", status == NVML_ERROR_NOT_SUPPORTED || (!status && degrees > 0 && degrees < 120));
    printf("a clock: %d\n", !nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &index) && index > 100);
    printf("no error is left: %d\n", cudaGetLastError() == cudaSuccess);
    return nvmlShutdown();
}
