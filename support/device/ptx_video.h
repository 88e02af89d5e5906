// PTX's video instructions become calls of these functions. They work on bytes, halves or words, with no overflow.
#ifndef GPUPORT_PTX_VIDEO_H
#define GPUPORT_PTX_VIDEO_H

#include "ptx.h"

#ifdef __HIP__

namespace gpuport {
namespace ptx {
namespace video {

using Long = long long;

GPUPORT_DEVICE Long vadd(Long a, Long b) { return a + b; }
GPUPORT_DEVICE Long vsub(Long a, Long b) { return a - b; }
GPUPORT_DEVICE Long vabsdiff(Long a, Long b) { return a > b ? a - b : b - a; }
GPUPORT_DEVICE Long vmin(Long a, Long b) { return a < b ? a : b; }
GPUPORT_DEVICE Long vmax(Long a, Long b) { return a > b ? a : b; }
GPUPORT_DEVICE Long vavrg(Long a, Long b) { return (a + b + (a + b >= 0)) >> 1; }
// The hardware keeps 34 bits of a result.
GPUPORT_DEVICE Long vshl(Long a, Long count) { return Long((unsigned long long)a << count << 30) >> 30; }
GPUPORT_DEVICE Long vshr(Long a, Long count) { return a >> count; }

GPUPORT_DEVICE Long eq(Long a, Long b) { return a == b; }
GPUPORT_DEVICE Long ne(Long a, Long b) { return a != b; }
GPUPORT_DEVICE Long lt(Long a, Long b) { return a < b; }
GPUPORT_DEVICE Long le(Long a, Long b) { return a <= b; }
GPUPORT_DEVICE Long gt(Long a, Long b) { return a > b; }
GPUPORT_DEVICE Long ge(Long a, Long b) { return a >= b; }

// A word has parts of the type T, which count from its low end.
template <class T> GPUPORT_DEVICE Long part(unsigned word, int index) { return T(word >> index * width<T>); }
template <class T> GPUPORT_DEVICE unsigned merge(unsigned word, int index, Long value) {
    unsigned mask = unsigned((1ull << width<T>)-1) << index * width<T>;
    return (word & ~mask) | (unsigned(value) << index * width<T> & mask);
}
template <class T> GPUPORT_DEVICE Long sat(__int128 value) { return clamp(T(), value); }

// Each hexadecimal digit of a selector picks a part out of both words. `mask` has a bit for each result that counts.
template <class A, class B, class D, Long (*Operation)(Long, Long)>
GPUPORT_DEVICE unsigned each(unsigned a, unsigned b, unsigned c, int of_a, int of_b, int mask, bool saturates,
                             bool adds) {
    constexpr int count = 4 / sizeof(A);
#pragma unroll
    for (int i = 0; i < count; i++, of_a >>= 4, of_b >>= 4) {
        Long value = Operation(part<A>(of_a & count ? b : a, of_a & (count - 1)),
                               part<B>(of_b & count ? b : a, of_b & (count - 1)));
        value = saturates ? sat<D>(value) : value;
        if (mask >> i & 1) c = adds ? c + unsigned(value) : merge<D>(c, i, value);
    }
    return c;
}

} // namespace video
} // namespace ptx
} // namespace gpuport

#endif

#endif
