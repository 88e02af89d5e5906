// nvcuda::wmma in portable code. It gives the results without the matrix cores' speed: for that, move to rocWMMA.
#ifndef GPUPORT_WMMA_H
#define GPUPORT_WMMA_H

#include "warp.h"

#if GPUPORT_HIP

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#ifdef __HIP__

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

// A lane holds a row of A, a column of B, and every few rows of that column of the accumulator.
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    using element_type = T;
    using storage_element_type = std::conditional_t<std::is_same<T, precision::tf32>::value, float, T>;
    enum { num_elements = std::is_same<Use, accumulator>::value ? M * N / 32 : K, num_storage_elements = num_elements };
    storage_element_type x[num_elements];

    static GPUPORT_DEVICE unsigned row(int i) {
        unsigned lane = __lane_id() % 32;
        return std::is_same<Use, matrix_a>::value   ? lane % M
               : std::is_same<Use, matrix_b>::value ? i
                                                    : lane / N + i * (32 / N);
    }
    static GPUPORT_DEVICE unsigned column(int i) { return std::is_same<Use, matrix_a>::value ? i : __lane_id() % N; }
    static GPUPORT_DEVICE size_t offset(int i, size_t stride, layout_t layout) {
        return layout == mem_row_major ? row(i) * stride + column(i) : column(i) * stride + row(i);
    }
};

GPUPORT_DEVICE float __float_to_tf32(float value) {
    return __builtin_isfinite(value) ? gpuport::bits<float>((gpuport::bits<unsigned>(value) + 0x1000) & ~0x1fffu)
                                     : value;
}

template <class Fragment>
GPUPORT_DEVICE void fill_fragment(Fragment &to, const typename Fragment::storage_element_type &value) {
#pragma unroll
    for (auto &element : to.x) element = value;
}

template <class Fragment, class T>
GPUPORT_DEVICE void load_matrix_sync(Fragment &to, const T *from, unsigned stride, layout_t layout) {
    gpuport_syncwarp();
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; i++) to.x[i] = from[Fragment::offset(i, stride, layout)];
    gpuport_syncwarp();
}
template <class Use, int M, int N, int K, class T, class Layout, class Stored>
GPUPORT_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to, const Stored *from, unsigned stride) {
    load_matrix_sync(to, from, stride, std::is_same<Layout, row_major>::value ? mem_row_major : mem_col_major);
}

template <class Fragment, class T>
GPUPORT_DEVICE void store_matrix_sync(T *to, const Fragment &from, unsigned stride, layout_t layout) {
    gpuport_syncwarp();
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; i++) to[Fragment::offset(i, stride, layout)] = from.x[i];
    gpuport_syncwarp();
}

template <class D, int M, int N, int K, class T, class LayoutA, class B, class C>
GPUPORT_DEVICE void mma_sync(D &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a, const B &b, const C &c,
                             bool saturate = false) {
    constexpr bool is_integer = std::is_integral<T>::value;
    using Sum =
        std::conditional_t<is_integer, long long, std::conditional_t<std::is_same<T, double>::value, double, float>>;
    // The hardware ignores the last 13 bits of a tf32.
    auto factor = [](auto value) {
        return std::is_same<T, precision::tf32>::value
                   ? Sum(gpuport::bits<float>(gpuport::bits<unsigned>(float(value)) & ~0x1fffu))
                   : Sum(std::conditional_t<is_integer, int, Sum>(value));
    };
#pragma unroll
    for (int i = 0; i < D::num_elements; i++) {
        Sum sum = Sum(c.x[i]);
#pragma unroll
        for (int k = 0; k < K; k++) sum += factor(gpuport_shfl_sync(~0u, a.x[k], D::row(i))) * factor(b.x[k]);
        if (saturate) {
            constexpr double high = is_integer            ? 2147483647.0
                                    : sizeof(d.x[0]) == 2 ? 65504.0
                                                          : double(__FLT_MAX__),
                             low = -high - is_integer;
            sum = sum != sum ? 0 : sum > high ? Sum(high) : sum < low ? Sum(low) : sum;
        }
        d.x[i] = typename D::element_type(sum);
    }
}

} // namespace wmma
} // namespace nvcuda

#endif

#else

#include <mma.h>

#endif

#endif
