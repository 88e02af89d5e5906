// The device headers share these helpers, which give the type of a size and the bits of a value.
#ifndef GPUPORT_BITS_H
#define GPUPORT_BITS_H

#include "backend.h"

#ifdef __HIP__

#include <type_traits>

#define GPUPORT_DEVICE __device__ inline __attribute__((always_inline))
// This marks a function that HIP lacks. It is a template, so a later ROCm's, or the project's own, wins over it.
#define GPUPORT_MISSING template <class = void> GPUPORT_DEVICE
// This marks a function that replaces HIP's of the same name and parameters. The attribute wins the tie.
#define GPUPORT_INSTEAD __attribute__((enable_if(true, ""))) __host__ GPUPORT_DEVICE
// This marks a parameter that may be unset in some lanes. Without it, clang takes the code that left it unset for dead.
#define GPUPORT_UNSET __attribute__((maybe_undef))
// A function that starts with this rounds its products and sums separately, wherever it is inlined.
#define GPUPORT_UNFUSED _Pragma("clang fp contract(off)")

namespace gpuport {

template <int Bytes>
using Unsigned = std::conditional_t<
    Bytes == 1, unsigned char,
    std::conditional_t<Bytes == 2, unsigned short, std::conditional_t<Bytes == 4, unsigned, unsigned long long>>>;

// This keeps a parameter out of template deduction.
template <class T> using Same = typename std::remove_cv<T>::type;

template <class To, class From> __host__ GPUPORT_DEVICE To bits(const From &from) {
    static_assert(sizeof(To) == sizeof(From), "the sizes differ");
    To to;
    __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

} // namespace gpuport

#else

#define GPUPORT_UNSET

#endif

#endif
