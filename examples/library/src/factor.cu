__device__ float factor() { return 2; }
