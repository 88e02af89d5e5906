// These operations round once, to nearest. HIP's may be fused with their neighbours, or be approximate.
#ifndef GPUPORT_NEAREST_H
#define GPUPORT_NEAREST_H

#include "bits.h"

#ifdef __HIP__

GPUPORT_DEVICE float gpuport_fadd_rn(float a, float b) { GPUPORT_UNFUSED return a + b; }
GPUPORT_DEVICE float gpuport_fsub_rn(float a, float b) { GPUPORT_UNFUSED return a - b; }
GPUPORT_DEVICE float gpuport_fmul_rn(float a, float b) { GPUPORT_UNFUSED return a * b; }
GPUPORT_DEVICE double gpuport_dadd_rn(double a, double b) { GPUPORT_UNFUSED return a + b; }
GPUPORT_DEVICE double gpuport_dsub_rn(double a, double b) { GPUPORT_UNFUSED return a - b; }
GPUPORT_DEVICE double gpuport_dmul_rn(double a, double b) { GPUPORT_UNFUSED return a * b; }
// Doubles keep these exact under the flags that make division and roots of floats approximate.
GPUPORT_DEVICE float gpuport_fdiv_rn(float a, float b) { return float(double(a) / double(b)); }
GPUPORT_DEVICE float gpuport_frcp_rn(float a) { return float(1.0 / a); }
GPUPORT_DEVICE float gpuport_fsqrt_rn(float a) { return float(__builtin_sqrt(a)); }
GPUPORT_DEVICE float gpuport_frsqrt_rn(float a) { return float(1.0 / __builtin_sqrt(a)); }

#else

#define gpuport_fadd_rn __fadd_rn
#define gpuport_fsub_rn __fsub_rn
#define gpuport_fmul_rn __fmul_rn
#define gpuport_dadd_rn __dadd_rn
#define gpuport_dsub_rn __dsub_rn
#define gpuport_dmul_rn __dmul_rn
#define gpuport_fdiv_rn __fdiv_rn
#define gpuport_frcp_rn __frcp_rn
#define gpuport_fsqrt_rn __fsqrt_rn
#define gpuport_frsqrt_rn __frsqrt_rn

#endif

#endif
