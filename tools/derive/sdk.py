"""This module asks one SDK's compiler what its headers declare."""

import re
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from .declarations import Declaration, Scanner, nest, scan

LINE_MARKER = re.compile(r'# \d+ "(.*?)"')
DEFINE = re.compile(r"#define (\w+)(\(?)(.*)")
PREPROCESS = {
    "cuda": ["-arch=sm_90", "-std=c++17", "-E", "-Xcompiler", "-dD", "-w"],
    "hip": ["-x", "hip", "--offload-arch=gfx942", "--cuda-host-only", "-std=c++17", "-E", "-dD", "-w", "-DHIPBLAS_V2"],
}
VENDOR_FILE = {
    "cuda": re.compile(r"/targets/[^/]+/include/|/cuda[^/]*/include/|/include/(cub/|thrust/|nccl)"),
    "hip": re.compile(r"/include/(hip|roc|rccl|thrust)|/__clang_(hip|cuda)"),
}


@dataclass
class Sdk:
    vendor: str
    version: str
    compiler: str
    declarations: dict[str, Declaration] = field(default_factory=dict)
    header_of: dict[str, str] = field(default_factory=dict)
    files_read: dict[str, set[str]] = field(default_factory=dict)
    system_words: set[str] = field(default_factory=set)

    def read(self, header: str) -> None:
        """This adds what `header` declares. A name belongs to the first header that was found to declare it."""
        output = self.preprocess(header)
        if output is None:
            return
        code, macros = self.vendor_text(header, output)
        found = scan(code)
        for name, body in macros.items():
            found[name] = macro_declaration(name, body, found, macros)
        for name, declaration in found.items():
            if name not in self.declarations:
                self.declarations[name] = declaration
                self.header_of[name] = header

    def preprocess(self, header: str) -> str | None:
        """The result is None where this SDK lacks the header."""
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "input.cu")
            # nvcc includes its runtime unasked, and HIP's headers expect the same.
            prelude = "#include <hip/hip_runtime.h>\n" if self.vendor == "hip" else ""
            source.write_text(f"{prelude}#if !__has_include(<{header}>)\n#error absent\n#endif\n#include <{header}>\n")
            command = [self.compiler, *PREPROCESS[self.vendor], str(source)]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if result.returncode and "absent" not in result.stderr:
            raise SystemExit(f"{self.vendor} {self.version} cannot read <{header}>:\n{result.stderr}")
        return None if result.returncode else result.stdout

    def vendor_text(self, header: str, output: str) -> tuple[str, dict[str, str | None]]:
        """This separates the vendor's code and macros from the system's. A macro with parameters has no body."""
        code: list[str] = []
        system: list[str] = []
        macros: dict[str, str | None] = {}
        files = self.files_read.setdefault(header, set())
        in_vendor_file = False
        # HIP gives a revised struct a suffix, and hides it again with a macro.
        for line in re.sub(r"(?m)^#define \w+ \w+R0600$|R0600", "", output).splitlines():
            if marker := LINE_MARKER.match(line):
                in_vendor_file = bool(VENDOR_FILE[self.vendor].search(marker[1]))
                files.add(marker[1])
            elif not in_vendor_file:
                system.append(line)
            elif define := DEFINE.match(line):
                macros[define[1]] = None if define[2] else define[3].strip()
            elif line.startswith("#undef "):
                macros.pop(line.split()[1], None)
            elif not line.lstrip().startswith("#"):
                code.append(line)
        self.system_words.update(re.findall(r"\w+", "\n".join(system)))
        return "\n".join(code), macros

    def provides(self, header: str, other: str) -> bool:
        return any(re.search(rf"/(include|cccl)/{re.escape(other)}$", file) for file in self.files_read[header])

    def header_files(self, anchor: str) -> set[str]:
        """This lists every header in the top-level folder of `anchor`, under the include folder that holds it."""
        path = next(file for file in self.files_read[anchor] if file.endswith("/" + anchor))
        # A compiler that runs inside an unpacked Debian root names paths inside that root.
        inside_root = Path(self.compiler).parent.parent / "root" / path.lstrip("/")
        include = Path((str(inside_root) if inside_root.exists() else path).removesuffix(anchor))
        files = (include / Path(anchor).parts[0]).rglob("*")
        return {file.relative_to(include).as_posix() for file in files if file.is_file()}


def macro_declaration(
    name: str, body: str | None, found: dict[str, Declaration], macros: dict[str, str | None]
) -> Declaration:
    if body is None:
        return Declaration(name, "macro")
    if not body:
        return Declaration(name, "guard")
    # `#define cuMemAlloc __CUDA_API_PTDS(cuMemAlloc_v2)` names a function as surely as a plain alias does.
    target = re.sub(r"^__\w+\((\w+)\)$", r"\1", body)
    if target not in found and macros.get(target):
        target = str(macros[target])
    if aliased := found.get(target):
        return replace(aliased, name=name, alias_of=target)
    return Declaration(name, "constant", value=Scanner(found).evaluate(nest(body)))


@cache
def compiler_of(toolchain: str) -> str:
    script = Path(__file__).resolve().parents[2] / "scripts" / "toolchain"
    return subprocess.run([script, toolchain], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def read_sdk(toolchain: str, libraries: tuple[str, ...] = ()) -> Sdk:
    """This reads the headers of the given libraries, or of all if none is given."""
    maker, version = toolchain.split("-")
    sdk = Sdk("cuda" if maker == "cuda" else "hip", version, compiler_of(toolchain))
    for library in tomllib.loads(Path(__file__).with_name("libraries.toml").read_text())["library"]:
        for header in library[sdk.vendor] if not libraries or library["name"] in libraries else []:
            sdk.read(header)
    return sdk
