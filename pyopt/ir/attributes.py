"""The root of all compile-time data, and the attributes that need no type.

Attributes are immutable and interned: make one with its class's `get`, and compare with `is`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, TypeVar
from weakref import WeakValueDictionary

from mypy_extensions import mypyc_attr

A = TypeVar("A", bound="Attribute")

# Formats a nested attribute. The printer passes one that knows aliases; `str` knows none.
Show = Callable[["Attribute"], str]

_interned: Final[dict[tuple[object, ...], Any]] = {}
_in_use: Final[WeakValueDictionary[tuple[object, ...], Any]] = WeakValueDictionary()


def intern(kind: type[A], *fields: object) -> A:
    """The one instance of `kind` with these fields."""
    key = (kind, *fields)
    found: A | None = _interned.get(key)
    if found is None:
        found = _interned.setdefault(key, kind(*fields))
    return found


def intern_weakly(kind: type[A], *fields: object) -> A:
    """The same, for what may be large or hold something large: it is freed with its last user."""
    key = (kind, *fields)
    found: A | None = _in_use.get(key)
    if found is None:
        found = _in_use.setdefault(key, kind(*fields))
    return found


@mypyc_attr(allow_interpreted_subclasses=True, weakrefs=True)
class Attribute:
    __slots__ = ("__weakref__",)

    def to_text(self, show: Show) -> str:
        """The attribute's text, with the attributes inside it formatted by `show`."""
        raise NotImplementedError

    def format_bare(self) -> str | None:
        """The text without a type, for the attributes whose type may be left out in a list."""
        return None

    def nested(self) -> Iterable[Attribute]:
        """The attributes inside it, among which there may be references to symbols."""
        return ()

    def alias(self) -> str | None:
        """The stem of the name under which the printer defines this at the top of the file."""
        return None

    def __str__(self) -> str:
        return self.to_text(str)

    def __repr__(self) -> str:
        return self.to_text(str)


class UnitAttr(Attribute):
    __slots__ = ()

    def to_text(self, show: Show) -> str:
        return "unit"


UNIT: Final = UnitAttr()


class StringAttr(Attribute):
    __slots__ = ("value", "type")

    def __init__(self, value: str, type: Attribute | None) -> None:
        self.value = value
        self.type = type

    @staticmethod
    def get(value: str, type: Attribute | None = None) -> StringAttr:
        return intern_weakly(StringAttr, value, type)

    def to_text(self, show: Show) -> str:
        return quote(self.value) + (f" : {show(self.type)}" if self.type else "")


class SymbolRefAttr(Attribute):
    """`@outer::@inner`"""

    __slots__ = ("path",)

    def __init__(self, path: tuple[str, ...]) -> None:
        self.path = path

    @staticmethod
    def get(*path: str) -> SymbolRefAttr:
        return intern(SymbolRefAttr, path)

    @property
    def value(self) -> str:
        return self.path[-1]

    def to_text(self, show: Show) -> str:
        return "::".join([format_symbol(name) for name in self.path])


class ArrayAttr(Attribute):
    __slots__ = ("items",)

    def __init__(self, items: tuple[Attribute, ...]) -> None:
        self.items = items

    @staticmethod
    def get(items: Iterable[Attribute]) -> ArrayAttr:
        return intern_weakly(ArrayAttr, tuple(items))

    def to_text(self, show: Show) -> str:
        return "[" + ", ".join([item.format_bare() or show(item) for item in self.items]) + "]"

    def nested(self) -> Iterable[Attribute]:
        return self.items


class DictionaryAttr(Attribute):
    __slots__ = ("entries",)

    def __init__(self, entries: tuple[tuple[str, Attribute], ...]) -> None:
        self.entries = dict(entries)

    @staticmethod
    def get(entries: Mapping[str, Attribute]) -> DictionaryAttr:
        return intern_weakly(DictionaryAttr, tuple(sorted(entries.items())))

    def to_text(self, show: Show) -> str:
        return format_entries(self.entries.items(), show)

    def nested(self) -> Iterable[Attribute]:
        return self.entries.values()


class DistinctAttr(Attribute):
    """An attribute equal only to itself, so never interned. The printer numbers them."""

    __slots__ = ("referent",)

    def __init__(self, referent: Attribute) -> None:
        self.referent = referent

    def to_text(self, show: Show) -> str:
        return self.format_numbered(0, show)

    def nested(self) -> Iterable[Attribute]:
        return [self.referent]

    def format_numbered(self, number: int, show: Show) -> str:
        return f"distinct[{number}]<{'' if self.referent is UNIT else show(self.referent)}>"

    def alias(self) -> str | None:
        return None if self.referent is UNIT else "distinct"


# Marks where a part belongs in the text of a foreign attribute or type; no input decodes to it.
HOLE: Final = chr(0xD802)

_SYMBOL: Final = re.compile(r'@(?:([A-Za-z_][\w$.]*)|"([^"]*)")', re.ASCII)


class OpaqueAttr(Attribute):
    """An attribute of a dialect that pyopt does not know, kept as written."""

    __slots__ = ("text", "type", "parts")

    def __init__(self, text: str, type: Attribute | None, parts: tuple[Attribute, ...]) -> None:
        self.text = text
        self.type = type
        self.parts = parts  # one for each `HOLE`

    @staticmethod
    def get(
        text: str, type: Attribute | None = None, parts: Iterable[Attribute] = ()
    ) -> OpaqueAttr:
        return intern_weakly(OpaqueAttr, text, type, tuple(parts))

    def to_text(self, show: Show) -> str:
        text = fill_holes(self.text, self.parts, show)
        return f"{text} : {show(self.type)}" if self.type else text

    def nested(self) -> Iterable[Attribute]:
        """Whatever in its text looks like a symbol may be one."""
        names = [bare or quoted for bare, quoted in _SYMBOL.findall(self.text)]
        return [*self.parts, *[SymbolRefAttr.get(name) for name in names]]

    def alias(self) -> str | None:
        return "sparse" if self.text.startswith("#sparse_tensor.encoding") else None


def fill_holes(text: str, parts: Iterable[Attribute], show: Show) -> str:
    first, *rest = text.split(HOLE)
    return first + "".join([show(part) + after for part, after in zip(parts, rest)])


_BARE_NAME: Final = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_UNPRINTABLE: Final = re.compile(r"[^ !#-\[\]-~]")


def _escape(match: re.Match[str]) -> str:
    if match[0] == "\\":
        return "\\\\"
    return "".join([f"\\{byte:02X}" for byte in match[0].encode("utf-8", "surrogateescape")])


def quote(text: str) -> str:
    return '"' + _UNPRINTABLE.sub(_escape, text) + '"'


def format_name(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quote(name)


def format_symbol(name: str) -> str:
    return "@" + (format_name(name) if name else "<<INVALID EMPTY SYMBOL>>")


def format_entries(entries: Iterable[tuple[str, Attribute]], show: Show) -> str:
    """`{a = 1 : i32, flag}`"""
    parts = [
        format_name(name) if value is UNIT else f"{format_name(name)} = {show(value)}"
        for name, value in entries
    ]
    return "{" + ", ".join(parts) + "}"
