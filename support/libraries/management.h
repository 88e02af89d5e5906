// This header answers NVML's common queries through HIP and the files of the amdgpu driver in /sys.
// A sensor that the GPU lacks gives NVML_ERROR_NOT_SUPPORTED.
#ifndef GPUPORT_MANAGEMENT_H
#define GPUPORT_MANAGEMENT_H

#include "backend.h"

#if GPUPORT_HIP

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

typedef enum nvmlReturn_enum {
    NVML_SUCCESS = 0,
    NVML_ERROR_UNINITIALIZED = 1,
    NVML_ERROR_INVALID_ARGUMENT = 2,
    NVML_ERROR_NOT_SUPPORTED = 3,
    NVML_ERROR_NO_PERMISSION = 4,
    NVML_ERROR_ALREADY_INITIALIZED = 5,
    NVML_ERROR_NOT_FOUND = 6,
    NVML_ERROR_INSUFFICIENT_SIZE = 7,
    NVML_ERROR_INSUFFICIENT_POWER = 8,
    NVML_ERROR_DRIVER_NOT_LOADED = 9,
    NVML_ERROR_TIMEOUT = 10,
    NVML_ERROR_IRQ_ISSUE = 11,
    NVML_ERROR_LIBRARY_NOT_FOUND = 12,
    NVML_ERROR_FUNCTION_NOT_FOUND = 13,
    NVML_ERROR_CORRUPTED_INFOROM = 14,
    NVML_ERROR_GPU_IS_LOST = 15,
    NVML_ERROR_UNKNOWN = 999
} nvmlReturn_t;
typedef enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;
typedef enum { NVML_CLOCK_GRAPHICS, NVML_CLOCK_SM, NVML_CLOCK_MEM, NVML_CLOCK_VIDEO } nvmlClockType_t;

#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_PART_NUMBER_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE 80
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80

// A handle is HIP's number for the device, plus one.
typedef struct nvmlDevice_st *nvmlDevice_t;
typedef struct {
    unsigned long long total, free, used;
} nvmlMemory_t;
typedef struct {
    unsigned gpu, memory;
} nvmlUtilization_t;
typedef struct {
    char busIdLegacy[16];
    unsigned domain, bus, device, pciDeviceId, pciSubSystemId;
    char busId[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
} nvmlPciInfo_t;

static inline int gpuportNvmlIndex(nvmlDevice_t device) { return (int)(size_t)device - 1; }

// A failed query must not be the error that the program's next check of a launch finds.
static inline nvmlReturn_t gpuportNvmlStatus(hipError_t status) {
    if (status == hipSuccess) return NVML_SUCCESS;
    (void)hipGetLastError();
    return status == hipErrorNoDevice ? NVML_ERROR_DRIVER_NOT_LOADED : NVML_ERROR_INVALID_ARGUMENT;
}

// This reads a number from the first of the device's files that matches a pattern.
static inline nvmlReturn_t gpuportNvmlRead(nvmlDevice_t device, const char *pattern, long long *value) {
    char bus[32], path[160];
    glob_t found;
    nvmlReturn_t status = gpuportNvmlStatus(hipDeviceGetPCIBusId(bus, sizeof bus, gpuportNvmlIndex(device)));
    if (status != NVML_SUCCESS) return status;
    for (char *letter = bus; *letter; letter++) *letter = (char)tolower(*letter);
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/%s", bus, pattern);
    FILE *file = glob(path, 0, 0, &found) ? 0 : fopen(found.gl_pathv[0], "r");
    globfree(&found);
    if (!file) return NVML_ERROR_NOT_SUPPORTED;
    status = fscanf(file, "%lli", value) == 1 ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    fclose(file);
    return status;
}

static inline nvmlReturn_t gpuportNvmlScaled(nvmlDevice_t device, const char *pattern, double unit, unsigned *result) {
    long long value;
    nvmlReturn_t status = gpuportNvmlRead(device, pattern, &value);
    if (status == NVML_SUCCESS) *result = (unsigned)(value / unit + 0.5);
    return status;
}

static inline nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
    return gpuportNvmlStatus(hipGetDeviceCount((int *)count));
}
static inline nvmlReturn_t nvmlInit(void) {
    unsigned count;
    return nvmlDeviceGetCount(&count);
}
static inline nvmlReturn_t nvmlShutdown(void) { return NVML_SUCCESS; }

static inline const char *nvmlErrorString(nvmlReturn_t status) {
    switch (status) {
    case NVML_SUCCESS: return "no error";
    case NVML_ERROR_INVALID_ARGUMENT: return "an argument is invalid";
    case NVML_ERROR_NOT_SUPPORTED: return "the GPU doesn't report this";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "the buffer is too small";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "there is no GPU";
    default: return "unknown error";
    }
}

static inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
    unsigned count;
    nvmlReturn_t status = nvmlDeviceGetCount(&count);
    if (status != NVML_SUCCESS || index >= count) return status ? status : NVML_ERROR_INVALID_ARGUMENT;
    *device = (nvmlDevice_t)(size_t)(index + 1);
    return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *bus, nvmlDevice_t *device) {
    int index;
    if (gpuportNvmlStatus(hipDeviceGetByPCIBusId(&index, bus))) return NVML_ERROR_NOT_FOUND;
    return nvmlDeviceGetHandleByIndex(index, device);
}

static inline nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
    return device ? (*index = gpuportNvmlIndex(device), NVML_SUCCESS) : NVML_ERROR_INVALID_ARGUMENT;
}

static inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
    hipDeviceProp_t properties;
    nvmlReturn_t status = gpuportNvmlStatus(hipGetDeviceProperties(&properties, gpuportNvmlIndex(device)));
    if (status != NVML_SUCCESS) return status;
    return (unsigned)snprintf(name, length, "%s", properties.name) < length ? status : NVML_ERROR_INSUFFICIENT_SIZE;
}

static inline nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned length) {
    int version;
    nvmlReturn_t status = gpuportNvmlStatus(hipDriverGetVersion(&version));
    if (status != NVML_SUCCESS) return status;
    int wanted = snprintf(text, length, "%d.%d", version / 10000000, version / 100000 % 100);
    return (unsigned)wanted < length ? status : NVML_ERROR_INSUFFICIENT_SIZE;
}

static inline nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *info) {
    hipDeviceProp_t properties;
    nvmlReturn_t status = gpuportNvmlStatus(hipGetDeviceProperties(&properties, gpuportNvmlIndex(device)));
    if (status != NVML_SUCCESS) return status;
    long long vendor = 0, model = 0, sub_vendor = 0, sub_model = 0;
    gpuportNvmlRead(device, "vendor", &vendor), gpuportNvmlRead(device, "device", &model);
    gpuportNvmlRead(device, "subsystem_vendor", &sub_vendor), gpuportNvmlRead(device, "subsystem_device", &sub_model);
    info->domain = properties.pciDomainID, info->bus = properties.pciBusID, info->device = properties.pciDeviceID;
    info->pciDeviceId = (unsigned)(model << 16 | vendor),
    info->pciSubSystemId = (unsigned)(sub_model << 16 | sub_vendor);
    snprintf(info->busId, sizeof info->busId, "%08X:%02X:%02X.0", info->domain, info->bus & 255, info->device & 255);
    memcpy(info->busIdLegacy, info->busId + 4, sizeof info->busIdLegacy);
    return status;
}

static inline nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    long long total, used;
    nvmlReturn_t status = gpuportNvmlRead(device, "mem_info_vram_total", &total);
    if (status != NVML_SUCCESS || (status = gpuportNvmlRead(device, "mem_info_vram_used", &used))) return status;
    memory->total = total, memory->used = used, memory->free = total - used;
    return status;
}

static inline nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    nvmlReturn_t status = gpuportNvmlScaled(device, "gpu_busy_percent", 1, &rates->gpu);
    return status ? status : gpuportNvmlScaled(device, "mem_busy_percent", 1, &rates->memory);
}

// The first sensor is at the edge of the chip. A GPU that lacks it has the second, at the hottest spot.
static inline nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                                    unsigned *degrees) {
    return (void)sensor, gpuportNvmlScaled(device, "hwmon/*/temp[12]_input", 1e3, degrees);
}

// The pattern takes `power1_average` and `power1_input`, of which a GPU has one.
static inline nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
    return gpuportNvmlScaled(device, "hwmon/*/power1_[ai]*[et]", 1e3, milliwatts);
}

static inline nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *milliwatts) {
    return gpuportNvmlScaled(device, "hwmon/*/power1_cap", 1e3, milliwatts);
}

static inline nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned *percent) {
    return gpuportNvmlScaled(device, "hwmon/*/pwm1", 2.55, percent);
}

static inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *megahertz) {
    if (clock == NVML_CLOCK_VIDEO) return NVML_ERROR_NOT_SUPPORTED;
    int is_memory = clock == NVML_CLOCK_MEM, kilohertz = 0;
    nvmlReturn_t status =
        gpuportNvmlScaled(device, is_memory ? "hwmon/*/freq2_input" : "hwmon/*/freq1_input", 1e6, megahertz);
    if (status != NVML_ERROR_NOT_SUPPORTED) return status;
    // Every NVIDIA GPU reports its clocks, so one with no sensor gives the rate at which it works.
    hipDeviceAttribute_t rate = is_memory ? hipDeviceAttributeMemoryClockRate : hipDeviceAttributeClockRate;
    status = gpuportNvmlStatus(hipDeviceGetAttribute(&kilohertz, rate, gpuportNvmlIndex(device)));
    return *megahertz = kilohertz / 1000, status;
}

#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo
#define nvmlDeviceGetEnforcedPowerLimit nvmlDeviceGetPowerManagementLimit

#else

#include <nvml.h>

#endif

#endif
