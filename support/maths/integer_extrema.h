// CUDA has a `min` and a `max` whose names say the type of the integers.
#ifndef GPUPORT_INTEGER_EXTREMA_H
#define GPUPORT_INTEGER_EXTREMA_H

#include "bits.h"

#ifdef __HIP__

GPUPORT_MISSING __host__ unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
GPUPORT_MISSING __host__ unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }
GPUPORT_MISSING __host__ long long llmin(long long a, long long b) { return a < b ? a : b; }
GPUPORT_MISSING __host__ long long llmax(long long a, long long b) { return a > b ? a : b; }
GPUPORT_MISSING __host__ unsigned long long ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
GPUPORT_MISSING __host__ unsigned long long ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }

#endif

#endif
