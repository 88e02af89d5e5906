"""This module holds one vendor's names across its supported SDK versions, and resolves its types."""

import re
from dataclasses import dataclass

from .declarations import Declaration
from .sdk import Sdk

INTEGERS = {
    "size_t": "unsigned long",
    "uintptr_t": "unsigned long",
    "uint64_t": "unsigned long",
    "int64_t": "long",
    "uint32_t": "unsigned",
    "int32_t": "int",
    "uint16_t": "unsigned short",
    "uint8_t": "unsigned char",
    "int8_t": "signed char",
}
WIDTHS = {"char": 1, "short": 2, "long": 8, "int": 4, "unsigned": 4, "bool": 1}


@dataclass(frozen=True)
class Type:
    """This type has its typedefs resolved. `consts` has an entry for each level that is pointed to."""

    base: str
    consts: tuple[bool, ...] = ()
    reference: bool = False

    @property
    def depth(self) -> int:
        return len(self.consts)

    @property
    def integer_width(self) -> int | None:
        return next((width for word, width in WIDTHS.items() if word in self.base.split()), None)


def resolve(sdk: Sdk, spelling: str) -> Type:
    if "(" in spelling:
        parts = [re.sub(r"(?<=[*\w] )\w+$|(?<=\*)\w+$", "", p) for p in spelling[:-1].split("(")[-1].split(", ")]
        return Type(f"function{[resolve(sdk, part) for part in parts]}".replace(" ", ""), (False,))
    head, *levels = spelling.replace("&", "").split("*")
    consts = tuple("const" in level.split() for level in [head, *levels][:-1])
    words = [word for word in head.split() if word not in ("const", "volatile", "struct", "enum")]
    base = " ".join(word for word in words if word != "int" or len(words) == 1).removeprefix("::")
    declaration = sdk.declarations.get(base)
    if base not in INTEGERS and declaration and declaration.alias_of not in ("", base):
        inner = resolve(sdk, declaration.alias_of)
        return Type(inner.base, inner.consts + consts, "&" in spelling)
    return Type(INTEGERS.get(base, base), consts, "&" in spelling)


@dataclass
class Vendor:
    name: str
    sdks: list[Sdk]

    def names(self) -> list[str]:
        return sorted({name for sdk in self.sdks for name in sdk.declarations})

    def having(self, name: str) -> list[Sdk]:
        return [sdk for sdk in self.sdks if name in sdk.declarations]

    def declaration(self, name: str) -> Declaration:
        return self.having(name)[0].declarations[name]

    def header(self, name: str) -> str:
        return self.having(name)[0].header_of[name]

    def resolved(self, name: str) -> Type:
        return resolve(self.having(name)[0], name)

    def is_enum(self, name: str) -> bool:
        base = self.resolved(name).base
        return self.declaration(name).kind == "type" and bool(self.having(base)) and self.declaration(base).is_enum

    def only_version(self, sdks: list[Sdk], header: str) -> str | None:
        """This gives the one version in `sdks`, if another lacks the name. An uninstalled library says nothing."""
        folder = header.partition("/")[0]
        installed = [sdk for sdk in self.sdks if "/" not in header or any(h.startswith(folder) for h in sdk.files_read)]
        return sdks[0].version if len(sdks) < len(installed) else None
