// This header has the host read compute capability 6.0 at most, to agree with the kernels that include it.
#ifndef GPUPORT_ARCH_600_H
#define GPUPORT_ARCH_600_H

#include "capability.h"
#include "gates.h"

GPUPORT_LOWER_ARCH(600)

#endif
