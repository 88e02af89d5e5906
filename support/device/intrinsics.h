// Sources that gpuport 0.2.0 or an earlier release converted include this header for all of these.
#ifndef GPUPORT_INTRINSICS_H
#define GPUPORT_INTRINSICS_H

#include "address_spaces.h"
#include "first_set.h"
#include "integer_extrema.h"
#include "pauses.h"

#endif
