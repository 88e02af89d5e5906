// CUDA counts bits in an int. HIP's unsigned count would make `32 - 2 * __popc(x)` huge, not negative.
#ifndef GPUPORT_COUNTS_H
#define GPUPORT_COUNTS_H

#include "bits.h"

#ifdef __HIP__

GPUPORT_INSTEAD int __popc(unsigned word) { return __builtin_popcount(word); }
GPUPORT_INSTEAD int __popcll(unsigned long long word) { return __builtin_popcountll(word); }

#endif

#endif
