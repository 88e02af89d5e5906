// This header builds texture and surface references from objects. CUDA 12 lacks them, and MI300 can't sample them.
//
// A reference is a __constant__ variable. Kernels read its object, and the host's copy keeps its settings.
#ifndef GPUPORT_TEXTURE_REFERENCES_H
#define GPUPORT_TEXTURE_REFERENCES_H

#include "surfaces.h"
#include "textures.h"

#if defined(__HIP__) || defined(__CUDACC__)

#include <climits>
#include <cstddef>
#include <type_traits>

#if GPUPORT_HIP
#define GPUPORT_API(name) hip##name
#else
#define GPUPORT_API(name) cuda##name
// nvcc warns of each use of the host's copy.
#pragma nv_diag_suppress 20091, 20094
#endif

namespace gpuport {
namespace references {

using Status = GPUPORT_API(Error_t);
using Format = GPUPORT_API(ChannelFormatDesc);
using Resource = GPUPORT_API(ResourceDesc);
using Array = GPUPORT_API(Array_const_t);
using ReadMode = GPUPORT_API(TextureReadMode);
constexpr Status success = GPUPORT_API(Success);

inline void apply(void *reference);

// A change of such a field takes effect at the next launch, even after the binding. Zero bits stand for its default.
template <class T, int Default, int Offset> struct Setting {
    int stored;
    operator T() const { return T(stored ^ Default); }
    T operator=(T value) { return set(value, Offset); }
    T set(T value, int offset) {
        if (value != T(*this)) stored = int(value) ^ Default, apply(reinterpret_cast<char *>(this) - offset);
        return value;
    }
};

struct AddressModes {
    using Mode = GPUPORT_API(TextureAddressMode);
    using Stored = Setting<Mode, GPUPORT_API(AddressModeClamp), 0>;
    struct Axis {
        Stored *first;
        int index;
        operator Mode() const { return first[index]; }
        Mode operator=(Mode mode) const { return first[index].set(mode, index * int(sizeof(int))); }
        Mode operator=(const Axis &other) const { return *this = Mode(other); }
    };
    Stored axes[3];
    Axis operator[](int index) { return {axes, index}; }
    Mode operator[](int index) const { return axes[index]; }
};

struct Reference {
    AddressModes addressMode;
    Setting<GPUPORT_API(TextureFilterMode), 0, 12> filterMode;
    Setting<int, 0, 16> normalized;
    Setting<int, 0, 20> sRGB;
    Format channelDesc;
    gpuportTextureObject_t object;
    ReadMode read_mode;
    Resource resource;
#if GPUPORT_HIP
    // The array may be freed while it is bound.
    gpuportPlainArray array;
#endif
};

// Kernels that were launched before keep the earlier object until they end.
inline Status release(unsigned long long &object, Status (*destroy)(unsigned long long)) {
    Status status = object ? GPUPORT_API(DeviceSynchronize)() : success;
    if (object && status == success) status = destroy(object);
    return object = 0, status;
}

inline Status publish(const void *symbol, const unsigned long long &object, size_t offset) {
    return GPUPORT_API(MemcpyToSymbol)(symbol, &object, sizeof object, offset, GPUPORT_API(MemcpyHostToDevice));
}

inline Status rebind(Reference &it) {
    GPUPORT_API(TextureDesc) how = {};
    for (int axis = 0; axis < 3; axis++) how.addressMode[axis] = it.addressMode[axis];
    if (it.resource.resType != GPUPORT_API(ResourceTypeLinear)) how.filterMode = it.filterMode;
    how.normalizedCoords = it.normalized, how.sRGB = it.sRGB, how.readMode = it.read_mode;
    Status status = release(it.object, gpuportDestroyTextureObject);
    if (status == success) status = gpuportCreateTextureObject(&it.object, &it.resource, &how, nullptr);
    return status == success ? publish(&it, it.object, offsetof(Reference, object)) : status;
}

inline void apply(void *reference) {
    if (static_cast<Reference *>(reference)->object) (void)rebind(*static_cast<Reference *>(reference));
}

// NVIDIA's textures start at a multiple of 512 bytes, and the caller adds what is over to its indices.
inline void *aligned(const void *memory, size_t *offset, size_t &over) {
    over = GPUPORT_HIP ? 0 : size_t(memory) % 512;
    if (offset) *offset = over;
    return (char *)memory - (offset ? over : 0);
}

template <class T, ReadMode Mode> struct Result {
    using Type = T;
};
template <class T> struct Result<T, GPUPORT_API(ReadModeNormalizedFloat)> {
    template <class U> static constexpr int count(decltype(U::x) *) { return sizeof(U) / sizeof(U::x); }
    template <class U> static constexpr int count(...) { return 1; }
    using Type = std::conditional_t<std::is_arithmetic<T>::value || count<T>(nullptr) == 1,
                                    std::conditional_t<std::is_arithmetic<T>::value, float, float1>,
                                    std::conditional_t<count<T>(nullptr) == 2, float2, float4>>;
};

// A gather gives four of a texel's parts.
float4 four_of(float);
int4 four_of(int);
uint4 four_of(unsigned);
short4 four_of(short);
ushort4 four_of(unsigned short);
char4 four_of(char);
char4 four_of(signed char);
uchar4 four_of(unsigned char);
template <class T> auto four_of(T texel) -> decltype(four_of(texel.x));

} // namespace references

template <class T, int Type = 1, references::ReadMode Mode = GPUPORT_API(ReadModeElementType)>
struct texture : references::Reference {
    references::Format format() const { return channelDesc.x ? channelDesc : GPUPORT_API(CreateChannelDesc)<T>(); }
    references::Status bind(const references::Resource &to) const {
        auto &it = const_cast<texture &>(*this);
        it.resource = to, it.read_mode = Mode;
#if GPUPORT_HIP
        if (auto plain = to.resType == hipResourceTypeArray ? gpuportPlainOf(to.res.array.array) : nullptr)
            it.array = *plain, it.resource.res.array.array = gpuportHandleOf(&it.array);
#endif
        return references::rebind(it);
    }
};

template <class T, int Type = 1> struct surface {
    gpuportSurfaceObject_t object;
    references::Format channelDesc;
    __host__ __device__ operator gpuportSurfaceObject_t() const { return object; }
};

} // namespace gpuport

#define GPUPORT_OF_REFERENCE template <class T, int Type, gpuport::references::ReadMode Mode>
#define GPUPORT_BINDING GPUPORT_OF_REFERENCE gpuport::references::Status
#define GPUPORT_REFERENCE const gpuport::texture<T, Type, Mode>
#define GPUPORT_FORMAT const gpuport::references::Format

// A reference's own format is empty until the host sets it. With no size, the texture is as long as one can be.
GPUPORT_BINDING gpuportBindTexture(size_t *offset, GPUPORT_REFERENCE &it, const void *memory, GPUPORT_FORMAT &format,
                                   size_t bytes = UINT_MAX) {
    gpuport::references::Resource to = {};
    size_t over;
    to.resType = GPUPORT_API(ResourceTypeLinear), to.res.linear.desc = format.x ? format : it.format();
    to.res.linear.devPtr = gpuport::references::aligned(memory, offset, over);
    auto &bits = to.res.linear.desc;
    size_t most = size_t(bits.x + bits.y + bits.z + bits.w) / 8 << 27;
    to.res.linear.sizeInBytes = bytes >= UINT_MAX ? most : bytes + over;
    return it.bind(to);
}
GPUPORT_BINDING gpuportBindTexture(size_t *offset, GPUPORT_REFERENCE &it, const void *memory, size_t bytes = UINT_MAX) {
    return gpuportBindTexture(offset, it, memory, it.format(), bytes);
}
GPUPORT_BINDING gpuportBindTexture(size_t *offset, GPUPORT_REFERENCE *it, const void *memory, GPUPORT_FORMAT *format,
                                   size_t bytes = UINT_MAX) {
    return gpuportBindTexture(offset, *it, memory, *format, bytes);
}

GPUPORT_BINDING gpuportBindTexture2D(size_t *offset, GPUPORT_REFERENCE &it, const void *memory, GPUPORT_FORMAT &format,
                                     size_t width, size_t height, size_t pitch) {
    gpuport::references::Resource to = {};
    size_t over;
    to.resType = GPUPORT_API(ResourceTypePitch2D), to.res.pitch2D.desc = format.x ? format : it.format();
    to.res.pitch2D.devPtr = gpuport::references::aligned(memory, offset, over);
    auto &bits = to.res.pitch2D.desc;
    to.res.pitch2D.width = width + over * 8 / (bits.x + bits.y + bits.z + bits.w);
    to.res.pitch2D.height = height, to.res.pitch2D.pitchInBytes = pitch;
    return it.bind(to);
}
GPUPORT_BINDING gpuportBindTexture2D(size_t *offset, GPUPORT_REFERENCE &it, const void *memory, size_t width,
                                     size_t height, size_t pitch) {
    return gpuportBindTexture2D(offset, it, memory, it.format(), width, height, pitch);
}
GPUPORT_BINDING gpuportBindTexture2D(size_t *offset, GPUPORT_REFERENCE *it, const void *memory, GPUPORT_FORMAT *format,
                                     size_t width, size_t height, size_t pitch) {
    return gpuportBindTexture2D(offset, *it, memory, *format, width, height, pitch);
}

// An array has its own format.
GPUPORT_BINDING gpuportBindTextureToArray(GPUPORT_REFERENCE &it, gpuport::references::Array array,
                                          GPUPORT_FORMAT & = {}) {
    gpuport::references::Resource to = {};
    to.resType = GPUPORT_API(ResourceTypeArray), to.res.array.array = (GPUPORT_API(Array_t))array;
    return it.bind(to);
}
GPUPORT_BINDING gpuportBindTextureToArray(GPUPORT_REFERENCE *it, gpuport::references::Array array, GPUPORT_FORMAT *) {
    return gpuportBindTextureToArray(*it, array);
}

GPUPORT_BINDING gpuportUnbindTexture(GPUPORT_REFERENCE &it) {
    return gpuport::references::release(const_cast<gpuportTextureObject_t &>(it.object), gpuportDestroyTextureObject);
}
GPUPORT_BINDING gpuportUnbindTexture(GPUPORT_REFERENCE *it) { return gpuportUnbindTexture(*it); }

template <class T, int Type>
gpuport::references::Status gpuportBindSurfaceToArray(const gpuport::surface<T, Type> &it,
                                                      gpuport::references::Array array, GPUPORT_FORMAT & = {}) {
    namespace references = gpuport::references;
    auto &object = const_cast<gpuportSurfaceObject_t &>(it.object);
    references::Resource to = {};
    to.resType = GPUPORT_API(ResourceTypeArray), to.res.array.array = (GPUPORT_API(Array_t))array;
    references::Status status = references::release(object, gpuportDestroySurfaceObject);
    if (status == references::success) status = gpuportCreateSurfaceObject(&object, &to);
    return status == references::success ? references::publish(&it, object, 0) : status;
}

#define GPUPORT_VALUE typename gpuport::references::Result<T, Mode>::Type
#define GPUPORT_REFERENCE_FETCH(name, Result) \
    template <class T, int Type, gpuport::references::ReadMode Mode, class... Coordinates> \
    __device__ __forceinline__ Result name(GPUPORT_REFERENCE &it, Coordinates... coordinates) { \
        return name<Result>(it.object, coordinates...); \
    }
#define GPUPORT_REFERENCE_FETCHES(name) \
    GPUPORT_REFERENCE_FETCH(name, GPUPORT_VALUE) \
    GPUPORT_REFERENCE_FETCH(name##Lod, GPUPORT_VALUE) GPUPORT_REFERENCE_FETCH(name##Grad, GPUPORT_VALUE)

// clang-format off
GPUPORT_REFERENCE_FETCHES(tex1D) GPUPORT_REFERENCE_FETCHES(tex2D) GPUPORT_REFERENCE_FETCHES(tex3D)
GPUPORT_REFERENCE_FETCHES(tex1DLayered) GPUPORT_REFERENCE_FETCHES(tex2DLayered)
GPUPORT_REFERENCE_FETCHES(texCubemap) GPUPORT_REFERENCE_FETCHES(texCubemapLayered)
GPUPORT_REFERENCE_FETCH(tex1Dfetch, GPUPORT_VALUE)
GPUPORT_REFERENCE_FETCH(tex2Dgather, decltype(gpuport::references::four_of(GPUPORT_VALUE())))
// clang-format on

#endif

#endif
