// What the libraries share: the host's own library behind each, and the checks of a call.
#pragma once

#include "../stop.h"

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

namespace simulator {

// `variable` may name another file, and `package` has the usual one.
struct HostLibrary {
    const char *file, *variable, *package;

    template <class Result = void, class... A> Result call(const std::string &name, A... arguments) const {
        void *library = dlopen(std::getenv(variable) ?: file, RTLD_NOW | RTLD_LOCAL);
        void *found = library ? dlsym(library, name.c_str()) : nullptr;
        if (!found)
            stop(unmodelled_status,
                 name + " must run on the CPU: install " + package + ", or name a library in " + variable);
        return reinterpret_cast<Result (*)(A...)>(found)(arguments...);
    }
};

inline void require_device(const void *pointer) {
    hipPointerAttribute_t attributes;
    if (hipPointerGetAttributes(&attributes, pointer) == hipSuccess && attributes.type == hipMemoryTypeUnregistered)
        stop(fault_status, "a library was given the host's memory, where it needs the device's");
}

// The work is done at once, which a graph couldn't repeat.
inline void require_no_capture(hipStream_t stream) {
    hipStreamCaptureStatus status;
    if (hipStreamIsCapturing(stream, &status) == hipSuccess && status) unmodelled("a library's call in a graph");
}

} // namespace simulator
