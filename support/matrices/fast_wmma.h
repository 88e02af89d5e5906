// This nvcuda::wmma is for code that doesn't rely on which lane has which fragment element. Other code needs wmma.h.
#ifndef GPUPORT_FAST_WMMA_H
#define GPUPORT_FAST_WMMA_H

#include "in_place.h"
#include "wmma.h"

#endif
