"""This module generates trees in the shapes on which work can grow faster than the input."""

from collections.abc import Callable, Iterator
from pathlib import Path

Files = Iterator[tuple[str, str]]
Shape = Callable[[int], Files]


def header(index: int) -> str:
    return f"#include <cuda.h>\nCUdeviceptr buffer{index};\ncudaDeviceProp device{index};\n"


def lone_headers(count: int) -> Files:
    for index in range(count):
        yield f"h{index}.h", header(index)


def same_names(count: int) -> Files:
    for index in range(count):
        yield f"d{index}/include/common.h", header(index)
        yield f"d{index}/src/main.cu", '#include "common.h"\nint main() { return cudaDeviceReset(); }\n'


def umbrella(count: int) -> Files:
    yield from lone_headers(count)
    yield "all.h", "".join(f'#include "h{index}.h"\n' for index in range(count))
    for index in range(count):
        yield f"s{index}.cu", f'#include "all.h"\nint f{index}() {{ return cuMemFree(buffer{index}); }}\n'


def chain(count: int) -> Files:
    yield "main.cu", '#include "h0.h"\n'
    for index in range(count):
        yield f"h{index}.h", f'#include "h{index + 1}.h"\n{header(index)}'


def shared_makefile(count: int) -> Files:
    yield "common.mk", "NVCC = nvcc\nFLAGS = -arch=sm_80\n"
    for index in range(count):
        yield f"d{index}/Makefile", "include ../common.mk\nmain: main.cu\n\t$(NVCC) $(FLAGS) main.cu\n"


def repeated_variable(count: int) -> Files:
    rules = (f"ARCH=sm_80\np{index}: p{index}.cu\n\tnvcc -arch=$(ARCH) $<\n" for index in range(count))
    yield "Makefile", "".join(rules)


# Each shape is listed with its smaller size.
SHAPES: dict[str, tuple[int, Shape]] = {
    "lone headers": (600, lone_headers),
    "headers of one name": (500, same_names),
    "an umbrella header": (600, umbrella),
    "a chain of includes": (1000, chain),
    "a shared makefile": (2000, shared_makefile),
    "a variable set again": (1000, repeated_variable),
}


def write_shape(shape: Shape, count: int, folder: Path) -> Path:
    for name, text in shape(count):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
