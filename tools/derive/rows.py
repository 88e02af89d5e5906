"""This module turns the pairs into the table's rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .calls import CallChecker, Verdict
from .declarations import Signature
from .sdk import Sdk
from .settings import Row, Settings
from .vendor import Vendor, resolve

INNER_HEADER = re.compile(r"/(detail|internal|backend|specializations|dispatch)/|\.inl$|^thrust/system/(?!cuda|hip)")


def spell(signature: Signature) -> str:
    parameters = ", ".join(
        f"{p.type}{'' if p.type.endswith(('*', '&')) else ' '}{p.name or f'arg{n}'}{p.default and ' = '}{p.default}"
        for n, p in enumerate(signature.parameters, 1)
    )
    text = f"{signature.result} ({parameters})".replace("__null", "0")
    if signature.template:
        text = "template " + re.sub(rf"\b{re.escape(signature.template[0])}\b", "T", text)
    return "device " + text if signature.device_only else text


@dataclass
class RowWriter:
    """A writer makes the rows of one direction."""

    settings: Settings
    checker: CallChecker

    @property
    def source(self) -> Vendor:
        return self.checker.source

    @property
    def target(self) -> Vendor:
        return self.checker.target

    def rows(self) -> Iterator[tuple[str, str, Row]]:
        """Each row comes with its library and its key."""
        yield from self.header_rows()
        for name in self.source.names():
            if self.settings.is_public(self.source, name) and self.needs_row(name):
                library = self.settings.library_of[self.source.header(name)]
                yield library, name, self.name_row(name)
                if library != "device":  # its classes keep their data in unions and base classes
                    yield from ((library, key, row) for key, row in self.field_rows(name))

    def needs_row(self, name: str) -> bool:
        """A built-in that both vendors have, like `__syncthreads`, needs none."""
        if name in self.settings.curated[self.source.name] or self.checker.names.get(name, name) != name:
            return True
        on_both = self.target.having(name) or name in self.target.sdks[0].system_words
        built_in = self.settings.library_of[self.source.header(name)] == "runtime"
        return not on_both or (name in self.checker.names and not built_in)

    def name_row(self, name: str) -> Row:
        declaration = self.source.declaration(name)
        header = self.source.header(name)
        other = self.checker.names.get(name)
        row: Row = {"to": other, "none": not other and not self.settings.counterpart(self.source.name, name)}
        row |= {"kind": declaration.kind, "header": header}
        row["only"] = self.source.only_version(self.source.having(name), header)
        row["deprecated"] = all(sdk.declarations[name].deprecated for sdk in self.source.having(name))
        if not declaration.has_typedef and "::" not in name and self.settings.library_of[header] != "device":
            row["tag"] = declaration.keyword
        row["unqualified"] = not row["none"] and self.leaves_its_enum(name)
        if alias := self.curated_alias(name):
            return row | {"to": None, "none": False, "signatures": self.spelled_signatures(name)} | alias
        if not other:
            if not row["none"] or self.settings.curated[self.source.name].get(name, {}).get("overloaded"):
                row["signatures"] = self.spelled_signatures(name)
            return row
        row["overloaded"] = len(declaration.signatures) == 1 and self.is_overloaded(name, other)
        row["needs"] = self.target.only_version(self.target.having(other), self.target.header(other))
        row["untagged"] = declaration.is_tag and not self.target.declaration(other).is_tag
        row["values"], row["renumbered"] = self.values(name), self.renumbered(name)
        is_overloaded_intrinsic = other == name and not self.settings.looks_like[self.source.name].match(name)
        if declaration.signatures and "::" not in name and not is_overloaded_intrinsic:
            curated = self.settings.curated[self.source.name].get(name, {})
            if not {"adapt", "calls", "support"} & curated.keys():
                row |= self.call_fields(name, other)
            row["signatures"] = self.spelled_signatures(name)
            # ROCm 6 takes HIP's complex and data types only through hipBLAS's second interface.
            if other.startswith("hipblas") and re.search("Complex|DataType", str(row["signatures"])):
                row["define"] = "HIPBLAS_V2" if header == "cublas_v2.h" else None
            elif other.startswith("hipblas") and "__half" in str(row["signatures"]):
                row["define"] = "HIPBLAS_USE_HIP_HALF" if header == "cublas_v2.h" else None
        return row

    def curated_alias(self, name: str) -> Row:
        """The curated row of `cuMemAlloc` serves `cuMemAlloc_v2`, where the header makes them one function."""
        curated = self.settings.curated[self.source.name]
        short = re.sub(r"_v\d+$", "", name)
        is_alias = short in curated and self.source.having(short) and self.source.declaration(short).alias_of == name
        row = curated[short] if is_alias and name not in curated and "to" in curated[short] else {}
        return {key: value for key, value in row.items() if key != "one_way"}

    def leaves_its_enum(self, name: str) -> bool:
        """This tests whether an enumerator's counterpart lies outside the counterpart of its enum."""
        enum, other = self.source.declaration(name).enum, self.checker.names.get(name)
        theirs = self.checker.names.get(enum, "")
        if not enum or "::" in name:
            return False
        if not other or not self.target.having(theirs):
            return True
        constant = self.target.declaration(other)
        return not constant.enum or self.target.resolved(constant.enum) != self.target.resolved(theirs)

    def is_overloaded(self, name: str, other: str) -> bool:
        """No variable can hold a function's counterpart if that has no single type, or has more parameters."""
        mine = self.source.declaration(name).signatures[0]
        for sdk in self.target.having(other):
            theirs = sdk.declarations[other].signatures
            forms = {(len(s.parameters), bool(s.template), *(p.type for p in s.parameters)) for s in theirs}
            if len(forms) > 1 or any(len(s.parameters) != len(mine.parameters) for s in theirs):
                return not mine.template and not mine.device_only and "::" not in name
        return False

    def values(self, name: str) -> list[int]:
        """The list holds a constant's value and its counterpart's."""
        other = self.checker.names.get(name)
        mine, theirs = self.source.declaration(name).value, other and self.target.declaration(other).value
        return [mine, theirs] if isinstance(mine, int) and isinstance(theirs, int) and max(mine, theirs) < 2**63 else []

    def renumbered(self, name: str) -> list[int]:
        """This lists the values of an enum that mean something else in its counterpart."""
        members = self.source.declaration(self.source.resolved(name).base).members if self.source.is_enum(name) else []
        return sorted({pair[0] for pair in map(self.values, members) if pair and pair[0] != pair[1]})

    def spelled_signatures(self, name: str) -> list[str]:
        """A signature that only one of the name's versions has starts with that version."""

        def has(sdk: Sdk, signature: Signature) -> bool:
            wanted = [p.type for p in signature.parameters]
            overloads = (s for s in sdk.declarations[name].signatures if len(wanted) in s.arities())
            return any([p.type for p in s.parameters[: len(wanted)]] == wanted for s in overloads)

        sdks = self.source.having(name)
        spelled = []
        for signature in self.checker.signatures(name):
            versions = [sdk.version for sdk in sdks if has(sdk, signature)]
            spelled.append((f"{versions[0]}: " if len(versions) < len(sdks) else "") + spell(signature))
        return spelled

    def call_fields(self, name: str, other: str) -> Row:
        """The commonest verdict goes on the row, and each other one on an entry for its number of arguments."""
        by_arity = {n: self.verdict_fields(v, other) for n, v in sorted(self.checker.verdicts(name, other).items())}
        if not by_arity:
            return {}
        usable = [fields for fields in by_arity.values() if "none" not in fields] or list(by_arity.values())
        counts = Counter(map(repr, usable))
        usual = max(usable, key=lambda fields: counts[repr(fields)])
        calls = [{"args": arity, **fields} for arity, fields in by_arity.items() if fields != usual]
        return {"to": None, "needs": None} | usual | {"calls": calls}

    def verdict_fields(self, verdict: Verdict, other: str) -> Row:
        if not verdict.sdks:
            return {"none": True, "near": other}
        needs = self.target.only_version(verdict.sdks, self.target.header(other))
        return {"to": other, "needs": needs, "adapt": verdict.adapters}

    def field_rows(self, name: str) -> Iterator[tuple[str, Row]]:
        """A field gets a row if the struct's counterpart lacks it in any version."""
        other = self.checker.names.get(name)
        if not other or self.source.declaration(name).kind != "type":
            return
        mine = [field for fields in members(self.source, name).values() for field in fields]
        theirs = members(self.target, other)
        # The scanner doesn't see the fields of vectors.
        if not all(theirs.values()) and self.target.resolved(other).base.startswith(("float", "double", "HIP_vec")):
            return
        for field in dict.fromkeys(mine):
            versions = [version for version, fields in theirs.items() if field in fields]
            if len(versions) < len(theirs) and not field.lower().startswith(("reserved", "__", "hipreserved")):
                fields = {"to": field, "needs": versions[0]} if versions else {"none": True}
                yield f"{name}.{field}", fields | {"kind": "field"}

    def header_rows(self) -> Iterator[tuple[str, str, Row]]:
        headers = self.settings.headers(self.source.name)
        for header in headers:
            sdks = [sdk for sdk in self.source.sdks if header in sdk.files_read]
            # Each header is read after the runtime's, so that one says nothing here.
            provides = [h for h in headers[1:] if h != header and all(sdk.provides(header, h) for sdk in sdks)]
            if sdks and (library := self.settings.library_of[header]) not in ("thrust", "cub"):
                yield library, f"<{header}>", {"kind": "header", "provides": provides}
        for entry in self.settings.libraries:
            if "folder_spellings" in entry:
                yield from ((entry["name"], key, row) for key, row in self.folder_rows(entry))

    def folder_rows(self, library: Row) -> Iterator[tuple[str, Row]]:
        mine, theirs = (
            {sdk.version: sdk.header_files(library[vendor.name][0]) for sdk in vendor.sdks}
            for vendor in (self.source, self.target)
        )
        cuda_files = set[str]().union(*(mine if self.source.name == "cuda" else theirs).values())
        renames = {file: respell(file, library["folder_spellings"]) for file in sorted(cuda_files)}
        if self.source.name == "hip":
            renames = {hip: cuda for cuda, hip in renames.items()}
        for file in sorted(set[str]().union(*mine.values())):
            other = renames.get(file, file)
            versions = [version for version, files in theirs.items() if other in files]
            if not INNER_HEADER.search(file) and (other != file or len(versions) < len(theirs)):
                row: Row = {"to": other} if versions else {"none": True}
                row["only"] = only_one([version for version, files in mine.items() if file in files])
                yield f"<{file}>", row | {"kind": "header", "needs": only_one(versions)}


def only_one(versions: list[str]) -> str | None:
    return versions[0] if len(versions) == 1 else None


def respell(name: str, spellings: list[list[str]]) -> str:
    return next((re.sub(old, new, name) for old, new in spellings if re.match(old, name)), name)


def members(vendor: Vendor, name: str) -> dict[str, list[str]]:
    """The result maps each SDK version to the struct's fields."""
    found = {}
    for sdk in vendor.having(name):
        resolved = resolve(sdk, name)
        struct = sdk.declarations.get(resolved.base)
        found[sdk.version] = struct.members if struct and not struct.is_enum and not resolved.depth else []
    return found
