__device__ int symbol;

void set(int value) { cudaMemcpyToSymbol(symbol, &value, sizeof value); }
