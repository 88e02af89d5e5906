// HIP has these atomic functions for more types than CUDA. They are templates, so that a project's own win over them.
#ifndef GPUPORT_WIDE_ATOMICS_H
#define GPUPORT_WIDE_ATOMICS_H

#include "backend.h"

#if !GPUPORT_HIP && defined(__CUDACC__)

#include <string.h>
#include <type_traits>

namespace gpuport {

template <class T> using AtomicWord = typename std::conditional<sizeof(T) == 4, unsigned, unsigned long long>::type;

template <class To, class From> __device__ inline To same_bits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

} // namespace gpuport

#define GPUPORT_ATOMIC template <class = void> __device__ inline

// These work on the bits.
#define GPUPORT_ATOMIC_AS_WORD(name, T) \
    GPUPORT_ATOMIC T name(T *to, T value) { \
        using Word = gpuport::AtomicWord<T>; \
        return gpuport::same_bits<T>(::name(reinterpret_cast<Word *>(to), gpuport::same_bits<Word>(value))); \
    }
#define GPUPORT_ATOMIC_SWAP(name, T) \
    GPUPORT_ATOMIC T name(T *to, T expected, T value) { \
        using Word = gpuport::AtomicWord<T>; \
        return gpuport::same_bits<T>(::name(reinterpret_cast<Word *>(to), gpuport::same_bits<Word>(expected), \
                                            gpuport::same_bits<Word>(value))); \
    }
#define GPUPORT_ATOMIC_PICK(name, swap, T, wins) \
    GPUPORT_ATOMIC T name(T *to, T value) { \
        using Word = gpuport::AtomicWord<T>; \
        Word *word = reinterpret_cast<Word *>(to), seen = *static_cast<volatile Word *>(word); \
        while (value wins gpuport::same_bits<T>(seen)) { \
            Word found = ::swap(word, seen, gpuport::same_bits<Word>(value)); \
            if (found == seen) break; \
            seen = found; \
        } \
        return gpuport::same_bits<T>(seen); \
    }
#define GPUPORT_ATOMIC_SUBTRACT(scope, T) \
    GPUPORT_ATOMIC T atomicSub##scope(T *to, T value) { return ::atomicAdd##scope(to, -value); }

#define GPUPORT_FLOAT_ATOMICS(scope, T) \
    GPUPORT_ATOMIC_SWAP(atomicCAS##scope, T) \
    GPUPORT_ATOMIC_PICK(atomicMin##scope, atomicCAS##scope, T, <) \
    GPUPORT_ATOMIC_PICK(atomicMax##scope, atomicCAS##scope, T, >) \
    GPUPORT_ATOMIC_SUBTRACT(scope, T)
#define GPUPORT_WIDE_ATOMICS(scope) \
    GPUPORT_ATOMIC_AS_WORD(atomicAdd##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicMin##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicMax##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicAnd##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicOr##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicXor##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicExch##scope, unsigned long) \
    GPUPORT_ATOMIC_AS_WORD(atomicExch##scope, double) \
    GPUPORT_ATOMIC_SWAP(atomicCAS##scope, unsigned long) \
    GPUPORT_ATOMIC_SUBTRACT(scope, unsigned long) \
    GPUPORT_ATOMIC_SUBTRACT(scope, unsigned long long) \
    GPUPORT_FLOAT_ATOMICS(scope, float) \
    GPUPORT_FLOAT_ATOMICS(scope, double)

GPUPORT_WIDE_ATOMICS()
GPUPORT_WIDE_ATOMICS(_system)

GPUPORT_ATOMIC unsigned short atomicCAS_system(unsigned short *to, unsigned short expected, unsigned short value) {
    unsigned short old;
    asm volatile("atom.sys.cas.b16 %0, [%1], %2, %3;" : "=h"(old) : "l"(to), "h"(expected), "h"(value) : "memory");
    return old;
}

#endif

#endif
