"""This module decides whether a call survives the change of its function's name, and which casts it needs."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from .declarations import Parameter, Signature
from .sdk import Sdk
from .settings import Settings
from .vendor import Type, Vendor, resolve

Adapter = dict[str, Any]
KERNEL_PARAMETER = re.compile(r"f|func|entry|kernel|entryFuncAddr")


@dataclass
class Verdict:
    """`adapters` make the call compile in each of `sdks`."""

    adapters: list[Adapter]
    sdks: list[Sdk]


@dataclass
class CallChecker:
    MISMATCH: ClassVar[int] = 100
    settings: Settings
    source: Vendor
    target: Vendor
    names: dict[str, str]
    names_back: dict[str, str]

    def signatures(self, name: str) -> list[Signature]:
        """This lists the first SDK's overloads, and those of later SDKs that take another number of arguments."""
        found: list[Signature] = []
        for sdk in self.source.having(name):
            known = {arity for signature in found for arity in signature.arities()}
            overloads = sdk.declarations[name].signatures
            host = [signature for signature in overloads if not signature.device_only]
            # ROCm 7.2 declares a few functions twice, and only the one in its public header can be called.
            host = [s for s in host if not any(p.type.endswith("Option **") for p in s.parameters)]
            found += [s for s in host or overloads if len(s.parameters) not in known and len(s.template) < 2]
        unique = {tuple(p.type for p in signature.parameters): signature for signature in reversed(found)}
        return list(reversed(unique.values()))

    def cost(self, name: str, other: str) -> int:
        verdicts = self.verdicts(name, other).values()
        return min((len(v.adapters) + 10 * (2 - len(v.sdks)) if v.sdks else self.MISMATCH for v in verdicts), default=0)

    def verdicts(self, name: str, other: str) -> dict[int, Verdict]:
        """Each number of arguments gets a verdict. A template counts only where no plain overload takes as many."""
        if not self.target.declaration(other).signatures:
            return {}
        found: dict[int, Verdict] = {}
        for signature in sorted(self.signatures(name), key=lambda s: bool(s.template)):
            for arity in signature.arities():
                verdict = self.verdict(signature, arity, other)
                if (known := found.setdefault(arity, verdict)).sdks:
                    known.adapters += [adapter for adapter in verdict.adapters if adapter not in known.adapters]
        return found

    def verdict(self, signature: Signature, arity: int, other: str) -> Verdict:
        verdict = self.verdict_as_written(signature, arity, other)
        if verdict.sdks or arity == len(signature.parameters):
            return verdict
        # The other vendor may want an argument that has a default here.
        verdict = self.verdict(signature, arity + 1, other)
        verdict.adapters.insert(0, {"insert": arity + 1, "text": self.converted(signature.parameters[arity].default)})
        return verdict

    def verdict_as_written(self, signature: Signature, arity: int, other: str) -> Verdict:
        verdict = Verdict([], [])
        for sdk in self.target.having(other):
            overloads = [s for s in sdk.declarations[other].signatures if arity in s.arities()]
            fits = [found for s in overloads if (found := self.adapters(signature, arity, s, sdk)) is not None]
            if fits:
                verdict.sdks.append(sdk)
                verdict.adapters += [adapter for adapter in min(fits, key=len) if adapter not in verdict.adapters]
        return verdict

    def adapters(self, mine: Signature, arity: int, theirs: Signature, sdk: Sdk) -> list[Adapter] | None:
        my_names, their_names = ([p.name for p in s.parameters[:arity]] for s in (mine, theirs))
        if my_names != their_names and sorted(my_names) == sorted(their_names):
            return None
        found: list[Adapter] = []
        for position, (given, wanted) in enumerate(zip(mine.parameters[:arity], theirs.parameters, strict=False), 1):
            if is_dependent(wanted, theirs):
                continue
            if is_dependent(given, mine):
                fit = self.dependent_fit(given, resolve(sdk, wanted.type))
            else:
                fit = self.fit(given.type, wanted.type, sdk)
            if fit is None:
                return None
            if fit == "cast":
                found.append({"cast": position, "type": wanted.type.replace("* const", "*const")})
        result = self.converted(mine.result)
        if not mine.template and not theirs.template and resolve(sdk, result) != resolve(sdk, theirs.result):
            fit = self.compare(resolve(sdk, theirs.result), resolve(sdk, result), sdk)
            if fit is None and mine.result != "void":
                return None
            if fit == "cast":
                found.append({"result": result})
        return found

    def converted(self, spelling: str) -> str:
        def counterpart(word: re.Match[str]) -> str:
            return self.names.get(word[0]) or self.settings.counterpart(self.source.name, word[0]) or word[0]

        return re.sub(r"\w+", counterpart, spelling.replace("__null", "0"))

    @staticmethod
    def dependent_fit(given: Parameter, wanted: Type) -> str | None:
        if given.name == "state":  # one template on this side, an overload for each generator on the other
            return "same"
        untyped = wanted.base == "void" and wanted.depth >= given.type.count("*") and "&" not in given.type
        return "cast" if untyped and (KERNEL_PARAMETER.fullmatch(given.name) or "*" in given.type) else None

    def fit(self, given: str, wanted: str, sdk: Sdk) -> str | None:
        # HIP's device pointer is `void *`, which takes any pointer. CUDA's is an integer, which takes none.
        if re.match(r"(const )?CUdeviceptr\b", wanted):
            has = resolve(self.source.sdks[0], given)
            return "cast" if has.base == "void" and has.depth == wanted.count("*") + 1 else None
        # A support header has some structs in the layout of the other vendor's.
        rows = [self.settings.curated[self.source.name].get(word, {}) for word in re.findall(r"\w+", given)]
        if "*" in given and any(row.get("support") == "driver_structs" for row in rows):
            return self.compare(resolve(sdk, self.converted(given)), resolve(sdk, wanted), sdk) and "cast"
        if "hipDeviceptr_t" in given and wanted.startswith(("void *", "const void *")):
            return "same"
        return self.compare(resolve(sdk, self.converted(given)), resolve(sdk, wanted), sdk)

    def compare(self, given: Type, wanted: Type, sdk: Sdk) -> str | None:
        """The result is "same" where C++ converts by itself, "cast" where a cast keeps the meaning, or else None."""
        loses_const = any(mine and not theirs for mine, theirs in zip(given.consts, wanted.consts, strict=False))
        if wanted.base == "void" and wanted.depth == 1 and given.depth:
            return "cast" if given.consts[-1] and not wanted.consts[0] else "same"
        if given.depth != wanted.depth:
            return None
        if given.base == wanted.base:
            implicit = given.consts == wanted.consts or (not loses_const and all(wanted.consts[1:]))
            return "same" if implicit else "cast"
        mine, theirs = sdk.declarations.get(given.base), sdk.declarations.get(wanted.base)
        if not given.depth and wanted.integer_width and (given.integer_width or (mine and mine.is_enum)):
            return "same"
        if not given.depth and {given.base, wanted.base} == {"float", "double"}:
            return "same"
        if {given.base, wanted.base} == {"__half", "unsigned short"} and given.depth:  # a macro makes them one type
            return "same"
        if given.integer_width and given.integer_width == wanted.integer_width:
            return "cast"
        return "cast" if mine and theirs and self.interchangeable(given.base, wanted.base, sdk) else None

    def interchangeable(self, first: str, second: str, sdk: Sdk) -> bool:
        """This tests whether two CUDA types are one HIP type, and are opaque handles or enums with the same values."""
        if self.names_back.get(first, first) != self.names_back.get(second, second):
            return False
        mine, theirs = sdk.declarations[first], sdk.declarations[second]
        if not mine.is_enum:
            return not mine.members and not theirs.members
        values = {self.names_back[m]: sdk.declarations[m].value for m in mine.members if m in self.names_back}
        shared = [m for m in theirs.members if self.names_back.get(m) in values]
        return all(values[self.names_back[m]] == sdk.declarations[m].value for m in shared)


def is_dependent(parameter: Parameter, signature: Signature) -> bool:
    return any(word in signature.template for word in re.findall(r"\w+", parameter.type))
