// A 32 x 8 product of bytes, scaled through the fragment.
#include <mma.h>

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  using namespace nvcuda;
  __shared__ __align__(32) signed char a[32 * 16], b[16 * 16];
  __shared__ __align__(32) int c[4][32 * 8];
  for (unsigned i = t; i < 512; i += 128) a[i] = i * 7, b[i / 2] = i / 2 * 13;
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 32, 8, 16, signed char, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 32, 8, 16, signed char, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 32, 8, 16, int> sum;
  wmma::fill_fragment(sum, t / 32);
  wmma::load_matrix_sync(left, a, 16);
  wmma::load_matrix_sync(right, b + t / 64 * 128, 16);
  wmma::mma_sync(sum, left, right, sum);
  for (int i = 0; i < sum.num_elements; i++) sum.x[i] *= 3;
  wmma::store_matrix_sync(c[t / 32], sum, 32, wmma::mem_col_major);
  __syncthreads();
  for (int i = 0; i < 8; i++) out[t] = out[t] * 31 + c[t / 32][t % 32 * 8 + i];
}
