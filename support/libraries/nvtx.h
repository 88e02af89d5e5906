// This header defines the NVTX calls that ROCTx lacks. Names, colours and domains only label a profile.
#ifndef GPUPORT_NVTX_H
#define GPUPORT_NVTX_H

#include "backend.h"

#if GPUPORT_HIP

#include <roctracer/roctx.h>
#include <stdint.h>

enum {
    NVTX_VERSION = 3,
    NVTX_COLOR_UNKNOWN = 0,
    NVTX_COLOR_ARGB = 1,
    NVTX_MESSAGE_UNKNOWN = 0,
    NVTX_MESSAGE_TYPE_ASCII = 1
};

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t messageType;
    union {
        const char *ascii;
    } message;
} nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

static inline const char *gpuportEventText(const nvtxEventAttributes_t *event) {
    return event->messageType == NVTX_MESSAGE_TYPE_ASCII ? event->message.ascii : "";
}
static inline int nvtxRangePushEx(const nvtxEventAttributes_t *event) {
    return roctxRangePushA(gpuportEventText(event));
}
static inline roctx_range_id_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) {
    return roctxRangeStartA(gpuportEventText(event));
}
static inline void nvtxMarkEx(const nvtxEventAttributes_t *event) { roctxMarkA(gpuportEventText(event)); }

typedef const void *nvtxDomainHandle_t;
#define nvtxDomainCreateA(name) ((nvtxDomainHandle_t)(name))
#define nvtxDomainDestroy(domain) ((void)(domain))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), roctxRangePop())
#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))

#define nvtxNameCudaDeviceA(device, name) ((void)(device), (void)(name))
#define nvtxNameCudaStreamA(stream, name) ((void)(stream), (void)(name))
#define nvtxNameCudaEventA(event, name) ((void)(event), (void)(name))
#define nvtxNameCategoryA(category, name) ((void)(category), (void)(name))
#define nvtxNameOsThreadA(thread, name) ((void)(thread), (void)(name))

#else

#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#endif

#endif
