"""This module runs a compiler on a unit, and finds which checks it refuses."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .checks import Context, checks_by_line

MOST_ROUNDS = 16
WHOLE = "the whole unit: "
# A compiler names a line of the unit in these ways, in an error or in the instantiation that led to one.
PLACE = re.compile(r"(?m)^(?:\./)?unit\.\w+[:(](\d+)|at line (\d+) of unit\.")
ERROR = re.compile(r"(?m)^(?=.*\berror\b(?: #[\w-]+)?: |.*In instantiation of|.*In substitution of)")
FLAGS = {
    "cuda": [
        "-std=c++17",
        "-w",
        "--extended-lambda",
        "--expt-relaxed-constexpr",
        "-Xcudafe",
        "--error_limit=99999",
        "-c",
        "-o",
        "unit.o",
    ],
    "hip": ["-std=c++17", "-w", "-ferror-limit=0", "-fsyntax-only"],
}


@dataclass(frozen=True)
class Compiler:
    vendor: str
    command: Path

    def line(self, context: Context, has_toolkit: bool) -> list[str | Path]:
        """With a toolkit, this compiler stands behind the other vendor's command."""
        lead: list[str | Path] = [self.command.with_name("env")]
        lead += [f"gpuport/with-{self.vendor}"] if has_toolkit else []
        if context != "kernel":
            name, language = ("${CC:-gcc}", "-std=gnu11") if context == "c" else ("${CXX:-g++}", "-std=c++17")
            root = self.command.parent.parent
            folders = [f"-I{it}" for it in root.glob("root/targets/*/include")] or ["-D__HIP_PLATFORM_AMD__"]
            strict = ["-Werror=implicit-function-declaration"] if context == "c" else ["-w"]
            flags = [language, *strict, "-fsyntax-only", *([] if has_toolkit else folders)]
            return [*lead, "sh", "-c", f'exec {name} "$@"', "sh", *flags]
        if self.vendor == "hip":
            return [
                *lead,
                *(["nvcc"] if has_toolkit else ["hipcc", "--offload-arch=gfx950", "-x", "hip"]),
                *FLAGS["hip"],
            ] + ["-c"] * has_toolkit
        if has_toolkit:
            return [
                *lead,
                "/usr/bin/env",
                "NVCC_APPEND_FLAGS=-Xcudafe --error_limit=99999",
                "hipcc",
                "-std=c++17",
                "-w",
                "-c",
            ]
        return [self.command, "-arch=sm_90", "-x", "cu", *FLAGS["cuda"]]

    def refusals(self, file: Path, context: Context, has_toolkit: bool, skipped: set[int]) -> dict[int, str]:
        """This maps refused checks to messages. One error can hide others, so it compiles until the rest passes."""
        lines, refused = file.read_text().split("\n"), dict[int, str]()
        checks = checks_by_line(file.read_text())
        for _ in range(MOST_ROUNDS):
            gone = skipped | refused.keys()
            dropped = {number for number, check in checks.items() if check in gone}
            kept = ("" if n in dropped and not line.startswith("#if") else line for n, line in enumerate(lines, 1))
            file.write_text("\n".join(kept))
            command = [*self.line(context, has_toolkit), file.name]
            result = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace")
            if result.returncode == 0:
                return refused
            found = {checks[line]: message for line, message in errors(result.stderr) if line in checks}
            if not found.keys() - gone:
                break
            refused = found | refused
        first = next((line for line in result.stderr.splitlines() if "error" in line), result.stderr)
        return dict.fromkeys(set(checks.values()) - skipped, WHOLE + first) | refused


def errors(log: str) -> Iterator[tuple[int, str]]:
    for block in ERROR.split(log)[1:]:
        if place := PLACE.search(block):
            yield int(place[1] or place[2]), block.partition("\n")[0].rpartition("error")[2].lstrip(": ")
