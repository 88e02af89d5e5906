// What nvcc takes and clang doesn't.
#ifndef GPUPORT_DIALECT_H
#define GPUPORT_DIALECT_H

#include "backend.h"

#if GPUPORT_HIP && defined(__clang__)

// nvcc only warns when braces narrow a value.
#pragma clang diagnostic ignored "-Wc++11-narrowing"

// HIP's vector types have operators of their own. Of two that fit equally well, clang picks the one with this.
#define GPUPORT_PREFERRED __attribute__((enable_if(true, "")))

#else

#define GPUPORT_PREFERRED

#endif

#endif
