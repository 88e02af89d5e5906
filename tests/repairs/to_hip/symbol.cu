__device__ int symbol;

void set(int value) { cudaMemcpyToSymbol(symbol, &value, sizeof value); }

#ifdef OLD_GPU
#define atomicOr_block atomicOr
#endif
__global__ void mark(int *flags) { atomicOr_block(flags, 1); }

#define ON_DEVICE __device__ inline
ON_DEVICE unsigned long atomicAdd(unsigned long *to, unsigned long value) {
    return atomicAdd((unsigned long long *)to, (unsigned long long)value);
}
