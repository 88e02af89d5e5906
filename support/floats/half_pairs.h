// These operators compare two pairs of halves. In CUDA a comparison holds only if it does for both halves, whereas HIP
// negates the opposite comparison.
#ifndef GPUPORT_HALF_PAIRS_H
#define GPUPORT_HALF_PAIRS_H

#if defined(__HIP__) || defined(__CUDACC__)
namespace gpuport {
// This gives the bits of a field of `__half2_raw`, which is a number in CUDA and a struct in HIP.
template <class T> __attribute__((host, device)) unsigned short &raw_bits(const T &field) {
    return *(unsigned short *)&field;
}
} // namespace gpuport
#endif

#ifdef __HIP__

struct __half2;
struct __hip_bfloat162;

namespace gpuport {

// These read the bytes, so that neither type's header is needed.
__attribute__((host, device)) inline float half_of(const __half2 &pair, int index) {
    _Float16 halves[2];
    __builtin_memcpy(halves, static_cast<const void *>(__builtin_addressof(pair)), sizeof halves);
    return halves[index];
}
__attribute__((host, device)) inline float half_of(const __hip_bfloat162 &pair, int index) {
    unsigned short halves[2];
    __builtin_memcpy(halves, static_cast<const void *>(__builtin_addressof(pair)), sizeof halves);
    return __builtin_bit_cast(float, unsigned(halves[index]) << 16);
}

} // namespace gpuport

// The attribute wins the tie with HIP's operator.
#define GPUPORT_PAIR_TEST(Pair, sign) \
    __attribute__((host, device, enable_if(true, ""))) inline bool operator sign(const Pair &a, const Pair &b) { \
        return gpuport::half_of(a, 0) sign gpuport::half_of(b, 0) && gpuport::half_of(a, 1) \
                                                                         sign gpuport::half_of(b, 1); \
    }
#define GPUPORT_PAIR_TESTS(Pair) GPUPORT_PAIR_TEST(Pair, !=) GPUPORT_PAIR_TEST(Pair, <=) GPUPORT_PAIR_TEST(Pair, >=)

#if !defined(__HIP_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF2_OPERATORS__)
GPUPORT_PAIR_TESTS(__half2)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
GPUPORT_PAIR_TESTS(__hip_bfloat162)
#endif

#endif

#endif
