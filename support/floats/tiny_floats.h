// This header brings HIP's 4-bit and 6-bit floats. CUDA's headers bring each other, but HIP's can't be read together.
#ifndef GPUPORT_TINY_FLOATS_H
#define GPUPORT_TINY_FLOATS_H

#include "backend.h"
#include "small_floats.h"

#if GPUPORT_HIP

#ifdef GPUPORT_HAS_VECTOR_STRUCTS
#define float2 gpuport::Float2
#define float4 gpuport::Float4
#define double2 gpuport::Double2
#define double4 gpuport::Double4
#endif
#include <hip/hip_fp6.h>
#define half_to_f16 gpuport_half_to_f16
#define half2_to_f16x2 gpuport_half2_to_f16x2
#define hipbf16_to_bf16 gpuport_hipbf16_to_bf16
#define hipbf162_to_bf16x2 gpuport_hipbf162_to_bf16x2
#include <hip/hip_fp4.h>
#undef half_to_f16
#undef half2_to_f16x2
#undef hipbf16_to_bf16
#undef hipbf162_to_bf16x2
#undef float2
#undef float4
#undef double2
#undef double4

#else

#include <cuda_fp4.h>

#endif

#endif
