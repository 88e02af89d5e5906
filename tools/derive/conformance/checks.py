"""A check is one line of code, and a unit is a file of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

# The context says what compiles a unit: the GPU's compiler, or the host's for C++ or for C.
Context = Literal["kernel", "host", "c"]
SUFFIXES = {"host": "cpp", "c": "c"}
MARK = re.compile(r"/\* check (\d+) \*/")


@dataclass(frozen=True)
class Check:
    kind: str
    # `$` stands for a name that no other check has.
    code: str


@dataclass(frozen=True)
class Unit:
    library: str
    context: Context
    prelude: str
    checks: tuple[Check, ...]

    def file_name(self, vendor: str) -> str:
        return "unit." + SUFFIXES.get(self.context, "cu" if vendor == "cuda" else "hip")

    def text(self) -> str:
        marked = (it.code.replace("\n", " @\n", 2) if "\n" in it.code else f"{it.code} @\n" for it in self.checks)
        lines = (code.replace("$", f"own{n}").replace("@", f"/* check {n} */") for n, code in enumerate(marked))
        return self.prelude + "".join(lines)

    def only(self, numbers: Iterable[int]) -> "Unit":
        return replace(self, checks=tuple(self.checks[number] for number in sorted(numbers)))


def includes(headers: Iterable[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def checks_by_line(text: str) -> dict[int, int]:
    """Conversion moves lines, and each check's comment moves with it."""
    return {line: int(mark[1]) for line, code in enumerate(text.split("\n"), 1) if (mark := MARK.search(code))}
