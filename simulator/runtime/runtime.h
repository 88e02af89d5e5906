// What the files of HIP's runtime share. Its answers and refusals follow the source in ROCm/clr.
#pragma once

#include "../machine/grid.h"

#include <functional>
#include <hip/hip_runtime_api.h>
#include <mutex>
#include <optional>
#include <span>

// ROCm 6 defines this, and the C++ library uses the name.
#undef __noinline__

namespace simulator {

// Held by all that reads or changes the device.
inline std::recursive_mutex device_mutex;
using Lock = std::lock_guard<std::recursive_mutex>;

inline thread_local hipError_t last_error;

inline hipError_t fail(hipError_t error = hipErrorInvalidValue) { return last_error = error; }

// Writes a call's result.
template <class T> hipError_t give(T *result, std::type_identity_t<T> value) {
    return result ? (*result = value, hipSuccess) : fail();
}

inline hipError_t check_device(int device) { return device ? fail(hipErrorInvalidDevice) : hipSuccess; }

struct Allocation {
    std::span<char> memory;
    hipMemoryType type;
    unsigned flags;
    // The runtime allocated it.
    bool is_own;
};

hipError_t allocate(void **pointer, size_t bytes, hipMemoryType type, unsigned flags = 0);
void add_allocation(Allocation allocation);
// This takes a range out of the allocations that it overlaps.
void remove_allocations(std::span<char> range);
std::optional<Allocation> allocation_at(const void *pointer);

// By the address of its stub on the host, or by the handle that a module gave.
const Kernel *find_kernel(const void *function);
std::span<char> find_symbol(const void *symbol);

} // namespace simulator
