"""Times gpuport beside hipify-perl on the CUDA files of any tree. The tree is copied, and never changed.

usage: python3 tools/benchmark.py [TREE] [--gpuport PROGRAM] [--earlier PROGRAM] [--hipify-perl PROGRAM] [--scale]
       python3 tools/benchmark.py --growth
       python3 tools/benchmark.py --check FILE... [--stand-in HIPCC] [--run TREE]
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from shapes import SHAPES, write_shape

MOST_GROWTH = 15
EXAMPLE = Path(__file__).resolve().parent.parent / "examples/saxpy"
CUDA_SUFFIXES = {".cu", ".cuh"}


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall * 1000:10.1f} ms wall {self.cpu * 1000:10.1f} ms CPU {self.megabytes:6.1f} MB"


def cpu_of_children() -> float:
    """The time has microsecond steps. Those of time(1) are 10 ms, and would flatter a short run."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Sequence[str | Path], folder: Path) -> Cost:
    # A child of Python starts with Python's memory on its account, so a small program does the measuring.
    with tempfile.NamedTemporaryFile("r") as log:
        timed = ["time", "-q", "-f", "%M", "-o", log.name, *command]
        start, cpu_before = time.perf_counter(), cpu_of_children()
        status = subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode
        wall = time.perf_counter() - start
        if status not in (0, 1):
            raise SystemExit(f"{command[0]} exited with {status}")
        return Cost(wall, cpu_of_children() - cpu_before, float(log.read()) / 1024)


def measure(label: str, command: Sequence[str | Path], folder: Path, rounds: int) -> Cost:
    return summarize(label, [run_once(command, folder) for _ in range(rounds)])


def summarize(label: str, costs: Sequence[Cost]) -> Cost:
    """This prints and returns the median times and the peak memory."""
    wall, cpu = statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs)
    cost = Cost(wall, cpu, max(c.megabytes for c in costs))
    print(f"{label:42}{cost}", flush=True)
    return cost


def copy_cuda_files(tree: Path, folder: Path) -> list[Path]:
    """The returned paths are relative to `folder`."""
    files = sorted(
        path.relative_to(tree) for path in tree.rglob("*") if path.suffix in CUDA_SUFFIXES and path.is_file()
    )
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tree / file, folder / file)
    return files


def growth(small: Sequence[Cost], large: Sequence[Cost]) -> tuple[float, float]:
    """This gives the ratios of CPU and memory. A shared machine's speed drifts, so each is of two runs in a row."""
    cpu = statistics.median(after.cpu / before.cpu for before, after in zip(small, large, strict=True))
    return cpu, max(cost.megabytes for cost in large) / max(cost.megabytes for cost in small)


def measure_growth(gpuport: str | Path) -> bool:
    """This converts each shape at two sizes, and says whether all of them grow linearly."""
    is_linear = True
    for name, (size, shape) in SHAPES.items():
        with tempfile.TemporaryDirectory() as work:
            folders = [write_shape(shape, count, Path(work) / str(count)) for count in (size, size * 10)]
            command = [gpuport, "convert", "--to", "hip", "--diff", "."]
            small, large = zip(*([run_once(command, folder) for folder in folders] for _ in range(5)), strict=True)
        cpu, memory = growth(small, large)
        print(
            f"{name:24}{size * 10:7}{large[-1]}  {cpu:5.1f} times the CPU, {memory:4.1f} times the memory", flush=True
        )
        is_linear &= max(cpu, memory) <= MOST_GROWTH
    return is_linear


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, nargs="?")
    parser.add_argument("--gpuport", default=Path(__file__).resolve().parent.parent / "target/release/gpuport")
    parser.add_argument("--earlier", metavar="PROGRAM", help="also time this other build of gpuport on the tree")
    parser.add_argument("--hipify-perl", default="hipify-perl")
    parser.add_argument("--scale", action="store_true", help="also time ten copies of the tree")
    parser.add_argument("--growth", action="store_true", help="time generated trees, at one size and at ten times it")
    parser.add_argument("--check", type=Path, nargs="+", default=[], metavar="FILE", help="time `check` where it lies")
    parser.add_argument("--stand-in", metavar="HIPCC", help="time the stand-in nvcc beside this compiler")
    parser.add_argument("--run", type=Path, metavar="TREE", help="time `gpuport run -- make` beside `with-hip make`")
    arguments = parser.parse_args()
    if not (arguments.tree or arguments.growth or arguments.check or arguments.stand_in or arguments.run):
        parser.error("name a tree, or one of --growth, --check, --stand-in and --run")
    if arguments.run:
        compare_run(arguments.gpuport, arguments.run)
    for file in arguments.check:
        compare_check(arguments, file.resolve())
    if arguments.stand_in:
        compare_stand_in(arguments.gpuport, arguments.stand_in)
    if arguments.tree:
        compare(arguments)
    if arguments.growth and not measure_growth(arguments.gpuport):
        raise SystemExit(f"ten times the size cost more than {MOST_GROWTH} times as much")


def side_by_side(commands: Mapping[str, Sequence[str | Path]], folder: Path, rounds: int) -> list[Cost]:
    """This works like `measure`, but the commands take turns, since a shared machine's speed drifts."""
    turns = [[run_once(command, folder) for command in commands.values()] for _ in range(rounds)]
    return [summarize(label, costs) for label, costs in zip(commands, zip(*turns, strict=True), strict=True)]


def compare_check(arguments: argparse.Namespace, file: Path) -> None:
    commands = {
        f"gpuport check, {file.name}": [arguments.gpuport, "check", file],
        "hipify-perl, that file": [arguments.hipify_perl, "-quiet-warnings", file],
    }
    check, peer = side_by_side(commands, file.parent, 11)
    print(f"  check takes {check.wall / peer.wall:.2f} of hipify-perl")


def compare_stand_in(gpuport: str | Path, hipcc: str) -> None:
    """This compiles one small file through the toolkit, and its port with hipcc."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for target in ("both", "hip"):
            convert: list[str | Path] = [gpuport, "convert", EXAMPLE, "--to", target, "--out", work / target]
            subprocess.run([*convert, "--arch", "gfx942"], check=True, capture_output=True)
        source = next(EXAMPLE.glob("*.cu")).name
        stand_in = ["both/gpuport/with-hip", "nvcc", "-O3", "-c", f"both/{source}", "-o", "both.o"]
        commands = {
            "the stand-in nvcc": stand_in,
            "hipcc, on the port": [hipcc, "--offload-arch=gfx942", "-O3", "-c", f"hip/{source}", "-o", "hip.o"],
            "the stand-in's scripts alone": ["env", "GPUPORT_SDK=/usr", "GPUPORT_COMPILER=true", *stand_in],
        }
        for command in commands.values():
            subprocess.run(command, cwd=work, check=True)
        ours, direct, scripts = side_by_side(commands, work, 15)
        print(f"  it takes {ours.wall / direct.wall:.3f} of hipcc, and its scripts {scripts.wall / direct.wall:.3f}")


def compare_run(gpuport: str | Path, tree: Path) -> None:
    """This builds a CUDA project with a makefile in both ways: from nothing, and then with nothing to do."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        shutil.copytree(tree, work / "plain")
        subprocess.run(
            [gpuport, "convert", tree, "--to", "both", "--out", work / "both"], capture_output=True, check=True
        )
        launcher: list[str | Path] = ["env", f"GPUPORT_CACHE={work / 'cache'}", gpuport, "run"]
        for label, flags in (("whole", ["-B"]), ("nothing to do", [])):
            commands: dict[str, Sequence[str | Path]] = {
                f"gpuport run, {label}": [*launcher, "make", "-C", "plain", *flags],
                f"with-hip, {label}": ["both/gpuport/with-hip", "make", "-C", "both", *flags],
            }
            for command in commands.values():
                subprocess.run(command, cwd=work, capture_output=True, check=True)
            ours, peer = side_by_side(commands, work, 7)
            print(f"  run takes {ours.wall / peer.wall:.3f} of the time, and {ours.cpu / peer.cpu:.3f} of the CPU")


def compare(arguments: argparse.Namespace) -> None:
    # Looking for what to warn of makes hipify-perl a hundred times slower, so it is timed at its fastest.
    ours, theirs = arguments.gpuport, [arguments.hipify_perl, "-quiet-warnings"]
    convert = [ours, "convert", "--to", "hip", "--diff"]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        tree = work / "copies" / "0"
        files = copy_cuda_files(arguments.tree, tree)
        if not files:
            raise SystemExit(f"{arguments.tree} has no CUDA files")
        (tree / "gpuport.toml").touch()
        print(f"{len(files)} files, {sum((tree / file).stat().st_size for file in files) / 1e6:.1f} MB")

        commands = {"gpuport convert --diff, tree": [*convert, "."], "hipify-perl, tree": [*theirs, *files]}
        if arguments.earlier:
            commands["the earlier gpuport, tree"] = [arguments.earlier, *convert[1:], "."]
        whole, peer, *_ = side_by_side(commands, tree, 5)
        header = measure("gpuport header, tree", [ours, "header", "--emit", "-", "."], tree, 7)
        print(f"  {peer.cpu / max(whole.cpu, 0.01):.0f} times less CPU")
        print(f"  header takes {header.wall / whole.wall:.2f} of convert")

        small = min(files, key=lambda file: abs((tree / file).stat().st_size - 3000))
        (work / "alone").mkdir()
        shutil.copyfile(tree / small, work / "alone" / small.name)
        alone = measure("gpuport convert --diff, one small file", [*convert, small.name], work / "alone", 31)
        check = measure("gpuport check, that file in the tree", [ours, "check", small], tree, 31)
        peer = measure("hipify-perl, that file", [*theirs, small], tree, 11)
        print(f"  {peer.wall / alone.wall:.0f} times faster; check takes {check.wall / peer.wall:.2f} of hipify-perl")

        if arguments.scale:
            for copy in range(1, 10):
                shutil.copytree(tree, work / "copies" / str(copy))
            measure("gpuport convert --diff, ten copies", [*convert, "."], work / "copies", 3)
            # A shared machine's speed drifts, so each ratio is of two runs in a row.
            pairs = [(run_once([*convert, "."], work / "copies"), run_once([*convert, "."], tree)) for _ in range(7)]
            cpu = statistics.median(large.cpu / single.cpu for large, single in pairs)
            wall = statistics.median(large.wall / single.wall for large, single in pairs)
            print(f"  {cpu:.1f} times the CPU, {wall:.1f} times the wall time")


if __name__ == "__main__":
    main()
