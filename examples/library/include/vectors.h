#pragma once

#include <cuda_runtime.h>

// Doubles n floats on the device, and returns their length.
float double_and_measure(float *values, int n, cudaStream_t stream);
