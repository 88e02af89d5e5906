#include <cstdio>
#include "lenient.cuh"

struct Setup {
    struct Wrapper {
        int value;
        BOTH Wrapper(int value) : value(value) {}
        BOTH int get() { return value; }
    };
};

__device__ int head(const __restrict__ int values[1]) { return values[0]; }

__global__ void compute(int *out) {
    const int ten[] = {10};
    out[0] = first<4>() + converted<Setup>(head(ten));
    out[1] = through_shared<Counter>(6);
    out[2] = reveal(Secret());
    out[3] = on_either(Scaler().scaled(2), true);
    UNROLL
    out[4] = 9 + LOW_BITS(out);
    out[5] = narrowed(10.5) * outer::inner::added(0, int(is_chained(99)));
}

int main(int count, char **) {
    int length = count + 2, *out;
    int listed[length] = {1, 2};
    float zero = 0, cleared[length] = {0};
    cudaMallocManaged(&out, 6 * sizeof *out);
    compute<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    for (int at = 0; at < 6; at++) printf("%d ", out[at]);
    printf("%d %d %d %g %d\n", listed[0], listed[1], listed[2], cleared[2] + zero, on_either(3, false));
}
