// This builds graphs node by node, changes them, and looks into one that was captured.
#include "common.h"

__global__ void step(int *all, int factor) { all[threadIdx.x] = all[threadIdx.x] * factor + threadIdx.x; }

void count_call(void *calls) { ++*static_cast<int *>(calls); }

int main() {
    int *a = room<int>(64), *b = room<int>(64), factor = 3, calls = 0;
    void *arguments[] = {&a, &factor};
    cudaGraph_t graph, outer;
    cudaGraphExec_t ready;
    cudaGraphNode_t fill, kernel, copy, host, join, child;
    cudaGraphCreate(&graph, 0), cudaGraphCreate(&outer, 0);
    cudaKernelNodeParams launch = {};
    launch.func = (void *)step, launch.gridDim = dim3(1), launch.blockDim = dim3(64), launch.kernelParams = arguments;
    cudaMemsetParams filling = {};
    filling.dst = a, filling.value = 5, filling.elementSize = 4, filling.width = 40, filling.height = 1;
    cudaHostNodeParams call = {count_call, &calls};
    // The edges, and not the order of adding, decide what runs first.
    cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
    cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling);
#if CUDART_VERSION >= 13000
    cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1);
#else
    cudaGraphAddDependencies(graph, &fill, &kernel, 1);
#endif
    cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, b, a, 64 * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaGraphAddHostNode(&host, graph, &kernel, 1, &call);
    cudaGraphNode_t both[] = {copy, host};
    cudaGraphAddEmptyNode(&join, graph, both, 2);
    factor = -2, cudaGraphInstantiateWithFlags(&ready, graph, 0);
    show("nodes", cudaGraphLaunch(ready, 0), b);
    cudaGraphExecKernelNodeSetParams(ready, kernel, &launch), show("another argument", cudaGraphLaunch(ready, 0), b);
    cudaGraphNodeSetEnabled(ready, fill, 0), show("with no fill", cudaGraphLaunch(ready, 0), b);
    cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph), cudaGraphAddKernelNode(&kernel, outer, &child, 1, &launch);
    cudaGraphDestroy(graph), cudaGraphExecDestroy(ready), cudaGraphInstantiateWithFlags(&ready, outer, 0);
    show("a child", cudaGraphLaunch(ready, 0), a), printf("calls: %d\n", calls);

    cudaStream_t first, second;
    cudaEvent_t forked, joined;
    cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&forked), cudaEventCreate(&joined);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    step<<<1, 64, 0, first>>>(a, 2), cudaEventRecord(forked, first), cudaStreamWaitEvent(second, forked);
    step<<<1, 64, 0, second>>>(b, 3), cudaEventRecord(joined, second);
    cudaMemsetAsync(a, 0, 32, first), cudaStreamWaitEvent(first, joined);
    cudaMemcpyAsync(a + 32, b, 64, cudaMemcpyDeviceToDevice, first), cudaStreamEndCapture(first, &graph);
    size_t nodes, roots = 1;
    cudaGraphGetNodes(graph, nullptr, &nodes), cudaGraphGetRootNodes(graph, &kernel, &roots);
    cudaGraphExecUpdateResultInfo result;
    printf("captured: %zu %zu, another shape: %d\n", nodes, roots, cudaGraphExecUpdate(ready, graph, &result) == cudaErrorGraphExecUpdateFailure);
    cudaGetLastError(), cudaGraphInstantiateWithFlags(&ready, graph, 0), show("captured", cudaGraphLaunch(ready, first), a);
    cudaGraphKernelNodeGetParams(kernel, &launch), printf("its factor: %d\n", *static_cast<int *>(launch.kernelParams[1]));
    launch.kernelParams = arguments, cudaGraphKernelNodeSetParams(kernel, &launch), cudaGraphExecUpdate(ready, graph, &result);
    show("updated", cudaGraphLaunch(ready, first), a);

    cudaMemPool_t pool;
    unsigned long long most = ~0ull;
    cudaDeviceGetDefaultMemPool(&pool, 0), cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &most);
    cudaMallocFromPoolAsync(&b, 256, pool, first), cudaMemsetAsync(b, 1, 256, first), step<<<1, 64, 0, first>>>(b, 0);
    show("from a pool", cudaGetLastError(), b), cudaFreeAsync(b, first);
}
