// These give the modulus and quotient of complex numbers. HIP's versions square the parts first, and so overflow early.
#ifndef GPUPORT_COMPLEX_H
#define GPUPORT_COMPLEX_H

#include "backend.h"

#if GPUPORT_HIP

#include <hip/hip_complex.h>
#include <math.h>

#ifdef __HIP__
#define GPUPORT_COMPLEX __host__ __device__ static inline
#else
#define GPUPORT_COMPLEX static inline
#endif

#define GPUPORT_SCALED(Real, Complex, modulus, quotient, absolute, root) \
    GPUPORT_COMPLEX Real modulus(Complex z) { \
        Real x = absolute(z.x), y = absolute(z.y), large = x > y ? x : y, ratio = (x > y ? y : x) / large; \
        return ratio == ratio ? large * root(1 + ratio * ratio) : x + y; \
    } \
    GPUPORT_COMPLEX Complex quotient(Complex a, Complex b) { \
        Real scale = 1 / (absolute(b.x) + absolute(b.y)); \
        a.x *= scale, a.y *= scale, b.x *= scale, b.y *= scale; \
        scale = 1 / (b.x * b.x + b.y * b.y); \
        return make_##Complex((a.x * b.x + a.y * b.y) * scale, (a.y * b.x - a.x * b.y) * scale); \
    }
GPUPORT_SCALED(float, hipFloatComplex, gpuportCabsf, gpuportCdivf, fabsf, sqrtf)
GPUPORT_SCALED(double, hipDoubleComplex, gpuportCabs, gpuportCdiv, fabs, sqrt)

#else

#include <cuComplex.h>

#define gpuportCabsf cuCabsf
#define gpuportCabs cuCabs
#define gpuportCdivf cuCdivf
#define gpuportCdiv cuCdiv

#endif

#endif
