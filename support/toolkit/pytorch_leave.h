#pragma GCC system_header
#pragma pop_macro("warpSize")
#pragma pop_macro("USE_ROCM")
#undef GPUPORT_IN_PYTORCH
#include "show.h"
