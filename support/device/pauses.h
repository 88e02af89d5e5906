// These functions put a thread to sleep, or stop it in the debugger.
#ifndef GPUPORT_PAUSES_H
#define GPUPORT_PAUSES_H

#include "bits.h"

#ifdef __HIP__

// CUDA sleeps for no time at all up to twice as long as asked. One step here is 64 cycles.
GPUPORT_MISSING void __nanosleep(unsigned nanoseconds) {
    for (unsigned slept = 0; slept < nanoseconds && slept < 1000000; slept += 32) __builtin_amdgcn_s_sleep(1);
}
GPUPORT_MISSING void __brkpt() { __builtin_debugtrap(); }

#endif

#endif
