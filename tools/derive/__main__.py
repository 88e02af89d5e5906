"""This rewrites mappings/derived and tests/functions/checks.h from the SDKs of scripts/toolchain. Review the diff.

usage: PYTHONPATH=tools python3 -m derive
"""

import json
import re
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

from .functions import write_checks
from .pairing import Pairing
from .rows import RowWriter
from .sdk import Sdk, read_sdk
from .settings import MAPPINGS, Settings
from .vendor import Vendor

# Each vendor's main version comes first: its signatures are the ones that are stored.
TOOLCHAINS = ["cuda-12.9", "cuda-13", "rocm-7.2", "rocm-6.4"]


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items() if item) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def write_table(sdks: list[Sdk]) -> None:
    settings = Settings()
    cuda, hip = (Vendor(name, [sdk for sdk in sdks if sdk.vendor == name]) for name in ("cuda", "hip"))
    write_checks(settings, cuda.sdks[0], hip)
    pairing = Pairing(settings, cuda, hip)
    lines: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for checker in (pairing.forward, pairing.backward):
        for library, key, row in RowWriter(settings, checker).rows():
            quoted = key if re.fullmatch(r"\w+", key) else json.dumps(key)
            lines[library][checker.source.name].append(f"{quoted} = {toml(row)}\n")
    for library, tables in lines.items():
        head = f'# Written by tools/derive. Exceptions go in the folder above.\nversion = 1\nlibrary = "{library}"\n'
        body = "".join(f"\n[{vendor}]\n" + "".join(rows) for vendor, rows in tables.items())
        (MAPPINGS / "derived" / f"{library}.toml").write_text(head + body)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        write_table(list(pool.map(read_sdk, TOOLCHAINS)))
