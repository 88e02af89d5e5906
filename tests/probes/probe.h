// Inputs with edge values, and a digest of results, for the probes that try many functions.

#ifndef PROBE_H
#define PROBE_H

__device__ inline unsigned scramble(unsigned x) {
  x = (x + 0x7f4a7c15u) * 0x9e3779b1u;
  x = (x ^ x >> 15) * 0x85ebca6bu;
  return x ^ x >> 13;
}

// Words whose bytes are often 0, 1, 0x7f, 0x80 or 0xff.
__device__ inline unsigned word(unsigned seed) {
  unsigned result = scramble(seed), picks = scramble(~seed);
  for (int i = 0; i < 4; i++, picks >>= 3)
    if ((picks & 7) < 6) result = (result & ~(0xffu << 8 * i)) | (unsigned)(0x00ff807f0100ull >> 8 * (picks & 7) & 0xff) << 8 * i;
  return result;
}

// Zeroes, infinities, NaN, subnormals, the largest numbers, whole numbers, halves and ordinary ones.
__device__ inline float number(unsigned seed) {
  unsigned r = scramble(seed), sign = r & 0x80000000u, fraction = scramble(r) & 0x7fffff, kind = r % 16;
  unsigned size = kind == 0 ? 0 : kind == 1 ? 0x7f800000 + (r & 256 ? 0x400000 : 0) : kind == 2 ? fraction >> (r >> 8) % 23
      : kind == 3 ? 0x7f7fffff - (r >> 8) % 3 : kind < 7 ? (r >> 8) % 255 << 23 | fraction
      : kind < 10 ? (125 + (r >> 8) % 6) << 23 | (fraction & 0x700000) : (110 + (r >> 8) % 52) << 23 | fraction;
  return __uint_as_float(sign | size);
}

__device__ inline double wide_number(unsigned seed) {
  unsigned r = scramble(seed), kind = r % 8;
  unsigned long long fraction = ((unsigned long long)scramble(r) << 32 | scramble(~r)) >> 12;
  unsigned long long exponent = kind == 0 ? (r >> 8) % 3 : kind == 1 ? 2046 - (r >> 8) % 2 : kind == 2 ? (r >> 8) % 2047 : 1000 + (r >> 8) % 60;
  return kind > 5 ? (double)number(seed) : __longlong_as_double((unsigned long long)(r >> 31) << 63 | exponent << 52 | fraction);
}

// Each NaN in a pair of 16-bit floats gets NVIDIA's bits.
__device__ inline unsigned one_nan(unsigned r, unsigned infinity) {
  return ((r & 0x7fff) > infinity ? 0x7fff : r & 0xffff) | ((r >> 16 & 0x7fff) > infinity ? 0x7fff : r >> 16) << 16;
}

struct Digest {
  unsigned value = 0;
  __device__ void add_bits(unsigned long long bits) { value = scramble(scramble(value ^ (unsigned)bits) + (unsigned)(bits >> 32)); }
  template <class T> __device__ void operator+=(T result) { add_bits((unsigned long long)result); }
  // Vendors differ in the bits of a NaN.
  __device__ void operator+=(float result) { add_bits(result != result ? 1 : __float_as_uint(result)); }
  __device__ void operator+=(double result) { add_bits(result != result ? 1 : __double_as_longlong(result)); }
};

// Thread t runs the t-th of a probe's checks on many inputs, so a wrong word names its function.
#define CHECKS(...)                                                                       \
  extern "C" __global__ void probe(unsigned *out) {                                       \
    Digest digest;                                                                        \
    _Pragma("unroll 1") for (unsigned round = 0; round < 200; round++) {                  \
      unsigned a = word(3 * round), b = word(3 * round + 1), c = word(3 * round + 2), check = 0; \
      float x = number(3 * round), y = round % 8 == 7 ? -x : number(3 * round + 1), z = round % 4 == 1 ? -(x * y) : number(3 * round + 2); \
      double p = wide_number(3 * round), q = round % 8 == 7 ? -p : wide_number(3 * round + 1), r = round % 4 == 1 ? -(p * q) : wide_number(3 * round + 2); \
      unsigned long long m = (unsigned long long)a << 32 | c, n = (unsigned long long)b << 32 | a; \
      (void)z, (void)r, (void)m, (void)n;                                                 \
      __VA_ARGS__                                                                         \
    }                                                                                     \
    out[threadIdx.x] = digest.value;                                                      \
  }
#define CHECK(...) if (threadIdx.x == check++) digest += (__VA_ARGS__);

#endif
