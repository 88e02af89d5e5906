// These vector types are plain structs with CUDA's layout, and have no operators.
#ifndef GPUPORT_VECTOR_STRUCTS_H
#define GPUPORT_VECTOR_STRUCTS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H)
#define GPUPORT_HAS_VECTOR_STRUCTS

#ifdef __HIP__
#define GPUPORT_VECTOR_SPACES __attribute__((host, device))
#else
#define GPUPORT_VECTOR_SPACES
#endif

#define GPUPORT_VECTOR(name, alignment, members, parameters, ...) \
    typedef struct __attribute__((aligned((alignment) < 16 ? (alignment) : 16))) name { \
        GPUPORT_MEMBERS members; \
    } name; \
    static __inline__ GPUPORT_VECTOR_SPACES name make_##name parameters { \
        name made = {__VA_ARGS__}; \
        return made; \
    }
#define GPUPORT_MEMBERS(...) __VA_ARGS__
#define GPUPORT_VECTORS(stem, T) \
    GPUPORT_VECTOR(stem##1, sizeof(T), (T x), (T x), x) \
    GPUPORT_VECTOR(stem##2, 2 * sizeof(T), (T x, y), (T x, T y), x, y) \
    GPUPORT_VECTOR(stem##3, sizeof(T), (T x, y, z), (T x, T y, T z), x, y, z) \
    GPUPORT_VECTOR(stem##4, 4 * sizeof(T), (T x, y, z, w), (T x, T y, T z, T w), x, y, z, w)

GPUPORT_VECTORS(char, signed char)
GPUPORT_VECTORS(uchar, unsigned char)
GPUPORT_VECTORS(short, short)
GPUPORT_VECTORS(ushort, unsigned short)
GPUPORT_VECTORS(int, int)
GPUPORT_VECTORS(uint, unsigned)
GPUPORT_VECTORS(long, long)
GPUPORT_VECTORS(ulong, unsigned long)
GPUPORT_VECTORS(longlong, long long)
GPUPORT_VECTORS(ulonglong, unsigned long long)
GPUPORT_VECTORS(float, float)
GPUPORT_VECTORS(double, double)

#endif

#endif
