import torch
from setuptools import setup
from torch.utils.cpp_extension import CUDA_HOME, BuildExtension, CUDAExtension

assert CUDA_HOME and torch.version.cuda
major, minor = torch.cuda.get_device_capability()
flags = [f"-DCAPABILITY={major}{minor}", f"-gencode=arch=compute_{major}{minor},code=sm_{major}{minor}"]
setup(
    name="sums",
    ext_modules=[CUDAExtension("sums", ["sums.cu"], extra_compile_args={"nvcc": flags})],
    cmdclass={"build_ext": BuildExtension},
)
