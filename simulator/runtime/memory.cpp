// Allocations. All memory is the host's, and the runtime keeps what kind each part is.
#include "../machine/faults.h"
#include "../stop.h"
#include "runtime.h"

#include <cstring>
#include <map>
#include <sys/mman.h>

using namespace simulator;

namespace {

auto &allocations = *new std::map<const char *, Allocation, std::greater<>>;

// The driver maps whole chunks, so an access just outside an allocation seldom faults on a GPU either.
constexpr size_t margin = 64 << 10, pitch_alignment = 256;
// Filling makes memory real, and a program may ask for most of a GPU's and use little.
constexpr size_t most_filled = 256 << 20;

hipError_t release(void *pointer, bool is_own) {
    if (!pointer && is_own) return hipSuccess;
    Lock lock(device_mutex);
    auto found = allocations.find(static_cast<char *>(pointer));
    if (found == allocations.end() || found->second.is_own != is_own)
        return fail(is_own ? hipErrorInvalidValue : hipErrorHostMemoryNotRegistered);
    set_usable(found->second.memory, false);
    if (is_own) munmap(found->second.memory.data() - margin, found->second.memory.size() + 2 * margin);
    allocations.erase(found);
    return hipSuccess;
}

hipError_t check_range(const void *pointer, size_t bytes, int device) {
    if (device != 0 && device != hipCpuDeviceId) return fail(hipErrorInvalidDevice);
    auto found = allocation_at(pointer);
    bool overruns = found && static_cast<const char *>(pointer) + bytes > std::to_address(found->memory.end());
    return !pointer || !bytes || overruns ? fail() : hipSuccess;
}

} // namespace

void simulator::add_allocation(Allocation allocation) {
    Lock lock(device_mutex);
    set_usable(allocation.memory, true);
    allocations.insert_or_assign(allocation.memory.data(), allocation);
}

void simulator::remove_allocations(std::span<char> range) {
    Lock lock(device_mutex);
    char *start = range.data(), *end = start + range.size();
    set_usable(range, false);
    for (auto last = allocations.lower_bound(end - 1); last != allocations.end();
         last = allocations.lower_bound(end - 1)) {
        Allocation before = last->second, after = before;
        char *own_start = before.memory.data(), *own_end = own_start + before.memory.size();
        if (own_end <= start) break;
        allocations.erase(last);
        if (own_start < start) before.memory = {own_start, start}, add_allocation(before);
        if (own_end > end) after.memory = {end, own_end}, add_allocation(after);
    }
}

std::optional<Allocation> simulator::allocation_at(const void *pointer) {
    Lock lock(device_mutex);
    auto found = allocations.lower_bound(static_cast<const char *>(pointer));
    if (found == allocations.end() || pointer >= found->first + found->second.memory.size()) return {};
    return found->second;
}

hipError_t simulator::allocate(void **pointer, size_t bytes, hipMemoryType type, unsigned flags) {
    if (!pointer || !bytes) return give(pointer, nullptr);
    constexpr int mapping = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *start = bytes >> 38 ? MAP_FAILED : mmap(nullptr, bytes + 2 * margin, PROT_READ | PROT_WRITE, mapping, -1, 0);
    if (start == MAP_FAILED) return *pointer = nullptr, fail(hipErrorOutOfMemory);
    if (is_checked && type == hipMemoryTypeDevice)
        std::memset(static_cast<char *>(start) + margin, fresh_byte, std::min(bytes, most_filled));
    add_allocation({{static_cast<char *>(start) + margin, bytes}, type, flags, true});
    return give(pointer, static_cast<char *>(start) + margin);
}

hipError_t hipMalloc(void **pointer, size_t bytes) { return allocate(pointer, bytes, hipMemoryTypeDevice); }
hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned) { return hipMalloc(pointer, bytes); }
hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
    return allocate(pointer, bytes, hipMemoryTypeHost, flags);
}
hipError_t hipHostAlloc(void **pointer, size_t bytes, unsigned flags) { return hipHostMalloc(pointer, bytes, flags); }
hipError_t hipMallocHost(void **pointer, size_t bytes) { return hipHostMalloc(pointer, bytes, 0); }

hipError_t hipMemAllocHost(void **pointer, size_t bytes) { return hipHostMalloc(pointer, bytes, 0); }

hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    bool is_valid = bytes && (flags == hipMemAttachGlobal || flags == hipMemAttachHost);
    return is_valid ? allocate(pointer, bytes, hipMemoryTypeManaged) : fail();
}

hipError_t hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    *pitch = (width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
    return hipMalloc(pointer, *pitch * height);
}

hipError_t hipMemAllocPitch(void **pointer, size_t *pitch, size_t width, size_t height, unsigned) {
    return hipMallocPitch(pointer, pitch, width, height);
}

hipError_t hipMalloc3D(hipPitchedPtr *result, hipExtent size) {
    result->xsize = size.width, result->ysize = size.height;
    return hipMallocPitch(&result->ptr, &result->pitch, size.width, size.height * size.depth);
}

hipError_t hipFree(void *pointer) { return release(pointer, true); }
hipError_t hipHostFree(void *pointer) { return hipFree(pointer); }
hipError_t hipFreeHost(void *pointer) { return hipFree(pointer); }

hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned flags) {
    if (!pointer || !bytes) return fail();
    if (allocation_at(pointer)) return fail(hipErrorHostMemoryAlreadyRegistered);
    add_allocation({{static_cast<char *>(pointer), bytes}, hipMemoryTypeHost, flags, false});
    return hipSuccess;
}

hipError_t hipHostUnregister(void *pointer) { return release(pointer, false); }
hipError_t hipHostGetDevicePointer(void **device, void *host, unsigned) {
    return allocation_at(host) ? give(device, host) : fail();
}

hipError_t hipHostGetFlags(unsigned *flags, void *host) {
    auto found = allocation_at(host);
    return found ? give(flags, found->flags) : fail();
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
    auto found = allocation_at(pointer);
    if (!found) return give(attributes, {hipMemoryTypeUnregistered, hipInvalidDeviceId, nullptr, nullptr, 0, 0});
    void *device = const_cast<void *>(pointer), *host = found->type == hipMemoryTypeDevice ? nullptr : device;
    return give(attributes, {found->type, 0, device, host, found->type == hipMemoryTypeManaged, found->flags});
}

hipError_t hipPointerGetAttribute(void *result, hipPointer_attribute attribute, void *pointer) {
    auto found = allocation_at(pointer);
    if (!found) return fail();
    auto answer = [&](auto value) { return give(static_cast<decltype(value) *>(result), value); };
    switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return answer(found->type == hipMemoryTypeDevice ? found->type : hipMemoryTypeHost);
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer(pointer);
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED: return answer(int(found->type == hipMemoryTypeManaged));
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return answer(0);
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR: return answer(found->memory.data());
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE: return answer(unsigned(found->memory.size()));
    default: unmodelled("a pointer's attribute " + std::to_string(attribute));
    }
}

hipError_t hipMemGetAddressRange(void **start, size_t *bytes, void *pointer) {
    auto found = allocation_at(pointer);
    if (!found) return fail(hipErrorNotFound);
    if (start) *start = found->memory.data();
    return bytes ? give(bytes, found->memory.size()) : hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free, size_t *total) {
    hipDeviceProp_t properties;
    hipError_t status = hipGetDeviceProperties(&properties, 0);
    *free = *total = properties.totalGlobalMem;
    Lock lock(device_mutex);
    for (auto &[start, allocation] : allocations)
        *free -= allocation.type == hipMemoryTypeDevice ? allocation.memory.size() : 0;
    return status;
}

hipError_t hipMemAdvise(const void *pointer, size_t bytes, hipMemoryAdvise, int device) {
    return check_range(pointer, bytes, device);
}
hipError_t hipMemPrefetchAsync(const void *pointer, size_t bytes, int device, hipStream_t) {
    return check_range(pointer, bytes, device);
}
#if HIP_VERSION >= 70100000
hipError_t hipMemAdvise_v2(const void *pointer, size_t bytes, hipMemoryAdvise, hipMemLocation place) {
    return check_range(pointer, bytes, place.type == hipMemLocationTypeDevice ? place.id : hipCpuDeviceId);
}
hipError_t hipMemPrefetchAsync_v2(const void *pointer, size_t bytes, hipMemLocation place, unsigned, hipStream_t) {
    return hipMemAdvise_v2(pointer, bytes, {}, place);
}
#endif
hipError_t hipStreamAttachMemAsync(hipStream_t, void *pointer, size_t, unsigned) { return check_range(pointer, 1, 0); }
