"""Writes checks from the SDKs' headers, converts them, and compiles them. Exits 1 if one fails and isn't reported.

usage: PYTHONPATH=tools python3 -m derive.conformance --gpuport PROGRAM [--library NAME]... [--sample COUNT]
"""

import argparse
import hashlib
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import TypeVar

from ..sdk import Sdk, compiler_of, read_sdk
from ..settings import MAPPINGS, Settings
from .checks import Unit, checks_by_line
from .compilers import WHOLE, Compiler
from .declared import absent_units, declared_units
from .written import DATA, written_units

CACHE = MAPPINGS.parent / "target" / "conformance"
SOURCES = {"hip": "cuda-12.9", "cuda": "rocm-7.2"}
OUTCOMES = ["compile", "reported", "UNREPORTED", "known"]


T = TypeVar("T")


def cached(key: object, compute: Callable[[], T]) -> T:
    """What a vendor's own compiler says doesn't depend on gpuport, so a run resumes from there."""
    path = CACHE / hashlib.sha256(repr(key).encode()).hexdigest()
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".new").write_bytes(pickle.dumps(compute()))
        path.with_suffix(".new").replace(path)
    value: T = pickle.loads(path.read_bytes())
    return value


def compiler(toolchain: str) -> Compiler:
    return Compiler("cuda" if toolchain.startswith("cuda") else "hip", Path(compiler_of(toolchain)))


def accepted(unit: Unit, source: Compiler) -> Unit:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, unit.file_name(source.vendor))
        file.write_text(unit.text())
        refused = source.refusals(file, unit.context, False, set())
    # Only some headers are for C, or for the host's compiler.
    if whole := [why for why in refused.values() if why.startswith(WHOLE) and unit.context == "kernel"]:
        sys.exit(f"{source.command} refuses {unit.prelude}{whole[0]}")
    return unit.only(set(range(len(unit.checks))) - refused.keys())


def converted(files: dict[Path, Unit], gpuport: str, toolchain: str, route: str) -> dict[Path, dict[int, str]]:
    """This converts some files of one folder. For each, it returns the checks that get an error, with its message."""
    for file, unit in files.items():
        file.write_text(unit.text())
    sdk, version = toolchain.split("-")
    vendor, gpu = ("cuda", "sm_90") if sdk == "cuda" else ("hip", "gfx950")
    command = [gpuport, "convert", ".", "--to", "both" if route == "toolkit" else vendor, f"--{sdk}", version]
    command += ["--arch", gpu, "--format", "json"]
    folder, reported = next(iter(files)).parent, {file: dict[int, str]() for file in files}
    report = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if report.returncode > 1:
        sys.exit(report.stderr)
    lines = {file: checks_by_line(file.read_text()) for file in files}
    for found in (it for it in json.loads(report.stdout)["diagnostics"] if it["severity"] == "error"):
        checks = lines[folder / found["path"]]
        # An error at an include stands for all that follows.
        numbers = [checks[found["line"]]] if found["line"] in checks else checks.values()
        reported[folder / found["path"]] |= dict.fromkeys(numbers, found["message"])
    return reported


def outcomes(unit: Unit, gpuport: str, toolchain: str, route: str) -> list[tuple[str, str]]:
    """Each check gets one of OUTCOMES, and the message."""
    target, numbers = compiler(toolchain), range(len(unit.checks))
    name = unit.file_name("hip" if target.vendor == "cuda" else "cuda")
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        reported = converted({Path(first, name): unit}, gpuport, toolchain, route)[Path(first, name)]
        # What is reported may bring a header that fails, so the rest is converted again without it.
        file, rest, refused = Path(second, name), [n for n in numbers if n not in reported], dict[int, str]()
        if rest:
            later = converted({file: unit.only(rest)}, gpuport, toolchain, route)[file]
            reported |= {rest[n]: why for n, why in later.items()}
            refusals = target.refusals(file, unit.context, route == "toolkit", set(later))
            refused = {rest[n]: why for n, why in refusals.items()}
    # A file gets one error for all its uses of a feature, so each of those is asked about alone.
    with tempfile.TemporaryDirectory() as folder:
        alone = {Path(folder, f"{n}_{name}"): n for n in refused if not refused[n].startswith(WHOLE)}
        errors = converted({it: unit.only([n]) for it, n in alone.items()}, gpuport, toolchain, route) if alone else {}
        reported |= {alone[it]: found[0] for it, found in errors.items() if found}
    known = {n: why for n, why in refused.items() if any(re.search(it, unit.checks[n].code) for it in DATA["known"])}
    kinds = [(OUTCOMES[1], reported), (OUTCOMES[3], known), (OUTCOMES[2], refused)]
    return [next(((kind, of[n]) for kind, of in kinds if n in of), (OUTCOMES[0], "")) for n in numbers]


def units_for(target: str, arguments: argparse.Namespace) -> list[Unit]:
    vendor, settings = compiler(target).vendor, Settings()
    libraries = tuple(it["name"] for it in settings.libraries if it["name"] in (arguments.library or [it["name"]]))
    headers = ("runtime", *libraries)

    def sdk(toolchain: str) -> Sdk:
        return cached((toolchain, headers, settings.libraries), lambda: read_sdk(toolchain, headers))

    with ThreadPoolExecutor() as pool:
        own, other = pool.map(sdk, [SOURCES[vendor], SOURCES["hip" if vendor == "cuda" else "cuda"]])
    units = [*declared_units(settings, own), *absent_units(settings, own, other), *written_units(own.vendor)]
    units = [it for it in units if it.checks and it.library in (arguments.only or arguments.library or [it.library])]
    random = Random(arguments.seed)
    return [it.only(random.sample(range(len(it.checks)), min(len(it.checks), arguments.sample))) for it in units]


def run(target: str, arguments: argparse.Namespace) -> bool:
    source, counts = compiler(SOURCES[compiler(target).vendor]), Counter[tuple[str, str, str]]()

    def judge(unit: Unit) -> None:
        unit = cached((source, unit), lambda: accepted(unit, source))
        for route in arguments.route or ["one-way", "toolkit"] if unit.checks else []:
            for check, (outcome, why) in zip(
                unit.checks, outcomes(unit, arguments.gpuport, target, route), strict=True
            ):
                counts[unit.library, route, outcome] += 1
                if outcome == OUTCOMES[2] or outcome == OUTCOMES[1] and arguments.verbose:
                    place = [
                        outcome,
                        target,
                        route,
                        unit.library,
                        unit.context,
                        re.findall("<.*>", unit.prelude)[-1],
                        check.kind,
                    ]
                    sys.stderr.write("\t".join([*place, check.code.replace("\n", " "), why]) + "\n")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(judge, units_for(target, arguments)))
    print(f"To {target}\tRoute\t" + "\t".join(OUTCOMES))
    for library, route in sorted({key[:2] for key in counts}):
        print(library, route, *(counts[library, route, outcome] for outcome in OUTCOMES), sep="\t", flush=True)
    return bool(counts) and not any(outcome == OUTCOMES[2] for _, _, outcome in counts)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m derive.conformance", description=__doc__)
    parser.add_argument("--gpuport", type=os.path.abspath, required=True)
    parser.add_argument("--target", action="append", help="a name of scripts/toolchain; by default all but rocm-6.4")
    parser.add_argument("--route", action="append", choices=["one-way", "toolkit"])
    parser.add_argument("--library", action="append", help="read and check only this library")
    parser.add_argument("--only", action="append", help="read all libraries, and check only this one")
    parser.add_argument("--sample", type=int, default=sys.maxsize, help="take so many checks of each unit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list the checks that are reported too")
    arguments = parser.parse_args()
    return int(not all([run(target, arguments) for target in arguments.target or ["rocm-7.2", "cuda-12.9", "cuda-13"]]))


if __name__ == "__main__":
    sys.exit(main())
