// Device functions that HIP lacks, and that fit under no other topic.
#ifndef GPUPORT_INTRINSICS_H
#define GPUPORT_INTRINSICS_H

#include "bits.h"

#ifdef __HIP__

// CUDA sleeps for no time at all up to twice as long as asked. One step here is 64 cycles.
GPUPORT_MISSING void __nanosleep(unsigned nanoseconds) {
    for (unsigned slept = 0; slept < nanoseconds && slept < 1000000; slept += 32) __builtin_amdgcn_s_sleep(1);
}
GPUPORT_MISSING void __brkpt() { __builtin_debugtrap(); }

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

GPUPORT_MISSING __host__ unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
GPUPORT_MISSING __host__ unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }
GPUPORT_MISSING __host__ long long llmin(long long a, long long b) { return a < b ? a : b; }
GPUPORT_MISSING __host__ long long llmax(long long a, long long b) { return a > b ? a : b; }
GPUPORT_MISSING __host__ unsigned long long ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
GPUPORT_MISSING __host__ unsigned long long ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }

// HIP has several overloads of these where CUDA has one, so an argument of another type fits none best.
template <class T> GPUPORT_DEVICE int __ffs(T value) { return __ffs(int(value)); }
template <class T> GPUPORT_DEVICE int __ffsll(T value) { return __ffsll((long long)value); }

#endif

#endif
