// This header defines HIP's launch macro, for uses whose arguments another macro supplies.
#ifndef GPUPORT_LAUNCH_H
#define GPUPORT_LAUNCH_H

#define gpuportLaunchKernel(...) GPUPORT_LAUNCH(__VA_ARGS__)
#define GPUPORT_LAUNCH(kernel, grid, block, shared, stream, ...) \
    do { \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); \
    } while (0)

#ifdef __HIP__
#define gpuportLaunchTimed hipExtLaunchKernelGGL
#else
// The events mark the kernel's start and end. The flags are hints.
#define gpuportLaunchTimed(kernel, grid, block, shared, stream, start, stop, flags, ...) \
    do { \
        cudaEvent_t gpuport_start = (start), gpuport_stop = (stop); \
        if (gpuport_start) (void)cudaEventRecord(gpuport_start, (stream)); \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); \
        if (gpuport_stop) (void)cudaEventRecord(gpuport_stop, (stream)); \
    } while (0)
#endif

#endif
