// These functions tell which memory a pointer is in, and turn it into that memory's address.
#ifndef GPUPORT_ADDRESS_SPACES_H
#define GPUPORT_ADDRESS_SPACES_H

#include "bits.h"

#ifdef __HIP__

GPUPORT_MISSING unsigned __isShared(const void *pointer) {
    return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)pointer);
}
GPUPORT_MISSING unsigned __isLocal(const void *pointer) {
    return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void *)pointer);
}
GPUPORT_MISSING unsigned __isGlobal(const void *pointer) { return !__isShared(pointer) && !__isLocal(pointer); }

// An address in shared memory is an offset of 32 bits, as on NVIDIA's GPUs.
GPUPORT_MISSING size_t __cvta_generic_to_shared(const void *pointer) {
    return size_t((const __attribute__((address_space(3))) void *)pointer);
}
GPUPORT_MISSING void *__cvta_shared_to_generic(size_t offset) {
    return (void *)(__attribute__((address_space(3))) void *)offset;
}
GPUPORT_MISSING size_t __cvta_generic_to_global(const void *pointer) { return size_t(pointer); }
GPUPORT_MISSING void *__cvta_global_to_generic(size_t address) { return (void *)address; }

#endif

#endif
