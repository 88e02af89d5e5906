// This header makes hipFFT's extensions usable from C. Their header includes one of C++'s, except on Windows.
#ifndef GPUPORT_FFT_XT_H
#define GPUPORT_FFT_XT_H

#include "backend.h"

#if GPUPORT_HIP

#include <hipfft/hipfft.h>
#include <hipfft/hiplibxt.h>

#if defined(__cplusplus) || defined(_WIN32)
#include <hipfft/hipfftXt.h>
#else
#define _WIN32
#include <hipfft/hipfftXt.h>
#undef _WIN32
#endif

#else

#include <cufftXt.h>

#endif

#endif
