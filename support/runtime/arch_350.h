// This header has the host read compute capability 3.5 at most, to agree with the kernels that include it.
#ifndef GPUPORT_ARCH_350_H
#define GPUPORT_ARCH_350_H

#include "capability.h"
#include "gates.h"

GPUPORT_LOWER_ARCH(350)

#endif
