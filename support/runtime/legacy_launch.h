// The driver's legacy launch API keeps a function's block and arguments from one call to the next.
#ifndef GPUPORT_LEGACY_LAUNCH_H
#define GPUPORT_LEGACY_LAUNCH_H

#include "backend.h"

#if GPUPORT_HIP

#include <stdlib.h>
#include <string.h>

typedef struct gpuportLaunchState {
    struct gpuportLaunchState *next;
    hipFunction_t function;
    unsigned block[3], shared_bytes;
    size_t argument_bytes;
    char arguments[4096];
} gpuportLaunchState;

// A weak definition gives all of a program's files one list.
__attribute__((weak)) gpuportLaunchState *gpuport_launch_states;

static inline gpuportLaunchState *gpuportStateOf(hipFunction_t function) {
    gpuportLaunchState *state = __atomic_load_n(&gpuport_launch_states, __ATOMIC_ACQUIRE);
    while (state && state->function != function) state = state->next;
    if (state || !function || !(state = (gpuportLaunchState *)calloc(1, sizeof *state))) return state;
    state->function = function;
    while (!__atomic_compare_exchange_n(&gpuport_launch_states, &state->next, state, 0, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
    }
    return state;
}

static inline hipError_t cuFuncSetBlockShape(hipFunction_t function, int x, int y, int z) {
    gpuportLaunchState *state = gpuportStateOf(function);
    if (!state || x < 1 || y < 1 || z < 1) return hipErrorInvalidValue;
    state->block[0] = x, state->block[1] = y, state->block[2] = z;
    return hipSuccess;
}

static inline hipError_t cuFuncSetSharedSize(hipFunction_t function, unsigned bytes) {
    gpuportLaunchState *state = gpuportStateOf(function);
    return state ? (state->shared_bytes = bytes, hipSuccess) : hipErrorInvalidValue;
}

static inline hipError_t cuParamSetSize(hipFunction_t function, unsigned bytes) {
    gpuportLaunchState *state = gpuportStateOf(function);
    if (!state || bytes > sizeof state->arguments) return hipErrorInvalidValue;
    state->argument_bytes = bytes;
    return hipSuccess;
}

static inline hipError_t cuParamSetv(hipFunction_t function, int offset, void *value, unsigned bytes) {
    gpuportLaunchState *state = gpuportStateOf(function);
    if (!state || offset < 0 || (size_t)offset + bytes > sizeof state->arguments) return hipErrorInvalidValue;
    memcpy(state->arguments + offset, value, bytes);
    return hipSuccess;
}

static inline hipError_t cuParamSeti(hipFunction_t function, int offset, unsigned value) {
    return cuParamSetv(function, offset, &value, sizeof value);
}

static inline hipError_t cuParamSetf(hipFunction_t function, int offset, float value) {
    return cuParamSetv(function, offset, &value, sizeof value);
}

static inline hipError_t cuLaunchGridAsync(hipFunction_t function, int width, int height, hipStream_t stream) {
    gpuportLaunchState *state = gpuportStateOf(function);
    if (!state) return hipErrorInvalidValue;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, state->arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                     &state->argument_bytes, HIP_LAUNCH_PARAM_END};
    return hipModuleLaunchKernel(function, width, height, 1, state->block[0], state->block[1], state->block[2],
                                 state->shared_bytes, stream, 0, extra);
}

static inline hipError_t cuLaunchGrid(hipFunction_t function, int width, int height) {
    return cuLaunchGridAsync(function, width, height, 0);
}

static inline hipError_t cuLaunch(hipFunction_t function) { return cuLaunchGridAsync(function, 1, 1, 0); }

#endif

#endif
