"""These checks follow from what an SDK's headers declare, and from what only the other SDK's do."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..declarations import Declaration, Signature
from ..sdk import Sdk
from ..settings import Settings
from ..vendor import Vendor
from .checks import Check, Unit, includes
from .written import DATA

# The host's compilers can take these kinds too.
FOR_HOST = {"name", "call", "member", "enumerator"}
FOR_C = {"name", "call"}
# Other libraries declare functions for kernels too, but those don't link.
FOR_KERNELS = {"runtime", "device", "rand"}


def parameters(signature: Signature, count: int) -> tuple[str, str] | None:
    """This gives the list that declares some arguments, and the one that passes them. A template gets a common type."""
    types = [parameter.type for parameter in signature.parameters[:count]]
    if len(signature.template) > 1 or any("(" in it or "..." in it or not it for it in types):
        return None
    for name in filter(str.isidentifier, signature.template):
        types = [re.sub(rf"\b{name}\b", "float" if signature.on_device else "float *", it) for it in types]
    return ", ".join(f"{it} a{n}" for n, it in enumerate(types)), ", ".join(f"a{n}" for n in range(count))


def calls(name: str, signatures: list[Signature], has_kernel_code: bool) -> Iterator[Check]:
    for signature in signatures:
        space = "__device__ " if signature.on_device and has_kernel_code else ""
        for declared, passed in filter(None, (parameters(signature, count) for count in signature.arities())):
            result, lead = ("void", "") if signature.template else (signature.result, "return ")
            yield Check("call", f"{space}static inline {result} $({declared}) {{ {lead}{name}({passed}); }}")
    if len(signatures) == 1 and not (signatures[0].on_device and has_kernel_code) and not signatures[0].template:
        for declared, passed in filter(None, [parameters(signatures[0], len(signatures[0].parameters))]):
            yield Check("value", f"inline void $({declared}) {{ auto value = {name}; value({passed}); }}")


def uses(declaration: Declaration, library: str) -> Iterator[Check]:
    name = declaration.name
    if declaration.kind == "macro":
        yield Check("name", f"#ifndef {name}\ntypedef __typeof__({name}(0)) $;\n#endif\n")
    elif "::" in name:
        yield Check("name", f"namespace $ {{ using {name}; }}")
    elif declaration.kind == "function":
        yield from calls(name, declaration.signatures, library in FOR_KERNELS)
    elif declaration.kind == "constant":
        yield Check("name", f"static inline void $(void) {{ (void){name}; }}")
        if declaration.enum:
            yield Check("enumerator", f"inline {declaration.enum} $() {{ return {declaration.enum}::{name}; }}")
    elif declaration.kind == "type":
        yield Check("name", f"typedef {name} *$;")
        if declaration.is_tag:
            yield Check("tag", f"typedef {declaration.keyword or 'struct'} {name} *$;")
        for member, kind in declaration.member_types.items():
            if not re.match("(?i)(hip)?reserved|__|_?pad", member):
                yield Check("member", f"inline void $({name} &it) {{ (void)it.{member}; }}")
                yield Check("member", f"inline void $({name} &it, {kind} value) {{ it.{member} = value; }}")


def declared_units(settings: Settings, sdk: Sdk) -> Iterator[Unit]:
    vendor, found = Vendor(sdk.vendor, [sdk]), defaultdict[str, list[Check]](list)
    for name, declaration in sdk.declarations.items():
        if settings.is_public(vendor, name) and not re.fullmatch(DATA["unchecked"], name):
            found[sdk.header_of[name]] += uses(declaration, settings.library_of[sdk.header_of[name]])
    for library in settings.libraries:
        headers = [header for header in library[sdk.vendor] if found[header]]
        # ROCm's headers for 4 and 6 bits can't be included together, and an error at an include would hide the rest.
        apart = [h for h in headers if "fp6" in h or settings.curated[sdk.vendor].get(f"<{h}>", {}).get("none")]
        for group in filter(None, [[h for h in headers if h not in apart], *([h] for h in apart)]):
            checks = list(dict.fromkeys(check for header in group for check in found[header]))
            prelude = includes([*settings.libraries[0][sdk.vendor][:1], *group])
            yield Unit(library["name"], "kernel", prelude, tuple(checks))
            plain = [check for check in checks if "__device__" not in check.code]
            # This one header of the runtime is for hipcc alone.
            prelude = prelude.replace(includes(["hip/hip_ext.h"]), "")
            if library["name"] in ("runtime", "driver"):
                yield Unit(library["name"], "host", prelude, tuple(it for it in plain if it.kind in FOR_HOST))
            if library["name"] in ("runtime", "driver", "blas", "fft", "sparse", "solver"):
                yield Unit(library["name"], "c", prelude, tuple(it for it in plain if it.kind in FOR_C))


def absent_units(settings: Settings, sdk: Sdk, other: Sdk) -> Iterator[Unit]:
    """A project may declare what its own vendor's runtime doesn't."""
    runtime, names, overloads = settings.libraries[0][other.vendor][0], [], []
    # Enough of the vendor's own names tell gpuport whose code this is.
    error = f"{sdk.vendor}Error_t"
    for name, declaration in other.declarations.items():
        is_plain = (
            re.match(r"(?!i?hip|HIP|cu|CU|make_(hip|cu)|libraryProperty)[A-Za-z]\w*$", name)
            and declaration.kind != "guard"
        )
        if other.header_of[name] != runtime or not is_plain or name in sdk.system_words:
            continue
        if name not in sdk.declarations:
            names.append(Check("absent name", f"int {name}; inline {error} $() {{ return {error}({name}); }}"))
            continue
        for signature in (it for it in declaration.signatures if it.on_device and not it.template):
            for declared, passed in filter(None, [parameters(signature, len(signature.parameters))]):
                own = f"__device__ inline void {name}({declared}) {{}}"
                overloads.append(
                    Check("absent overload", f"{own} __device__ inline void $({declared}) {{ {name}({passed}); }}")
                )
    prelude = includes(settings.libraries[0][sdk.vendor][:1]) + f"{error} status;\n"
    for checks in (names, overloads):
        yield Unit("runtime", "kernel", prelude, tuple(dict.fromkeys(checks)))
