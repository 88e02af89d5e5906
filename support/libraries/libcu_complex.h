// This header defines libcu++'s complex numbers. The standard library's are for the host, and have another alignment.
#ifndef GPUPORT_LIBCU_COMPLEX_H
#define GPUPORT_LIBCU_COMPLEX_H

#include "backend.h"

#if GPUPORT_HIP

#include <cmath>
#include <complex>

#define GPUPORT_GENERIC template <class T> __host__ __device__

namespace cuda {
namespace std {

template <class T> class alignas(2 * sizeof(T)) complex {
    T re, im;

  public:
    using value_type = T;
    __host__ __device__ constexpr complex(T real = T(), T imaginary = T()) : re(real), im(imaginary) {}
    template <class U> __host__ __device__ constexpr complex(const complex<U> &z) : re(z.real()), im(z.imag()) {}
    template <class U> constexpr complex(const ::std::complex<U> &z) : re(z.real()), im(z.imag()) {}
    operator ::std::complex<T>() const { return {re, im}; }
    __host__ __device__ constexpr T real() const { return re; }
    __host__ __device__ constexpr T imag() const { return im; }
    __host__ __device__ constexpr void real(T value) { re = value; }
    __host__ __device__ constexpr void imag(T value) { im = value; }

    using Z = const complex &;
    friend __host__ __device__ constexpr complex operator+(Z a) { return a; }
    friend __host__ __device__ constexpr complex operator-(Z a) { return {-a.re, -a.im}; }
    friend __host__ __device__ constexpr complex operator+(Z a, Z b) { return {a.re + b.re, a.im + b.im}; }
    friend __host__ __device__ constexpr complex operator-(Z a, Z b) { return {a.re - b.re, a.im - b.im}; }
    friend __host__ __device__ constexpr complex operator*(Z a, T b) { return {a.re * b, a.im * b}; }
    friend __host__ __device__ constexpr complex operator*(T a, Z b) { return b * a; }
    friend __host__ __device__ constexpr complex operator/(Z a, T b) { return {a.re / b, a.im / b}; }
    friend __host__ __device__ constexpr complex operator*(Z a, Z b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    // Scaling by a power of two keeps the squares from overflowing.
    friend __host__ __device__ complex operator/(Z a, Z b) {
        T larger = ::std::fmax(::std::fabs(b.re), ::std::fabs(b.im));
        if (larger == 0) return {a.re / b.re, a.im / b.re};
        int power = larger - larger == 0 ? int(::std::logb(larger)) : 0;
        T c = ::std::scalbn(b.re, -power), d = ::std::scalbn(b.im, -power), size = c * c + d * d;
        return {::std::scalbn((a.re * c + a.im * d) / size, -power),
                ::std::scalbn((a.im * c - a.re * d) / size, -power)};
    }
    friend __host__ __device__ constexpr bool operator==(Z a, Z b) { return a.re == b.re && a.im == b.im; }
    friend __host__ __device__ constexpr bool operator!=(Z a, Z b) { return !(a == b); }
    template <class U> __host__ __device__ constexpr complex &operator+=(const U &b) { return *this = *this + b; }
    template <class U> __host__ __device__ constexpr complex &operator-=(const U &b) { return *this = *this - b; }
    template <class U> __host__ __device__ constexpr complex &operator*=(const U &b) { return *this = *this * b; }
    template <class U> __host__ __device__ complex &operator/=(const U &b) { return *this = *this / b; }
    friend ::std::ostream &operator<<(::std::ostream &to, Z z) { return to << ::std::complex<T>(z); }
};

// The functions of real numbers stay visible beside these.
using ::std::abs;
using ::std::cos;
using ::std::exp;
using ::std::log;
using ::std::pow;
using ::std::sin;
using ::std::sqrt;

GPUPORT_GENERIC constexpr T real(const complex<T> &z) { return z.real(); }
GPUPORT_GENERIC constexpr T imag(const complex<T> &z) { return z.imag(); }
GPUPORT_GENERIC constexpr T norm(const complex<T> &z) { return z.real() * z.real() + z.imag() * z.imag(); }
GPUPORT_GENERIC constexpr complex<T> conj(const complex<T> &z) { return {z.real(), -z.imag()}; }
GPUPORT_GENERIC T abs(const complex<T> &z) { return ::std::hypot(z.real(), z.imag()); }
GPUPORT_GENERIC T arg(const complex<T> &z) { return ::std::atan2(z.imag(), z.real()); }
GPUPORT_GENERIC complex<T> polar(const T &size, const T &angle = T()) { return {size * cos(angle), size * sin(angle)}; }
GPUPORT_GENERIC complex<T> exp(const complex<T> &z) { return cuda::std::polar(exp(z.real()), z.imag()); }
GPUPORT_GENERIC complex<T> log(const complex<T> &z) { return {log(abs(z)), arg(z)}; }
GPUPORT_GENERIC complex<T> sqrt(const complex<T> &z) { return cuda::std::polar(sqrt(abs(z)), arg(z) / 2); }
GPUPORT_GENERIC complex<T> pow(const complex<T> &z, const complex<T> &power) { return exp(power * log(z)); }
GPUPORT_GENERIC complex<T> pow(const complex<T> &z, const typename complex<T>::value_type &power) {
    return exp(power * log(z));
}
GPUPORT_GENERIC complex<T> sin(const complex<T> &z) {
    return {sin(z.real()) * ::std::cosh(z.imag()), cos(z.real()) * ::std::sinh(z.imag())};
}
GPUPORT_GENERIC complex<T> cos(const complex<T> &z) {
    return {cos(z.real()) * ::std::cosh(z.imag()), -sin(z.real()) * ::std::sinh(z.imag())};
}

} // namespace std
} // namespace cuda

#undef GPUPORT_GENERIC

#else

#include <cuda/std/complex>

#endif

#endif
