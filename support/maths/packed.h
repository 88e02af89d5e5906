// These functions do arithmetic on the four bytes or the two halves of a word.
#ifndef GPUPORT_PACKED_H
#define GPUPORT_PACKED_H

#include "bits.h"

#ifdef __HIP__

#include <limits>

namespace gpuport {

template <class T> __host__ GPUPORT_DEVICE int part(unsigned word, int index) {
    return T(word >> index * 8 * sizeof(T));
}

template <class T> __host__ GPUPORT_DEVICE int saturate(int value) {
    constexpr int low = (std::numeric_limits<T>::min)(), high = (std::numeric_limits<T>::max)();
    return value < low ? low : value > high ? high : value;
}

template <class T, class F> __host__ GPUPORT_DEVICE unsigned each_part(unsigned a, unsigned b, F operation) {
    unsigned result = 0;
#pragma unroll
    for (unsigned i = 0; i < 4 / sizeof(T); i++)
        result |= unsigned(Unsigned<sizeof(T)>(operation(part<T>(a, i), part<T>(b, i)))) << i * 8 * sizeof(T);
    return result;
}

template <class T> __host__ GPUPORT_DEVICE unsigned sum_parts(unsigned word) {
    return part<T>(word, 0) + part<T>(word, 1) + (sizeof(T) == 1 ? part<T>(word, 2) + part<T>(word, 3) : 0);
}

// This adds to `sum` the products of a's parts with b's bytes from `first` on.
template <class A, class B> GPUPORT_DEVICE unsigned dot(unsigned a, unsigned b, unsigned sum, int first) {
#pragma unroll
    for (unsigned i = 0; i < 4 / sizeof(A); i++) sum += part<A>(a, i) * part<B>(b, first + i);
    return sum;
}

} // namespace gpuport

#define GPUPORT_PACKED(name, T, expression) \
    GPUPORT_MISSING __host__ unsigned name(unsigned a, unsigned b) { \
        return gpuport::each_part<T>(a, b, [](int x, int y) { return expression; }); \
    }
// One function sets all the bits of a part that passes the test, and the other sets its lowest bit.
#define GPUPORT_COMPARISON(all_bits, lowest_bit, T, test) \
    GPUPORT_PACKED(all_bits, T, -(x test y)) GPUPORT_PACKED(lowest_bit, T, x test y)

GPUPORT_PACKED(__vadd2, unsigned short, x + y)
GPUPORT_PACKED(__vaddss2, short, gpuport::saturate<short>(x + y))
GPUPORT_PACKED(__vaddus2, unsigned short, gpuport::saturate<unsigned short>(x + y))
GPUPORT_PACKED(__vsub2, unsigned short, x - y)
GPUPORT_PACKED(__vsubss2, short, gpuport::saturate<short>(x - y))
GPUPORT_PACKED(__vsubus2, unsigned short, gpuport::saturate<unsigned short>(x - y))
GPUPORT_PACKED(__vavgs2, short, (x + y + (x + y >= 0)) >> 1)
GPUPORT_PACKED(__vavgu2, unsigned short, (x + y + 1) >> 1)
GPUPORT_PACKED(__vhaddu2, unsigned short, (x + y) >> 1)
GPUPORT_PACKED(__vabsdiffs2, short, x > y ? x - y : y - x)
GPUPORT_PACKED(__vmaxs2, short, x > y ? x : y)
GPUPORT_PACKED(__vmins2, short, x < y ? x : y)
GPUPORT_PACKED(__vabsdiffu2, unsigned short, x > y ? x - y : y - x)
GPUPORT_PACKED(__vmaxu2, unsigned short, x > y ? x : y)
GPUPORT_PACKED(__vminu2, unsigned short, x < y ? x : y)
GPUPORT_COMPARISON(__vcmpeq2, __vseteq2, unsigned short, ==)
GPUPORT_COMPARISON(__vcmpne2, __vsetne2, unsigned short, !=)
GPUPORT_COMPARISON(__vcmpges2, __vsetges2, short, >=)
GPUPORT_COMPARISON(__vcmpgts2, __vsetgts2, short, >)
GPUPORT_COMPARISON(__vcmples2, __vsetles2, short, <=)
GPUPORT_COMPARISON(__vcmplts2, __vsetlts2, short, <)
GPUPORT_COMPARISON(__vcmpgeu2, __vsetgeu2, unsigned short, >=)
GPUPORT_COMPARISON(__vcmpgtu2, __vsetgtu2, unsigned short, >)
GPUPORT_COMPARISON(__vcmpleu2, __vsetleu2, unsigned short, <=)
GPUPORT_COMPARISON(__vcmpltu2, __vsetltu2, unsigned short, <)
GPUPORT_MISSING __host__ unsigned __vabs2(unsigned a) { return __vabsdiffs2(a, 0); }
GPUPORT_MISSING __host__ unsigned __vneg2(unsigned a) { return __vsub2(0, a); }
GPUPORT_MISSING __host__ unsigned __vnegss2(unsigned a) { return __vsubss2(0, a); }
GPUPORT_MISSING __host__ unsigned __vabsss2(unsigned a) { return __vmaxs2(a, __vnegss2(a)); }
GPUPORT_MISSING __host__ unsigned __vsads2(unsigned a, unsigned b) {
    return gpuport::sum_parts<unsigned short>(__vabsdiffs2(a, b));
}
GPUPORT_MISSING __host__ unsigned __vsadu2(unsigned a, unsigned b) {
    return gpuport::sum_parts<unsigned short>(__vabsdiffu2(a, b));
}

GPUPORT_PACKED(__vadd4, unsigned char, x + y)
GPUPORT_PACKED(__vaddss4, signed char, gpuport::saturate<signed char>(x + y))
GPUPORT_PACKED(__vaddus4, unsigned char, gpuport::saturate<unsigned char>(x + y))
GPUPORT_PACKED(__vsub4, unsigned char, x - y)
GPUPORT_PACKED(__vsubss4, signed char, gpuport::saturate<signed char>(x - y))
GPUPORT_PACKED(__vsubus4, unsigned char, gpuport::saturate<unsigned char>(x - y))
GPUPORT_PACKED(__vavgs4, signed char, (x + y + (x + y >= 0)) >> 1)
GPUPORT_PACKED(__vavgu4, unsigned char, (x + y + 1) >> 1)
GPUPORT_PACKED(__vhaddu4, unsigned char, (x + y) >> 1)
GPUPORT_PACKED(__vabsdiffs4, signed char, x > y ? x - y : y - x)
GPUPORT_PACKED(__vmaxs4, signed char, x > y ? x : y)
GPUPORT_PACKED(__vmins4, signed char, x < y ? x : y)
GPUPORT_PACKED(__vabsdiffu4, unsigned char, x > y ? x - y : y - x)
GPUPORT_PACKED(__vmaxu4, unsigned char, x > y ? x : y)
GPUPORT_PACKED(__vminu4, unsigned char, x < y ? x : y)
GPUPORT_COMPARISON(__vcmpeq4, __vseteq4, unsigned char, ==)
GPUPORT_COMPARISON(__vcmpne4, __vsetne4, unsigned char, !=)
GPUPORT_COMPARISON(__vcmpges4, __vsetges4, signed char, >=)
GPUPORT_COMPARISON(__vcmpgts4, __vsetgts4, signed char, >)
GPUPORT_COMPARISON(__vcmples4, __vsetles4, signed char, <=)
GPUPORT_COMPARISON(__vcmplts4, __vsetlts4, signed char, <)
GPUPORT_COMPARISON(__vcmpgeu4, __vsetgeu4, unsigned char, >=)
GPUPORT_COMPARISON(__vcmpgtu4, __vsetgtu4, unsigned char, >)
GPUPORT_COMPARISON(__vcmpleu4, __vsetleu4, unsigned char, <=)
GPUPORT_COMPARISON(__vcmpltu4, __vsetltu4, unsigned char, <)
GPUPORT_MISSING __host__ unsigned __vabs4(unsigned a) { return __vabsdiffs4(a, 0); }
GPUPORT_MISSING __host__ unsigned __vneg4(unsigned a) { return __vsub4(0, a); }
GPUPORT_MISSING __host__ unsigned __vnegss4(unsigned a) { return __vsubss4(0, a); }
GPUPORT_MISSING __host__ unsigned __vabsss4(unsigned a) { return __vmaxs4(a, __vnegss4(a)); }
GPUPORT_MISSING __host__ unsigned __vsads4(unsigned a, unsigned b) {
    return gpuport::sum_parts<unsigned char>(__vabsdiffs4(a, b));
}
GPUPORT_MISSING __host__ unsigned __vsadu4(unsigned a, unsigned b) {
    return gpuport::sum_parts<unsigned char>(__vabsdiffu4(a, b));
}

GPUPORT_MISSING int __dp4a(int a, int b, int c) { return gpuport::dot<signed char, signed char>(a, b, c, 0); }
GPUPORT_MISSING int __dp4a(char4 a, char4 b, int c) { return __dp4a(gpuport::bits<int>(a), gpuport::bits<int>(b), c); }
GPUPORT_MISSING unsigned __dp4a(unsigned a, unsigned b, unsigned c) {
    return gpuport::dot<unsigned char, unsigned char>(a, b, c, 0);
}
GPUPORT_MISSING unsigned __dp4a(uchar4 a, uchar4 b, unsigned c) {
    return __dp4a(gpuport::bits<unsigned>(a), gpuport::bits<unsigned>(b), c);
}
GPUPORT_MISSING int __dp2a_lo(int a, int b, int c) { return gpuport::dot<short, signed char>(a, b, c, 0); }
GPUPORT_MISSING int __dp2a_lo(short2 a, char4 b, int c) {
    return __dp2a_lo(gpuport::bits<int>(a), gpuport::bits<int>(b), c);
}
GPUPORT_MISSING unsigned __dp2a_lo(unsigned a, unsigned b, unsigned c) {
    return gpuport::dot<unsigned short, unsigned char>(a, b, c, 0);
}
GPUPORT_MISSING unsigned __dp2a_lo(ushort2 a, uchar4 b, unsigned c) {
    return __dp2a_lo(gpuport::bits<unsigned>(a), gpuport::bits<unsigned>(b), c);
}
GPUPORT_MISSING int __dp2a_hi(int a, int b, int c) { return gpuport::dot<short, signed char>(a, b, c, 2); }
GPUPORT_MISSING int __dp2a_hi(short2 a, char4 b, int c) {
    return __dp2a_hi(gpuport::bits<int>(a), gpuport::bits<int>(b), c);
}
GPUPORT_MISSING unsigned __dp2a_hi(unsigned a, unsigned b, unsigned c) {
    return gpuport::dot<unsigned short, unsigned char>(a, b, c, 2);
}
GPUPORT_MISSING unsigned __dp2a_hi(ushort2 a, uchar4 b, unsigned c) {
    return __dp2a_hi(gpuport::bits<unsigned>(a), gpuport::bits<unsigned>(b), c);
}

#endif

#endif
