// These functions read and write surfaces, with CUDA's boundary modes. An x coordinate counts bytes.
#ifndef GPUPORT_SURFACES_H
#define GPUPORT_SURFACES_H

#include "sampling.h"

#ifdef __HIP__

namespace gpuport {
namespace textures {

// The result is false if the access is outside the surface and has no effect.
template <class T> GPUPORT_DEVICE bool confine(Descriptor it, int &x, int &y, int &z, hipSurfaceBoundaryMode mode) {
    int last_x = int(it->pitch - sizeof(T)), last_y = it->size[1] - 1, last_z = it->size[2] - 1;
    if (((x | y | z) >= 0) & (x <= last_x) & (y <= last_y) & (z <= last_z)) return true;
    if (mode == hipBoundaryModeTrap) __builtin_trap();
    auto clamp = [](int &at, int last) { at = at < 0 ? 0 : at < last ? at : last; };
    clamp(x, last_x), clamp(y, last_y), clamp(z, last_z);
    return mode == hipBoundaryModeClamp;
}

template <class T> GPUPORT_DEVICE T *address(Descriptor it, int x, int y, int z) {
    return (T *)Global<T>(size_t(it->texels) + z * it->slice + size_t(y) * it->pitch + unsigned(x));
}

// HIP's surfaces take whole texels of four channels.
template <class T> GPUPORT_DEVICE Own<uint4> widened(const T &value) {
    Unsigned<sizeof(typename Channels<T>::Part)> parts[4] = {};
    __builtin_memcpy(parts, &value, sizeof value < sizeof parts ? sizeof value : sizeof parts);
    using Signed = std::make_signed_t<std::remove_extent_t<decltype(parts)>>;
    auto word = [&](int i) { return std::is_signed<typename Channels<T>::Part>::value ? Signed(parts[i]) : parts[i]; };
    return Own<uint4>(word(0), word(1), word(2), word(3));
}

template <class T, Shape Form>
GPUPORT_DEVICE T read(gpuportSurfaceObject_t surface, int x, int y, int z, hipSurfaceBoundaryMode mode) {
    auto it = Descriptor(surface);
    if (!confine<T>(it, x, y, z, mode)) return T{};
#ifndef __HIP_NO_IMAGE_SUPPORT
    if (auto own = (hipSurfaceObject_t)it->hardware) {
        Own<uint4> words;
        Form == line    ? surf1Dread(&words, own, x)
        : Form == plane ? surf2Dread(&words, own, x, y)
                        : surf3Dread(&words, own, x, y, z);
        return narrowed<T>(bits<Words>(words));
    }
#endif
    return *address<T>(it, x, y, z);
}

template <class T, Shape Form>
GPUPORT_DEVICE void write(T value, gpuportSurfaceObject_t surface, int x, int y, int z, hipSurfaceBoundaryMode mode) {
    auto it = Descriptor(surface);
    if (!confine<T>(it, x, y, z, mode)) return;
#ifndef __HIP_NO_IMAGE_SUPPORT
    if (auto own = (hipSurfaceObject_t)it->hardware) {
        Own<uint4> words = widened(value);
        return Form == line    ? surf1Dwrite(words, own, x)
               : Form == plane ? surf2Dwrite(words, own, x, y)
                               : surf3Dwrite(words, own, x, y, z);
    }
#endif
    *address<T>(it, x, y, z) = value;
}

} // namespace textures
} // namespace gpuport

#define GPUPORT_MODE hipSurfaceBoundaryMode mode = hipBoundaryModeTrap
#define GPUPORT_SURFACE(reader, writer, form, y, z, ...) \
    template <class T> GPUPORT_DEVICE T reader(gpuportSurfaceObject_t surface, __VA_ARGS__, GPUPORT_MODE) { \
        return gpuport::textures::read<T, gpuport::textures::form>(surface, x, y, z, mode); \
    } \
    template <class T> \
    GPUPORT_DEVICE void reader(T *value, gpuportSurfaceObject_t surface, __VA_ARGS__, GPUPORT_MODE) { \
        *value = gpuport::textures::read<T, gpuport::textures::form>(surface, x, y, z, mode); \
    } \
    template <class T> \
    GPUPORT_DEVICE void writer(T value, gpuportSurfaceObject_t surface, __VA_ARGS__, GPUPORT_MODE) { \
        gpuport::textures::write<T, gpuport::textures::form>(value, surface, x, y, z, mode); \
    }

GPUPORT_SURFACE(surf1Dread, surf1Dwrite, line, 0, 0, int x)
GPUPORT_SURFACE(surf2Dread, surf2Dwrite, plane, y, 0, int x, int y)
GPUPORT_SURFACE(surf3Dread, surf3Dwrite, volume, y, z, int x, int y, int z)
GPUPORT_SURFACE(surf1DLayeredread, surf1DLayeredwrite, lines, 0, layer, int x, int layer)
GPUPORT_SURFACE(surf2DLayeredread, surf2DLayeredwrite, planes, y, layer, int x, int y, int layer)

#endif

#endif
