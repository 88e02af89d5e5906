// PTX's matrix instructions become calls of these functions.
#ifndef GPUPORT_PTX_MATRIX_H
#define GPUPORT_PTX_MATRIX_H

#include "matrix.h"
#include "ptx.h"

#ifdef __HIP__

namespace gpuport {
namespace ptx {

// Accumulators of 16 bits come in pairs, as `unsigned`.
template <class T> GPUPORT_DEVICE T accumulator(const T *all, int i) { return all[i]; }
GPUPORT_DEVICE float accumulator(const unsigned *pairs, int i) { return matrix::f16::at(pairs[i / 2], i % 2); }

template <int Count> GPUPORT_DEVICE auto in_pairs(const matrix::Registers<float, Count> &all) {
    matrix::Registers<unsigned, Count / 2> pairs;
#pragma unroll
    for (int i = 0; i < Count / 2; i++)
        pairs.x[i] = bits<unsigned>(matrix::Vector<_Float16, 2>{_Float16(all.x[2 * i]), _Float16(all.x[2 * i + 1])});
    return pairs;
}

template <class A, class B, class Word, int InA, int InB, class C, int InC>
GPUPORT_DEVICE auto mma(const Word (&a)[InA], const Word (&b)[InB], const C (&c)[InC], bool saturates) {
    auto sums = matrix::product<A, B, InA / InB * 8>(a, b);
#pragma unroll
    for (int i = 0; i < InA / InB * 2; i++) sums.x[i] = matrix::plus(sums.x[i], accumulator(c, i), saturates);
    return sums;
}

// In m8n8k4 on halves, each pair of quads 16 lanes apart has a product of its own. A lane holds the four terms of one
// line, or one term of four lines.
template <bool IsByLine> GPUPORT_DEVICE float quad_term(const unsigned (&words)[2], unsigned line, unsigned k) {
    unsigned holder = (__lane_id() & 44) + line / 4 * 16 + (IsByLine ? line % 4 : k);
    return f16(from_lane(join(words[0], words[1]), holder) >> 16 * (IsByLine ? k : line % 4));
}

template <bool IsAByRow, bool IsBByColumn, bool GivesFloats, class C, int InC>
GPUPORT_DEVICE auto mma_of_quads(const unsigned (&a)[2], const unsigned (&b)[2], const C (&c)[InC]) {
    matrix::Registers<float, 8> sums;
    unsigned lane = __lane_id();
#pragma unroll
    for (unsigned i = 0; i < 8; i++) {
        unsigned row = (lane & 16) / 4 + (GivesFloats ? (lane & 1) + (i & 2) : lane % 4);
        unsigned column = GivesFloats ? (i & 5) + (lane & 2) : i;
        sums.x[i] = accumulator(c, i);
        if (GivesFloats && InC == 4) {
            float near = from_lane(accumulator(c, i & 5), lane / 4 * 4 + row % 4);
            float far = from_lane(accumulator(c, (i & 5) + 2), lane / 4 * 4 + row % 4);
            sums.x[i] = lane & 2 ? far : near;
        }
#pragma unroll
        for (unsigned k = 0; k < 4; k++)
            sums.x[i] += quad_term<IsAByRow>(a, row, k) * quad_term<IsBByColumn>(b, column, k);
    }
    return sums;
}

// A square has eight rows of eight 16-bit elements, and each lane names one row. An `unsigned` is in shared memory.
template <class T> GPUPORT_DEVICE T *in_row(T like, unsigned row, unsigned holder, int index) {
    return shared(like, from_lane(row, (__lane_id() & 32) + holder), index);
}
template <class T> GPUPORT_DEVICE T *in_row(T like, unsigned long long row, unsigned holder, int index) {
    return in_row(like, unsigned(__cvta_generic_to_shared((void *)row)), holder, index);
}

// Memory of any type may hold a square.
typedef unsigned __attribute__((may_alias)) AnyWord;
typedef unsigned short __attribute__((may_alias)) AnyHalf;

GPUPORT_DEVICE unsigned movmatrix(unsigned pair) {
    unsigned g = lane() / 4, first = (__lane_id() & 32) + lane() % 4 * 8 + g / 2;
    return __builtin_amdgcn_perm(from_lane(pair, first + 4), from_lane(pair, first), g % 2 ? 0x07060302 : 0x05040100);
}

// This reads a lane of the own quad, which is much cheaper than any other.
template <int Lane> GPUPORT_DEVICE unsigned from_quad(unsigned value) {
    return __builtin_amdgcn_update_dpp(0, value, Lane * 0x55, 0xf, 0xf, true);
}

template <int Count, bool IsTransposed> GPUPORT_DEVICE auto ldmatrix(unsigned row) {
    matrix::Registers<unsigned, Count> squares;
    unsigned g = lane() / 4, t = lane() % 4;
    // Each lane of a quad fetches the quad's row of one square.
    unsigned fetched = from_lane(row, (__lane_id() & 32) + t % Count * 8 + g);
    unsigned rows[] = {from_quad<0>(fetched), from_quad<1>(fetched), from_quad<2>(fetched), from_quad<3>(fetched)};
    sync_lanes();
#pragma unroll
    for (int m = 0; m < Count; m++) squares.x[m] = *(AnyWord *)shared(0u, Count > 1 ? rows[m] : fetched, t);
    sync_lanes();
#pragma unroll
    for (int m = 0; m < Count * IsTransposed; m++) squares.x[m] = movmatrix(squares.x[m]);
    return squares;
}
template <int Count, bool IsTransposed> GPUPORT_DEVICE auto ldmatrix(unsigned long long row) {
    return ldmatrix<Count, IsTransposed>(unsigned(__cvta_generic_to_shared((void *)row)));
}

template <bool IsTransposed, class Address, int Count>
GPUPORT_DEVICE void stmatrix(Address row, const unsigned (&squares)[Count]) {
    unsigned g = lane() / 4, t = lane() % 4;
    sync_lanes();
#pragma unroll
    for (int m = 0; m < Count; m++) {
        if (!IsTransposed) *(AnyWord *)in_row(0u, row, 8 * m + g, t) = squares[m];
#pragma unroll
        for (int k = 0; k < 2 * IsTransposed; k++)
            *(AnyHalf *)in_row(u16(0), row, 8 * m + 2 * t + k, g) = squares[m] >> 16 * k;
    }
    sync_lanes();
}

GPUPORT_DEVICE unsigned to_fp8x2(float high, float low, int fraction) {
    return fp8_bits(high, fraction) << 8 | fp8_bits(low, fraction);
}
GPUPORT_DEVICE unsigned from_fp8x2(unsigned codes, int fraction) {
    return bits<unsigned>(matrix::Vector<_Float16, 2>{fp8_value(codes, fraction), fp8_value(codes >> 8, fraction)});
}
GPUPORT_DEVICE float to_even_tf32(float value) {
    return __builtin_isfinite(value) ? f32((u32(value) + 0xfff + (u32(value) >> 13 & 1)) & ~0x1fffu) : value;
}

} // namespace ptx
} // namespace gpuport

#endif

#endif
