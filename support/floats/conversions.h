// These functions round and saturate as NVIDIA's conversions do.
#ifndef GPUPORT_CONVERSIONS_H
#define GPUPORT_CONVERSIONS_H

#include "bits.h"

#ifdef __HIP__

#include <limits>
#include <math.h>

namespace gpuport {

enum class Round { rn, rd, ru, rz };

template <class F> __host__ GPUPORT_DEVICE F whole(F value, Round round) {
    return round == Round::rn   ? rint(value)
           : round == Round::rd ? floor(value)
           : round == Round::ru ? ceil(value)
                                : trunc(value);
}

template <class T, class F> __host__ GPUPORT_DEVICE T to_integer(F value, Round round) {
    constexpr T low = (std::numeric_limits<T>::min)(), high = (std::numeric_limits<T>::max)();
    // NaN gives 0, or the sign bit alone where either type has 64 bits.
    if (value != value) return sizeof(T) == 8 || sizeof(F) == 8 ? T(1ull << (8 * sizeof(T) - 1)) : 0;
    value = whole(value, round);
    return value <= F(low) ? low : value >= F(high) ? high : T(value);
}

// An inexact number becomes the adjacent float whose last bit is set. Rounding that again is as good as rounding once.
__host__ GPUPORT_DEVICE float to_odd(float value) { return value; }
__host__ GPUPORT_DEVICE float to_odd(double value) {
    float near = float(value);
    bool is_exact = near == value || value != value;
    return is_exact ? near : bits<float>((bits<unsigned>(near) - (__builtin_fabs(near) > __builtin_fabs(value))) | 1);
}
template <class T, class = std::enable_if_t<std::is_integral<T>::value>> __host__ GPUPORT_DEVICE float to_odd(T value) {
    unsigned long long size = value < 0 ? 0 - (unsigned long long)value : value;
    int spare = size >> 24 ? 40 - __builtin_clzll(size) : 0;
    float odd = __builtin_ldexpf(float(unsigned(size >> spare) | (size >> spare << spare != size)), spare);
    return value < 0 ? -odd : odd;
}

__host__ GPUPORT_DEVICE unsigned short bfloat16_bits(float value, Round round) {
    unsigned word = bits<unsigned>(value);
    bool is_outward = round == (word >> 31 ? Round::rd : Round::ru);
    return value != value ? 0x7fff
                          : (word + (round == Round::rn ? 0x7fff + (word >> 16 & 1)
                                     : is_outward       ? 0xffff
                                                        : 0)) >>
                                16;
}

__host__ GPUPORT_DEVICE unsigned short half_bits(float value, Round round) {
    _Float16 near = _Float16(value);
    unsigned short word = bits<unsigned short>(near);
    if (value != value || round == Round::rn || float(near) == value) return value != value ? 0x7fff : word;
    bool wants_outward = round == (word >> 15 ? Round::rd : Round::ru),
         went_outward = __builtin_fabsf(float(near)) > __builtin_fabsf(value);
    return word + wants_outward - went_outward;
}

} // namespace gpuport

#endif

#endif
