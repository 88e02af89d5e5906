// This header has the host read compute capability 7.0 at most, to agree with the kernels that include it.
#ifndef GPUPORT_ARCH_700_H
#define GPUPORT_ARCH_700_H

#include "capability.h"
#include "gates.h"

GPUPORT_LOWER_ARCH(700)

#endif
