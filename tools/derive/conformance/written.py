"""The checks of classes and templates are products of the lists in written.toml."""

import re
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from .checks import Check, Unit, includes

DATA = tomllib.loads(Path(__file__).with_name("written.toml").read_text())


def expand(pattern: str) -> Iterator[str]:
    """Each `{{name}}` takes every value of that list. With a digit after its name, it does so apart from the others."""
    names = list(dict.fromkeys(re.findall(r"{{(\w+)}}", pattern)))
    for values in product(*(DATA["lists"][name.rstrip("12")] for name in names)):
        text = pattern
        for name, value in zip(names, values, strict=True):
            text = text.replace("{{" + name + "}}", value)
        yield text


def spelled(text: str, vendor: str) -> str:
    for old, new in DATA["hip_spellings"] if vendor == "hip" else []:
        text = re.sub(old, new, text)
    return text


def written_units(vendor: str) -> Iterator[Unit]:
    for entry in DATA["unit"]:
        # One line may bring a header that serves the others, so where that matters each pattern has a file of its own.
        for patterns in [[it] for it in entry["checks"]] if entry.get("apart") else [entry["checks"]]:
            checks = tuple(Check(entry["kind"], spelled(code, vendor)) for it in patterns for code in expand(it))
            preludes = expand(entry.get("before", "") + includes(entry["headers"]))
            for prelude, context in product(preludes, entry.get("contexts", ["kernel"])):
                yield Unit(entry["library"], context, spelled(prelude, vendor), checks)
