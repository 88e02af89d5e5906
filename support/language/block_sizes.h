// `gpuport run` learns the size of each launch's block from the calls that the optimiser leaves of this function.
#ifndef GPUPORT_BLOCK_SIZES_H
#define GPUPORT_BLOCK_SIZES_H

#include "backend.h"

#ifdef __HIP__

extern "C" __attribute__((nomerge)) void gpuport_block_has(int kernel, unsigned threads);

__attribute__((always_inline)) inline dim3 gpuportNoteBlock(int kernel, dim3 block) {
    gpuport_block_has(kernel, block.x * block.y * block.z);
    return block;
}

#endif

#endif
