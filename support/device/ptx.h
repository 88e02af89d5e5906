// Inline PTX becomes calls of these functions. A register is just bits: each instruction reads them as its own type.
#ifndef GPUPORT_PTX_H
#define GPUPORT_PTX_H

#include "clock.h"
#include "cache_hints.h"
#include "conversions.h"
#include "directed.h"
#include "address_spaces.h"
#include "ordering.h"
#include "packed.h"
#include "warp.h"

#ifdef __HIP__

// A macro's body can't hold an #if, so there this chooses between a statement's C++, in parentheses, and its PTX.
#define GPUPORT_PTX(portable, ...) portable

// This stands for a statement that has no C++.
__attribute__((error("a kernel reaches PTX that AMD's GPUs can't run"))) __device__ void gpuport_untranslated_ptx();

namespace gpuport {
namespace ptx {

template <class T> constexpr bool is_whole = std::is_integral<T>::value || std::is_enum<T>::value;

// Integers are extended or cut to fit. Anything else keeps its bits.
template <class To, class From> GPUPORT_DEVICE To as(From value) {
    using FromBits = std::conditional_t<is_whole<From>, From, Unsigned<sizeof(From)>>;
    using ToBits = std::conditional_t<is_whole<To>, To, Unsigned<sizeof(To)>>;
    return bits<To>(ToBits(bits<FromBits>(value)));
}

#define GPUPORT_PTX_TYPE(name, T) \
    template <class From> GPUPORT_DEVICE T name(From value) { return as<T>(value); }
GPUPORT_PTX_TYPE(pred, bool)
GPUPORT_PTX_TYPE(u8, unsigned char)
GPUPORT_PTX_TYPE(s8, signed char)
GPUPORT_PTX_TYPE(u16, unsigned short)
GPUPORT_PTX_TYPE(s16, short)
GPUPORT_PTX_TYPE(u32, unsigned)
GPUPORT_PTX_TYPE(s32, int)
GPUPORT_PTX_TYPE(u64, unsigned long long)
GPUPORT_PTX_TYPE(s64, long long)
GPUPORT_PTX_TYPE(f32, float)
GPUPORT_PTX_TYPE(f64, double)

// The 16-bit floating-point types are worked on as doubles.
template <class From> GPUPORT_DEVICE double f16(From value) { return as<_Float16>(value); }
template <class From> GPUPORT_DEVICE double bf16(From value) { return f32(u32(value) << 16); }
template <class From> GPUPORT_DEVICE unsigned short to_f16(From value, Round round = Round::rn) {
    return half_bits(to_odd(value), round);
}
template <class From> GPUPORT_DEVICE unsigned short to_bf16(From value, Round round = Round::rn) {
    return bfloat16_bits(to_odd(value), round);
}

template <class To, class From> GPUPORT_DEVICE void set(To &target, From value) { target = as<Same<To>>(value); }

template <class T> constexpr int width = 8 * sizeof(T);
// Sums and products wrap.
template <class T> using Wrapping = std::conditional_t<is_whole<T>, Unsigned<sizeof(T) < 4 ? 4 : sizeof(T)>, T>;
template <class T> using Wide = std::conditional_t<std::is_signed<T>::value, __int128, unsigned __int128>;

template <class T> GPUPORT_DEVICE T add(T a, T b) { GPUPORT_UNFUSED return Wrapping<T>(a) + Wrapping<T>(b); }
template <class T> GPUPORT_DEVICE T sub(T a, T b) { GPUPORT_UNFUSED return Wrapping<T>(a) - Wrapping<T>(b); }
template <class T> GPUPORT_DEVICE T mul(T a, T b) { GPUPORT_UNFUSED return Wrapping<T>(a) * Wrapping<T>(b); }
template <class T> GPUPORT_DEVICE T mul_hi(T a, T b) { return Wide<T>(a) * Wide<T>(b) >> width<T>; }
template <class T> GPUPORT_DEVICE T cut24(T a) { return T(unsigned(a) << 8) >> 8; }

// The carry flag belongs to the thread, and passes through calls. Once those are inlined the optimiser keeps it in a
// register, and drops the array. Where it can't, that takes 1 KB of shared memory.
static GPUPORT_DEVICE unsigned char &carry() {
    __shared__ unsigned char flags[1024];
    return flags[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
}

// This returns the sum, and sets `carry` to what overflowed.
template <class T> GPUPORT_DEVICE T add_carry(T a, T b, unsigned carry_in, unsigned &carry) {
    Unsigned<sizeof(T)> partial = add(a, b), sum = partial + carry_in;
    carry = partial < Unsigned<sizeof(T)>(a) || sum < partial;
    return sum;
}

template <class T> GPUPORT_DEVICE T shl(T a, unsigned count) { return count < width<T> ? Wrapping<T>(a) << count : 0; }
template <class T> GPUPORT_DEVICE T shr(T a, unsigned count) { return count < width<T> ? a >> count : a < 0 ? -1 : 0; }
GPUPORT_DEVICE unsigned long long join(unsigned low, unsigned high) { return (unsigned long long)high << 32 | low; }

template <class T> GPUPORT_DEVICE T bfe(T a, unsigned start, unsigned length) {
    start &= 0xff, length &= 0xff;
    return length == 0          ? 0
           : length >= width<T> ? shr(a, start)
                                : shr(shl(shr(a, start), width<T> - length), width<T> - length);
}
template <class T> GPUPORT_DEVICE T bfi(T field, T into, unsigned start, unsigned length) {
    T mask = shl<T>(shl<T>(1, length & 0xff) - 1, start & 0xff);
    return (into & ~mask) | (shl(field, start & 0xff) & mask);
}
template <class T> GPUPORT_DEVICE unsigned clz(T a) {
    return a == 0 ? width<T> : __builtin_clzll(Unsigned<sizeof(T)>(a)) - (64 - width<T>);
}
template <class T> GPUPORT_DEVICE unsigned bfind(T a) { return width<T> - 1 - clz<T>(a < 0 ? ~a : a); }
template <class T> GPUPORT_DEVICE unsigned bfind_shift(T a) { return bfind(a) == ~0u ? ~0u : width<T> - 1 - bfind(a); }
template <class T> GPUPORT_DEVICE T brev(T a) { return __builtin_bitreverse64(a) >> (64 - width<T>); }

// Each digit of `choices` picks a byte, or with its top bit set, that byte's sign.
GPUPORT_DEVICE unsigned prmt(unsigned low, unsigned high, unsigned choices) {
    unsigned result = 0;
#pragma unroll
    for (int i = 0; i < 4; i++, choices >>= 4) {
        signed char byte = join(low, high) >> (choices & 7) * 8;
        result |= (choices & 8 ? byte >> 7 & 0xffu : byte & 0xffu) << i * 8;
    }
    return result;
}
GPUPORT_DEVICE unsigned lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
    // As an exclusive or of products, the usual tables fold to a few instructions.
    table ^= (table & 0x55) << 1;
    table ^= (table & 0x33) << 2;
    table ^= (table & 0x0f) << 4;
    unsigned result = 0;
#pragma unroll
    for (int term = 0; term < 8; term++)
        result ^= table >> term & 1 ? (term & 4 ? a : ~0u) & (term & 2 ? b : ~0u) & (term & 1 ? c : ~0u) : 0;
    return result;
}

template <class T> GPUPORT_DEVICE T least(T a, T b) { return smaller(a, b); }
template <class T> GPUPORT_DEVICE T most(T a, T b) { return larger(a, b); }
template <class T> GPUPORT_DEVICE T neg(T a) { return -Wrapping<T>(a); }
template <class T> GPUPORT_DEVICE T abs(T a) { return __builtin_signbit(double(a)) ? neg(a) : a; }
template <class T> GPUPORT_DEVICE T ftz(T a) {
    return sizeof(T) == 4 && abs(a) < __FLT_MIN__ ? __builtin_copysignf(0, a) : a;
}
template <class T> GPUPORT_DEVICE T sat(T a) { return a > 1 ? 1 : a > 0 ? a : 0; }
// The result is the integer, clamped to the range of the type of `like`.
template <class To, class From> GPUPORT_DEVICE To clamp(To /* like */, From value) {
    constexpr __int128 low = (std::numeric_limits<To>::min)(), high = (std::numeric_limits<To>::max)();
    return value < low ? To(low) : value > high ? To(high) : To(value);
}
template <class To, class From> GPUPORT_DEVICE To to_whole(To /* like */, From value, Round round) {
    return to_integer<To>(value, round);
}

// Both numbers are clamped to so many bits, and go below the low bits of `rest`.
GPUPORT_DEVICE unsigned pack(int high, int low, unsigned long long rest, int bits, bool is_signed) {
    int largest = (1 << (bits - is_signed)) - 1, smallest = is_signed ? ~largest : 0;
    auto cut = [&](int value) { return most(least(value, largest), smallest) & ((1u << bits) - 1); };
    return (rest << bits | cut(high)) << bits | cut(low);
}

GPUPORT_DEVICE unsigned lane() { return __lane_id() % 32; }
GPUPORT_DEVICE unsigned thread() { return thread_rank(); }
GPUPORT_DEVICE unsigned shared_bytes() { return ((const unsigned *)__builtin_amdgcn_dispatch_ptr())[7]; }

// `source` gives the lane that a shuffle reads, or -1 if out of range. `bounds` packs the segment mask and the clamp.
enum class Shuffle { up, down, bfly, idx };
GPUPORT_DEVICE int source(Shuffle mode, unsigned operand, unsigned bounds) {
    int self = lane(), b = operand & 31, segment = bounds >> 8 & 31,
        limit = (self & segment) | (bounds & 31 & ~segment);
    int other = mode == Shuffle::up     ? self - b
                : mode == Shuffle::down ? self + b
                : mode == Shuffle::bfly ? self ^ b
                                        : (self & segment) | (b & ~segment);
    return (mode == Shuffle::up ? other >= limit : other <= limit) ? other : -1;
}
GPUPORT_DEVICE unsigned shfl(unsigned value, int from) {
    return gpuport_shfl_sync(~0u, value, from < 0 ? lane() : from);
}

// The result points to the element at `index` from an address. The element has the type of `like`.
template <class T> GPUPORT_DEVICE T *global(T /* like */, unsigned long long address, int index = 0) {
    return reinterpret_cast<T *>(address) + index;
}
template <class T> GPUPORT_DEVICE T *shared(T /* like */, unsigned offset, int index = 0) {
    return static_cast<T *>(__cvta_shared_to_generic(offset)) + index;
}

template <int Words> GPUPORT_DEVICE void copy_words(unsigned char *to, const unsigned char *from, unsigned present) {
    typedef unsigned __attribute__((ext_vector_type(Words), may_alias)) Whole;
    Whole words = 0;
    if (present >= sizeof words) words = *(const Whole *)from;
    *(Whole *)to = words;
#pragma nounroll
    for (unsigned i = 0; i < present % sizeof words; i++) to[i] = from[i];
}

// Both pointers are aligned to the size. Zeroes follow the bytes that are present.
GPUPORT_DEVICE void copy(unsigned char *to, const unsigned char *from, unsigned bytes, unsigned present) {
    bytes == 16  ? copy_words<4>(to, from, present)
    : bytes == 8 ? copy_words<2>(to, from, present)
                 : copy_words<1>(to, from, present);
}

// This tests whether macros gave a statement the known text.
__host__ __device__ constexpr bool is_text(const char *given, const char *known) {
    while (*given && *given == *known) given++, known++;
    return *given == *known;
}

} // namespace ptx
} // namespace gpuport

#else

#define GPUPORT_PTX(portable, ...) __VA_ARGS__

#endif

#endif
