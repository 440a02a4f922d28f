"""The dlti dialect: attributes that describe a target, chiefly its data layout.

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32, "dlti.endianness" = "big">} {...}
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from pyopt.dialects.builtin import MODULE
from pyopt.dialects.dlti.layout import entry_fault
from pyopt.ir.attributes import Attribute, Show, StringAttr, intern
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.types import Type
from pyopt.syntax.type_parser import DIALECT_PARSERS

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser

__all__ = ["EntriesAttr", "FunctionPointerAlignmentAttr", "data_layout"]

Key = Type | StringAttr


class EntryAttr(Attribute):
    __slots__ = ("key", "value")

    def __init__(self, key: Key, value: Attribute) -> None:
        self.key = key
        self.value = value

    def to_text(self, show: Show) -> str:
        return f"#dlti.dl_entry<{show(self.key)}, {show(self.value)}>"


class EntriesAttr(Attribute):
    """Values by type or by name. The `mnemonic` says what they describe."""

    __slots__ = ("mnemonic", "entries")

    def __init__(self, mnemonic: str, entries: tuple[tuple[Key, Attribute], ...]) -> None:
        self.mnemonic = mnemonic
        self.entries = dict(entries)

    def to_text(self, show: Show) -> str:
        entries = [f"{show(key)} = {show(value)}" for key, value in self.entries.items()]
        return f"#dlti.{self.mnemonic}<{', '.join(entries)}>"


class FunctionPointerAlignmentAttr(Attribute):
    __slots__ = ("alignment", "depends_on_function")

    def __init__(self, alignment: int, depends_on_function: bool) -> None:
        self.alignment = alignment
        self.depends_on_function = depends_on_function

    def to_text(self, show: Show) -> str:
        dependent = f"function_dependent = {str(self.depends_on_function).lower()}"
        return f"#dlti.function_pointer_alignment<{self.alignment}, {dependent}>"


def _is(attr: Attribute, mnemonic: str) -> bool:
    return isinstance(attr, EntriesAttr) and attr.mnemonic == mnemonic


def _layouts(op: Operation) -> list[EntriesAttr]:
    return [a for a in op.attrs.values() if isinstance(a, EntriesAttr) and a.mnemonic == "dl_spec"]


def data_layout(op: Operation) -> dict[Key, Attribute]:
    """The entries that hold at `op`. Those of an inner module override those of an outer."""
    scopes = [op, *op.ancestors()][::-1]
    return {k: v for scope in scopes for spec in _layouts(scope) for k, v in spec.entries.items()}


@MODULE.verifier
def verify_layout(module: Operation) -> None:
    for spec in _layouts(module):
        for key, value in spec.entries.items():
            if fault := entry_fault(key, value):
                raise error(module.loc, fault.replace("{entry}", str(EntryAttr(key, value))))


def _key(p: Parser) -> Key:
    if not (p.at_type() or p.at_string()):
        raise p.syntax_error("expected a type or a quoted string")
    return p.type() if p.at_type() else StringAttr.get(p.string())


def _entry(p: Parser) -> EntryAttr:
    p.expect("<")
    key = _key(p)
    p.expect(",")
    value = p.attribute()
    p.expect(">")
    return intern(EntryAttr, key, value)


def _entries(mnemonic: str, p: Parser) -> EntriesAttr:
    at, may_be_type = p.pos, mnemonic in ("dl_spec", "map")

    def entry() -> tuple[Key, Attribute]:
        if p.at_string() or (may_be_type and p.at_type()):
            key = _key(p)
            p.expect("=")
            return key, p.attribute()
        start, attr = p.pos, p.attribute()
        if not isinstance(attr, EntryAttr):
            raise p.syntax_error("invalid kind of attribute specified", start)
        return attr.key, attr.value

    entries, seen = p.delimited("<>", entry), set()
    if not entries and not may_be_type:
        raise p.syntax_error("no DLTI entries provided", at)
    for key, value in entries:
        if fault := _fault(mnemonic, key, value, key in seen):
            raise p.syntax_error(fault, at)
        seen.add(key)
    return intern(EntriesAttr, mnemonic, tuple(entries))


def _fault(mnemonic: str, key: Key, value: Attribute, is_repeated: bool) -> str | None:
    is_system = mnemonic == "target_system_spec"
    if isinstance(key, Type) and mnemonic.startswith("target"):
        return f"type as DLTI key is not allowed: '{key}'"
    if key is StringAttr.get(""):
        return "empty string as DLTI key is not allowed"
    if is_system and not _is(value, "target_device_spec"):
        return f"value associated with key {key} is not a DLTI device spec"
    if is_repeated:
        return f"repeated {f'device ID in dlti.{mnemonic}' if is_system else 'DLTI key'}: {key}"
    return None


def _function_pointer_alignment(p: Parser) -> FunctionPointerAlignmentAttr:
    p.expect("<")
    alignment = p.unsigned(64, "expected integer value")
    for token in (",", "function_dependent", "="):
        p.expect(token)
    is_dependent = p.accept("true")
    if not is_dependent:
        p.expect("false")
    p.expect(">")
    return intern(FunctionPointerAlignmentAttr, alignment, is_dependent)


_COLLECTIONS: Final = ("dl_spec", "map", "target_system_spec", "target_device_spec")
DIALECT_PARSERS.update({f"#dlti.{name}": partial(_entries, name) for name in _COLLECTIONS})
DIALECT_PARSERS["#dlti.dl_entry"] = _entry
DIALECT_PARSERS["#dlti.function_pointer_alignment"] = _function_pointer_alignment
