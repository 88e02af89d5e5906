"""The settings hold what is decided and not derived: the libraries, the spelling rules and the curated rows."""

import re
import tomllib
from pathlib import Path
from typing import Any

from .vendor import Vendor

Row = dict[str, Any]
MAPPINGS = Path(__file__).resolve().parents[2] / "mappings"


class Settings:
    def __init__(self) -> None:
        data = tomllib.loads(Path(__file__).with_name("libraries.toml").read_text())
        self.libraries: list[Row] = data["library"]
        self.spellings: list[list[str]] = data["spellings"]
        self.looks_like = {vendor: re.compile(data[f"{vendor}_names"]) for vendor in ("cuda", "hip")}
        self.private = re.compile(data["private_names"])
        self.library_of = {h: library["name"] for library in self.libraries for h in library["cuda"] + library["hip"]}
        self.namespaces = {name for library in self.libraries for name in library.get("namespaces", [])}
        self.curated: dict[str, dict[str, Row]] = {"cuda": {}, "hip": {}}
        for file in sorted(MAPPINGS.glob("*.toml")):
            tables = tomllib.loads(file.read_text())
            for vendor, rows in self.curated.items():
                rows.update(tables.get(vendor, {}))
                rows.update({n: g["row"] for g in tables.get("group", []) for n in g.get(vendor, [])})

    def headers(self, vendor: str) -> list[str]:
        return [header for library in self.libraries for header in library[vendor]]

    def counterpart(self, vendor: str, name: str) -> str:
        """This gives the curated counterpart or, where that is a helper, the vendor's function that it stands for."""
        row = self.curated[vendor].get(name, {})
        is_helper = "support" in row and "gpuport" in row.get("to", "")
        return str(row.get("plain" if is_helper else "to", ""))

    def is_public(self, vendor: Vendor, name: str) -> bool:
        if name in self.curated[vendor.name]:
            return True
        declaration = vendor.declaration(name)
        scope, _, last = name.rpartition("::")
        if scope:
            return scope in self.namespaces and not last.startswith("_") and declaration.kind != "namespace"
        if declaration.kind in ("guard", "namespace") or self.private.match(name):
            return False
        library = self.library_of[vendor.header(name)]
        if library in ("thrust", "cub"):
            return declaration.kind in ("macro", "constant") and bool(re.match(r"(HIP)?CUB_|Cub|Hipcub", name))
        if self.looks_like[vendor.name].match(name):
            return True
        if declaration.kind == "type":
            return library == "device" and bool(re.match(r"(__|nv_)?(half|bfloat)", name))
        for_kernels = any(signature.device_only for signature in declaration.signatures) or name.startswith("__")
        return declaration.kind == "function" and library in ("runtime", "device") and for_kernels
