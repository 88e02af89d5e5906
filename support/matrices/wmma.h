// This header defines nvcuda::wmma. A fragment's elements lie as on NVIDIA's GPUs, unless fast_wmma.h came first.
#ifndef GPUPORT_WMMA_H
#define GPUPORT_WMMA_H

#include "matrix.h"

#if GPUPORT_HIP

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#ifdef __HIP__

#ifndef GPUPORT_ARRANGEMENT
#define GPUPORT_ARRANGEMENT AsOnNvidia
#endif

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental
} // namespace wmma
} // namespace nvcuda

namespace gpuport {
namespace matrix {

// An arrangement says where the elements of a product's operands are. A place is the sum of a lane's part and an
// element's. For A and B it is a line and a step along it, and for the result a row and a column.
template <int M, int N, int K> struct AsOnNvidia {
    // The longer side is cut into tiles of 16 lines, and the other into tiles of 8.
    static constexpr bool is_turned = N > M;
    static constexpr int tall = M + N == 16 ? 8 : 16, results = M * N / 32;
    template <class T> static constexpr int words() { return K / 4 / T::count; }
    template <class T> static constexpr int run() { return T::count; }
    template <class T, bool IsA> static constexpr int distinct() { return (IsA ? M : N) * K / 32; }
    template <class T, bool IsA> static constexpr int count() {
        return std::is_same<T, f16>::value ? 16 : distinct<T, IsA>();
    }

    template <class T, bool> static GPUPORT_DEVICE uint2 of_lane(unsigned lane) {
        return make_uint2(lane / 4, lane % 4 * T::count);
    }
    template <class T, bool IsA> static GPUPORT_DEVICE uint2 of_element(int i) {
        int word = i % distinct<T, IsA>() / T::count, halves = IsA != is_turned ? tall / 8 : 1;
        return make_uint2((word / halves / words<T>() * halves + word % halves) * 8,
                          word / halves % words<T>() * 4 * T::count + i % T::count);
    }
    static GPUPORT_DEVICE uint2 turned(uint2 place) { return is_turned ? make_uint2(place.y, place.x) : place; }
    static GPUPORT_DEVICE uint2 result_of_lane(unsigned lane) { return turned(make_uint2(lane / 4, lane % 4 * 2)); }
    static GPUPORT_DEVICE uint2 result_of_element(int i) {
        return turned(M == N ? make_uint2((i & 2) * 4, (i & 4) * 2 + i % 2) : make_uint2(i / 2 * 8, i % 2));
    }

    template <class T, class Word, class Sum>
    static GPUPORT_DEVICE void add_product(Sum (&sums)[results], const Word *a, const Word *b) {
        constexpr int in_tile = tall / 4;
#pragma unroll
        for (int tile = 0; tile < results / in_tile; tile++) {
            const Word *rows = (is_turned ? b : a) + (M == N ? 0 : tile * 2 * words<T>());
            Word columns[words<T>()];
            __builtin_memcpy(columns, (is_turned ? a : b) + (M == N ? tile * words<T>() : 0), sizeof columns);
            auto some = product<T, T, tall>(rows, columns);
#pragma unroll
            for (int i = 0; i < in_tile; i++)
                sums[tile * in_tile + i] = plus(some.x[i], sums[tile * in_tile + i], false);
        }
    }
};

f16 packing_of(__half *);
bf16 packing_of(__hip_bfloat16 *);
tf32 packing_of(nvcuda::wmma::precision::tf32 *);
f64 packing_of(double *);
s8 packing_of(signed char *);
u8 packing_of(unsigned char *);
s4 packing_of(nvcuda::wmma::experimental::precision::s4 *);
u4 packing_of(nvcuda::wmma::experimental::precision::u4 *);
b1_xor packing_of(nvcuda::wmma::experimental::precision::b1 *);

// Doubles and parts of bytes have one shape, and one arrangement.
template <int M, int N, int K>
using arrangement = std::conditional_t<M + N == 16, AsOnNvidia<M, N, K>, GPUPORT_ARRANGEMENT<M, N, K>>;

// PyTorch's flags take the conversions out of HIP's half.
template <class T> using number = std::conditional_t<std::is_same<T, __half>::value, _Float16, T>;

GPUPORT_DEVICE size_t offset_of(uint2 place, size_t stride, bool is_by_rows) {
    return is_by_rows ? place.x * stride + place.y : place.y * stride + place.x;
}

template <class Places, int Count, class T, class Visit>
GPUPORT_DEVICE void visit_results(T *all, unsigned stride, bool is_by_rows, Visit visit) {
    all += offset_of(Places::result_of_lane(__lane_id() % 32), stride, is_by_rows);
    gpuport_syncwarp();
#pragma unroll
    for (int i = 0; i < Count; i++) visit(i, all[offset_of(Places::result_of_element(i), stride, is_by_rows)]);
    gpuport_syncwarp();
}

template <class Sum> GPUPORT_DEVICE Sum finite(Sum sum, double largest) {
    return sum != sum ? 0 : sum > largest ? Sum(largest) : sum < -largest ? Sum(-largest) : sum;
}

} // namespace matrix
} // namespace gpuport

namespace nvcuda {
namespace wmma {

// Translation units that differ in their arrangement have different types.
inline namespace GPUPORT_ARRANGEMENT {

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    static constexpr bool is_a = std::is_same<Use, matrix_a>::value;
    static constexpr bool is_along_lines = is_a == std::is_same<Layout, row_major>::value;
    using packing = decltype(gpuport::matrix::packing_of((T *)nullptr));
    using element_type = T;
    using storage_element_type = std::conditional_t<std::is_same<T, precision::tf32>::value, float, T>;
    enum {
        num_elements = gpuport::matrix::arrangement<M, N, K>::template count<packing, is_a>(),
        num_storage_elements = num_elements
    };
    alignas(4) alignas(storage_element_type) storage_element_type x[num_elements];
};

template <int M, int N, int K, class T, class Layout> struct fragment<accumulator, M, N, K, T, Layout> {
    using element_type = T;
    using storage_element_type = T;
    enum { num_elements = M * N / 32, num_storage_elements = num_elements };
    alignas(4) alignas(T) T x[num_elements];
};

// A lane holds one word of elements that are smaller than a byte. B's lines are its columns.
#define GPUPORT_WORD_FRAGMENT(K, name, Stored) \
    template <class Use, class Layout> struct fragment<Use, 8, 8, K, experimental::precision::name, Layout> { \
        using element_type = experimental::precision::name; \
        using packing = decltype(gpuport::matrix::packing_of((element_type *)nullptr)); \
        using storage_element_type = Stored; \
        enum { num_elements = K / 4, num_storage_elements = 1 }; \
        Stored x[1]; \
    }; \
    template <class Use, class Layout> \
    GPUPORT_DEVICE void load_matrix_sync(fragment<Use, 8, 8, K, experimental::precision::name, Layout> &to, \
                                         const void *from, unsigned stride) { \
        gpuport_syncwarp(); \
        __builtin_memcpy(to.x, (const unsigned *)from + __lane_id() % 32 / 4 * stride * 4 / K + __lane_id() % 4, 4); \
        gpuport_syncwarp(); \
    } \
    template <class Use, class Layout, class T> \
    GPUPORT_DEVICE void fill_fragment(fragment<Use, 8, 8, K, experimental::precision::name, Layout> &to, \
                                      const T &value) { \
        to.x[0] = K == 32 ? (value & 15) * 0x11111111u : 0u - (value & 1); \
    }
GPUPORT_WORD_FRAGMENT(32, s4, int)
GPUPORT_WORD_FRAGMENT(32, u4, unsigned)
GPUPORT_WORD_FRAGMENT(128, b1, unsigned)

template <class Sums, class A, class B>
GPUPORT_DEVICE void bmma_sync(Sums &d, const A &a, const B &b, const Sums &c,
                              experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                              experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    using namespace gpuport::matrix;
    auto counts = operation == experimental::bmmaBitOpXOR ? product<b1_xor, b1_xor, 8>(a.x, b.x)
                                                          : product<b1_and, b1_and, 8>(a.x, b.x);
    for (int i = 0; i < 2; i++) d.x[i] = gpuport::matrix::plus(counts.x[i], c.x[i], false);
}

GPUPORT_DEVICE float __float_to_tf32(float value) { return gpuport::matrix::to_tf32(value); }

template <class Fragment, class T> GPUPORT_DEVICE void fill_fragment(Fragment &to, const T &value) {
    using Stored = typename Fragment::storage_element_type;
#pragma unroll
    for (auto &element : to.x)
        element =
            gpuport::bits<Stored>(gpuport::matrix::number<Stored>(gpuport::bits<gpuport::matrix::number<T>>(value)));
}

template <class Use, int M, int N, int K, class T, class Layout, class Stored, std::enable_if_t<(K <= 16), int> = 0>
GPUPORT_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to, const Stored *from, unsigned stride) {
    using It = fragment<Use, M, N, K, T, Layout>;
    using Places = gpuport::matrix::arrangement<M, N, K>;
    using Packing = typename It::packing;
    constexpr int run = It::is_along_lines ? Places::template run<Packing>() : 1;
    constexpr size_t bytes = run * sizeof(Stored);
    from += gpuport::matrix::offset_of(Places::template of_lane<Packing, It::is_a>(__lane_id() % 32), stride,
                                       It::is_along_lines);
    gpuport_syncwarp();
#pragma unroll
    for (int i = 0; i < It::num_elements; i += run) {
        const Stored *first = from + gpuport::matrix::offset_of(Places::template of_element<Packing, It::is_a>(i),
                                                                stride, It::is_along_lines);
        __builtin_memcpy(static_cast<void *>(to.x + i), __builtin_assume_aligned(first, bytes < 16 ? bytes : 16),
                         bytes);
    }
    gpuport_syncwarp();
}

template <int M, int N, int K, class T>
GPUPORT_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *from, unsigned stride,
                                     layout_t layout) {
    gpuport::matrix::visit_results<gpuport::matrix::arrangement<M, N, K>, M * N / 32>(
        from, stride, layout == mem_row_major, [&](int i, const T &stored) { to.x[i] = stored; });
}

template <int M, int N, int K, class T>
GPUPORT_DEVICE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from, unsigned stride,
                                      layout_t layout) {
    gpuport::matrix::visit_results<gpuport::matrix::arrangement<M, N, K>, M * N / 32>(
        to, stride, layout == mem_row_major, [&](int i, T &stored) { stored = from.x[i]; });
}

template <class D, int M, int N, int K, class T, class LayoutA, class B, class C>
GPUPORT_DEVICE void mma_sync(D &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a, const B &b, const C &c,
                             bool saturates = false) {
    using Packing = typename B::packing;
    using Word = typename Packing::Word;
    using Sum = typename Packing::Sum;
    using Result = typename D::element_type;
    constexpr bool is_whole = std::is_integral<Sum>::value;
    auto before = [&](int i) { return Sum(gpuport::bits<gpuport::matrix::number<typename C::element_type>>(c.x[i])); };
    auto rows = gpuport::bits<gpuport::matrix::Registers<Word, sizeof a / sizeof(Word)>>(a);
    auto columns = gpuport::bits<gpuport::matrix::Registers<Word, sizeof b / sizeof(Word)>>(b);
    Sum sums[D::num_elements];
#pragma unroll
    for (int i = 0; i < D::num_elements; i++) sums[i] = is_whole && saturates ? 0 : before(i);
    gpuport::matrix::arrangement<M, N, K>::template add_product<Packing>(sums, rows.x, columns.x);
#pragma unroll
    for (int i = 0; i < D::num_elements; i++) {
        if (saturates)
            sums[i] = is_whole ? gpuport::matrix::plus(sums[i], before(i), true)
                               : gpuport::matrix::finite(sums[i], sizeof(Result) == 2 ? 65504 : __FLT_MAX__);
        d.x[i] = gpuport::bits<Result>(gpuport::matrix::number<Result>(sums[i]));
    }
}

} // namespace GPUPORT_ARRANGEMENT
} // namespace wmma
} // namespace nvcuda

#endif

#else

#include <mma.h>

#endif

#endif
