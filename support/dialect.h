// What nvcc takes and clang doesn't.
#ifndef GPUPORT_DIALECT_H
#define GPUPORT_DIALECT_H

#if defined(__clang__) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

// nvcc only warns when braces narrow a value.
#pragma clang diagnostic ignored "-Wc++11-narrowing"

// HIP has operators and functions that CUDA leaves to the project. Of two that fit equally well, clang picks the one
// with this.
#define GPUPORT_PREFERRED __attribute__((enable_if(true, "")))

#else

#define GPUPORT_PREFERRED

#endif

#endif
