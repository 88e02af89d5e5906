"""Python reads this module as it starts. With it, a ROCm build of PyTorch answers build scripts as one for CUDA does.

So `cpp_extension` leaves the sources alone and calls the toolkit's nvcc. All other code gets the true answers.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import os
import sys
from types import FrameType, ModuleType
from typing import Any

# All that NVIDIA's GPUs of this capability can do converts, and Hopper's additions don't.
MAJOR, MINOR = 8, 0
BUILDER = "torch.utils.cpp_extension"


@functools.lru_cache(maxsize=None)  # noqa: UP033
def builds_extensions(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"cpp_extension" in file.read()
    except OSError:
        # setuptools runs a script from a string, and so does `python -c`.
        return path == "<string>"


def is_build_script(frame: FrameType | None) -> bool:
    """A module of the project counts if a build script calls it. An installed one counts only for its own text."""
    while frame:
        name, path = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
        if name.partition(".")[0] == "torch":
            return bool(name == BUILDER)
        if builds_extensions(path):
            return True
        if "site-packages" in path or "dist-packages" in path:
            return False
        frame = frame.f_back
    return False


def answer(module: ModuleType, **answers: object) -> None:
    def attribute(name: str) -> property:
        def read(_: ModuleType) -> object:
            return answers[name] if is_build_script(sys._getframe(1)) else vars(module)[name]

        return property(read, lambda _, value: vars(module).update({name: value}))

    known = {name: attribute(name) for name in answers if name in vars(module)}
    module.__class__ = type("module", (type(module),), known)


class Properties:
    major, minor = MAJOR, MINOR

    def __init__(self, device: object = None) -> None:
        self.real = sys.modules["torch.cuda"].__dict__["get_device_properties"](device)

    def __getattr__(self, name: str) -> object:
        return getattr(self.real, name)


def stand_in(torch: Any) -> None:
    if not torch.version.__dict__.get("hip"):
        return
    answer(torch.version, cuda=os.environ.get("GPUPORT_CUDA_VERSION"), hip=None, rocm=None)
    answer(
        torch.cuda,
        get_arch_list=lambda: [f"sm_{MAJOR}{MINOR}"],
        get_device_capability=lambda device=None: (MAJOR, MINOR),
        get_device_properties=Properties,
    )
    os.environ.setdefault("TORCH_CUDA_ARCH_LIST", f"{MAJOR}.{MINOR}")


def prepare(builder: Any) -> None:
    torch = sys.modules["torch"]
    if not torch.version.__dict__.get("hip"):
        return
    # It would hold the host's compiler to the versions that NVIDIA's takes.
    builder._check_cuda_version = lambda *_: None
    if not os.environ.get("GPUPORT_ARCH"):
        present = (Properties(index).real.gcnArchName.split(":")[0] for index in range(torch.cuda.device_count()))
        os.environ["GPUPORT_ARCH"] = os.environ.get("PYTORCH_ROCM_ARCH") or ",".join(sorted(set(present)))


class Finder:
    """It finds nothing itself, and has a function run after a module's own code."""

    def find_spec(self, name: str, *place: Any) -> importlib.machinery.ModuleSpec | None:
        then = {"torch": stand_in, BUILDER: prepare}.get(name)
        others = (finder for finder in sys.meta_path if then and not isinstance(finder, Finder))
        spec: Any = next(filter(None, (finder.find_spec(name, *place) for finder in others)), None)
        if then and spec and spec.loader:
            own = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (own(module), module.__name__ == name and then(module))
        return spec  # type: ignore[no-any-return]


def read_next() -> None:
    """The installation may have a module of this name too."""
    folders = [folder for folder in sys.path if not folder.endswith("/toolkit/python")]
    spec = importlib.machinery.PathFinder.find_spec(__name__, folders)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.meta_path.insert(0, Finder())
read_next()
