// What the libraries share: the host's own library behind each, and the checks of a call.
#pragma once

#include "../stop.h"

#include <complex>
#include <hip/hip_runtime_api.h>
#include <vector>

// ROCm 6 defines this, and the C++ library uses the name.
#undef __noinline__

// This defines a library's function. Its parameters have plainer types than the header's, so a label gives its symbol.
#define EXPORTED(Result, name, ...) \
    Result own_##name(__VA_ARGS__) __asm__(#name); \
    Result own_##name(__VA_ARGS__)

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

template <class T> constexpr bool is_real = std::is_floating_point_v<T>;
template <class T> using Real = decltype(std::real(T()));

// BLAS and LAPACK start a name with a letter for its type.
template <class T> std::string named(const std::string &stem) {
    return "sdcz"[!is_real<T> * 2 + (sizeof(Real<T>) == 8)] + stem;
}

template <class Result = void, class... A> Result cblas(const std::string &name, A... arguments) {
    return HostLibrary{"libblas.so.3", "GPUPORT_BLAS", "libblas3"}.call<Result>("cblas_" + name, arguments...);
}

// Fortran takes each argument by its address, and then the length of each that is a letter.
template <class T> void lapack(const std::string &stem, auto... arguments) {
    auto address_of = [](auto &value) -> const void * {
        if constexpr (std::is_pointer_v<std::decay_t<decltype(value)>>)
            return value;
        else
            return &value;
    };
    HostLibrary{"liblapack.so.3", "GPUPORT_LAPACK", "liblapack3"}.call(named<T>(stem) + "_", address_of(arguments)...,
                                                                       1ul, 1ul, 1ul);
}

// A call's arrays, with the bytes that it uses of each where it knows them.
struct Array {
    const void *start;
    size_t bytes;
    Array(const void *start, size_t bytes = 0) : start(start), bytes(bytes) {}
};

using Arrays = std::vector<Array>;

inline bool has_null(const Arrays &arrays) { return std::ranges::count(arrays, nullptr, &Array::start); }

inline void require_device(Array array) {
    void *start;
    size_t bytes;
    if (hipMemGetAddressRange(&start, &bytes, const_cast<void *>(array.start)) != hipSuccess)
        stop(fault_status, "a library was given the host's memory, where it needs the device's");
    if (static_cast<const char *>(array.start) + array.bytes > static_cast<char *>(start) + bytes)
        stop(fault_status, "a library was given sizes that reach past the end of an allocation");
}

// The work is done at once, which a graph couldn't repeat.
inline void require_no_capture(hipStream_t stream) {
    hipStreamCaptureStatus status;
    if (hipStreamIsCapturing(stream, &status) == hipSuccess && status) unmodelled("a library's call in a graph");
}

} // namespace simulator
