__constant__ int scale;

__device__ int scaled_sum(int value) { return scale * __reduce_add_sync(~0u, value); }

void set_scale(int value) { cudaMemcpyToSymbol(scale, &value, sizeof value); }
