// With nvcc's fast maths these functions are approximations. clang's flag changes only sines, cosines and logarithms.
#ifndef GPUPORT_FAST_MATHS_H
#define GPUPORT_FAST_MATHS_H

#include "bits.h"

#if defined(__HIP__) && defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)

// The attribute wins the tie with clang's function. The host keeps its own.
#define GPUPORT_FAST __attribute__((enable_if(true, ""))) GPUPORT_DEVICE

#ifdef __HIP_DEVICE_COMPILE__
GPUPORT_FAST float expf(float x) { return __expf(x); }
GPUPORT_FAST float exp(float x) { return __expf(x); }
GPUPORT_FAST float exp10f(float x) { return __exp10f(x); }
GPUPORT_FAST float tanf(float x) { return __tanf(x); }
GPUPORT_FAST float tan(float x) { return __tanf(x); }
GPUPORT_FAST void sincosf(float x, float *sine, float *cosine) { __sincosf(x, sine, cosine); }
// nvcc may fold a power of a negative number, where the approximation would give NaN.
GPUPORT_FAST float powf(float x, float y) {
    return __builtin_expect(x > 0, true) ? __builtin_amdgcn_exp2f(y * __builtin_amdgcn_logf(x)) : __powf(x, y);
}
#endif

#endif

#endif
