// Every shape and type of wmma, in code that can't tell which lane has which element.
#include <cstdio>
#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>

using namespace nvcuda;

__device__ unsigned digests[2];

__device__ unsigned scramble(unsigned x) {
    x = (x + 0x7f4a7c15u) * 0x9e3779b1u;
    return (x ^ x >> 15) * 0x85ebca6bu;
}

template <class T> __device__ T number(unsigned seed) {
    return sizeof(T) == 1 ? T(int(scramble(seed) >> 24)) : T(float(int(scramble(seed) >> 9) % 7 - 3));
}

// Two warps of a wavefront multiply together, and the third alone.
template <int M, int N, int K, class T, class Sum, class OrderA, class OrderB> __global__ void multiply() {
    using Stored = std::conditional_t<std::is_same<T, wmma::precision::tf32>::value, float, T>;
    constexpr int AREA = M + N == 16 ? 8 * 32 : 32 * 32;
    __shared__ __align__(32) Stored factors[3][32 * 34];
    __shared__ __align__(32) Sum sums[3][AREA];
    unsigned warp = threadIdx.x / 32, digest = 0;
    for (int i = threadIdx.x % 32; i < 32 * 34; i += 32) factors[warp][i] = number<Stored>(i * 3 + warp);
    for (int i = threadIdx.x % 32; i < AREA; i += 32) sums[warp][i] = number<Sum>(i * 5 + warp);
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, T, OrderA> a;
    wmma::fragment<wmma::matrix_b, M, N, K, T, OrderB> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c, d;
    wmma::load_matrix_sync(a, factors[warp], 32);
    wmma::load_matrix_sync(b, factors[warp] + 64, 32);
    wmma::load_matrix_sync(c, sums[warp], 32, wmma::mem_col_major);
    wmma::mma_sync(d, a, b, c);
    for (int i = 0; i < d.num_elements; i++) d.x[i] = d.x[i] + c.x[i];
    wmma::store_matrix_sync(sums[warp], d, 32, wmma::mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x % 32; i < AREA; i += 32) digest += scramble(int(float(sums[warp][i])) + scramble(i));
    atomicAdd(digests + warp / 2, digest);
    __syncthreads();
    if (!threadIdx.x) printf(" %08x %08x", atomicExch(digests, 0), atomicExch(digests + 1, 0));
}

template <int M, int N, int K, class T, class Sum> void both_orders(const char *type) {
    printf("%dx%dx%d %s", M, N, K, type), fflush(stdout);
    multiply<M, N, K, T, Sum, wmma::row_major, wmma::col_major><<<1, 96>>>();
    multiply<M, N, K, T, Sum, wmma::col_major, wmma::row_major><<<1, 96>>>();
    printf(cudaDeviceSynchronize() ? " failed\n" : "\n");
}

template <class T, class Sum> void all_shapes(const char *type) {
    both_orders<16, 16, 16, T, Sum>(type), both_orders<32, 8, 16, T, Sum>(type), both_orders<8, 32, 16, T, Sum>(type);
}

int main() {
    all_shapes<half, float>("half"), all_shapes<half, half>("half into half"), all_shapes<__nv_bfloat16, float>("bfloat16");
    all_shapes<signed char, int>("signed bytes"), all_shapes<unsigned char, int>("unsigned bytes");
    both_orders<16, 16, 8, wmma::precision::tf32, float>("tf32"), both_orders<8, 8, 4, double, double>("double");
}
