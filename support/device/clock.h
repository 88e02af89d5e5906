// This count of cycles doesn't wrap. That of gfx11 has 20 bits, so a wait of a millisecond would never end.
#ifndef GPUPORT_CLOCK_H
#define GPUPORT_CLOCK_H

#include "bits.h"

#if defined(__HIP__) && defined(__GFX11__)

// The wall clock runs at 100 MHz, and these GPUs at about 2.5 GHz. The attribute wins the tie with HIP's functions.
__attribute__((enable_if(true, ""))) GPUPORT_DEVICE long long clock64() { return wall_clock64() * 25; }
__attribute__((enable_if(true, ""))) GPUPORT_DEVICE long long clock() { return clock64(); }

#endif

#endif
