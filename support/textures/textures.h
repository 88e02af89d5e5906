// This header defines the texture fetches. The common formats, away from the edges, take a short path of their own.
#ifndef GPUPORT_TEXTURES_H
#define GPUPORT_TEXTURES_H

#include "sampling.h"

#ifdef __HIP__

namespace gpuport {
namespace textures {

template <class T> constexpr int raw_layout = GPUPORT_LAYOUT(sizeof(T) / Channels<T>::count * 8, Channels<T>::count);
template <class T> constexpr bool has_floats = std::is_same<typename Channels<T>::Part, float>::value;

// This loads the channels of a texel that is stored as `Part`s.
template <class T, class Part> GPUPORT_DEVICE Floats load(size_t at) {
    Floats channels = 0;
#pragma unroll
    for (int i = 0; i < Channels<T>::count; i++)
        channels[i] = Global<Part>(size_t(__builtin_assume_aligned((void *)at, sizeof(Part) * Channels<T>::count)))[i];
    return channels;
}

template <class T> GPUPORT_DEVICE T load_raw(size_t at) {
    using Whole = Unsigned<sizeof(T) / Channels<T>::count> __attribute__((ext_vector_type(Channels<T>::count)));
    return bits<T>(Whole(*Global<Whole>(at)));
}

GPUPORT_DEVICE bool is_inside(Descriptor it, int axis, float at) {
    return (at >= it->axis[axis].low) & (at < it->axis[axis].high);
}

GPUPORT_DEVICE unsigned inner_position(Descriptor it, int axis, float at) {
    return __umulhi(unsigned(at * it->axis[axis].scale) & it->axis[axis].mask, it->axis[axis].factor);
}

// Differences from the first corner keep a flat region exactly flat.
template <class T, class Part, int Dimensions>
GPUPORT_DEVICE Floats filtered(Descriptor it, size_t at, unsigned a, unsigned b, unsigned c) {
    constexpr int next = sizeof(Part) * Channels<T>::count;
    Floats first = load<T, Part>(at), sum = 0;
#pragma unroll
    for (int slice = 0; slice < (Dimensions == 3 ? 2 : 1); slice++, at += it->slice) {
        Floats weight = __builtin_convertvector(weights(slice ? c : 256 - c, a, b), Floats);
        if (slice) sum += weight.x * (load<T, Part>(at) - first);
        sum += weight.y * (load<T, Part>(at + next) - first);
        if (Dimensions == 1) break;
        sum += weight.z * (load<T, Part>(at + it->pitch) - first);
        sum += weight.w * (load<T, Part>(at + it->pitch + next) - first);
    }
    return first + sum * (1 / 256.f);
}

// The result is false if the fetch needs the long path after all.
template <class T, class Part, Shape Form>
GPUPORT_DEVICE bool fetch_inside(T &result, Descriptor it, float x, float y, float z, int layer) {
    constexpr int count = dimensions(Form);
    constexpr bool is_raw = sizeof(Part) * Channels<T>::count == sizeof(T);
    bool is_filtered = has_floats<T> && it->is_filtered;
    auto place = [=](int axis, float at) {
        return axis < count ? (inner_position(it, axis, at) - (is_filtered ? 255 : 0)) >> 1 : 0;
    };
    unsigned i = place(0, x), j = place(1, y), k = place(2, z), slice = Form > volume ? layer_index(it, layer) : k >> 8;
    size_t at = size_t(it->texels) + slice * it->slice + size_t(j >> 8) * it->pitch +
                (i >> 8) * unsigned(sizeof(Part) * Channels<T>::count);
    if (is_raw && !is_filtered) return result = load_raw<T>(at), has_floats<T> || !it->is_filtered;
    Floats value = is_filtered ? filtered<T, Part, count>(it, at, i & 255, j & 255, k & 255) : load<T, Part>(at);
    bool is_finite = true;
#pragma unroll
    for (int channel = 0; channel < Channels<T>::count; channel++) {
        if (!is_raw) value[channel] = fraction(floorf(value[channel] * 257 + 0.5f));
        // A corner of no weight must not count, even if it is infinite.
        if (is_raw) is_finite &= bool(__builtin_isfinite(value[channel]));
    }
    return result = narrowed<T>(bits<Words>(value)), is_finite;
}

template <class T, Shape Form>
GPUPORT_DEVICE T fetch(gpuportTextureObject_t texture, float x, float y, float z, int layer) {
    constexpr int count = dimensions(Form);
    auto it = Descriptor(texture);
    GPUPORT_ON_HARDWARE(if (it->is_hardware_enough) return narrowed<T>(by_hardware(it, Form, x, y, z, layer));)
    T result;
    if (is_inside(it, 0, x) & (count < 2 || is_inside(it, 1, y)) & (count < 3 || is_inside(it, 2, z))) {
        if (it->layout[count] == raw_layout<T>) {
            if (fetch_inside<T, typename Channels<T>::Part, Form>(result, it, x, y, z, layer)) return result;
        } else if (has_floats<T> && it->layout[count] == GPUPORT_LAYOUT(0, Channels<T>::count)) {
            if (fetch_inside<T, unsigned char, Form>(result, it, x, y, z, layer)) return result;
        }
    }
    return narrowed<T>(sample(it, Form, x, y, z, layer, no_gather));
}

} // namespace textures
} // namespace gpuport

// One fetch returns its result, and the other stores it. HIP has no sparse arrays, so every texel is resident.
#define GPUPORT_FETCH(name, parameters, arguments, ...) \
    template <class T> \
    GPUPORT_DEVICE T name(gpuportTextureObject_t texture, GPUPORT_LIST parameters, bool *is_resident = nullptr) { \
        namespace textures = gpuport::textures; \
        if (is_resident) *is_resident = true; \
        __VA_ARGS__; \
    } \
    template <class T> \
    GPUPORT_DEVICE void name(T *result, gpuportTextureObject_t texture, GPUPORT_LIST parameters, \
                             bool *is_resident = nullptr) { \
        *result = name<T>(texture, GPUPORT_LIST arguments, is_resident); \
    }
#define GPUPORT_LIST(...) __VA_ARGS__
#define GPUPORT_OWN_FETCH(name, ...) \
    gpuport::bits<T>(name<textures::Own<T>>((hipTextureObject_t)textures::Descriptor(texture)->hardware, __VA_ARGS__))

// Only hardware has mipmaps, so in software a level of detail changes nothing.
// clang-format off
#define GPUPORT_DETAILED(name, plain, parameters, arguments, extra_parameters, own_extras, ...) \
    GPUPORT_FETCH( \
        name, (GPUPORT_LIST parameters, GPUPORT_LIST extra_parameters), (GPUPORT_LIST arguments, __VA_ARGS__), \
        GPUPORT_ON_HARDWARE(if (textures::Descriptor(texture)->resource.resType == hipResourceTypeMipmappedArray) \
            return GPUPORT_OWN_FETCH(name, GPUPORT_LIST arguments, GPUPORT_LIST own_extras);) \
        return plain<T>(texture, GPUPORT_LIST arguments))
// clang-format on

#define GPUPORT_FETCHES(name, Slope, parameters, arguments, ...) \
    GPUPORT_FETCH(name, parameters, arguments, __VA_ARGS__) \
    GPUPORT_DETAILED(name##Lod, name, parameters, arguments, (float level), (level), level) \
    GPUPORT_DETAILED(name##Grad, name, parameters, arguments, (Slope dx, Slope dy), \
                     (textures::own(dx), textures::own(dy)), dx, dy)

// Without the hardware, some parameters have no use.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"
// clang-format off
GPUPORT_FETCHES(tex1D, float, (float x), (x), return textures::fetch<T, textures::line>(texture, x, 0, 0, 0))
GPUPORT_FETCHES(tex2D, float2, (float x, float y), (x, y),
                return textures::fetch<T, textures::plane>(texture, x, y, 0, 0))
GPUPORT_FETCHES(tex3D, float4, (float x, float y, float z), (x, y, z),
                return textures::fetch<T, textures::volume>(texture, x, y, z, 0))
GPUPORT_FETCHES(tex1DLayered, float, (float x, int layer), (x, layer),
                return textures::fetch<T, textures::lines>(texture, x, 0, 0, layer))
GPUPORT_FETCHES(tex2DLayered, float2, (float x, float y, int layer), (x, y, layer),
                return textures::fetch<T, textures::planes>(texture, x, y, 0, layer))
// No cubemap can be made where there is no hardware for it.
GPUPORT_FETCHES(texCubemap, float4, (float x, float y, float z), (x, y, z),
                GPUPORT_ON_HARDWARE(return GPUPORT_OWN_FETCH(texCubemap, x, y, z);) __builtin_trap())
GPUPORT_FETCHES(texCubemapLayered, float4, (float x, float y, float z, int layer), (x, y, z, layer),
                GPUPORT_ON_HARDWARE(return GPUPORT_OWN_FETCH(texCubemapLayered, x, y, z, layer);) __builtin_trap())
GPUPORT_FETCH(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel),
              auto it = textures::Descriptor(texture);
              return textures::narrowed<T>(textures::sample(it, textures::plane, x, y, 0, 0, channel & 3)))
GPUPORT_FETCH(tex1Dfetch, (int x), (x),
              auto it = textures::Descriptor(texture);
              unsigned size = it->size[0], raw = it->layout[0] == textures::raw_layout<T> ? size : 0;
              size_t texels = size_t(it->texels);
              if (unsigned(x) < raw) return textures::load_raw<T>(texels + size_t(unsigned(x)) * sizeof(T));
              return textures::narrowed<T>(textures::element(it, x)))
// clang-format on
#pragma clang diagnostic pop

template <class T>
GPUPORT_DEVICE T tex2Dgather(gpuportTextureObject_t texture, float x, float y, bool *is_resident, int channel = 0) {
    return tex2Dgather<T>(texture, x, y, channel, is_resident);
}
template <class T>
GPUPORT_DEVICE void tex2Dgather(T *result, gpuportTextureObject_t texture, float x, float y, bool *is_resident,
                                int channel = 0) {
    *result = tex2Dgather<T>(texture, x, y, channel, is_resident);
}

#endif

#endif
