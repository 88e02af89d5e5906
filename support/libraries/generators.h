// These generators give the sequences of cuRAND's XORWOW, Philox and MRG32k3a, and their states have cuRAND's layout.
#ifndef GPUPORT_GENERATORS_H
#define GPUPORT_GENERATORS_H

#include "backend.h"

#if GPUPORT_HIP && defined(__cplusplus)

#define GPUPORT_DRAW __host__ __device__ inline

namespace gpuport {
namespace random {

using Wide = unsigned long long;

// Marsaglia's five words shift linearly over GF(2). They also serve as a polynomial of a degree below 160.
struct Xorshift {
    unsigned word[5];
};

GPUPORT_DRAW Xorshift stepped(const Xorshift &s) {
    unsigned oldest = s.word[0] ^ s.word[0] >> 2, newest = s.word[4];
    return {{s.word[1], s.word[2], s.word[3], newest, newest ^ newest << 4 ^ oldest ^ oldest << 1}};
}

// The result is the product with x, modulo the characteristic polynomial of `stepped`.
GPUPORT_DRAW Xorshift times_x(const Xorshift &p) {
    Xorshift result = {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}};
    for (int i = 0; i < 5; i++)
        result.word[i] = (p.word[4] >> 31 ? result.word[i] : 0) ^ p.word[i] << 1 ^ (i ? p.word[i - 1] >> 31 : 0);
    return result;
}

// This evaluates a polynomial at the linear map `Step`, and applies the result to `start`.
template <Xorshift Step(const Xorshift &)> GPUPORT_DRAW Xorshift apply(const Xorshift &polynomial, Xorshift start) {
    Xorshift sum = {};
    for (unsigned word : polynomial.word)
        for (int bit = 0; bit < 32; bit++, start = Step(start))
            for (int i = 0; i < 5; i++) sum.word[i] ^= word >> bit & 1 ? start.word[i] : 0;
    return sum;
}

// This makes `count` jumps, each of which is the polynomial `jump`.
GPUPORT_DRAW void advance(unsigned (&v)[5], Xorshift jump, Wide count) {
    Xorshift state = {{v[0], v[1], v[2], v[3], v[4]}};
    for (; count; count >>= 1) {
        if (count & 1) state = apply<stepped>(jump, state);
        if (count > 1) jump = apply<times_x>(jump, jump);
    }
    for (int i = 0; i < 5; i++) v[i] = state.word[i];
}

struct Xorwow {
    unsigned d, v[5];

    GPUPORT_DRAW void seed(Wide seed) {
        unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573u, high = (seed >> 32 ^ 0xf7dcefdd) * 2591861531u;
        *this = {6615241 + low + high,
                 {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    }
    GPUPORT_DRAW unsigned next() {
        Xorshift later = stepped({{v[0], v[1], v[2], v[3], v[4]}});
        for (int i = 0; i < 5; i++) v[i] = later.word[i];
        return v[4] + (d += 362437);
    }
    GPUPORT_DRAW void skip(Wide count) { advance(v, {{2}}, count), d += 362437 * unsigned(count); }
    // A sequence has 2^67 numbers, and this is x to that power.
    GPUPORT_DRAW void skip_subsequences(Wide count) {
        advance(v, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
    }
    GPUPORT_DRAW void skip_sequences(Wide count) { skip_subsequences(count); }
};

// With a base, a state's other members may fill the padding at the end, which gives it CUDA's size.
struct OpenEnded {};

struct Philox : OpenEnded {
    uint4 ctr, output;
    uint2 key;
    // This counts the words of `output` that have been drawn.
    unsigned STATE;

    GPUPORT_DRAW void seed(Wide seed) {
        ctr = make_uint4(0, 0, 0, 0), key = make_uint2(unsigned(seed), unsigned(seed >> 32)), STATE = 0;
        count_on(0);
    }
    GPUPORT_DRAW unsigned next() {
        unsigned word = STATE & 2 ? (STATE & 1 ? output.w : output.z) : (STATE & 1 ? output.y : output.x);
        if ((STATE = (STATE + 1) % 4) == 0) count_on(1);
        return word;
    }
    GPUPORT_DRAW uint4 next4() {
        uint4 first = output;
        count_on(1);
        uint4 second = output;
        for (unsigned drawn = 0; drawn < 3; drawn++)
            if (drawn < STATE) {
                first = make_uint4(first.y, first.z, first.w, second.x);
                second = make_uint4(second.y, second.z, second.w, 0);
            }
        return first;
    }
    GPUPORT_DRAW void skip(Wide count) {
        unsigned words = STATE + count % 4;
        STATE = words % 4, count_on(count / 4 + words / 4);
    }
    GPUPORT_DRAW void skip_subsequences(Wide count) { count_on((unsigned __int128)count << 64); }
    GPUPORT_DRAW void skip_sequences(Wide count) { skip_subsequences(count); }

    // This adds to the counter, and encrypts it in ten rounds.
    GPUPORT_DRAW void count_on(unsigned __int128 count) {
        count += (unsigned __int128)(Wide(ctr.w) << 32 | ctr.z) << 64 | Wide(ctr.y) << 32 | ctr.x;
        output = ctr = make_uint4(unsigned(count), unsigned(count >> 32), unsigned(count >> 64), unsigned(count >> 96));
        for (unsigned round = 0; round < 10; round++) {
            Wide left = Wide(output.x) * 0xd2511f53, right = Wide(output.z) * 0xcd9e8d57;
            output = make_uint4(unsigned(right >> 32) ^ output.y ^ (key.x + round * 0x9e3779b9), unsigned(right),
                                unsigned(left >> 32) ^ output.w ^ (key.y + round * 0xbb67ae85), unsigned(left));
        }
    }
};

// The recurrence is s[3] = A s[0] + B s[1] + C s[2], modulo M.
template <Wide M, Wide A, Wide B, Wide C> struct Recurrence {
    // A jump is a polynomial modulo the characteristic one. It gives a later term from three successive ones.
    struct Jump {
        Wide weight[3];
    };

    static constexpr unsigned scaled(unsigned factor) { return unsigned(Wide(factor) * 12345 % M); }
    static GPUPORT_DRAW unsigned term(const Jump &jump, const unsigned (&s)[3]) {
        return unsigned((jump.weight[0] * s[0] % M + jump.weight[1] * s[1] % M + jump.weight[2] * s[2] % M) % M);
    }
    static GPUPORT_DRAW unsigned step(unsigned (&s)[3]) {
        unsigned next = term({{A, B, C}}, s);
        return s[0] = s[1], s[1] = s[2], s[2] = next;
    }
    static constexpr Jump squared(const Jump &p) {
        Jump sum = {};
        for (int power = 2; power >= 0; power--) {
            Wide top = sum.weight[2];
            sum = {{top * A % M, sum.weight[0] + top * B % M, sum.weight[1] + top * C % M}};
            for (int i = 0; i < 3; i++) sum.weight[i] = (sum.weight[i] + p.weight[power] * p.weight[i] % M) % M;
        }
        return sum;
    }
    static constexpr Jump doubled(int times) { return times ? squared(doubled(times - 1)) : Jump{{0, 1, 0}}; }

    // This makes `count` jumps of 2^Bits steps.
    template <int Bits> static GPUPORT_DRAW void advance(unsigned (&s)[3], Wide count) {
        constexpr Jump first = doubled(Bits);
        for (Jump jump = first; count; count >>= 1, jump = squared(jump)) {
            unsigned start[3] = {s[0], s[1], s[2]};
            for (int i = 0; i < 3 && count & 1; i++, step(start)) s[i] = term(jump, start);
        }
    }
};

struct Mrg {
    static constexpr Wide first_modulus = 4294967087, second_modulus = 4294944443;
    using First = Recurrence<first_modulus, first_modulus - 810728, 1403580, 0>;
    using Second = Recurrence<second_modulus, second_modulus - 1370589, 0, 527612>;

    unsigned s1[3], s2[3];

    GPUPORT_DRAW void seed(Wide seed) {
        unsigned low = seed ? unsigned(seed) ^ 0x55555555 : 1, high = seed ? unsigned(seed >> 32) ^ 0xaaaaaaaa : 1;
        *this = {{First::scaled(low), First::scaled(high), First::scaled(low)},
                 {Second::scaled(high), Second::scaled(low), Second::scaled(high)}};
    }
    // The result ranges from 1 to the first modulus.
    GPUPORT_DRAW double combined() {
        unsigned first = First::step(s1), second = Second::step(s2);
        return unsigned(first - second + (first > second ? 0 : first_modulus));
    }
    GPUPORT_DRAW unsigned next() { return unsigned(Wide(combined() * 1.000000048662)); }
    template <int Bits> GPUPORT_DRAW void advance(Wide count) {
        First::advance<Bits>(s1, count), Second::advance<Bits>(s2, count);
    }
    GPUPORT_DRAW void skip(Wide count) { advance<0>(count); }
    GPUPORT_DRAW void skip_subsequences(Wide count) { advance<76>(count); }
    GPUPORT_DRAW void skip_sequences(Wide count) { advance<127>(count); }
};

} // namespace random
} // namespace gpuport

#endif

#endif
