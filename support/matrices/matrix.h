// This header multiplies small matrices whose elements lie in a warp's registers as on NVIDIA's GPUs.
//
// Lane 4g + t holds the t-th word of row g of A, and of column g of B. Its results are those of that row with columns
// 2t and 2t + 1. A second register of A has row g + 8, and further registers go on along the rows and columns.
#ifndef GPUPORT_MATRIX_H
#define GPUPORT_MATRIX_H

#include "fp8_bits.h"
#include "warp.h"

#ifdef __HIP__

#if (defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)) && !defined(GPUPORT_NO_MFMA)
#define GPUPORT_MFMA 1
#else
#define GPUPORT_MFMA 0
#endif

namespace gpuport {
namespace matrix {

// A pragma that names a macro fails once the text has been through the preprocessor.
constexpr bool has_mfma = GPUPORT_MFMA;

template <class T, int Count> using Vector = T __attribute__((ext_vector_type(Count)));
template <class T, int Count> struct Registers {
    T x[Count];
};

// Each type of element names the register that holds `count` of them, and the type that their products are summed in.
template <class Register, class Total, int Count> struct Packing {
    using Word = Register;
    using Sum = Total;
    static constexpr int count = Count;
};
struct f16 : Packing<unsigned, float, 2> {
    static GPUPORT_DEVICE float at(unsigned word, int i) { return bits<Vector<_Float16, 2>>(word)[i]; }
};
struct bf16 : Packing<unsigned, float, 2> {
    static GPUPORT_DEVICE float at(unsigned word, int i) { return bits<float>(word >> 16 * i << 16); }
};
struct tf32 : Packing<unsigned, float, 1> {
    static GPUPORT_DEVICE float at(unsigned word, int) { return bits<float>(word & ~0x1fffu); }
};
struct f64 : Packing<double, double, 1> {
    static GPUPORT_DEVICE double at(double word, int) { return word; }
};
template <int Fraction> struct SmallFloat : Packing<unsigned, float, 4> {
    static GPUPORT_DEVICE float at(unsigned word, int i) { return fp8_value(word >> 8 * i, Fraction); }
};
template <class Like, int Width> struct Whole : Packing<unsigned, int, 32 / Width> {
    static constexpr bool is_signed = std::is_signed<Like>::value;
    static GPUPORT_DEVICE int at(unsigned word, int i) { return Like(word << (32 - Width * (i + 1))) >> (32 - Width); }
};
using e4m3 = SmallFloat<3>;
using e5m2 = SmallFloat<2>;
using s8 = Whole<int, 8>;
using u8 = Whole<unsigned, 8>;
using s4 = Whole<int, 4>;
using u4 = Whole<unsigned, 4>;
struct b1_and : Packing<unsigned, int, 32> {};
struct b1_xor : b1_and {};

template <class A, class B, class Word, class Sum> GPUPORT_DEVICE Sum dot(A, B, Word a, Word b, Sum sum) {
#pragma unroll
    for (int i = 0; i < A::count; i++) sum += A::at(a, i) * B::at(b, i);
    return sum;
}
GPUPORT_DEVICE int dot(b1_and, b1_and, unsigned a, unsigned b, int sum) { return sum + __builtin_popcount(a & b); }
GPUPORT_DEVICE int dot(b1_xor, b1_xor, unsigned a, unsigned b, int sum) { return sum + __builtin_popcount(a ^ b); }

// The matrix cores write to every lane, active or not, so they serve only where both warps run.
GPUPORT_DEVICE bool is_whole_wavefront() { return __builtin_amdgcn_ballot_w64(true) == ~0ull; }

#if GPUPORT_MFMA

// This says whether the cores take a type in 16 bits. Those of gfx90a flush subnormal halves, so it widens them.
#ifdef __gfx90a__
template <class T> constexpr bool stays_narrow = std::is_same<T, bf16>::value;
#else
template <class T> constexpr bool stays_narrow = T::count > 1;
#endif

// The result holds four elements from `first` on, in 16 bits each.
template <class T, int Count> GPUPORT_DEVICE Vector<_Float16, 4> four(const unsigned (&words)[Count], int first) {
    int at = first / T::count;
    if (T::count == 2)
        return bits<Vector<_Float16, 4>>(Vector<unsigned, 2>{words[at], at + 1 < Count ? words[at + 1] : 0});
    Vector<_Float16, 4> halves;
#pragma unroll
    for (int i = 0; i < 4; i++) halves[i] = T::at(words[at], i);
    return halves;
}

// The cores take signed bytes, and an unsigned one is that plus 256 times its top bit.
template <class A, class B, class Multiply> GPUPORT_DEVICE Vector<int, 4> by_signs(Multiply multiply) {
    Vector<int, 4> sum = multiply(0, 0);
    if (!A::is_signed) sum += multiply(1, 0) * 256;
    if (!B::is_signed) sum += multiply(0, 1) * 256;
    if (!A::is_signed && !B::is_signed) sum += multiply(1, 1) * 65536;
    return sum;
}
GPUPORT_DEVICE unsigned part(unsigned bytes, int is_top) { return is_top ? bytes >> 7 & 0x01010101 : bytes; }

// These multiply 16 lines by 16. Lane 16t + i gives the t-th words of line i. The last parameter picks the overload.
template <class A, class B, int Count>
GPUPORT_DEVICE Vector<float, 4> square(const unsigned (&a)[Count], const unsigned (&b)[Count], float) {
    using Shorts = Vector<short, 4>;
    Vector<float, 4> sum = 0;
#pragma unroll
    for (int i = 0; i < Count * A::count; i += stays_narrow<A> ? 4 : 1) {
        if (!stays_narrow<A>)
            sum = __builtin_amdgcn_mfma_f32_16x16x4f32(B::at(b[i / B::count], i % B::count),
                                                       A::at(a[i / A::count], i % A::count), sum, 0, 0, 0);
        else if (std::is_same<A, bf16>::value)
            sum = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(bits<Shorts>(four<B>(b, i)), bits<Shorts>(four<A>(a, i)),
                                                            sum, 0, 0, 0);
        else
            sum = __builtin_amdgcn_mfma_f32_16x16x16f16(four<B>(b, i), four<A>(a, i), sum, 0, 0, 0);
    }
    return sum;
}

template <class A, class B, int Count>
GPUPORT_DEVICE Vector<int, 4> square(const unsigned (&a)[Count], const unsigned (&b)[Count], int) {
    return by_signs<A, B>([&](int top_a, int top_b) {
        Vector<int, 4> sum = 0;
#ifdef __gfx90a__
        for (int i = 0; i < Count; i++)
            sum = __builtin_amdgcn_mfma_i32_16x16x16i8(part(b[i], top_b), part(a[i], top_a), sum, 0, 0, 0);
        return sum;
#else
        auto both = [](const unsigned *words, int is_top) {
            return bits<long>(
                Vector<unsigned, 2>{part(words[0], is_top), Count > 1 ? part(words[Count - 1], is_top) : 0});
        };
        return __builtin_amdgcn_mfma_i32_16x16x32_i8(both(b, top_b), both(a, top_a), sum, 0, 0, 0);
#endif
    });
}

template <class, class, int Count>
GPUPORT_DEVICE Vector<double, 4> square(const double (&a)[Count], const double (&b)[Count], double) {
    Vector<double, 4> sum = 0;
#pragma unroll
    for (int i = 0; i < Count; i++) sum = __builtin_amdgcn_mfma_f64_16x16x4f64(b[i], a[i], sum, 0, 0, 0);
    return sum;
}

// One instruction takes eight rows and eight columns of each warp. What pairs two warps is dropped, and never summed.
template <class A, class B, class Sum, int Results, class Word, int Count>
GPUPORT_DEVICE void on_cores(Sum (&sums)[Results], const Word *a, const Word (&b)[Count], std::true_type) {
    unsigned lane = __lane_id(), line = lane % 16, t = lane / 16;
    // A line of B comes out in some quarter of the wavefront, and in some register.
    unsigned quarter = sizeof(Sum) == 8 ? line % 4 : line / 4, place = sizeof(Sum) == 8 ? line / 4 : line % 4;
    Word rows[Count], columns[Count];
#pragma unroll
    for (int r = 0; r < Count; r++) columns[r] = from_lane(b[r], place / 2 * 32 + (2 * quarter + place % 2) * 4 + t);
#pragma unroll
    for (int h = 0; h < Results / 2; h++) {
#pragma unroll
        for (int r = 0; r < Count; r++) rows[r] = from_lane(a[r * Results / 2 + h], 4 * line + t);
        auto all = square<A, B>(rows, columns, Sum());
        auto own = from_lane(line < 8 ? all.xy : all.zw, lane % 4 * 16 + lane / 4);
        sums[2 * h] = own.x, sums[2 * h + 1] = own.y;
    }
}

#endif

template <class, class, class Sum, class Word>
GPUPORT_DEVICE void on_cores(Sum *, const Word *, const Word *, std::false_type) {}

// `a` has `Rows / 8` registers for each of `b`.
template <class A, class B, int Rows, class Word, int Count>
GPUPORT_DEVICE Registers<typename A::Sum, Rows / 4> product(const Word *a, const Word (&b)[Count]) {
    Registers<typename A::Sum, Rows / 4> sums = {};
    std::integral_constant<bool, GPUPORT_MFMA && A::count <= 4> has_cores;
    if (has_cores && __builtin_expect(is_whole_wavefront(), true)) return on_cores<A, B>(sums.x, a, b, has_cores), sums;
    unsigned lane = __lane_id(), first_column = (lane & 32) + lane % 4 * 8;
    // Beside the cores this seldom runs, so it is kept small.
#pragma unroll has_mfma ? 1 : 4
    for (unsigned t = 0; t < 4; t++)
#pragma unroll
        for (int r = 0; r < Count; r++) {
            Word columns[] = {from_lane(b[r], first_column + t), from_lane(b[r], first_column + 4 + t)};
#pragma unroll
            for (int h = 0; h < Rows / 8; h++) {
                Word row = from_lane(a[r * Rows / 8 + h], lane / 4 * 4 + t);
#pragma unroll
                for (int c = 0; c < 2; c++) sums.x[2 * h + c] = dot(A(), B(), row, columns[c], sums.x[2 * h + c]);
            }
        }
    return sums;
}

// These add a product to an accumulator.
GPUPORT_DEVICE int plus(int product, int before, bool saturates) {
    return saturates ? __builtin_elementwise_add_sat(product, before) : int(unsigned(product) + unsigned(before));
}
template <class T> GPUPORT_DEVICE T plus(T product, T before, bool) { return product + before; }

GPUPORT_DEVICE float to_tf32(float value) {
    return __builtin_isfinite(value) ? bits<float>((bits<unsigned>(value) + 0x1000) & ~0x1fffu) : value;
}

} // namespace matrix
} // namespace gpuport

#endif

#endif
