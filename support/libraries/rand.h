// This header makes the random number library usable from C. HIP's header names a type that only C++ has.
#ifndef GPUPORT_RAND_H
#define GPUPORT_RAND_H

#include "backend.h"

#if GPUPORT_HIP

#ifndef __cplusplus
typedef struct {
    unsigned short bits;
} __half;
#endif
#include <hiprand/hiprand.h>

#else

#include <curand.h>

#endif

#endif
