// Copying and filling memory.
#include "../stop.h"
#include "runtime.h"

#include <algorithm>
#include <cstring>

using namespace simulator;

namespace {

// Memory that the runtime doesn't know is the host's, of any size.
bool fits(const void *pointer, size_t bytes) {
    auto found = allocation_at(pointer);
    return pointer && (!found || static_cast<const char *>(pointer) + bytes <= std::to_address(found->memory.end()));
}

template <class T> hipError_t fill(void *to, size_t pitch, T value, size_t count, size_t rows, hipStream_t stream) {
    if (!count || !rows) return hipSuccess;
    if (!allocation_at(to) || !fits(to, pitch * (rows - 1) + count * sizeof(T))) return fail();
    return enqueue(stream, [=] {
        for (size_t row = 0; row < rows; row++)
            std::fill_n(reinterpret_cast<T *>(static_cast<char *>(to) + row * pitch), count, value);
    });
}

hipError_t at_symbol(const void *symbol, size_t offset, size_t bytes, auto copy) {
    std::span<char> memory = find_symbol(symbol);
    if (!memory.data()) return fail(hipErrorInvalidSymbol);
    return offset + bytes > memory.size() ? fail() : copy(memory.data() + offset);
}

} // namespace

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                            hipMemcpyKind kind, hipStream_t stream) {
    if (!width || !rows) return hipSuccess;
    if (width > to_pitch || width > from_pitch) return fail(hipErrorInvalidPitchValue);
    if (unsigned(kind) > hipMemcpyDefault) return fail(hipErrorInvalidMemcpyDirection);
    if (!fits(to, to_pitch * (rows - 1) + width) || !fits(from, from_pitch * (rows - 1) + width)) return fail();
    if (!allocation_at(to) && !allocation_at(from) && kind != hipMemcpyHostToHost && kind != hipMemcpyDefault)
        return fail();
    return enqueue(stream, [=] {
        for (size_t row = 0; row < rows; row++)
            std::memmove(static_cast<char *>(to) + row * to_pitch, static_cast<const char *>(from) + row * from_pitch,
                         width);
    });
}

hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                       hipMemcpyKind kind) {
    return hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, kind, nullptr);
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream) {
    if (copy->srcArray || copy->dstArray) unmodelled("a copy of an array");
    hipError_t status = hipSuccess;
    for (size_t layer = 0; layer < copy->extent.depth && status == hipSuccess; layer++) {
        auto start = [&](hipPitchedPtr side, hipPos at) {
            return static_cast<char *>(side.ptr) + ((at.z + layer) * side.ysize + at.y) * side.pitch + at.x;
        };
        status =
            hipMemcpy2DAsync(start(copy->dstPtr, copy->dstPos), copy->dstPtr.pitch, start(copy->srcPtr, copy->srcPos),
                             copy->srcPtr.pitch, copy->extent.width, copy->extent.height, copy->kind, stream);
    }
    return status;
}

hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy) { return hipMemcpy3DAsync(copy, nullptr); }

hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *it, hipStream_t stream) {
    hipMemcpy3DParms copy{};
    copy.extent = {it->WidthInBytes, it->Height, it->Depth}, copy.kind = hipMemcpyDefault;
#define SIDE(side) \
    if (it->side##MemoryType == hipMemoryTypeArray) copy.side##Array = it->side##Array; \
    copy.side##Pos = {it->side##XInBytes, it->side##Y, it->side##Z}; \
    copy.side##Ptr = {it->side##MemoryType == hipMemoryTypeHost ? (void *)it->side##Host : it->side##Device, \
                      it->side##Pitch ? it->side##Pitch : it->WidthInBytes, 0, \
                      it->side##Height ? it->side##Height : it->Height}
    SIDE(src);
    SIDE(dst);
#undef SIDE
    return hipMemcpy3DAsync(&copy, stream);
}

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *it, hipStream_t stream) {
    HIP_MEMCPY3D box{};
    box.WidthInBytes = it->WidthInBytes, box.Height = it->Height, box.Depth = 1;
#define SIDE(side) \
    box.side##XInBytes = it->side##XInBytes, box.side##Y = it->side##Y, box.side##MemoryType = it->side##MemoryType; \
    box.side##Host = it->side##Host, box.side##Device = it->side##Device, box.side##Array = it->side##Array; \
    box.side##Pitch = it->side##Pitch
    SIDE(src);
    SIDE(dst);
#undef SIDE
    return hipDrvMemcpy3DAsync(&box, stream);
}

hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D *copy) { return hipDrvMemcpy3DAsync(copy, nullptr); }
hipError_t hipMemcpyParam2D(const hip_Memcpy2D *copy) { return hipMemcpyParam2DAsync(copy, nullptr); }

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
    return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
    return hipMemcpyAsync(to, from, bytes, kind, stream);
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
    return hipMemcpyAsync(to, from, bytes, kind, nullptr);
}
hipError_t hipMemcpyHtoD(void *to, const void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}
hipError_t hipMemcpyDtoH(void *to, void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}
hipError_t hipMemcpyDtoD(void *to, void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream) {
    if (kind == hipMemcpyHostToHost || kind == hipMemcpyDeviceToHost) return fail(hipErrorInvalidMemcpyDirection);
    return at_symbol(symbol, offset, bytes, [&](char *to) { return hipMemcpyAsync(to, from, bytes, kind, stream); });
}

hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream) {
    if (kind == hipMemcpyHostToHost || kind == hipMemcpyHostToDevice) return fail(hipErrorInvalidMemcpyDirection);
    return at_symbol(symbol, offset, bytes, [&](char *from) { return hipMemcpyAsync(to, from, bytes, kind, stream); });
}

hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind) {
    return hipMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr);
}

hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind) {
    return hipMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr);
}

hipError_t hipGetSymbolAddress(void **pointer, const void *symbol) {
    return at_symbol(symbol, 0, 0, [&](char *start) { return give(pointer, start); });
}

hipError_t hipGetSymbolSize(size_t *bytes, const void *symbol) {
    return at_symbol(symbol, 0, 0, [&](char *) { return give(bytes, find_symbol(symbol).size()); });
}

hipError_t hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t rows, hipStream_t stream) {
    return fill<char>(to, pitch, value, width, rows, stream);
}

hipError_t hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t rows) {
    return fill<char>(to, pitch, value, width, rows, nullptr);
}
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t stream) {
    return fill<char>(to, 0, value, bytes, 1, stream);
}
hipError_t hipMemset(void *to, int value, size_t bytes) { return hipMemsetAsync(to, value, bytes, nullptr); }
hipError_t hipMemsetD8(void *to, unsigned char value, size_t count) { return fill(to, 0, value, count, 1, nullptr); }
hipError_t hipMemsetD16(void *to, unsigned short value, size_t count) { return fill(to, 0, value, count, 1, nullptr); }
hipError_t hipMemsetD32(void *to, int value, size_t count) { return fill(to, 0, value, count, 1, nullptr); }
