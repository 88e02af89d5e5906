// hipRAND's generators for the host give the numbers of those for the device, so the real library does the work.
#include "host.h"

#include <hiprand/hiprand.h>

using namespace simulator;

#define REAL(name) reinterpret_cast<decltype(&name)>(real_function(REAL_LIBRARY, #name))

// The default is XORWOW, whose host generator takes seconds to start. A program that takes the default gets Philox.
hiprandStatus_t hiprandCreateGenerator(hiprandGenerator_t *generator, hiprandRngType_t type) {
    bool is_default = type == HIPRAND_RNG_PSEUDO_DEFAULT;
    return REAL(hiprandCreateGeneratorHost)(generator, is_default ? HIPRAND_RNG_PSEUDO_PHILOX4_32_10 : type);
}

// All work is done at once, so a generator needs no stream.
hiprandStatus_t hiprandSetStream(hiprandGenerator_t generator, hipStream_t stream) {
    return require_no_capture(stream), generator ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_NOT_INITIALIZED;
}
