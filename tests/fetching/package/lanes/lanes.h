#pragma once
#include "width.h"
__device__ inline int lane() { return threadIdx.x % width(); }
