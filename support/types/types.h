// This header replaces HIP's vector types, `dim3` and indices with CUDA's. Include this before any header of HIP's.
#ifndef GPUPORT_TYPES_H
#define GPUPORT_TYPES_H

#include "runtime_types.h"
// Any library's header may include these, so they must be ready by then.
#include "small_floats.h"

#endif
