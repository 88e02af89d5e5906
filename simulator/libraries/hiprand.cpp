// hipRAND's generators for the host give the numbers of those for the device, so the real library does the work.
#include "host.h"

#include <hiprand/hiprand.h>

using namespace simulator;

#define REAL(name) reinterpret_cast<decltype(&name)>(real_function(REAL_LIBRARY, #name))

// MT19937's host generator takes minutes to start, so MTGP32 takes its place.
hiprandStatus_t hiprandCreateGenerator(hiprandGenerator_t *generator, hiprandRngType_t type) {
    return REAL(hiprandCreateGeneratorHost)(generator,
                                            type == HIPRAND_RNG_PSEUDO_MT19937 ? HIPRAND_RNG_PSEUDO_MTGP32 : type);
}

// All work is done at once, so a generator needs no stream.
hiprandStatus_t hiprandSetStream(hiprandGenerator_t generator, hipStream_t stream) {
    return require_no_capture(stream), generator ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_NOT_INITIALIZED;
}
