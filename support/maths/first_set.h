// `__ffs` and `__ffsll` take an integer of any type in CUDA.
#ifndef GPUPORT_FIRST_SET_H
#define GPUPORT_FIRST_SET_H

#include "bits.h"

#ifdef __HIP__

// HIP has several overloads of these where CUDA has one, so an argument of another type fits none best.
template <class T> GPUPORT_DEVICE int __ffs(T value) { return __ffs(int(value)); }
template <class T> GPUPORT_DEVICE int __ffsll(T value) { return __ffsll((long long)value); }

#endif

#endif
