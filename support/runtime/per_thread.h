// With a default stream for each thread, HIP renames the copies to and from symbols, and loses their templates.
#ifndef GPUPORT_PER_THREAD_H
#define GPUPORT_PER_THREAD_H

#include "backend.h"

#if GPUPORT_HIP && defined(__cplusplus) && defined(hipMemcpyToSymbol)

template <class T>
hipError_t hipMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
    return hipMemcpyToSymbol(static_cast<const void *>(&symbol), from, bytes, offset, kind);
}

template <class T>
hipError_t hipMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
    return hipMemcpyFromSymbol(to, static_cast<const void *>(&symbol), bytes, offset, kind);
}

template <class T>
hipError_t hipMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream = hipStreamPerThread) {
    return hipMemcpyToSymbolAsync(static_cast<const void *>(&symbol), from, bytes, offset, kind, stream);
}

template <class T>
hipError_t hipMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream = hipStreamPerThread) {
    return hipMemcpyFromSymbolAsync(to, static_cast<const void *>(&symbol), bytes, offset, kind, stream);
}

#endif

#endif
