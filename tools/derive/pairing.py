"""This module finds each name's counterpart, in both directions."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from .calls import CallChecker
from .settings import Settings
from .vendor import Vendor

COMPATIBLE_KINDS = {"function": {"function", "macro"}, "macro": {"function", "macro"}}


def fold(name: str) -> str:
    """This removes the differences of spelling that carry no meaning."""
    return re.sub(r"_(t|enum)$", "", name).replace("_", "").lower()


@dataclass
class Pairing:
    settings: Settings
    cuda: Vendor
    hip: Vendor
    to_hip: dict[str, str] = field(default_factory=dict)
    to_cuda: dict[str, str] = field(default_factory=dict)
    candidates: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.by_fold: dict[str, list[str]] = defaultdict(list)
        for name in self.hip.names():
            self.by_fold[fold(name)].append(name)
        self.forward = CallChecker(self.settings, self.cuda, self.hip, self.to_hip, self.to_cuda)
        self.backward = CallChecker(self.settings, self.hip, self.cuda, self.to_cuda, self.to_hip)
        names = [name for name in self.cuda.names() if self.settings.is_public(self.cuda, name)]
        self.candidates = {name: self.spelled_alike(name) for name in names}
        # Types come first, since functions are chosen by their parameters.
        functions = {name for name in names if self.cuda.declaration(name).kind == "function"}
        self.to_hip.update({n: found[0] for n, found in self.candidates.items() if found and n not in functions})
        self.pair_enums_by_their_constants(names)
        self.follow_typedefs(self.cuda, self.hip, self.to_hip)
        for name in sorted(functions):
            if found := self.candidates[name]:
                self.to_hip[name] = min(found, key=lambda other: self.forward.cost(name, other))
        self.reverse(functions=False)
        self.follow_typedefs(self.hip, self.cuda, self.to_cuda)
        self.reverse(functions=True)

    def spelled_alike(self, name: str) -> list[str]:
        curated = name if name in self.settings.curated["cuda"] else self.unversioned(name)
        row = self.settings.curated["cuda"].get(curated, {})
        is_supplied = row.get("same") and row.get("support") and name not in self.hip.sdks[0].declarations
        if row.get("none") or is_supplied and name.startswith(("cu", "CU")) and "::" not in name:
            return []
        if target := self.settings.counterpart("cuda", curated):
            return [target] if self.hip.having(target) else []
        if name in self.hip.sdks[0].declarations and not name.startswith("cu"):
            return [name]
        kind = self.cuda.declaration(name).kind
        found: list[str] = []
        for spelling in dict.fromkeys([name, self.unversioned(name)]):
            for pattern, replacement in self.settings.spellings:
                if re.match(pattern, spelling):
                    wanted = re.sub(pattern, replacement, spelling, count=1)
                    alike = self.by_fold.get(fold(wanted), [])
                    found += sorted(alike, key=lambda other: (other != wanted, other != wanted + "_t"))
        kinds = COMPATIBLE_KINDS.get(kind, {kind})
        found = [other for other in dict.fromkeys(found) if self.hip.declaration(other).kind in kinds]
        if kind == "type":  # `cudaArray` is a struct and `cudaArray_t` points to one
            found = [other for other in found if self.hip.is_enum(other) == self.cuda.is_enum(name)]
            found.sort(key=lambda other: self.hip.resolved(other).depth != self.cuda.resolved(name).depth)
        return found

    def unversioned(self, name: str) -> str:
        """This gives `cuMemAlloc` for `cuMemAlloc_v2`, where the header makes them one function."""
        short = re.sub(r"_v\d+(?=_64$|$)", "", name)
        return short if self.cuda.having(short) and self.cuda.declaration(short).alias_of == name else name

    def pair_enums_by_their_constants(self, names: list[str]) -> None:
        for name in names:
            if name not in self.to_hip and name not in self.settings.curated["cuda"] and self.cuda.is_enum(name):
                constants = self.cuda.declaration(self.cuda.resolved(name).base).members
                enums = {self.hip.declaration(self.to_hip[c]).enum for c in constants if c in self.to_hip}
                if len(enums) == 1 and (other := enums.pop()):
                    self.to_hip[name] = other

    def follow_typedefs(self, source: Vendor, target: Vendor, pairs: dict[str, str]) -> None:
        """This pairs the other names of a struct or enum that is already paired."""
        known: dict[tuple[str, int], str] = {}
        for name, other in list(pairs.items()):
            if source.declaration(name).kind == "type" and target.declaration(other).kind == "type":
                mine, theirs = source.resolved(name), target.resolved(other)
                known.setdefault((mine.base, mine.depth), other)
                if mine.depth == theirs.depth and target.having(theirs.base):
                    known.setdefault((mine.base, 0), theirs.base)
        for name in source.names():
            if name in pairs or name in self.settings.curated[source.name] or not self.settings.is_public(source, name):
                continue
            if source.declaration(name).kind != "type" or not source.having((mine := source.resolved(name)).base):
                continue
            if (other := known.get((mine.base, mine.depth), "")) and not mine.base.startswith(("float", "double")):
                pairs[name] = other

    def reverse(self, functions: bool) -> None:
        offers: dict[str, list[str]] = defaultdict(list)
        for name, other in self.to_hip.items():
            is_function = self.cuda.declaration(name).kind == "function"
            if is_function == functions and not self.settings.curated["cuda"].get(name, {}).get("one_way"):
                for candidate in dict.fromkeys([other, *(self.candidates[name] if functions else [])]):
                    offers[candidate].append(name)
        for name, curated in self.settings.curated["hip"].items():
            target = self.settings.counterpart("hip", name)
            if self.cuda.having(target) and self.hip.having(name):
                offers[name] = [target]
            elif target or curated.get("none"):
                offers.pop(name, None)
        for name, others in offers.items():
            self.to_cuda[name] = min(others, key=lambda other: self.preference(name, other))

    def preference(self, name: str, other: str) -> tuple[object, ...]:
        """Of CUDA names with one HIP name, this prefers the runtime's, then a lasting one, then the most alike."""
        declaration = self.cuda.declaration(other)
        return (
            declaration.kind == "function" and self.backward.cost(name, other) >= CallChecker.MISMATCH,
            self.settings.library_of[self.cuda.header(other)] == "driver",
            len(self.cuda.having(other)) < len(self.cuda.sdks) or declaration.deprecated,
            bool(re.search(r"_v\d|_enum$|_st$", other)) != name.startswith("ihip"),
            name.endswith("_t") != other.endswith("_t"),
            abs(len(name) + 1 - len(other)),
            other,
        )
