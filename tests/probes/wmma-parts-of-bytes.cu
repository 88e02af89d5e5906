#include <mma.h>

#include "probe.h"

using namespace nvcuda::wmma;
namespace small = experimental::precision;

template <int K, class T> struct Factors {
  fragment<matrix_a, 8, 8, K, T, row_major> a;
  fragment<matrix_b, 8, 8, K, T, col_major> b;
  fragment<accumulator, 8, 8, K, int> sums;
  __device__ Factors(const unsigned *words) {
    load_matrix_sync(a, words, 2 * K);
    load_matrix_sync(b, words + 64, K);
    fill_fragment(sums, 3);
  }
  __device__ unsigned digest(int *room) {
    store_matrix_sync(room, sums, 8, mem_row_major);
    __syncwarp();
    return scramble(room[threadIdx.x % 32]) + room[threadIdx.x % 32 + 32];
  }
};

extern "C" __global__ void probe(unsigned *out) {
  __shared__ __align__(32) unsigned words[4][96];
  __shared__ __align__(32) int rooms[4][64];
  unsigned *own = words[threadIdx.x / 32];
  int *room = rooms[threadIdx.x / 32];
  for (int i = 0; i < 3; i++) own[threadIdx.x % 32 + 32 * i] = word(3 * threadIdx.x + i);
  __syncthreads();
  Factors<32, small::s4> with_signs(own);
  Factors<32, small::u4> without(own);
  Factors<128, small::b1> bits(own);
  mma_sync(with_signs.sums, with_signs.a, with_signs.b, with_signs.sums);
  mma_sync(without.sums, without.a, without.b, without.sums);
  fill_fragment(without.a, 5);
  mma_sync(without.sums, without.a, without.b, without.sums);
  bmma_sync(bits.sums, bits.a, bits.b, bits.sums);
  fill_fragment(bits.b, 1);
  bmma_sync(bits.sums, bits.a, bits.b, bits.sums, experimental::bmmaBitOpAND, experimental::bmmaAccumulateOpPOPC);
  unsigned all = with_signs.digest(room);
  all = all * 31 + without.digest(room);
  out[threadIdx.x] = all * 31 + bits.digest(room);
}
