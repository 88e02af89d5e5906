// This header adds CUDA's overloads for float. HIP has only those for double, which are slower and return another type.
#ifndef GPUPORT_FLOAT_MATHS_H
#define GPUPORT_FLOAT_MATHS_H

#include "bits.h"

#ifdef __HIP__

// Only a float fits, so an integer still takes the function for double.
#define GPUPORT_FOR_FLOAT template <class F, std::enable_if_t<std::is_same<F, float>::value, int> = 0> GPUPORT_DEVICE
GPUPORT_FOR_FLOAT F rsqrt(F x) { return rsqrtf(x); }
GPUPORT_FOR_FLOAT F rcbrt(F x) { return rcbrtf(x); }
GPUPORT_FOR_FLOAT F sinpi(F x) { return sinpif(x); }
GPUPORT_FOR_FLOAT F cospi(F x) { return cospif(x); }
GPUPORT_FOR_FLOAT F exp10(F x) { return exp10f(x); }
GPUPORT_FOR_FLOAT F erfinv(F x) { return erfinvf(x); }
GPUPORT_FOR_FLOAT F erfcinv(F x) { return erfcinvf(x); }
GPUPORT_FOR_FLOAT F erfcx(F x) { return erfcxf(x); }
GPUPORT_FOR_FLOAT F normcdf(F x) { return normcdff(x); }
GPUPORT_FOR_FLOAT F normcdfinv(F x) { return normcdfinvf(x); }
GPUPORT_FOR_FLOAT void sincos(float x, F *sine, F *cosine) { sincosf(x, sine, cosine); }
GPUPORT_FOR_FLOAT void sincospi(float x, F *sine, F *cosine) { sincospif(x, sine, cosine); }

GPUPORT_MISSING float __tanhf(float x) { return tanhf(x); }
// HIP's version takes a subnormal for zero.
GPUPORT_INSTEAD float __log2f(float x) { return __builtin_log2f(x); }

#endif

#endif
