// These loads and stores have cache hints. Those that bypass the first cache do so here too, since code may rely on it.
#ifndef GPUPORT_CACHE_HINTS_H
#define GPUPORT_CACHE_HINTS_H

#include "bits.h"

#ifdef __HIP__

namespace gpuport {

// This holds a value as the widest pieces that its alignment allows.
template <class T> struct Pieces {
    using Piece = Unsigned<alignof(T) < 8 ? alignof(T) : 8>;
    static constexpr int count = sizeof(T) / sizeof(Piece);
    Piece piece[count];
};

template <class T> GPUPORT_DEVICE Same<T> load_coherent(const T *address, int scope = __HIP_MEMORY_SCOPE_SYSTEM) {
    Pieces<T> value;
#pragma unroll
    for (int i = 0; i < value.count; i++)
        value.piece[i] = __hip_atomic_load((typename Pieces<T>::Piece *)address + i, __ATOMIC_RELAXED, scope);
    return bits<Same<T>>(value);
}

template <class T>
GPUPORT_DEVICE void store_coherent(T *address, Same<T> value, int scope = __HIP_MEMORY_SCOPE_SYSTEM) {
    auto pieces = bits<Pieces<T>>(value);
#pragma unroll
    for (int i = 0; i < pieces.count; i++)
        __hip_atomic_store((typename Pieces<T>::Piece *)address + i, pieces.piece[i], __ATOMIC_RELAXED, scope);
}

} // namespace gpuport

// HIP lacks a few types.
template <class T> GPUPORT_DEVICE T __ldg(const T *address) { return *address; }
template <class T> GPUPORT_DEVICE T __ldca(const T *address) { return *address; }
template <class T> GPUPORT_DEVICE T __ldcs(const T *address) { return *address; }
template <class T> GPUPORT_DEVICE T __ldlu(const T *address) { return *address; }
template <class T> GPUPORT_DEVICE T __ldcg(const T *address) {
    return gpuport::load_coherent(address, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T> GPUPORT_DEVICE T __ldcv(const T *address) { return gpuport::load_coherent(address); }

template <class T> GPUPORT_DEVICE void __stwb(T *address, gpuport::Same<T> value) { *address = value; }
template <class T> GPUPORT_DEVICE void __stcs(T *address, gpuport::Same<T> value) { *address = value; }
template <class T> GPUPORT_DEVICE void __stcg(T *address, gpuport::Same<T> value) {
    gpuport::store_coherent(address, value, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T> GPUPORT_DEVICE void __stwt(T *address, gpuport::Same<T> value) {
    gpuport::store_coherent(address, value);
}

#endif

#endif
