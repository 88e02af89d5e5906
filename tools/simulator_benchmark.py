"""Times kernels under `gpuport run --simulate` on one core and on two, beside the same loops compiled for the host.

usage: python3 tools/simulator_benchmark.py [--gpuport PROGRAM] [--earlier PROGRAM]

It needs what `run --simulate` needs. `--earlier` names another gpuport, whose simulator is timed in the same run.
"""

import argparse
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().with_name("simulator_loops.hip")
ROUNDS = 5


def parse(printed: str) -> dict[str, float]:
    """This gives each loop's time. A kernel must have computed what its loop on the host did."""
    rows = {name: (float(seconds), float(total)) for name, seconds, total in map(str.split, printed.splitlines())}
    for name, (_, total) in rows.items():
        if not math.isclose(total, rows.get(f"{name}/host", rows[name])[1], rel_tol=1e-4):
            raise SystemExit(f"{name} computed another result than the host")
    return {name: seconds for name, (seconds, _) in rows.items()}


def simulate(gpuport: str, *command: str | Path) -> str:
    return subprocess.check_output([gpuport, "run", "--simulate", "--", *command], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpuport", default="target/release/gpuport")
    parser.add_argument("--earlier")
    options = parser.parse_args()
    ways = {"one core": (options.gpuport, "0"), "two cores": (options.gpuport, "0,1")}
    ways |= {"earlier": (options.earlier, "0,1")} if options.earlier else {}
    runs: dict[str, list[dict[str, float]]] = {way: [] for way in ways}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "loops")
        simulate(options.gpuport, "hipcc", "-O3", "-march=native", "-w", SOURCE, "-o", program)
        # A shared machine's speed drifts, so the ways take turns.
        for _ in range(ROUNDS):
            for way, (gpuport, cores) in ways.items():
                runs[way].append(parse(simulate(gpuport, "taskset", "-c", cores, program)))
    print(f"{'milliseconds':14}{'host':>10}" + "".join(f"{way:>12}" for way in ways))
    for name in (name for name in runs["one core"][0] if "/" not in name):
        host = statistics.median(run.get(f"{name}/host", math.nan) for run in runs["one core"])
        times = (statistics.median(run[name] for run in runs[way]) for way in ways)
        print(f"{name:14}{host * 1000:10.1f}" + "".join(f"{seconds * 1000:12.1f}" for seconds in times))


if __name__ == "__main__":
    main()
