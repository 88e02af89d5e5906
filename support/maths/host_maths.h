// This header gives the host CUDA's maths beyond C's. The functions are templates, so those of a newer C library win.
#ifndef GPUPORT_HOST_MATHS_H
#define GPUPORT_HOST_MATHS_H

#include "bits.h"

#ifdef __HIP__

#include <math.h>

namespace gpuport {

// The result is sin(pi x) after a number of quarter turns. It is exact where that is 0 or 1.
inline double sine_of_turns(double x, int quarters) {
    if (!__builtin_isfinite(x)) return x - x;
    double within = remainder(x, 2), nearest = nearbyint(2 * within), angle = (within - nearest / 2) * M_PI;
    int quadrant = (int(nearest) + quarters) & 3;
    double size = quadrant & 1 ? cos(angle) : sin(angle);
    if (size == 0) return quarters ? 0 : copysign(0.0, x);
    return quadrant & 2 ? -size : size;
}

// This finds the x of at least 0 at which a rising function has a value, by halving the range of its bits.
template <class F> double solve(F rising, double value) {
    long long low = 0, high = 0x4040000000000000;
    while (low < high) {
        long long middle = low + (high - low) / 2;
        if (rising(__builtin_bit_cast(double, middle)) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return __builtin_bit_cast(double, low);
}

inline double inverse_erfc(double y);

inline double inverse_erf(double y) {
    if (!(fabs(y) < 0.5)) return copysign(inverse_erfc(1 - fabs(y)), y);
    return copysign(solve([](double x) { return erf(x); }, fabs(y)), y);
}

inline double inverse_erfc(double y) {
    if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    if (y > 0.5) return inverse_erf(1 - y);
    return solve([](double x) { return -erfc(x); }, -y);
}

inline double scaled_erfc(double x) {
    if (x < 100) return double(expl((long double)x * x) * erfcl(x));
    double step = 0.5 / (x * x);
    return (1 - step * (1 - 3 * step * (1 - 5 * step * (1 - 7 * step)))) / x * (M_2_SQRTPI / 2);
}

} // namespace gpuport

#define GPUPORT_ON_HOST(name, float_name, result) \
    template <class = void> inline double name(double x) { return result; } \
    template <class = void> inline float float_name(float x) { return float(name<>(double(x))); } \
    template <class F, std::enable_if_t<std::is_same<F, float>::value, long> = 0> inline F name(F x) { \
        return float_name<>(x); \
    }
GPUPORT_ON_HOST(rsqrt, rsqrtf, 1 / sqrt(x))
GPUPORT_ON_HOST(rcbrt, rcbrtf, 1 / cbrt(x))
GPUPORT_ON_HOST(sinpi, sinpif, gpuport::sine_of_turns(x, 0))
GPUPORT_ON_HOST(cospi, cospif, gpuport::sine_of_turns(x, 1))
GPUPORT_ON_HOST(erfinv, erfinvf, gpuport::inverse_erf(x))
GPUPORT_ON_HOST(erfcinv, erfcinvf, gpuport::inverse_erfc(x))
GPUPORT_ON_HOST(erfcx, erfcxf, gpuport::scaled_erfc(x))
GPUPORT_ON_HOST(normcdf, normcdff, erfc(-x *M_SQRT1_2) / 2)
GPUPORT_ON_HOST(normcdfinv, normcdfinvf, -M_SQRT2 *gpuport::inverse_erfc(2 * x))

template <class T> inline void sincospi(gpuport::Same<T> x, T *sine, T *cosine) {
    *sine = T(gpuport::sine_of_turns(x, 0));
    *cosine = T(gpuport::sine_of_turns(x, 1));
}
template <class = void> inline void sincospif(float x, float *sine, float *cosine) { sincospi<float>(x, sine, cosine); }

#endif

#endif
