"""Counts the vector instructions that PTX on halves and bfloat16 becomes for gfx942, beside those of HIP's functions.

usage: python3 tools/halves_benchmark.py [--gpuport PROGRAM]
"""

import argparse
import re
import tempfile
from pathlib import Path

from matrix_benchmark import output_of

# Each instruction comes with the function that does the same.
OPERATIONS = {"add": "__hadd2(x, y)", "sub": "__hsub2(x, y)", "mul": "__hmul2(x, y)", "fma.rn": "__hfma2(x, y, z)"}
TYPES = {"f16x2": "__half2", "bf16x2": "__nv_bfloat162"}


def kernel(name: str, element: str, statement: str) -> str:
    # Each thread has its own values, so none goes to the scalar unit.
    loads = "p += 4 * threadIdx.x; auto x = p[0], y = p[1], z = p[2];"
    return f'extern "C" __global__ void {name}({element} *p) {{ {loads}\n{statement}\n}}\n'


def source() -> str:
    text = "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n"
    for pair, element in TYPES.items():
        for index, (operation, call) in enumerate(OPERATIONS.items()):
            operands = "%0, %1, %2, %3" if "z" in call else "%0, %1, %2"
            statement = f'asm("{operation}.{pair} {operands};" : "=r"(p[3]) : "r"(x), "r"(y), "r"(z));'
            text += kernel(f"ptx_{pair}_{index}", "unsigned", statement)
            text += kernel(f"hip_{pair}_{index}", element, f"p[3] = {call};")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpuport", default="target/debug/gpuport")
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "halves.cu")
        path.write_text(source())
        output_of(parser.parse_args().gpuport, "convert", name, "--to", "hip")
        options = ["-O3", "-w", "--offload-arch=gfx942", "--cuda-device-only", "-S", "-o", "-", "-x", "hip"]
        assembly = output_of(output_of("scripts/toolchain", "rocm-7.2").strip(), *options, path)
    bodies = re.findall(r"^(\w+):.*?s_waitcnt vmcnt(.*?)s_endpgm", assembly, re.MULTILINE | re.DOTALL)
    counts = {name: body.count("\tv_") for name, body in bodies}
    for pair in TYPES:
        for index, operation in enumerate(OPERATIONS):
            print(f"{operation}.{pair}: {counts[f'ptx_{pair}_{index}']}, and {counts[f'hip_{pair}_{index}']} for HIP's")


if __name__ == "__main__":
    main()
