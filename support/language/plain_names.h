// HIP's runtime leaves macros behind whose names are the project's to use.
#ifndef GPUPORT_PLAIN_NAMES_H
#define GPUPORT_PLAIN_NAMES_H

#include "backend.h"

#if GPUPORT_HIP
#undef MASK1
#undef MASK2
#undef HW_ID
#undef HW_ID_CU_ID_SIZE
#undef HW_ID_CU_ID_OFFSET
#undef HW_ID_SE_ID_SIZE
#undef HW_ID_SE_ID_OFFSET
#undef XCC_ID
#undef ADDRESS_SPACE_CONSTANT
#undef GENERIC_GRID_LAUNCH
#undef TEXTURE_PARAMETERS_INIT
#undef TEXTURE_OBJECT_PARAMETERS_INIT
#endif

#endif
