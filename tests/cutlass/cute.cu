#include <cute/tensor.hpp>

#include "product.h"

using namespace cute;

constexpr int M = 64, N = 64, K = 64;

// A block takes a tile of 32 by 32 through shared memory, with `cp.async`, `ldmatrix` and `mma`.
__global__ void by_tiles(const half_t *a, const half_t *b, float *c) {
    auto tile = Shape<_32, _32>{};
    auto swizzled = composition(Swizzle<2, 3, 3>{}, Layout<Shape<_32, _32>, Stride<_32, _1>>{});
    __shared__ __align__(16) half_t room[2][32 * 32];
    Tensor shared_a = make_tensor(make_smem_ptr(room[0]), swizzled);
    Tensor shared_b = make_tensor(make_smem_ptr(room[1]), swizzled);
    auto by_rows = [](auto *all, auto rows, auto columns) {
        return make_tensor(make_gmem_ptr(all), make_shape(rows, columns), make_stride(columns, _1{}));
    };
    Tensor tiles_a = local_tile(by_rows(a, Int<M>{}, Int<K>{}), tile, make_coord(blockIdx.x, _));
    Tensor tiles_b = local_tile(by_rows(b, Int<N>{}, Int<K>{}), tile, make_coord(blockIdx.y, _));
    Tensor tile_c = local_tile(by_rows(c, Int<M>{}, Int<N>{}), tile, make_coord(blockIdx.x, blockIdx.y));

    auto fetch = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
                                 Layout<Shape<_32, _4>, Stride<_4, _1>>{}, Layout<Shape<_1, _8>>{});
    auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2>>{}, Tile<_32, _32, _16>{});
    auto load_a = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
    auto load_b = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
    auto my_fetch = fetch.get_slice(threadIdx.x);
    auto my_mma = mma.get_slice(threadIdx.x);
    auto my_a = load_a.get_slice(threadIdx.x);
    auto my_b = load_b.get_slice(threadIdx.x);
    Tensor part_a = my_mma.partition_fragment_A(shared_a);
    Tensor part_b = my_mma.partition_fragment_B(shared_b);
    Tensor sums = my_mma.partition_fragment_C(tile_c);
    clear(sums);
    for (int k = 0; k < K / 32; k++) {
        copy(fetch, my_fetch.partition_S(tiles_a(_, _, k)), my_fetch.partition_D(shared_a));
        copy(fetch, my_fetch.partition_S(tiles_b(_, _, k)), my_fetch.partition_D(shared_b));
        cp_async_fence();
        cp_async_wait<0>();
        __syncthreads();
        copy(load_a, my_a.partition_S(shared_a), my_a.retile_D(part_a));
        copy(load_b, my_b.partition_S(shared_b), my_b.retile_D(part_b));
        gemm(mma, part_a, part_b, sums);
        __syncthreads();
    }
    copy(sums, my_mma.partition_C(tile_c));
}

int main() {
    float *c = matrix<float>(M * N, 3);
    by_tiles<<<dim3(M / 32, N / 32), 128>>>(matrix<half_t>(M * K, 1), matrix<half_t>(N * K, 2), c);
    show("floats", c, M * N);
}
