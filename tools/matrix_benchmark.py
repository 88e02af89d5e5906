"""Estimates with llvm-mca the cycles that a wavefront takes for one round of each GEMM's inner loop on gfx942.

usage: python3 tools/matrix_benchmark.py [--gpuport PROGRAM] [--earlier COMMIT]
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 20


@dataclass
class Block:
    label: str
    depth: int = 0
    lines: list[str] = field(default_factory=list)


def blocks_of(assembly: str) -> list[Block]:
    """A branch ends a block, and clang's comments say how deep in loops each is."""
    blocks = [Block("")]
    for line in assembly.splitlines():
        if start := re.match(r"(\.LBB\w+):|; %bb\.\d+:", line):
            blocks.append(Block(start[1] or ""))
        if depth := re.search(r"(?:Loop Header:|in Loop: Header=\w+) Depth=(\d+)", line):
            blocks[-1].depth = int(depth[1])
        if re.match(r"\t[a-z]", line):
            blocks[-1].lines.append(line.split(";")[0].strip())
            if "branch" in line:
                blocks.append(Block("", blocks[-1].depth))
    return blocks


def hot_round(assembly: str) -> list[str]:
    """This finds the shortest way round an outermost loop that does all its matrix instructions and its wide loads."""
    blocks = blocks_of(assembly)
    places = {block.label: index for index, block in enumerate(blocks)}

    def successors(index: int) -> list[int]:
        operation, _, target = (blocks[index].lines or [""])[-1].partition(" ")
        jumps = [places[target]] if "branch" in operation else []
        return jumps if operation == "s_branch" else [*jumps, index + 1]

    def merit(lines: list[str]) -> tuple[int, int]:
        return sum("mfma" in line or "load_dwordx4" in line for line in lines), -len(lines)

    def round_from(header: int) -> list[str]:
        @cache
        def rest(index: int) -> list[str] | None:
            onward = (at for at in successors(index) if at < len(blocks) and blocks[at].depth == 1)
            ways = [way for at in onward if (way := [] if at == header else rest(at)) is not None]
            return blocks[index].lines + max(ways, key=merit) if ways else None

        return rest(header) or []

    headers = re.findall(r"^(\.LBB\w+):.*Loop Header: Depth=1", assembly, re.MULTILINE)
    return max((round_from(places[label]) for label in headers), key=len)


def products_of(lines: list[str]) -> list[str]:
    """A round reads the tiles and multiplies them after their copy into shared memory. This returns that part."""
    return lines[max(index for index, line in enumerate(lines) if line.startswith("ds_write")) + 1 :]


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout


def cycles_of(lines: list[str], mca: Path) -> float:
    straight = "\n".join(re.sub(r"\.LBB\w+", "0", line) for line in lines)
    report = output_of(mca, "-mtriple=amdgcn", "-mcpu=gfx942", f"-iterations={ROUNDS}", given=straight)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ROUNDS


def estimate(label: str, source: Path, *flags: str, toolkit: Path | None = None) -> float:
    hipcc, simulator = (Path(output_of("scripts/toolchain", name).strip()) for name in ("rocm-7.2", "simulator"))
    options = ["-O3", "-w", "--offload-arch=gfx942", "--cuda-device-only", "-S", "-o", "-", "-x", "hip"]
    through = ["nvcc", "-w", "-cubin", "-Xcompiler", "-S", "-o", "-"]
    command: list[str | Path] = [hipcc.with_name("env"), toolkit, *through] if toolkit else [hipcc, *flags, *options]
    assembly = output_of(*command, source)
    whole = hot_round(assembly)
    lines = products_of(whole)
    mca = simulator.parent.parent / "llvm/bin/llvm-mca"
    cycles = cycles_of(lines, mca)
    scratch = max(map(int, re.findall(r"private_segment_fixed_size: +(\d+)", assembly)))
    print(
        f"{label:40}{cycles:6.0f} cycles,{cycles_of(whole, mca):6.0f} with the copies,{scratch:3} bytes of scratch",
        flush=True,
    )
    return cycles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpuport", default="target/debug/gpuport")
    parser.add_argument("--earlier", metavar="COMMIT", help="also estimate the wmma.h of this commit")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wmma, ptx = (Path(shutil.copy(ROOT / f"tests/programs/gemm-{it}.cu", folder)) for it in ("wmma", "pipelined"))
        output_of(arguments.gpuport, "convert", folder, "--to", "hip")
        native = estimate("written for MFMA", ROOT / "tools/matrix_loop.hip")
        ours = estimate("wmma", wmma)
        estimate("wmma, with NVIDIA's order of elements", wmma, "-include", f"{folder}/gpuport/wmma.h")
        shared = folder / "both"
        shared.mkdir()
        shutil.copy(ROOT / "tests/programs/gemm-wmma.cu", shared)
        output_of(arguments.gpuport, "convert", shared, "--to", "both")
        bridged = estimate("wmma, through the toolkit", shared / "gemm-wmma.cu", toolkit=shared / "gpuport/with-hip")
        fast, portable = estimate("mma.sync", ptx), estimate("mma.sync, portable", ptx, "-DGPUPORT_NO_MFMA")
        for label, cycles in (("wmma", ours), ("wmma through the toolkit", bridged), ("mma.sync", fast)):
            print(f"{label} takes {cycles / native:.1f} times the cycles of the loop for MFMA")
        print(f"mma.sync is {portable / fast:.1f} times as fast as its portable path")
        if arguments.earlier:
            (folder / "gpuport/fast_wmma.h").write_text(output_of("git", "show", f"{arguments.earlier}:support/wmma.h"))
            print(f"wmma is {estimate(f'wmma of {arguments.earlier}', wmma) / ours:.1f} times as fast as that")


if __name__ == "__main__":
    main()
