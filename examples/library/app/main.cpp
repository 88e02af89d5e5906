#include "vectors.h"

int main() {
    float *values;
    if (cudaMallocManaged(&values, 2 * sizeof(float)) != cudaSuccess) return 2;
    values[0] = 3, values[1] = 4;
    return double_and_measure(values, 2, 0) != 10;
}
