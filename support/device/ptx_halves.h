// PTX's arithmetic on halves, bfloat16 and their pairs becomes calls of these functions. Each works on both parts of a
// word.
#ifndef GPUPORT_PTX_HALVES_H
#define GPUPORT_PTX_HALVES_H

#include "atomics.h"

#ifdef __HIP__

namespace gpuport {
namespace ptx {

template <class T> using Pair = T __attribute__((ext_vector_type(2)));

// A negative part becomes zero, unless it is NaN.
GPUPORT_DEVICE unsigned without_negatives(unsigned word, unsigned infinity) {
    auto part = [&](unsigned bits) { return (bits & 0x7fff) > infinity ? 0x7fff : bits & 0x8000 ? 0 : bits; };
    return part(word >> 16) << 16 | part(word & 0xffff);
}

namespace f16x2 {

GPUPORT_DEVICE Pair<_Float16> of(unsigned word) { return bits<Pair<_Float16>>(word); }
GPUPORT_DEVICE unsigned add(unsigned a, unsigned b) { GPUPORT_UNFUSED return bits<unsigned>(of(a) + of(b)); }
GPUPORT_DEVICE unsigned sub(unsigned a, unsigned b) { GPUPORT_UNFUSED return bits<unsigned>(of(a) - of(b)); }
GPUPORT_DEVICE unsigned mul(unsigned a, unsigned b) { GPUPORT_UNFUSED return bits<unsigned>(of(a) * of(b)); }
GPUPORT_DEVICE unsigned fma(unsigned a, unsigned b, unsigned c) {
    return bits<unsigned>(__builtin_elementwise_fma(of(a), of(b), of(c)));
}
GPUPORT_DEVICE unsigned neg(unsigned a) { return a ^ 0x80008000; }
GPUPORT_DEVICE unsigned abs(unsigned a) { return a & 0x7fff7fff; }
GPUPORT_DEVICE unsigned relu(unsigned a) { return without_negatives(a, 0x7c00); }
template <class T> GPUPORT_DEVICE T atomic_add(T *to, T value) {
    return add_atomically<false>(to, value, [&](T old) { return add(old, value); });
}

} // namespace f16x2

// A float has so many more bits that rounding a sum or a product twice changes nothing.
namespace bf16x2 {

using f16x2::abs;
using f16x2::neg;

GPUPORT_DEVICE Pair<float> of(unsigned word) { return {bits<float>(word << 16), bits<float>(word & 0xffff0000)}; }

// `rest` is what the first rounding took off the value, and it decides a tie.
GPUPORT_DEVICE unsigned rounded(float value, float rest) {
    unsigned word = bits<unsigned>(value);
    unsigned goes_out = rest < 0 || rest > 0 ? int(word ^ bits<unsigned>(rest)) >= 0 : word >> 16 & 1;
    return value != value ? 0x7fff0000 : word + 0x7fff + goes_out;
}
GPUPORT_DEVICE unsigned word_of(Pair<float> values, Pair<float> rests = 0) {
#ifdef __gfx950__
    if (__builtin_constant_p(rests.x)) return bits<unsigned>(__builtin_convertvector(values, Pair<__bf16>));
#endif
    return rounded(values.x, rests.x) >> 16 | (rounded(values.y, rests.y) & 0xffff0000);
}

GPUPORT_DEVICE unsigned add(unsigned a, unsigned b) { return word_of(of(a) + of(b)); }
GPUPORT_DEVICE unsigned sub(unsigned a, unsigned b) { return word_of(of(a) - of(b)); }
GPUPORT_DEVICE unsigned mul(unsigned a, unsigned b) { return word_of(of(a) * of(b)); }
// The product is exact, so Knuth's two-sum gives the error of the sum.
GPUPORT_DEVICE unsigned fma(unsigned a, unsigned b, unsigned c) {
    GPUPORT_UNFUSED
    Pair<float> product = of(a) * of(b), sum = __builtin_elementwise_fma(of(a), of(b), of(c)), added = sum - product;
    return word_of(sum, (product - (sum - added)) + (of(c) - added));
}
GPUPORT_DEVICE unsigned relu(unsigned a) { return without_negatives(a, 0x7f80); }
template <class T> GPUPORT_DEVICE T atomic_add(T *to, T value) {
    return add_atomically<true>(to, value, [&](T old) { return add(old, value); });
}

} // namespace bf16x2

} // namespace ptx
} // namespace gpuport

#endif

#endif
