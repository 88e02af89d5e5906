// Streams, events, a memory pool, a graph, a template kernel and a BLAS call, in CUDA's names.
// The tests of compatibility headers respell it for each style.
#include "compat.h"

template <class T, int Step> __global__ void advance(T *values) { values[threadIdx.x] += Step; }

int other_file();

int main() {
    cudaStream_t stream;
    cudaEvent_t done;
    cudaMemPool_t pool;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cublasHandle_t handle;
    float *values, sum = 0;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaEventCreate(&done, cudaEventDisableTiming));
    CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
    CHECK(cudaMallocFromPoolAsync((void **)&values, 64 * sizeof(float), pool, stream));
    CHECK(cudaMemsetAsync(values, 0, 64 * sizeof(float), stream));

    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    LAUNCH((advance<float, 3>), 1, 64, 0, stream, values);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaEventRecord(done, stream));
    CHECK(cudaEventSynchronize(done));

    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS || cublasSasum(handle, 64, values, 1, &sum) != CUBLAS_STATUS_SUCCESS) return 2;
    CHECK(cudaFreeAsync(values, stream));
    CHECK(cudaFreeAsync(nullptr, stream));
    puts(sum == 64 * 6 && other_file() == 0 ? "PASS" : "FAIL");
    return sum != 64 * 6;
}
