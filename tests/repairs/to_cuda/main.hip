// hipcc takes all of this, and only a compiler can tell where nvcc doesn't.
#include <hip/hip_runtime.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#include <cstdio>

#define CLEAR(vector) vector = (float4)0.0f

constexpr int limit = 3;
__device__ int smaller(const int &left, const int &right) { return left < right ? left : right; }

template <class T> __device__ T zero() { return T(0); }

struct Kernels {
    static __global__ void add(float *out, float value) { out[5] += value; }
};

__global__ void compute(float *out, long wide) {
    float2 both(0.0f);
    float4 all = {1, 2, 3, 4};
    CLEAR(all);
    __half small;
    small = wide;
    out[0] = both.x + both.y;
    out[1] = all.x + all.w;
    out[2] = __half2float(small);
    out[3] = smaller(limit, wide);
    out[4] = (make_hipFloatComplex(1, 2) + make_hipFloatComplex(3, 4)).y;
    out[5] = 1 + zero<float>() + zero<float2>().y;
}

int main() {
    float *out;
    if (hipMallocManaged(&out, 6 * sizeof *out) != hipSuccess) return 1;
    compute<<<1, 1>>>(out, 7);
    Kernels::add<<<1, 1>>>(out, 8);
    if (hipDeviceSynchronize() != hipSuccess) return 1;
    for (int at = 0; at < 6; at++) printf("%g ", out[at]);
}

__launch_bounds__(32)
extern "C" __global__ void bounded() {}
