// These functions turn a generator's words into uniform, normal and Poisson numbers as cuRAND does.
#ifndef GPUPORT_DISTRIBUTIONS_H
#define GPUPORT_DISTRIBUTIONS_H

#include "generators.h"

#if GPUPORT_HIP && defined(__cplusplus)

#include <math.h>

namespace gpuport {
namespace random {

constexpr double per_word = 1.0 / (Wide(1) << 32), per_mantissa = 1.0 / (Wide(1) << 53);
constexpr float turn = 6.2831855f;

GPUPORT_DRAW float fraction(unsigned word) { return word * float(per_word) + float(per_word / 2); }
GPUPORT_DRAW double fraction(unsigned low, unsigned high) {
    return (low ^ Wide(high) << 21) * per_mantissa + per_mantissa / 2;
}

GPUPORT_DRAW double uniform_double(Mrg &state) { return state.combined() * 2.3283065498378288e-10; }
GPUPORT_DRAW double uniform_double(Philox &state) { return (state.next() + 1.0) * per_word; }
GPUPORT_DRAW double uniform_double(Xorwow &state) {
    unsigned low = state.next();
    return fraction(low, state.next());
}
GPUPORT_DRAW float uniform(Mrg &state) { return float(uniform_double(state)); }
GPUPORT_DRAW float uniform(Philox &state) { return fraction(state.next()); }
GPUPORT_DRAW float uniform(Xorwow &state) { return fraction(state.next()); }

// These apply the Box-Muller transform. A float's angle is in radians, and a double's in turns.
GPUPORT_DRAW float2 polar(float fraction, float angle) {
    float radius = sqrtf(-2 * logf(fraction));
#ifdef __HIP_DEVICE_COMPILE__
    return make_float2(__sinf(angle) * radius, __cosf(angle) * radius);
#else
    return make_float2(sinf(angle) * radius, cosf(angle) * radius);
#endif
}
GPUPORT_DRAW double2 polar(double fraction, double turns) {
    double radius = sqrt(-2 * log(fraction));
#ifdef __HIP_DEVICE_COMPILE__
    return make_double2(sinpi(2 * turns) * radius, cospi(2 * turns) * radius);
#else
    return make_double2(sin(2 * turns * M_PI) * radius, cos(2 * turns * M_PI) * radius);
#endif
}

GPUPORT_DRAW float2 normals_of(unsigned first, unsigned second) {
    return polar(fraction(first), fmaf(float(second), float(per_word) * turn, float(per_word / 2) * turn));
}
template <class Generator> GPUPORT_DRAW float2 normals(Generator &state) {
    unsigned first = state.next();
    return normals_of(first, state.next());
}
GPUPORT_DRAW float2 normals(Mrg &state) {
    float first = uniform(state);
    return polar(first, uniform(state) * turn);
}
template <class Generator> GPUPORT_DRAW double2 normal_doubles(Generator &state) {
    double first = uniform_double(state);
    return polar(first, uniform_double(state));
}
GPUPORT_DRAW double2 normal_doubles(Philox &state) {
    uint4 words = state.next4();
    return polar(fraction(words.x, words.y), fraction(words.z, words.w));
}

// Normal numbers come in pairs. The second waits in the state for the next call of the same kind.
enum Spare { no_spare, spare_normal, spare_log_normal };
template <class Number, class Draw> GPUPORT_DRAW Number one_of_pair(int &held, Number &spare, Spare kind, Draw draw) {
    if (held == kind) return held = no_spare, spare;
    auto pair = draw();
    return held = kind, spare = pair.y, pair.x;
}

GPUPORT_DRAW float log_normal(float normal, float mean, float deviation) { return expf(mean + deviation * normal); }
GPUPORT_DRAW double log_normal(double normal, double mean, double deviation) { return exp(mean + deviation * normal); }

// Poisson numbers are counted out below the first of these means, and come from normal ones above the second.
constexpr double least_for_rejection = 64, most_for_rejection = 4000;

GPUPORT_DRAW unsigned poisson_of_normal(double normal, double mean) {
    return unsigned(sqrt(mean) * normal + mean + 0.5);
}

template <class Generator> GPUPORT_DRAW unsigned poisson_by_counting(Generator &state, float mean) {
    unsigned count = 0;
    for (float rest = expf(mean); (rest *= uniform(state)) > 1;) count++;
    return count;
}

// Candidates come from a squared logistic curve that is fitted to the distribution function.
template <class Generator> GPUPORT_DRAW unsigned poisson_by_rejection(Generator &state, float mean) {
    float slope = 1.4324803f / sqrtf(mean - 0.12400979f) + 0.00025361075f;
    float shift = 0.21096735f / sqrtf(mean - 1.9738116f) + 0.94201734f;
    auto below = [=](float count) {
        float root = 1 + expf(slope * (mean - count) - shift);
        return 1 / (root * root);
    };
    for (;;) {
        float count = floorf(mean - (shift + logf(1 / sqrtf(uniform(state)) - 1)) / slope);
        float bound = 1.3f * (below(count + 1) - below(count)), height = uniform(state) * bound;
        if (bound >= 1e-20f && height < expf(count * logf(mean) - mean - float(lgamma(count + 1.0))))
            return unsigned(count);
    }
}

} // namespace random
} // namespace gpuport

#endif

#endif
