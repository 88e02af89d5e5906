// Pools of memory, which here keep nothing back, and memory that a program maps for itself.
#include "../machine/faults.h"
#include "../stop.h"
#include "graph.h"

#include <memory>
#include <sys/mman.h>

using namespace simulator;

struct ihipMemPoolHandle_t {
    uint64_t threshold;
};

struct ihipMemGenericAllocationHandle {
    int file;
};

namespace {

constexpr size_t granularity = 4096;
constexpr int reserved = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

ihipMemPoolHandle_t first_pool, *chosen_pool = &first_pool;

uint64_t &threshold(hipMemPool_t pool, hipMemPoolAttr attribute) {
    if (attribute != hipMemPoolAttrReleaseThreshold) unmodelled("a pool's attribute " + std::to_string(attribute));
    return pool->threshold;
}

bool is_whole(size_t bytes) { return bytes && bytes % granularity == 0; }

} // namespace

hipError_t hipMallocAsync(void **pointer, size_t bytes, hipStream_t stream) {
    hipError_t status = hipMalloc(pointer, bytes);
    return status != hipSuccess ? status : enqueue(stream, {hipGraphNodeTypeMemAlloc});
}

// A graph may run again, so what it frees stays.
hipError_t hipFreeAsync(void *pointer, hipStream_t stream) {
    hipStreamCaptureStatus status;
    bool is_captured = hipStreamIsCapturing(stream, &status) == hipSuccess && status;
    return is_captured ? enqueue(stream, {hipGraphNodeTypeMemFree}) : hipFree(pointer);
}

hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t pool, hipStream_t stream) {
    return pool ? hipMallocAsync(pointer, bytes, stream) : fail();
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *pool, int device) {
    return device ? fail() : give(pool, &first_pool);
}
hipError_t hipDeviceGetMemPool(hipMemPool_t *pool, int device) { return device ? fail() : give(pool, chosen_pool); }
hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool) {
    return device || !pool ? fail() : give(&chosen_pool, pool);
}
hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *how) {
    return how && how->allocType == hipMemAllocationTypePinned ? give(pool, new ihipMemPoolHandle_t{}) : fail();
}
hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
    if (!pool || pool == &first_pool) return fail();
    if (pool == chosen_pool) chosen_pool = &first_pool;
    return delete pool, hipSuccess;
}
hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t) { return pool ? hipSuccess : fail(); }
hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
    return pool && value ? give(&threshold(pool, attribute), *static_cast<uint64_t *>(value)) : fail();
}
hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
    return pool ? give(static_cast<uint64_t *>(value), threshold(pool, attribute)) : fail();
}

hipError_t hipMemGetAllocationGranularity(size_t *bytes, const hipMemAllocationProp *how,
                                          hipMemAllocationGranularity_flags) {
    return how ? give(bytes, granularity) : fail();
}

hipError_t hipMemAddressReserve(void **pointer, size_t bytes, size_t alignment, void *wish, unsigned long long flags) {
    if (flags || !is_whole(bytes) || alignment % granularity) return fail();
    void *start = mmap(wish, bytes + alignment, PROT_NONE, reserved, -1, 0);
    size_t room = bytes + alignment;
    return start == MAP_FAILED ? fail(hipErrorOutOfMemory)
                               : give(pointer, std::align(std::max(alignment, granularity), bytes, start, room));
}

hipError_t hipMemAddressFree(void *pointer, size_t bytes) {
    return !pointer || munmap(pointer, bytes) ? fail() : hipSuccess;
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t *handle, size_t bytes, const hipMemAllocationProp *how,
                        unsigned long long flags) {
    if (!handle || !how || flags || !is_whole(bytes)) return fail();
    int file = memfd_create("device", MFD_CLOEXEC);
    return file < 0 || ftruncate(file, bytes) ? fail(hipErrorOutOfMemory)
                                              : give(handle, new ihipMemGenericAllocationHandle{file});
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle) {
    return handle ? (close(handle->file), delete handle, hipSuccess) : fail();
}

hipError_t hipMemMap(void *pointer, size_t bytes, size_t offset, hipMemGenericAllocationHandle_t handle,
                     unsigned long long flags) {
    if (!pointer || !handle || !is_whole(bytes) || offset || flags) return fail();
    return mmap(pointer, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, handle->file, 0) == MAP_FAILED ? fail() : hipSuccess;
}

// Parts that lie end to end become one allocation, since a copy may span them.
hipError_t hipMemSetAccess(void *pointer, size_t bytes, const hipMemAccessDesc *access, size_t count) {
    if (!access || !count || mprotect(pointer, bytes, PROT_READ | PROT_WRITE)) return fail();
    char *start = static_cast<char *>(pointer), *end = start + bytes;
    if (auto before = allocation_at(start - 1); before && !before->is_own) start = before->memory.data();
    return add_allocation({{start, end}, hipMemoryTypeDevice, 0, false}), hipSuccess;
}

hipError_t hipMemUnmap(void *pointer, size_t bytes) {
    if (!pointer || mmap(pointer, bytes, PROT_NONE, reserved | MAP_FIXED, -1, 0) == MAP_FAILED) return fail();
    return remove_allocations({static_cast<char *>(pointer), bytes}), hipSuccess;
}
