// The smaller and the larger of two numbers. A NaN loses, and +0 is above -0. `fmin` and `fmax` promise only the first.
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
