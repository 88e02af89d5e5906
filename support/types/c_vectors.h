// These vector types for C are aligned as in kernels. They take the place of HIP's, which in C aren't.
#ifndef GPUPORT_C_VECTORS_H
#define GPUPORT_C_VECTORS_H

#ifndef __cplusplus
#include "vector_structs.h"
#endif

#if defined(GPUPORT_HAS_VECTOR_STRUCTS) && !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H)
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#include <hip/amd_detail/host_defines.h>
#endif

#include "backend.h"

#endif
