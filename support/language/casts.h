// These casts from floating point to integers give the results of NVIDIA's GPUs where the value doesn't fit.
#ifndef GPUPORT_CASTS_H
#define GPUPORT_CASTS_H

#ifdef __HIP__

#include "bits.h"

namespace gpuport {
namespace casts {

// These give the nearest integer that fits, whatever the compiler's flags are.
template <class Integer> struct Saturating;
#define GPUPORT_SATURATING(Integer, intrinsic, width) \
    template <> struct Saturating<Integer> { \
        static __device__ Integer of(float) __asm("llvm." intrinsic ".sat." width ".f32"); \
        static __device__ Integer of(double) __asm("llvm." intrinsic ".sat." width ".f64"); \
    }
GPUPORT_SATURATING(int, "fptosi", "i32");
GPUPORT_SATURATING(unsigned, "fptoui", "i32");
GPUPORT_SATURATING(long long, "fptosi", "i64");
GPUPORT_SATURATING(unsigned long long, "fptoui", "i64");
#undef GPUPORT_SATURATING

template <class To, class From> GPUPORT_DEVICE To convert(From value, std::true_type) {
    // A narrower integer is cut from one of 32 bits.
    using Bits = Unsigned<(sizeof(To) < 4 ? 4 : sizeof(To))>;
    using Whole = std::conditional_t<std::is_signed<To>::value, std::make_signed_t<Bits>, Bits>;
    bool marks_nan = sizeof(From) == 8 || sizeof(To) == 8;
    return To(marks_nan && value != value ? Whole(~(~Bits(0) >> 1)) : Saturating<Whole>::of(value));
}
template <class To, class From> GPUPORT_DEVICE To convert(const From &value, std::false_type) { return (To)value; }

} // namespace casts
} // namespace gpuport

template <class To, class From> __host__ __device__ constexpr To gpuport_cast(From value) {
#ifdef __HIP_DEVICE_COMPILE__
    constexpr bool is_integer = std::is_integral<To>::value && !std::is_same<gpuport::Same<To>, bool>::value;
    constexpr bool is_floating = std::is_same<From, float>::value || std::is_same<From, double>::value;
    using Differs = std::integral_constant<bool, is_integer && is_floating && sizeof(To) <= 8>;
    if (!__builtin_is_constant_evaluated()) return gpuport::casts::convert<To>(value, Differs());
#endif
    return (To)value;
}

#else

#define gpuport_cast static_cast

#endif

#endif
