#include <cstdio>
#include <cuda_runtime.h>

void start_count(unsigned *out);
void start_shift(unsigned *out);

int main() {
    unsigned *out;
    cudaMallocManaged(&out, 3 * sizeof *out);
    out[0] = 0, out[2] = 1;
    start_count(out);
    start_shift(out + 2);
    cudaDeviceSynchronize();
    printf("results: %u %u %u\n", out[0], out[1], out[2]);
}
