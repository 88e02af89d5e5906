// HIP's launch macro, for uses whose arguments another macro supplies.
#ifndef GPUPORT_LAUNCH_H
#define GPUPORT_LAUNCH_H

#define gpuportLaunchKernel(...) GPUPORT_LAUNCH(__VA_ARGS__)
#define GPUPORT_LAUNCH(kernel, grid, block, shared, stream, ...) \
    do { \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); \
    } while (0)

#endif
