// This header arranges fragments so that AMD's matrix cores multiply them where they lie, with no move between lanes.
//
// A lane holds a whole column of B, and eight rows of that column of the result. The N lanes that share those rows hold
// them of A: each quad has four rows and some steps along them, and the cores pass one quad's to all N at a time.
#ifndef GPUPORT_IN_PLACE_H
#define GPUPORT_IN_PLACE_H

#include "matrix.h"

#ifdef __HIP__

#include <utility>

#ifndef GPUPORT_ARRANGEMENT
#define GPUPORT_ARRANGEMENT InPlace
#endif

namespace gpuport {
namespace matrix {

#if GPUPORT_MFMA

// This adds the products of a lane's four steps of B with those of A in each lane of one quad, out of 2 ** Spread.
template <class T, int Spread, int Quad, int Count>
GPUPORT_DEVICE Vector<float, 4> add_block(Vector<float, 4> sum, const unsigned (&a)[Count],
                                          const unsigned (&b)[Count]) {
    using Shorts = Vector<short, 4>;
    if (std::is_same<T, bf16>::value)
        return __builtin_amdgcn_mfma_f32_4x4x4bf16_1k(bits<Shorts>(four<T>(a, 0)), bits<Shorts>(four<T>(b, 0)), sum,
                                                      Spread, Quad, 0);
    if (stays_narrow<T>) return __builtin_amdgcn_mfma_f32_4x4x4f16(four<T>(a, 0), four<T>(b, 0), sum, Spread, Quad, 0);
#pragma unroll
    for (int i = 0; i < 4; i++)
        sum = __builtin_amdgcn_mfma_f32_4x4x1f32(T::at(a[i / T::count], i % T::count),
                                                 T::at(b[i / T::count], i % T::count), sum, Spread, Quad, 0);
    return sum;
}

template <class T, int Spread, int Quad>
GPUPORT_DEVICE Vector<int, 4> add_block(Vector<int, 4> sum, const unsigned (&a)[1], const unsigned (&b)[1]) {
    return by_signs<T, T>([&](int top_a, int top_b) {
        return __builtin_amdgcn_mfma_i32_4x4x4i8(part(a[0], top_a), part(b[0], top_b), top_a || top_b ? 0 : sum, Spread,
                                                 Quad, 0);
    });
}

#endif

template <int M, int N, int K> struct InPlace {
    // A lane holds this many steps along a row of A.
    static constexpr int steps = 8 * K / N;
    template <class> static constexpr int run() { return steps; }
    template <class, bool IsA> static constexpr int count() { return IsA ? steps : K; }

    template <class, bool IsA> static GPUPORT_DEVICE uint2 of_lane(unsigned lane) {
        return IsA ? make_uint2(lane / N * 8 + lane % 8, lane % N / 8 * steps) : make_uint2(lane % N, 0);
    }
    template <class, bool> static GPUPORT_DEVICE uint2 of_element(int i) { return make_uint2(0, i); }
    static GPUPORT_DEVICE uint2 result_of_lane(unsigned lane) { return make_uint2(lane / N * 8, lane % N); }
    static GPUPORT_DEVICE uint2 result_of_element(int i) { return make_uint2(i, 0); }

#if GPUPORT_MFMA
    // An even index is of the first four rows. Each pair is four steps further on.
    template <class T, int Index, class Sums>
    static GPUPORT_DEVICE int add_one(Sums &sums, const unsigned *a, const unsigned *b) {
        constexpr int step = Index / 2 * 4;
        unsigned rows[4 / T::count], column[4 / T::count];
        __builtin_memcpy(rows, a + step % steps / T::count, sizeof rows);
        __builtin_memcpy(column, b + step / T::count, sizeof column);
        sums.x[Index % 2] =
            add_block<T, __builtin_ctz(N / 4), step / steps * 2 + Index % 2>(sums.x[Index % 2], rows, column);
        return 0;
    }
    template <class T, class Sums, int... Index>
    static GPUPORT_DEVICE void add_all(Sums &sums, const unsigned *a, const unsigned *b,
                                       std::integer_sequence<int, Index...>) {
        __attribute__((unused)) int in_order[] = {add_one<T, Index>(sums, a, b)...};
    }
#endif

    template <class T, class Sum>
    static GPUPORT_DEVICE void add_product(Sum (&sums)[8], const unsigned *a, const unsigned *b) {
#if GPUPORT_MFMA
        // The compiler then waits for the loads here, once, and not again in each branch of each product.
        asm volatile("" ::"v"(a[steps / T::count - 1]), "v"(b[K / T::count - 1]));
        if (__builtin_expect(is_whole_wavefront(), true)) {
            auto halves = bits<Registers<Vector<Sum, 4>, 2>>(sums);
            add_all<T>(halves, a, b, std::make_integer_sequence<int, K / 2>());
            __builtin_memcpy(sums, &halves, sizeof sums);
            return;
        }
#endif
        constexpr int words = steps / T::count;
        // The sums take turns at the front, so that none needs an address. Unrolled beside the cores, this would
        // save them a branch, and cost the kernel half as many registers again.
#pragma unroll has_mfma ? 1 : 8
        for (unsigned row = 0; row < 8; row++) {
            Sum sum = 0;
#pragma unroll
            for (int i = 0; i < K / T::count; i++)
                sum = dot(T(), T(), from_lane(a[i % words], __lane_id() / N * N + i / words * 8 + row), b[i], sum);
            sum = plus(sum, sums[0], false);
#pragma unroll
            for (int i = 0; i < 8; i++) sums[i] = i < 7 ? sums[i + 1] : sum;
        }
#if GPUPORT_MFMA
        // No move between lanes is left for the other branch to wait for.
        __builtin_amdgcn_s_waitcnt(0xc07f);
#endif
    }
};

} // namespace matrix
} // namespace gpuport

#endif

#endif
