// This header samples any format and any edge in software, with the rounding that NVIDIA's GPUs were measured to have.
#ifndef GPUPORT_SAMPLING_H
#define GPUPORT_SAMPLING_H

#include "srgb.h"
#include "texture_objects.h"

#ifdef __HIP__

#ifdef __HIP_NO_IMAGE_SUPPORT
#define GPUPORT_ON_HARDWARE(...)
#else
#define GPUPORT_ON_HARDWARE(...) __VA_ARGS__
#endif

namespace gpuport {
namespace textures {

// Constant memory has loads that serve a whole wavefront at once.
using Descriptor = const __attribute__((address_space(4))) gpuportDescriptor *;
template <class T> using Global = __attribute__((address_space(1))) T *;
// These hold the four channels of a result: the bits of floats, or widened integers.
using Words = unsigned __attribute__((ext_vector_type(4)));
using Floats = float __attribute__((ext_vector_type(4)));

enum Shape { line = 1, plane, volume, lines, planes };
__host__ __device__ constexpr int dimensions(Shape shape) { return shape > volume ? shape - volume : shape; }

template <class T, class = void> struct Channels {
    using Part = T;
    using Own = T;
    static constexpr int count = 1;
};
template <class T> struct Channels<T, decltype(void(T::x))> {
    using Part = decltype(T::x);
    static constexpr int count = sizeof(T) / sizeof(Part);
    // HIP's functions take its own vectors, which the project may not have.
    using Own = HIP_vector_type<std::conditional_t<std::is_same<Part, signed char>::value, char, Part>, count>;
};
template <class T> using Own = typename Channels<T>::Own;
template <class T> GPUPORT_DEVICE Own<T> own(T value) { return bits<Own<T>>(value); }

template <class T> GPUPORT_DEVICE T narrowed(Words words) {
    Unsigned<sizeof(typename Channels<T>::Part)> parts[Channels<T>::count];
#pragma unroll
    for (int i = 0; i < Channels<T>::count; i++) parts[i] = words[i];
    return bits<T>(parts);
}

// This divides a 16-bit value by 65535, and rounds correctly.
GPUPORT_DEVICE float fraction(float value) {
    return __builtin_fmaf(value, 1 / 65536.f, value * (65537 / 65536.f / 4294967296.f));
}

// This gives the weights of a square's corners, in 256ths. They share `whole`, and `a` and `b` say how.
GPUPORT_DEVICE Words weights(unsigned whole, unsigned a, unsigned b) {
    unsigned right = (a * whole + 128) >> 8, left = whole - right;
    unsigned far = (right * b + 128) >> 8, near = whole == 256 ? left - b + far : (left * (256 - b) + 128) >> 8;
    return Words{near, right - far, left - near, far};
}

#ifndef __HIP_NO_IMAGE_SUPPORT
GPUPORT_DEVICE Words by_hardware(Descriptor it, Shape shape, float x, float y, float z, int layer) {
    auto own = (hipTextureObject_t)it->hardware;
    return bits<Words>(shape == line     ? tex1D<Own<float4>>(own, x)
                       : shape == plane  ? tex2D<Own<float4>>(own, x, y)
                       : shape == volume ? tex3D<Own<float4>>(own, x, y, z)
                       : shape == lines  ? tex1DLayered<Own<float4>>(own, x, layer)
                                         : tex2DLayered<Own<float4>>(own, x, y, layer));
}
#endif

GPUPORT_DEVICE bool has_fractions(Descriptor it) {
    return it->kind != hipChannelFormatKindFloat && it->how.readMode == hipReadModeNormalizedFloat;
}

GPUPORT_DEVICE float largest_value(Descriptor it, int width) {
    return (1 << (width - (it->kind == hipChannelFormatKindSigned))) - 1;
}

GPUPORT_DEVICE unsigned decoded(Descriptor it, unsigned stored, int channel) {
    int unused = 32 - it->bits;
    if (it->kind == hipChannelFormatKindFloat)
        return unused ? bits<unsigned>(float(bits<_Float16>((unsigned short)stored))) : stored;
    int whole = it->kind == hipChannelFormatKindSigned ? int(stored << unused) >> unused : stored << unused >> unused;
    if (!has_fractions(it)) return whole;
    float value = whole / largest_value(it, it->bits);
    bool is_alpha = channel && channel == it->channels - 1;
    bool is_colour = it->how.sRGB && it->bits == 8 && it->kind == hipChannelFormatKindUnsigned && !is_alpha;
    return bits<unsigned>(is_colour ? linear_light(whole) : value);
}

// The border is a texel in the texture's format.
GPUPORT_DEVICE unsigned stored_border(Descriptor it, int channel) {
    float colour = it->how.borderColor[channel], least = it->kind == hipChannelFormatKindSigned ? -1 : 0;
    float scaled = fminf(fmaxf(colour, least), 1) * largest_value(it, it->bits);
    if (has_fractions(it)) return int(copysignf(ceilf(fabsf(scaled) - 0.5f), scaled));
    bool is_half = it->kind == hipChannelFormatKindFloat && it->bits == 16;
    return is_half ? bits<unsigned short>(_Float16(colour)) : bits<unsigned>(colour);
}

// A negative index stands for the border.
GPUPORT_DEVICE Words texel(Descriptor it, __attribute__((unused)) Shape shape, int x, int y, int z) {
    bool is_border = (x | y | z) < 0;
#ifndef __HIP_NO_IMAGE_SUPPORT
    if (!it->texels && !is_border) {
        auto centre = [=](int at, int axis) { return (at + 0.5f) / (it->how.normalizedCoords ? it->size[axis] : 1); };
        return by_hardware(it, shape, centre(x, 0), centre(y, 1), centre(z, 2), z);
    }
#endif
    Words words = 0;
#pragma nounroll
    for (int channel = 0; channel < it->channels; channel++) {
        size_t at = size_t(it->texels) + z * it->slice + size_t(y) * it->pitch +
                    (size_t(x) * it->channels + channel) * (it->bits / 8);
        unsigned stored = is_border        ? stored_border(it, channel)
                          : it->bits == 8  ? *Global<unsigned char>(at)
                          : it->bits == 16 ? *Global<unsigned short>(at)
                                           : *Global<unsigned>(at);
        words[channel] = decoded(it, stored, channel);
    }
    return words;
}

// Only normalised coordinates wrap and mirror.
GPUPORT_DEVICE int address_mode(Descriptor it, int axis) {
    int mode = it->how.addressMode[axis];
    return it->how.normalizedCoords || mode == hipAddressModeBorder ? mode : hipAddressModeClamp;
}

// The result is in 512ths of a texel, and a normalised coordinate stays within two lengths of the side.
GPUPORT_DEVICE int position(Descriptor it, int axis, float x) {
    int mode = address_mode(it, axis);
    if (!it->how.normalizedCoords) return x == x ? int(floorf(fminf(fmaxf(x, -2), 1 << 20) * 512)) : 0;
    double within = mode == hipAddressModeWrap     ? x - floorf(x)
                    : mode == hipAddressModeMirror ? x - 2 * floor(x * 0.5)
                    : x == x                       ? fminf(fmaxf(x, -2), 2)
                                                   : 0;
    long long fixed = within == within ? (long long)floor(within * 4294967296.) : 0;
    return (fixed & int(it->axis[axis].mask)) * it->size[axis] >> 23;
}

GPUPORT_DEVICE int addressed(Descriptor it, int axis, int at) {
    int size = it->size[axis], mode = address_mode(it, axis);
    if (mode == hipAddressModeBorder) return at < size ? at : -1;
    if (mode == hipAddressModeWrap) at += at < 0 ? size : at >= size ? -size : 0;
    if (mode == hipAddressModeMirror && at >= size) at = 2 * size - 1 - at;
    return at < 0 ? 0 : at < size ? at : size - 1;
}

GPUPORT_DEVICE int layer_index(Descriptor it, int layer) {
    return unsigned(layer) < unsigned(it->size[2]) ? layer : it->size[2] - 1;
}

// A filtered result has no more bits than the wider format of the same kind.
GPUPORT_DEVICE float rounded(Descriptor it, float value) {
    if (it->kind == hipChannelFormatKindFloat) return it->bits == 16 ? float(_Float16(value)) : value;
    return it->how.sRGB ? value : floorf(value * largest_value(it, 16) + 0.5f) / largest_value(it, 16);
}

// The least signed integer lies just below -1, until it has been filtered.
GPUPORT_DEVICE Words bounded(Descriptor it, Words words) {
    return has_fractions(it) ? bits<Words>(__builtin_elementwise_max(bits<Floats>(words), Floats(-1))) : words;
}

constexpr int no_gather = -1;

// These two are called, so that a kernel holds their code once. They use no stack.
__device__ inline __attribute__((noinline)) Words sample(Descriptor it, Shape shape, float x, float y, float z,
                                                         int layer, int gathered) {
    bool is_filtered = it->is_filtered || gathered != no_gather;
    // The result is in 256ths, and counts from the centre of the first texel if the fetch is filtered.
    auto place = [=](int axis, float at) {
        int from_first = (position(it, axis, at) - (is_filtered ? 255 : 0)) >> 1, last = (it->size[axis] - 1) * 256;
        bool is_held = gathered == no_gather && address_mode(it, axis) == hipAddressModeClamp;
        return !is_held ? from_first : from_first < 0 ? 0 : from_first < last ? from_first : last;
    };
    int i = place(0, x), j = shape == lines ? 0 : place(1, y), k = shape == volume ? place(2, z) : 0;
    Words words = 0;
    Floats sum = 0;
#pragma nounroll
    for (int corner = 0; corner < (!is_filtered ? 1 : shape == volume ? 8 : 4); corner++) {
        unsigned weight = weights(corner & 4 ? k & 255 : 256 - (k & 255), i & 255, j & 255)[corner & 3];
        int slice = shape == volume ? addressed(it, 2, (k >> 8) + (corner >> 2)) : layer_index(it, layer);
        Words value = texel(it, shape, addressed(it, 0, (i >> 8) + (corner & 1)),
                            addressed(it, 1, (j >> 8) + (corner >> 1 & 1)), slice);
        if (!is_filtered) return bounded(it, value);
        // A gather starts at the lower left, and goes round anticlockwise.
        if (gathered != no_gather) words[corner < 2 ? 3 - corner : corner - 2] = value[gathered & 3];
        if (weight) sum += bits<Floats>(value) * (weight / 256.f);
    }
    if (gathered != no_gather) return bounded(it, words);
#pragma nounroll
    for (int channel = 0; channel < 4; channel++) sum[channel] = rounded(it, sum[channel]);
    return bounded(it, bits<Words>(sum));
}

__device__ inline __attribute__((noinline)) Words element(Descriptor it, int at) {
    return unsigned(at) < unsigned(it->size[0]) ? bounded(it, texel(it, line, at, 0, 0)) : Words(0);
}

} // namespace textures
} // namespace gpuport

#endif

#endif
