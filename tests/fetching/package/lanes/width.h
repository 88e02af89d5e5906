__device__ inline int width() { return warpSize; }
