"""This module writes a check of each function that kernels can call, for tests/functions."""

import re
from collections.abc import Iterator

from .declarations import Parameter, Signature, scan
from .sdk import Sdk
from .settings import MAPPINGS, Settings
from .vendor import Vendor

CHECKS = MAPPINGS.parent / "tests" / "functions" / "checks.h"
HEADERS = ["cuda_bf16.h", "cuComplex.h"]
VALUE = re.compile(
    r"((un)?signed ?)?(char|short|long long|long)?( ?int)?|bool|float|double"
    r"|(u?(char|short|int|long|longlong)|float|double)[1-4]|__half2?|__nv_bfloat162?|cu(Float|Double)?Complex"
)
# Their results depend on more than their arguments, or NVIDIA's current GPUs lack them.
UNCOMPARED = re.compile(
    r"(__)?(any|all|ballot|shfl(_up|_down|_xor)?)|__(nanosleep|prof_trigger|barrier_sync\w*|syncwarp)"
)
# CUDA limits the range of these arguments. Each pattern matches a function and a parameter.
LIMITED = [
    (r"\w+_sync mask", "0xffffffff"),
    (r"\w+_sync (srcLane|delta|laneMask)|__fns base", "{} & 31"),
    (r"[jy]nf? \w*n", "{} & 7"),
    (r"\w+_sync width", "16"),
    (r"r?normf? dim", "1"),
    (r"__fns offset", "{} % 8"),
]


def plain(spelling: str) -> str:
    """The result is a parameter's type without the `const` of the parameter itself."""
    return re.sub(r"(?<=\*)const$", "", spelling) if "*" in spelling else spelling.removeprefix("const ")


def is_value(spelling: str) -> bool:
    return bool(VALUE.fullmatch(plain(spelling).removeprefix("const ").removesuffix(" *")))


def argument(function: str, parameter: Parameter, variable: str) -> str:
    forms = (form for pattern, form in LIMITED if re.fullmatch(pattern, f"{function} {parameter.name}"))
    return next(forms, "{}").format(variable)


def check(name: str, signature: Signature) -> str | None:
    given = [parameter for parameter in signature.parameters if not parameter.default]
    if not given or signature.template or not all(is_value(p.type) for p in given):
        return None
    if any(plain(p.type) == "const char *" for p in given) or not (
        signature.result == "void" or is_value(signature.result)
    ):
        return None
    types = [re.sub(r"(short|long|signed) int\b", r"\1", plain(p.type)) for p in given]
    parameters = ", ".join(f"{t}{'' if t.endswith('*') else ' '}{v}" for t, v in zip(types, "abcd", strict=False))
    arguments = ", ".join(argument(name, p, v) for p, v in zip(given, "abcd", strict=False))
    return f'check("{name}({", ".join(types)})", []({parameters}) {{ return {name}({arguments}); }});\n'


def checks(settings: Settings, cuda: Sdk, hip: Vendor) -> Iterator[str]:
    for header in HEADERS:
        for name, declaration in scan(cuda.vendor_text(header, cuda.preprocess(header) or "")[0]).items():
            row = settings.curated["cuda"].get(name, {})
            is_common = (
                hip.having(name)
                or name in hip.sdks[0].system_words
                or "Complex" in header
                and name not in cuda.system_words
                and cuda.header_of.get(name) == header
            )
            if (
                (is_common or row)
                and not row.get("none")
                and not (UNCOMPARED.fullmatch(name) or settings.private.match(name))
            ):
                yield from filter(None, (check(name, s) for s in declaration.signatures if s.on_device))


def write_checks(settings: Settings, cuda: Sdk, hip: Vendor) -> None:
    head = "// Written by tools/derive.\ntemplate <class Checker> __device__ void check_all(Checker &check) {\n"
    CHECKS.write_text(head + "".join(sorted(set(checks(settings, cuda, hip)))) + "}\n")
