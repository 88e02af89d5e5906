// nvcuda::wmma, for code that doesn't count on which lane has which element of a fragment. Other code needs wmma.h.
#ifndef GPUPORT_FAST_WMMA_H
#define GPUPORT_FAST_WMMA_H

#include "in_place.h"
#include "wmma.h"

#endif
