// This header makes hipRAND's device API give cuRAND's numbers for a seed. The other generators stay hipRAND's.
#ifndef GPUPORT_RANDOM_H
#define GPUPORT_RANDOM_H

#include "distributions.h"

#if GPUPORT_HIP

// These states take the names of hipRAND's. If hipRAND has declared its own already, the macros stay.
#ifndef HIPRAND_KERNEL_H_
#define GPUPORT_RANDOM_IS_FIRST
#endif
#define hiprandState gpuportRandState
#define hiprandState_t gpuportRandState_t
#define hiprandStateXORWOW gpuportRandStateXORWOW
#define hiprandStateXORWOW_t gpuportRandStateXORWOW_t
#define hiprandStatePhilox4_32_10 gpuportRandStatePhilox
#define hiprandStatePhilox4_32_10_t gpuportRandStatePhilox_t
#define hiprandStateMRG32k3a gpuportRandStateMRG32k3a
#define hiprandStateMRG32k3a_t gpuportRandStateMRG32k3a_t
#ifdef GPUPORT_RANDOM_IS_FIRST
#if defined(GPUPORT_HAS_VECTOR_STRUCTS) && defined(__cplusplus)
// rocRAND computes with the operators of HIP's vectors.
#define make_uint2 gpuport_hip::make_uint2
#define make_uint4 gpuport_hip::make_uint4
#define uint2 gpuport_hip::uint2
#define uint4 gpuport_hip::uint4
#define ulonglong2 gpuport_hip::ulonglong2
#define ulonglong4 gpuport_hip::ulonglong4
#endif
#include <hiprand/hiprand_kernel.h>
#undef make_uint2
#undef make_uint4
#undef uint2
#undef uint4
#undef ulonglong2
#undef ulonglong4
#undef hiprandState
#undef hiprandState_t
#undef hiprandStateXORWOW
#undef hiprandStateXORWOW_t
#undef hiprandStatePhilox4_32_10
#undef hiprandStatePhilox4_32_10_t
#undef hiprandStateMRG32k3a
#undef hiprandStateMRG32k3a_t
#endif

#define GPUPORT_NORMALS(State, Number, Pair, suffix, draw) \
    GPUPORT_DRAW Pair hiprand_normal2##suffix(State *state) { return gpuport::random::draw(state->generator()); } \
    GPUPORT_DRAW Pair hiprand_log_normal2##suffix(State *state, Number mean, Number deviation) { \
        Pair pair = hiprand_normal2##suffix(state); \
        return make_##Pair(gpuport::random::log_normal(pair.x, mean, deviation), \
                           gpuport::random::log_normal(pair.y, mean, deviation)); \
    } \
    GPUPORT_DRAW Number hiprand_normal##suffix(State *state) { \
        return gpuport::random::one_of_pair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix, \
                                            gpuport::random::spare_normal, \
                                            [=] { return hiprand_normal2##suffix(state); }); \
    } \
    GPUPORT_DRAW Number hiprand_log_normal##suffix(State *state, Number mean, Number deviation) { \
        return gpuport::random::one_of_pair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix, \
                                            gpuport::random::spare_log_normal, \
                                            [=] { return hiprand_log_normal2##suffix(state, mean, deviation); }); \
    }

#define GPUPORT_GENERATOR(State, Generator) \
    struct State : gpuport::random::Generator { \
        int boxmuller_flag, boxmuller_flag_double; \
        float boxmuller_extra; \
        double boxmuller_extra_double; \
        GPUPORT_DRAW gpuport::random::Generator &generator() { return *this; } \
    }; \
    GPUPORT_DRAW void skipahead(unsigned long long count, State *state) { state->skip(count); } \
    GPUPORT_DRAW void skipahead_sequence(unsigned long long count, State *state) { state->skip_sequences(count); } \
    GPUPORT_DRAW void skipahead_subsequence(unsigned long long count, State *state) { \
        state->skip_subsequences(count); \
    } \
    GPUPORT_DRAW void hiprand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, \
                                   State *state) { \
        State fresh = {}; \
        fresh.seed(seed), fresh.skip_subsequences(subsequence), fresh.skip(offset); \
        *state = fresh; \
    } \
    GPUPORT_DRAW unsigned hiprand(State *state) { return state->next(); } \
    GPUPORT_DRAW float hiprand_uniform(State *state) { return gpuport::random::uniform(*state); } \
    GPUPORT_DRAW double hiprand_uniform_double(State *state) { return gpuport::random::uniform_double(*state); } \
    GPUPORT_NORMALS(State, float, float2, , normals) \
    GPUPORT_NORMALS(State, double, double2, _double, normal_doubles) \
    GPUPORT_DRAW unsigned hiprand_poisson(State *state, double mean) { \
        using namespace gpuport::random; \
        if (mean > most_for_rejection) return poisson_of_normal(hiprand_normal_double(state), mean); \
        return mean < least_for_rejection ? poisson_by_counting(*state, mean) : poisson_by_rejection(*state, mean); \
    } \
    GPUPORT_DRAW unsigned hiprand_discrete(State *state, hiprandDiscreteDistribution_t table) { \
        return rocrand_device::detail::discrete_alias(state->next(), *table); \
    }
GPUPORT_GENERATOR(hiprandStateXORWOW, Xorwow)
GPUPORT_GENERATOR(hiprandStatePhilox4_32_10, Philox)
GPUPORT_GENERATOR(hiprandStateMRG32k3a, Mrg)
#undef GPUPORT_GENERATOR
#undef GPUPORT_NORMALS

typedef hiprandStateXORWOW hiprandState, hiprandState_t, hiprandStateXORWOW_t;
typedef hiprandStatePhilox4_32_10 hiprandStatePhilox4_32_10_t;
typedef hiprandStateMRG32k3a hiprandStateMRG32k3a_t;

GPUPORT_DRAW uint4 hiprand4(hiprandStatePhilox4_32_10 *state) { return state->next4(); }
GPUPORT_DRAW float4 hiprand_uniform4(hiprandStatePhilox4_32_10 *state) {
    using gpuport::random::fraction;
    uint4 words = state->next4();
    return make_float4(fraction(words.x), fraction(words.y), fraction(words.z), fraction(words.w));
}
GPUPORT_DRAW double2 hiprand_uniform2_double(hiprandStatePhilox4_32_10 *state) {
    uint4 words = state->next4();
    return make_double2(gpuport::random::fraction(words.x, words.y), gpuport::random::fraction(words.z, words.w));
}
GPUPORT_DRAW double4 hiprand_uniform4_double(hiprandStatePhilox4_32_10 *state) {
    double2 low = hiprand_uniform2_double(state), high = hiprand_uniform2_double(state);
    return make_double4(low.x, low.y, high.x, high.y);
}
GPUPORT_DRAW float4 hiprand_normal4(hiprandStatePhilox4_32_10 *state) {
    uint4 words = state->next4();
    float2 low = gpuport::random::normals_of(words.x, words.y), high = gpuport::random::normals_of(words.z, words.w);
    return make_float4(low.x, low.y, high.x, high.y);
}
GPUPORT_DRAW double4 hiprand_normal4_double(hiprandStatePhilox4_32_10 *state) {
    double2 low = hiprand_normal2_double(state), high = hiprand_normal2_double(state);
    return make_double4(low.x, low.y, high.x, high.y);
}
GPUPORT_DRAW float4 hiprand_log_normal4(hiprandStatePhilox4_32_10 *state, float mean, float deviation) {
    float4 normal = hiprand_normal4(state);
    auto of = [=](float value) { return gpuport::random::log_normal(value, mean, deviation); };
    return make_float4(of(normal.x), of(normal.y), of(normal.z), of(normal.w));
}
GPUPORT_DRAW double4 hiprand_log_normal4_double(hiprandStatePhilox4_32_10 *state, double mean, double deviation) {
    double2 low = hiprand_log_normal2_double(state, mean, deviation);
    double2 high = hiprand_log_normal2_double(state, mean, deviation);
    return make_double4(low.x, low.y, high.x, high.y);
}
GPUPORT_DRAW uint4 hiprand_poisson4(hiprandStatePhilox4_32_10 *state, double mean) {
    if (mean > gpuport::random::most_for_rejection) {
        double4 normal = hiprand_normal4_double(state);
        auto of = [=](double value) { return gpuport::random::poisson_of_normal(value, mean); };
        return make_uint4(of(normal.x), of(normal.y), of(normal.z), of(normal.w));
    }
    unsigned counts[4];
    for (unsigned &count : counts) count = hiprand_poisson(state, mean);
    return make_uint4(counts[0], counts[1], counts[2], counts[3]);
}
GPUPORT_DRAW uint4 hiprand_discrete4(hiprandStatePhilox4_32_10 *state, hiprandDiscreteDistribution_t table) {
    unsigned counts[4];
    for (unsigned &count : counts) count = hiprand_discrete(state, table);
    return make_uint4(counts[0], counts[1], counts[2], counts[3]);
}

#else

#include <curand_kernel.h>

#endif

#endif
