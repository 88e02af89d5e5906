// Streams that wait for events, a callback, and a captured graph that runs three times.
#include <cstdio>

__global__ void step(int *value, int factor, int addend) { *value = *value * factor + addend; }

int main() {
  int *value, *seen;
  cudaMalloc(&value, sizeof(int));
  cudaMallocHost(&seen, sizeof(int));
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEvent_t fork, join;
  cudaEventCreate(&fork), cudaEventCreate(&join);
  cudaMemsetAsync(value, 0, sizeof(int), first);

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  step<<<1, 1, 0, first>>>(value, 2, 1);
  cudaEventRecord(fork, first), cudaStreamWaitEvent(second, fork, 0);
  step<<<1, 1, 0, second>>>(value, 3, 5);
  cudaEventRecord(join, second), cudaStreamWaitEvent(first, join, 0);
  cudaMemcpyAsync(seen, value, sizeof(int), cudaMemcpyDeviceToHost, first);
  cudaLaunchHostFunc(first, [](void *seen) { printf("%d\n", *(int *)seen); }, seen);
  cudaGraph_t graph;
  cudaStreamEndCapture(first, &graph);
  cudaGraphExec_t runnable;
  cudaGraphInstantiate(&runnable, graph, 0);

  cudaEventRecord(fork, first);
  for (int run = 0; run < 3; run++) cudaGraphLaunch(runnable, first);
  cudaEventRecord(join, first), cudaEventSynchronize(join);
  float milliseconds = -1;
  cudaEventElapsedTime(&milliseconds, fork, join);
  printf("%d %d\n", milliseconds >= 0, cudaGetLastError() == cudaSuccess);
}
