// This calls gpuport's adapters of CUB's small functions and of libcu++'s complex numbers.
#include "common.h"

#include <cub/cub.cuh>
#include <cuda/std/complex>

__global__ void stripes(const int *from, int *to) {
    int items[3];
    cub::LoadDirectWarpStriped(threadIdx.x, from, items, 180, -1);
    for (int &item : items) item = item * 8 + __popc(cub::MatchAny<2>(item)) + __popc(cub::WarpMask<8>(threadIdx.x / 8 % 4) >> 12);
    cub::StoreDirectBlocked(threadIdx.x, to, items);
    cub::StoreDirectWarpStriped(threadIdx.x, to + 192, items, 100);
}

__global__ void complexes(float *to) {
    using Complex = cuda::std::complex<float>;
    Complex z(threadIdx.x + 1, -0.5f), w = z * conj(z) / (z + 2.f) - Complex(0, 1);
    Complex all[] = {w, exp(z / 4.f), log(z), sqrt(-z), pow(z, 2.f), cuda::std::polar(2.f, 0.5f), Complex(abs(w), arg(w)), sin(z) + cos(z) + norm(z)};
    for (int i = 0; i < 8; i++) to[threadIdx.x * 16 + 2 * i] = all[i].real(), to[threadIdx.x * 16 + 2 * i + 1] = all[i].imag();
}

int main() {
    int *whole = room<int>(384), blocks = 0;
    float *parts = room<float>(64);
    stripes<<<1, 64>>>(numbers<int>(1, 192), whole), show("stripes", cub::SyncStream(0), whole, 384);
    complexes<<<1, 4>>>(parts), show("complex", cudaGetLastError(), parts);
    cub::MaxSmOccupancy(blocks, stripes, 64);
    printf("device: %d %d %d\n", cub::CurrentDevice(), cub::DeviceCount() > 0, blocks > 0);
}
