// Prints the words that a probe writes on an NVIDIA GPU:
//   nvcc -arch=native -include tests/probes/NAME.cu tests/harness/record.cu -o record && ./record > tests/probes/NAME.expected
#include <cstdio>

int main() {
    unsigned *words;
    cudaMallocManaged(&words, 128 * sizeof *words);
    cudaMemset(words, 0, 128 * sizeof *words);
    probe<<<1, 128>>>(words);
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 1;
    for (int i = 0; i < 128; i++) printf("%08x%c", words[i], i < 127 ? ' ' : '\n');
}
