// These functions encode and decode NVIDIA's 8-bit floats. `fraction` is 3 for e4m3 and 2 for e5m2.
#ifndef GPUPORT_FP8_BITS_H
#define GPUPORT_FP8_BITS_H

#include "bits.h"

#ifdef __HIP__

namespace gpuport {

__host__ GPUPORT_DEVICE _Float16 fp8_value(unsigned char code, int fraction) {
    if (fraction == 2) return bits<_Float16>((unsigned short)(code << 8));
    _Float16 small = bits<_Float16>((unsigned short)((code & 0x80) << 8 | (code & 0x7f) << 7));
    return (code & 0x7f) == 0x7f ? bits<_Float16>((unsigned short)0x7fff) : small * _Float16(256);
}

// This rounds to nearest. Past the largest value comes an infinity in e5m2, and NaN in e4m3.
__host__ GPUPORT_DEVICE unsigned fp8_bits(float value, int fraction, bool saturates = true) {
    unsigned word = bits<unsigned>(value), size = word & 0x7fffffff, spare = 23 - fraction;
    unsigned bias = fraction == 3 ? 7 : 15, largest = fraction == 3 ? 0x7e : 0x7b;
    if (size > 0x7f800000) return 0x7f;
    unsigned code = size >> 23 > 127 - bias
                        ? ((size + (1u << (spare - 1)) - 1 + (size >> spare & 1)) >> spare) - ((127 - bias) << fraction)
                        : unsigned(__builtin_rintf(bits<float>(size) * (1 << (bias - 1 + fraction))));
    return (word >> 24 & 0x80) | (code > largest ? largest + !saturates : code);
}

} // namespace gpuport

#endif

#endif
