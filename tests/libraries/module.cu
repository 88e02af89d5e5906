// The driver's program loads this, from a file and as text.
__device__ int offset = 100;

extern "C" __global__ void scale(char factor, int *all, short step) { all[threadIdx.x] = all[threadIdx.x] * factor + step * threadIdx.x + offset; }
