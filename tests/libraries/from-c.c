// This calls cuFFT's extensions and cuRAND's host API from C, which needs gpuport's adapters of their headers.
#include <cuda_runtime.h>
#include <cufftXt.h>
#include <curand.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 1 << 16 };
static float own[COUNT];

// The two libraries give other numbers for a seed, so this prints what any right sequence has.
static void describe(const char *name, curandStatus_t status, const float *all) {
    double sum = 0, squares = 0;
    cudaMemcpy(own, all, sizeof own, cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i++) sum += own[i], squares += own[i] * own[i];
    printf("%s: %d %.1f %.1f\n", name, status == CURAND_STATUS_SUCCESS, sum / COUNT, sqrt(squares / COUNT - sum * sum / COUNT / COUNT));
}

int main(void) {
    float *all, *spectrum, ramp[8] = {1, 2, 3, 4, 0, 0, 0, 0};
    cudaMalloc((void **)&all, sizeof own), cudaMalloc((void **)&spectrum, 10 * sizeof *all);
    cudaMemcpy(all, ramp, sizeof ramp, cudaMemcpyHostToDevice);
    cufftHandle plan;
    long long length = 8;
    size_t bytes;
    if (cufftCreate(&plan) || cufftXtMakePlanMany(plan, 1, &length, 0, 1, 8, CUDA_R_32F, 0, 1, 5, CUDA_C_32F, 1, &bytes, CUDA_C_32F)) return 1;
    if (cufftXtExec(plan, all, spectrum, CUFFT_FORWARD)) return 1;
    cudaMemcpy(own, spectrum, 10 * sizeof *all, cudaMemcpyDeviceToHost);
    printf("spectrum: %.2f %.2f %.2f\n", own[0], own[2], own[3]);

    curandRngType_t kinds[] = {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A};
    for (int i = 0; i < 3; i++) {
        curandGenerator_t generator;
        if (curandCreateGenerator(&generator, kinds[i]) || curandSetPseudoRandomGeneratorSeed(generator, 7) || curandSetStream(generator, 0)) return 1;
        describe("uniform", curandGenerateUniform(generator, all, COUNT), all);
        describe("normal", curandGenerateNormal(generator, all, COUNT, 3, 2), all);
        curandDestroyGenerator(generator);
    }
    return 0;
}
