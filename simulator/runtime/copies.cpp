// Copying and filling memory.
#include "../stop.h"
#include "graph.h"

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
    return enqueue_fill({to, sizeof value, rows, pitch, unsigned(value), count}, stream);
}

char *row_at(hipPitchedPtr side, hipPos at, size_t layer, size_t row) {
    return static_cast<char *>(side.ptr) + ((at.z + layer) * side.ysize + at.y + row) * side.pitch + at.x;
}

hipError_t at_symbol(const void *symbol, size_t offset, size_t bytes, auto copy) {
    std::span<char> memory = find_symbol(symbol);
    if (!memory.data()) return fail(hipErrorInvalidSymbol);
    return offset + bytes > memory.size() ? fail() : copy(memory.data() + offset);
}

} // namespace

hipError_t simulator::enqueue_fill(const hipMemsetParams &how, hipStream_t stream) {
    auto [to, size, rows, pitch, value, count] = how;
    if (!count || !rows) return hipSuccess;
    if ((size != 1 && size != 2 && size != 4) || (rows > 1 && pitch < count * size)) return fail();
    if (!allocation_at(to) || !fits(to, pitch * (rows - 1) + count * size)) return fail();
    auto run = [how] {
        for (size_t row = 0; row < how.height; row++) {
            auto as = [&](auto element) {
                std::fill_n(reinterpret_cast<decltype(element) *>(static_cast<char *>(how.dst) + row * how.pitch),
                            how.width, element);
            };
            how.elementSize == 1   ? as(uint8_t(how.value))
            : how.elementSize == 2 ? as(uint16_t(how.value))
                                   : as(how.value);
        }
    };
    return enqueue(stream, {hipGraphNodeTypeMemset, run, how});
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream) {
    if (!copy) return fail();
    if (copy->srcArray || copy->dstArray) unmodelled("a copy of an array");
    auto [width, rows, layers] = copy->extent;
    if (!width || !rows || !layers) return hipSuccess;
    if (width > copy->dstPtr.pitch || width > copy->srcPtr.pitch) return fail(hipErrorInvalidPitchValue);
    if (unsigned(copy->kind) > hipMemcpyDefault) return fail(hipErrorInvalidMemcpyDirection);
    for (auto [side, at] : {std::pair(copy->dstPtr, copy->dstPos), {copy->srcPtr, copy->srcPos}})
        if (!fits(side.ptr, row_at(side, at, layers - 1, rows - 1) + width - static_cast<char *>(side.ptr)))
            return fail();
    bool is_on_host = !allocation_at(copy->dstPtr.ptr) && !allocation_at(copy->srcPtr.ptr);
    if (is_on_host && copy->kind != hipMemcpyHostToHost && copy->kind != hipMemcpyDefault) return fail();
    auto run = [it = *copy] {
        for (size_t layer = 0; layer < it.extent.depth; layer++)
            for (size_t row = 0; row < it.extent.height; row++)
                std::memmove(row_at(it.dstPtr, it.dstPos, layer, row), row_at(it.srcPtr, it.srcPos, layer, row),
                             it.extent.width);
    };
    return enqueue(stream, {hipGraphNodeTypeMemcpy, run, *copy});
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                            hipMemcpyKind kind, hipStream_t stream) {
    hipMemcpy3DParms copy{};
    copy.dstPtr = {to, to_pitch, width, rows}, copy.srcPtr = {const_cast<void *>(from), from_pitch, width, rows};
    copy.extent = {width, rows, 1}, copy.kind = kind;
    return hipMemcpy3DAsync(&copy, stream);
}

hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t rows,
                       hipMemcpyKind kind) {
    return hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, kind, nullptr);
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

// ROCm 6 doesn't promise to leave the host's memory as it is.
using FromHost = std::conditional_t<HIP_VERSION_MAJOR >= 7, const void *, void *>;

#define COPY(way, kind, From) \
    hipError_t hipMemcpy##way##Async(void *to, From from, size_t bytes, hipStream_t stream) { \
        return hipMemcpyAsync(to, from, bytes, hipMemcpy##kind, stream); \
    } \
    hipError_t hipMemcpy##way(void *to, From from, size_t bytes) { \
        return hipMemcpy##way##Async(to, from, bytes, nullptr); \
    }
COPY(HtoD, HostToDevice, FromHost)
COPY(DtoH, DeviceToHost, void *)
COPY(DtoD, DeviceToDevice, void *)

hipError_t hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                              hipStream_t stream) {
    return to_device || from_device ? check_device(1)
                                    : hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

hipError_t hipMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes) {
    return hipMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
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

hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent size, hipStream_t stream) {
    hipError_t status = hipSuccess;
    for (size_t layer = 0; layer < size.depth && status == hipSuccess; layer++)
        status = fill<char>(row_at(to, {}, layer, 0), to.pitch, value, size.width, size.height, stream);
    return status;
}

hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent size) {
    return hipMemset3DAsync(to, value, size, nullptr);
}

#define FILL(bits, T) \
    hipError_t hipMemsetD##bits##Async(void *to, T value, size_t count, hipStream_t stream) { \
        return fill(to, 0, value, count, 1, stream); \
    } \
    hipError_t hipMemsetD##bits(void *to, T value, size_t count) { return fill(to, 0, value, count, 1, nullptr); }
FILL(8, unsigned char)
FILL(16, unsigned short)
FILL(32, int)
