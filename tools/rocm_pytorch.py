"""Makes the PyTorch of this interpreter, which is for CPUs, look to an extension's build like one for ROCm.

usage: python tools/rocm_pytorch.py HIPCC

The headers are made as PyTorch's own build makes them, by its hipify. The libraries for GPUs are all but empty, so an
extension compiles and links, and only code that doesn't call them runs.
"""

import importlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Each folder of headers maps to its place in PyTorch's sources, by which hipify knows it.
SOURCES = {"c10": "c10", "ATen": "aten/src/ATen", "THC": "aten/src/THC", "THH": "aten/src/THH", "torch": "torch"}
RENAMED = ["c10/cuda/*", "aten/src/ATen/cuda/*", "aten/src/ATen/native/*cuda/*", "aten/src/THC/*", "torch/*"]

SETTINGS = {
    "c10/hip/impl/hip_cmake_macros.h": "#define C10_HIP_BUILD_SHARED_LIBS\n#define C10_CUDA_BUILD_SHARED_LIBS\n",
    "ATen/hip/HIPConfig.h": "#define AT_ROCM_ENABLED() 1\n"
    + "".join(f"#define AT_{name}_ENABLED() 0\n" for name in ("CUDNN", "CUSPARSELT", "HIPSPARSELT", "MAGMA")),
}

GPU = """
import types as _types
version.hip = version.rocm = "7.2.0"
_C._cuda_getArchFlags = lambda: "gfx942"
cuda._is_compiled = cuda.is_available = lambda: True
cuda.device_count, cuda.current_device, cuda.get_arch_list = lambda: 1, lambda: 0, lambda: ["gfx942"]
cuda.get_device_properties = lambda _=0: _types.SimpleNamespace(major=9, minor=4, gcnArchName="gfx942:sramecc+:xnack-")
"""

# The function has a handle of HIP's in its symbol. A module can't be loaded without the variables that it names.
LIBRARY = """
#include <c10/hip/HIPCachingAllocator.h>
#include <c10/hip/HIPStream.h>
#ifdef C10_CUDA_CHECK
namespace c10::cuda::CUDACachingAllocator { decltype(allocator) allocator; }
c10::cuda::CUDAStream c10::cuda::getStreamFromExternal(hipStream_t, c10::DeviceIndex) { std::abort(); }
#else
namespace c10::hip::HIPCachingAllocator { decltype(allocator) allocator; }
c10::hip::HIPStream c10::hip::getStreamFromExternal(hipStream_t, c10::DeviceIndex) { std::abort(); }
#endif
"""


def replace(path: Path, text: bytes) -> None:
    """An installed file may be a hard link into a cache of packages, so none is written in place."""
    if not path.exists() or path.read_bytes() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(text)


def rename_headers(headers: Path) -> None:
    hipify = importlib.import_module("torch.utils.hipify.hipify_python").hipify
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        for folder, place in SOURCES.items():
            if (headers / folder).is_dir():
                shutil.copytree(headers / folder, top / place, ignore=shutil.ignore_patterns("ops"))
        patterns = [str(top / pattern) for pattern in RENAMED]
        hipify(str(top), output_directory=str(top), includes=patterns, ignores=["*/hip/*"], show_progress=False)
        for folder, place in SOURCES.items():
            for path in filter(Path.is_file, (top / place).rglob("*")):
                replace(headers / folder / path.relative_to(top / place), path.read_bytes())
    for path_text, text in SETTINGS.items():
        replace(headers / path_text, f"#pragma once\n{text}".encode())


def main(hipcc: str) -> None:
    package = Path(importlib.import_module("torch").__path__[0])
    headers = Path(sys.prefix, "include")
    rename_headers(headers)
    # PyTorch's wheels bring these headers along.
    (package / "include/pybind11").symlink_to(headers / "pybind11")
    for name, text in (("c10_hip", LIBRARY), ("torch_hip", "")):
        library = headers.with_name("lib") / f"lib{name}.so"
        flags = ["-std=c++20", "-DUSE_ROCM", "-D__HIP_PLATFORM_AMD__", f"-I{headers}", "-fPIC", "-shared", "-w"]
        subprocess.run([hipcc, *flags, "-x", "c++", "-", "-o", library], input=text.encode(), check=True)
        (package / "lib" / library.name).symlink_to(library)
    settings = (package / "share/cmake/Torch/TorchConfig.cmake").resolve()
    libraries = f'list(APPEND TORCH_LIBRARIES "{package}/lib/libc10_hip.so" "{package}/lib/libtorch_hip.so")\n'
    replace(settings, settings.read_bytes() + libraries.encode())
    replace(package / "__init__.py", (package / "__init__.py").read_bytes() + GPU.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
