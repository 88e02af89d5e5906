__device__ inline unsigned lane() {
    unsigned own;
    asm("mov.u32 %0, %%laneid;" : "=r"(own));
    return own;
}

__device__ inline float warp_sum(float value) {
    for (int step = 16; step; step /= 2) value += __shfl_xor_sync(0xffffffff, value, step);
    return value;
}
