// A kernel's second launch bound counts blocks on a multiprocessor in CUDA, and wavefronts on one of four SIMDs in HIP.
#ifndef GPUPORT_LAUNCH_BOUNDS_H
#define GPUPORT_LAUNCH_BOUNDS_H

#include "backend.h"

#define GPUPORT_CLAMP(value, high) ((value) < 1 ? 1 : (value) > (high) ? (high) : (value))

#if GPUPORT_HIP

#define GPUPORT_BLOCK_BOUNDS(threads, blocks) \
    __launch_bounds__(threads, GPUPORT_CLAMP(((threads) * (blocks) + 255) / 256, 8))
#define GPUPORT_WAVE_BOUNDS __launch_bounds__

#else

#define GPUPORT_BLOCK_BOUNDS __launch_bounds__
#define GPUPORT_WAVE_BOUNDS(threads, waves) __launch_bounds__(threads, GPUPORT_CLAMP((waves) * 256 / (threads), 16))

#endif

#endif
