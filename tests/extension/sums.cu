// This extension has what PyTorch's hipify breaks: a shift in a launch, PTX, masks, an included part and a test of CUDA's version.
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <cuda_bf16.h>
#include <pybind11/pybind11.h>

#include "lanes.inl"

#ifdef USE_ROCM
#error the sources must take their branches for CUDA
#endif

template <class T> __global__ void add_up(const T *from, T *total, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = warp_sum(at < count ? __bfloat162float(__float2bfloat16(float(from[at]))) : 0);
    if (lane() == 0) gpuAtomicAdd(total, T(sum));
}

void add_into(const at::Tensor &from, const at::Tensor &total) {
    const at::cuda::OptionalCUDAGuard guard(from.device());
    cudaStream_t stream = at::cuda::getCurrentCUDAStream();
    auto *properties = at::cuda::getCurrentDeviceProperties();
    TORCH_CHECK(properties->major >= 8 && properties->warpSize == 32);
    AT_DISPATCH_FLOATING_TYPES_AND_HALF(from.scalar_type(), "add_up", [&] {
        add_up<<<(from.numel() + 255) >> 8, 1 << 8, 0, stream>>>(from.data_ptr<scalar_t>(), total.data_ptr<scalar_t>(), from.numel());
    });
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

// The symbol of this function of PyTorch's has the type of a stream in it.
int index_of(cudaStream_t stream) { return c10::cuda::getStreamFromExternal(stream, 0).device_index(); }

PYBIND11_MODULE(sums, module) {
    module.attr("built_for") = CAPABILITY;
    module.attr("cuda") = CUDA_VERSION / 1000;
}
