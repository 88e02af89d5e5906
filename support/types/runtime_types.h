// This gives HIP's runtime CUDA's types: plain vectors, and a `dim3` and indices that convert to and from `uint3`.
//
// HIP's vectors are classes with operators, which would win over a project's own, and are laid out otherwise. This
// header reads HIP's with macros around them, so it must come before any of those.
#ifndef GPUPORT_RUNTIME_TYPES_H
#define GPUPORT_RUNTIME_TYPES_H

#include "vector_structs.h"

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#if !defined(GPUPORT_HAS_VECTOR_STRUCTS)
#error "include this header before any of HIP's: the project counts on CUDA's vector types"

#elif !defined(__cplusplus)
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#include <hip/amd_detail/host_defines.h>

#else

// clang-format off
#include <array>
#include <iosfwd>
#include <type_traits>
#include <hip/hip_common.h>
#include <hip/amd_detail/host_defines.h>
// clang-format on

// HIP's texture functions need its own vectors.
namespace gpuport_hip {
#include <hip/amd_detail/amd_hip_vector_types.h>
}
using gpuport_hip::HIP_vector_base;
using gpuport_hip::HIP_vector_type;

// rocPRIM adds these pairs with HIP's operator when it partitions three ways, as its segmented sort does.
namespace rocprim {
using gpuport_hip::uint2;
}

// `dim3(blockDim)` could go through either type, and the attribute chooses.
#ifdef __HIP__
#define GPUPORT_FIRST_CHOICE __attribute__((enable_if(true, "")))
#else
#define GPUPORT_FIRST_CHOICE
#endif

// This adds two members ahead of the constructor.
#define dim3(...) \
    operator uint3() const { return uint3{x, y, z}; } \
    GPUPORT_FIRST_CHOICE constexpr __host__ __device__ dim3(uint3 from) : x(from.x), y(from.y), z(from.z) {} \
    constexpr __host__ __device__ dim3(__VA_ARGS__)
// CUDA 12 leaves this name to projects.
#pragma push_macro("texture")
#undef texture
#define texture gpuport_hip_texture
#include <hip/hip_runtime_api.h>
#undef dim3

#ifdef __HIP__
#include <hip/amd_detail/amd_hip_common.h>
#include <hip/amd_detail/hip_ldg.h>
#endif

#define char4 gpuport_hip::char4
#define uchar4 gpuport_hip::uchar4
#define short2 gpuport_hip::short2
#define ushort2 gpuport_hip::ushort2
#define int2 gpuport_hip::int2
#define int4 gpuport_hip::int4
#define float2 gpuport_hip::float2
#define float4 gpuport_hip::float4
#define threadIdx gpuport_hip_threadIdx
#define blockIdx gpuport_hip_blockIdx
#define blockDim gpuport_hip_blockDim
#define gridDim gpuport_hip_gridDim
#ifdef GPUPORT_STANDS_IN
#define warpSize gpuport_hip_warpSize
#endif
#include <hip/hip_runtime.h>
#undef char4
#undef uchar4
#undef short2
#undef ushort2
#undef int2
#undef int4
#undef float2
#undef float4
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
#undef warpSize
#pragma pop_macro("texture")

#ifdef __HIP__

// Sources that aren't converted get CUDA's width under its own name.
#ifdef GPUPORT_STANDS_IN
static constexpr int warpSize = 32;
#endif

namespace gpuport {
template <class Own> struct Builtin : Own {
    __device__ operator uint3() const { return uint3{this->x, this->y, this->z}; }
};
} // namespace gpuport

extern const __device__ __attribute__((weak)) gpuport::Builtin<__hip_builtin_threadIdx_t> threadIdx;
extern const __device__ __attribute__((weak)) gpuport::Builtin<__hip_builtin_blockIdx_t> blockIdx;
extern const __device__ __attribute__((weak)) gpuport::Builtin<__hip_builtin_blockDim_t> blockDim;
extern const __device__ __attribute__((weak)) gpuport::Builtin<__hip_builtin_gridDim_t> gridDim;

#endif

#endif

#endif

#endif
