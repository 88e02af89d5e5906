// These pick the smaller or larger number. A NaN loses, as in `fmin` and `fmax`, but here +0 is also always above -0.
#ifndef GPUPORT_ORDERING_H
#define GPUPORT_ORDERING_H

#include "bits.h"

#ifdef __HIP__

namespace gpuport {

template <class T> __host__ GPUPORT_DEVICE T smaller(T a, T b) {
    return a != a || b < a || (a == b && __builtin_signbit(double(b))) ? b : a;
}
template <class T> __host__ GPUPORT_DEVICE T larger(T a, T b) {
    return a != a || b > a || (a == b && __builtin_signbit(double(a))) ? b : a;
}

} // namespace gpuport

#endif

#endif
