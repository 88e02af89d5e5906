"""This module reads the namespace-scope declarations out of preprocessed C++."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[A-Za-z_]\w*|\d[\w.']*|::|\.\.\.|<<|->|\S""")
CLOSERS = {"(": ")", "[": "]", "{": "}"}
ANNOTATIONS = {"__attribute__", "__attribute", "__declspec", "alignas", "noexcept", "throw", "__asm__", "asm"}
NOISE = {"extern", "static", "inline", "__inline__", "__inline", "constexpr", "__extension__", "__restrict__"}
NOISE |= {"__restrict", "typename", "final", '"C"', '"C++"'}
TAGS = {"struct", "class", "union", "enum"}
OPERATORS: dict[str, Callable[[int, int], int]] = {"<<": operator.lshift, "|": operator.or_, "+": operator.add}
BUILTIN = {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"}


@dataclass
class Group:
    """A group is a token range in brackets."""

    opener: str
    items: list["str | Group"]


Item = str | Group


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str = ""
    default: str = ""


@dataclass(frozen=True)
class Signature:
    result: str
    parameters: tuple[Parameter, ...]
    template: tuple[str, ...] = ()
    device_only: bool = False
    on_device: bool = False

    def arities(self) -> range:
        return range(sum(not p.default for p in self.parameters), len(self.parameters) + 1)


@dataclass
class Declaration:
    name: str
    kind: str
    deprecated: bool = False
    signatures: list[Signature] = field(default_factory=list)
    alias_of: str = ""
    members: list[str] = field(default_factory=list)
    member_types: dict[str, str] = field(default_factory=dict)
    is_enum: bool = False
    is_tag: bool = False
    keyword: str = ""
    has_typedef: bool = False
    enum: str = ""
    value: int | None = None


def nest(text: str) -> list[Item]:
    stack: list[list[Item]] = [[]]
    for token in TOKEN.findall(text):
        if token in CLOSERS:
            group = Group(token, [])
            stack[-1].append(group)
            stack.append(group.items)
        elif token in ")]}" and len(stack) > 1:
            stack.pop()
        else:
            stack[-1].append(token)
    return stack[0]


def spell(items: list[Item]) -> str:
    parts = (i if isinstance(i, str) else i.opener + spell(i.items) + CLOSERS[i.opener] for i in items)
    return re.sub(r"(?<=[*&<(]) | (?=[,>\[])| ?(::) ?", r"\1", " ".join(parts))


def is_name(item: Item | None) -> bool:
    return isinstance(item, str) and item.isidentifier()


def is_group(item: Item | None, opener: str) -> bool:
    return isinstance(item, Group) and item.opener == opener


def split_commas(items: list[Item], angles: bool = True) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    depth = 0
    for item in items:
        if angles:
            depth = max(0, depth + (item == "<") - (item == ">"))
        if item == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(item)
    return [part for part in parts if part]


def without_annotations(items: list[Item]) -> tuple[list[Item], str]:
    """This returns the items that matter to a type, and the text of the attributes among the rest."""
    kept: list[Item] = []
    notes = ""
    previous: Item = ""
    for item in items:
        if isinstance(item, Group):
            double_bracket = item.opener == "[" and item.items and is_group(item.items[0], "[")
            if double_bracket or (item.opener == "(" and isinstance(previous, str) and previous in ANNOTATIONS):
                notes += spell([item])
            else:
                kept.append(item)
        elif item not in ANNOTATIONS and item not in NOISE:
            kept.append(item)
        previous = item
    return kept, notes


def statements(items: list[Item]) -> Iterator[list[Item]]:
    current: list[Item] = []
    for item in items:
        if item == ";":
            yield current
            current = []
            continue
        current.append(item)
        if is_group(item, "{"):
            head = without_template(without_annotations(current[:-1])[0])[0]
            first = head[0] if head else ""
            if not (isinstance(first, str) and first in TAGS | {"typedef"}) or is_group(head[-1], "("):
                yield current
                current = []


def without_template(items: list[Item]) -> tuple[list[Item], tuple[str, ...]]:
    if items[:2] != ["template", "<"]:
        return items, ()
    depth = 0
    for index, item in enumerate(items):
        depth += (item == "<") - (item == ">")
        if item == ">" and not depth:
            names = tuple(spell(part).removeprefix("class ") for part in split_commas(items[2:index]))
            return items[index + 1 :], names or ("",)
    return [], ()


def declarator(items: list[Item]) -> Parameter:
    """This splits `const float *const A[] = 0` into its type, name and default."""
    items = without_annotations(items)[0]
    default = ""
    if "=" in items:
        items, default = items[: items.index("=")], spell(items[items.index("=") + 1 :])
    items = [i for i in items if not (isinstance(i, str) and i in TAGS)]
    for item in items:
        if isinstance(item, Group) and item.opener == "(" and item.items[:1] == ["*"]:
            pointer = item.items[-1] if is_name(item.items[-1]) else ""
            return Parameter(spell([Group("(", ["*"]) if i is item else i for i in items]), str(pointer), default)
    stars: list[Item] = []
    while items and is_group(items[-1], "["):
        items, stars = items[:-1], ["*"]
    names = [i for i in items if is_name(i) and i not in ("const", "volatile")]
    last = items[-1] if items else ""
    if len(names) > 1 and is_name(last) and last not in (*BUILTIN, "const") and items[-2] != "::":
        return Parameter(spell(items[:-1] + stars), str(last), default)
    return Parameter(spell(items + stars), "", default)


class Scanner:
    """A scanner collects declarations by their qualified names."""

    def __init__(self, found: dict[str, Declaration]) -> None:
        self.found = found

    def scan(self, items: list[Item], scope: str = "") -> None:
        for statement in statements(items):
            self.statement(statement, scope)

    def declare(self, name: str, kind: str, notes: str = "") -> Declaration:
        declaration = self.found.setdefault(name, Declaration(name, kind))
        declaration.deprecated |= "deprecated" in notes
        return declaration

    def statement(self, raw: list[Item], scope: str) -> None:
        items, notes = without_annotations(raw)
        items, template = without_template(items)
        if not items or items[0] in ("static_assert", "template", "friend"):
            return
        first, last = items[0], items[-1]
        is_type_body = is_group(last, "{") and not any(is_group(item, "(") for item in items[-2:])
        if isinstance(last, Group) and last.opener == "{" and (first == "namespace" or len(items) == 1):
            name = spell(items[1:-1])
            if raw[0] == "inline" or re.fullmatch(r"__v\d+", name):  # a version that users never spell
                name = ""
            if name:
                self.declare(scope + name, "namespace")
            self.scan(last.items, f"{scope}{name}::" if name else scope)
        elif first == "using":
            self.using(items, scope, notes)
        elif first == "typedef":
            self.typedef(items[1:], scope, notes)
        elif isinstance(first, str) and first in TAGS and (len(items) <= 3 or is_type_body):
            self.tagged(items, scope, notes)
        else:
            self.function_or_variable(items, scope, notes, template)

    def using(self, items: list[Item], scope: str, notes: str) -> None:
        if items[2:3] == ["="]:
            self.declare(f"{scope}{items[1]}", "type", notes).alias_of = spell(items[3:])
        elif items[1] != "namespace" and scope:
            self.declare(f"{scope}{items[-1]}", "type", notes)

    def typedef(self, items: list[Item], scope: str, notes: str) -> None:
        body = next((index for index, item in enumerate(items) if is_group(item, "{")), None)
        if body is not None:
            head, rest = items[: body + 1], items[body + 1 :]
            unnamed = body == 1 and bool(rest)
            if unnamed:  # it takes the typedef's name
                head = [head[0], next(filter(is_name, rest)), head[1]]
            self.tagged(head, scope, notes, is_tag=not unnamed)
            items = head[:2] + rest
        elif items[0] == "struct":
            self.declare(f"{scope}{items[1]}", "type").is_tag = True
        parts = split_commas(items)
        for part in [parts[0], *(items[:2] + more for more in parts[1:])]:
            alias = declarator(part)
            if alias.name and alias.name != alias.type:
                self.declare(scope + alias.name, "type", notes).alias_of = alias.type
            if alias.name:
                self.declare(scope + alias.name, "type", notes).has_typedef = True

    def tagged(self, items: list[Item], scope: str, notes: str, is_tag: bool = True) -> None:
        is_scoped = items[1] in ("class", "struct")
        name = items[1 + is_scoped]
        declaration = self.declare(f"{scope}{name}", "type", notes) if is_name(name) else Declaration("", "type")
        declaration.is_tag = is_tag
        declaration.keyword = "" if is_scoped or items[0] == "class" else str(items[0])
        body = items[-1]
        if not isinstance(body, Group):
            return
        if items[0] == "enum":
            declaration.is_enum = True
            if not is_scoped:
                self.enumerators(body, declaration, scope)
        elif not scope:
            declaration.member_types = dict(self.fields(body))
            declaration.members = list(declaration.member_types)

    def enumerators(self, body: Group, enum: Declaration, scope: str) -> None:
        value: int | None = -1
        for part in split_commas(body.items, angles=False):
            part, notes = without_annotations(part)
            value = self.evaluate(part[2:]) if part[1:] else None if value is None else value + 1
            constant = self.declare(f"{scope}{part[0]}", "constant", notes)
            constant.enum, constant.value = enum.name, value
            enum.members.append(constant.name)

    def evaluate(self, items: list[Item]) -> int | None:
        match items:
            case [Group(items=inner)]:
                return self.evaluate(inner)
            case [str(token)] if token in self.found:
                return self.found[token].value
            case [str(token)] if re.fullmatch(r"(0[xX][\da-fA-F]+|[1-9]\d*|0)[uUlL]*", token):
                return int(token.rstrip("uUlL"), 0)
            case ["-", operand]:
                value = self.evaluate([operand])
                return None if value is None else -value
            case ["~", operand]:
                value = self.evaluate([operand])
                return None if value is None else ~value
            case [*rest, str(sign), last] if rest and sign in OPERATORS:
                left, right = self.evaluate(rest), self.evaluate([last])
                return None if left is None or right is None else OPERATORS[sign](left, right)
            case [Group(opener="("), *operand]:  # a cast
                return self.evaluate(operand)
        return None

    def fields(self, body: Group) -> Iterator[tuple[str, str]]:
        for statement in statements(body.items):
            items = without_annotations(statement)[0]
            last = items[-1] if items else ""
            if isinstance(last, Group) and last.opener == "{" and items[0] in ("union", "struct"):
                yield from self.fields(last)
            elif items and not any(is_group(item, "(") for item in items) and items[0] not in ("typedef", "using"):
                for part in split_commas(items):
                    stop = next((n for n, item in enumerate(part) if item in (":", "=")), len(part))
                    yield from [(str(it), declarator(part[:stop]).type) for it in part[:stop] if is_name(it)][-1:]

    def function_or_variable(self, items: list[Item], scope: str, notes: str, template: tuple[str, ...]) -> None:
        if "operator" in items:
            return
        for index, item in enumerate(items[1:], 1):
            name = items[index - 1]
            if isinstance(item, Group) and item.opener == "(" and is_name(name) and name != "decltype":
                if index > 1 and items[index - 2] != "::":
                    parts = [] if item.items == ["void"] else split_commas(item.items)
                    device_only = "device" in notes and "host" not in notes
                    result = declarator([*items[: index - 1], "result"]).type
                    signature = Signature(
                        result, tuple(map(declarator, parts)), template, device_only, "device" in notes
                    )
                    self.declare(f"{scope}{name}", "function", notes).signatures.append(signature)
                return
            if item == "=" and "<" not in items[:index]:
                break
        variable = declarator([item for item in items if not is_group(item, "{")])
        if variable.name:
            self.declare(scope + variable.name, "constant", notes)


def scan(text: str) -> dict[str, Declaration]:
    scanner = Scanner({})
    scanner.scan(nest(text))
    return scanner.found
