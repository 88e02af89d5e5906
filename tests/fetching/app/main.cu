#include <lanes.h>
#define STAMPS "stamps.cuh"
#include STAMPS

BINARY(combine, OPERATION)

__global__ void count(unsigned *out) {
    if (lane() == 0) atomicAdd(out, 1);
    if (threadIdx.x == 0) out[1] = combine(3, 5);
}

void start_count(unsigned *out) { count<<<1, 128>>>(out); }
