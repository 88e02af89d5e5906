// This calls cuFFT in each type, shape and layout.
#include "common.h"

#include <cufft.h>

int main() {
    cufftHandle plan;
    float *a = numbers<float>(1, 256), *b = room<float>(256);
    double *c = numbers<double>(2, 256), *d = room<double>(256);
    cufftPlan1d(&plan, 7, CUFFT_C2C, 3);
    show("a prime length", cufftExecC2C(plan, (cufftComplex *)a, (cufftComplex *)b, CUFFT_FORWARD), b, 42);
    show("and back, in place", cufftExecC2C(plan, (cufftComplex *)b, (cufftComplex *)b, CUFFT_INVERSE), b, 42), cufftDestroy(plan);
    cufftPlan3d(&plan, 2, 3, 4, CUFFT_Z2Z);
    show("three dimensions", cufftExecZ2Z(plan, (cufftDoubleComplex *)c, (cufftDoubleComplex *)d, CUFFT_INVERSE), d, 48);
    cufftPlan2d(&plan, 3, 5, CUFFT_D2Z);
    show("reals", cufftExecD2Z(plan, c, (cufftDoubleComplex *)d), d, 18);
    cufftPlan2d(&plan, 3, 5, CUFFT_Z2D);
    show("and back", cufftExecZ2D(plan, (cufftDoubleComplex *)d, c), c, 15);
    cufftPlan1d(&plan, 8, CUFFT_R2C, 2);
    show("padded rows", cufftExecR2C(plan, a, (cufftComplex *)a), a, 20);
    cufftPlan1d(&plan, 8, CUFFT_C2R, 2);
    show("and back", cufftExecC2R(plan, (cufftComplex *)a, b), b, 16);

    int lengths[] = {3, 4}, in[] = {4, 5}, out[] = {3, 3};
    size_t bytes;
    cudaStream_t stream;
    a = numbers<float>(3, 256), b = room<float>(256), cudaStreamCreate(&stream);
    cufftCreate(&plan), cufftSetAutoAllocation(plan, 0), cufftMakePlanMany(plan, 2, lengths, in, 2, 50, out, 1, 10, CUFFT_R2C, 2, &bytes);
    cufftSetWorkArea(plan, room<char>(bytes)), cufftSetStream(plan, stream);
    show("embedded", cufftExecR2C(plan, a, (cufftComplex *)b), b, 40);
    show("no length", cufftPlan1d(&plan, 0, CUFFT_C2C, 1), b, 0);
}
