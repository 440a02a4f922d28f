"""The tables of a file that is being written. Each item gets its number at its first use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Final, TypeVar

from pyopt.bytecode.builtin_attributes import BUILTIN_ROWS
from pyopt.bytecode.builtin_types import TYPE_ROWS
from pyopt.bytecode.codecs import Row, rows_of, several
from pyopt.bytecode.encoding import (
    DIALECT_VERSIONS,
    NATIVE_PROPERTIES,
    OPTIONAL_ARGUMENT_LOCATIONS,
    Output,
    Section,
)
from pyopt.ir.attributes import Attribute, DistinctAttr
from pyopt.ir.elements import DenseResourceAttr, Resource
from pyopt.ir.locations import Location
from pyopt.ir.types import Type

T = TypeVar("T")

_DIALECT: Final = re.compile(r"[#!]([\w$]+)")


def _number(table: dict[T, int], item: T) -> int:
    return table.setdefault(item, len(table))


class Numbering:
    def __init__(self, version: int) -> None:
        self.version = version
        self.resources: dict[Resource, int] = {}
        self._strings: dict[str, int] = {}
        self._dialects: dict[str, int] = {}
        self._op_names: dict[tuple[str, bool], int] = {}
        self._attributes: dict[Attribute, int] = {}
        self._types: dict[Attribute, int] = {}
        self._properties: dict[bytes, int] = {}
        # For each attribute and then each type: its dialect, whether it is binary, and its bytes.
        self._entries: tuple[list[tuple[int, bool, Output]], ...] = [], []

    def string(self, text: str) -> int:
        return _number(self._strings, text)

    def dialect(self, name: str) -> int:
        return _number(self._dialects, name)

    def op_name(self, name: str, is_registered: bool) -> int:
        return _number(self._op_names, (name, is_registered))

    def resource(self, resource: Resource) -> int:
        return _number(self.resources, resource)

    def properties(self, encoded: Output) -> int:
        return _number(self._properties, bytes(encoded))

    def attribute(self, attr: Attribute) -> int:
        attr = attr.resolve() if isinstance(attr, Location) else attr
        if attr not in self._attributes:
            self._entries[0].append(self._encode(attr, BUILTIN_ROWS))
        return _number(self._attributes, attr)

    def type(self, type: Type) -> int:
        if type not in self._types:
            self._entries[1].append(self._encode(type, TYPE_ROWS))
        return _number(self._types, type)

    def _encode(self, attr: Attribute, builtin: Sequence[Row]) -> tuple[int, bool, Output]:
        w = Output()
        if self._write_row(w, attr, builtin):
            return self.dialect("builtin"), True, w
        prefix = _DIALECT.match(attr.to_text(lambda part: ""))
        dialect = prefix[1] if prefix else "builtin"
        if not isinstance(attr, Type) and self._write_row(w, attr, rows_of(dialect)):
            return self.dialect(dialect), True, w
        w.null_terminated(self._format(attr))
        return self.dialect(dialect), False, w

    def _format(self, attr: Attribute) -> str:
        """A `distinct` is numbered as its own entry, so that pyopt can tell it in any other."""
        if isinstance(attr, DistinctAttr):
            return attr.format_numbered(self.attribute(attr), self._format)
        if isinstance(attr, DenseResourceAttr):
            self.resource(attr.resource)
        return attr.to_text(self._format)

    def _write_row(self, w: Output, attr: Attribute, rows: Sequence[Row]) -> bool:
        for code, row in enumerate(rows):
            parts = row.parts(attr) if isinstance(attr, row.kind) else None
            if parts is not None:
                w.varint(code)
                several(*row.codecs).write(w, self, parts)
                return True
        return False

    # The sections, once all else is written

    def sections(self) -> dict[Section, Output]:
        entries, offsets, properties = Output(), Output(), Output()
        for table in self._entries:
            offsets.varint(len(table))
        for table in self._entries:
            entries.extend(b"".join([data for _, _, data in table]))
            _by_dialect(offsets, [(d, len(data) << 1 | binary) for d, binary, data in table])
        properties.varint(len(self._properties))
        for encoded in self._properties:
            properties.blob(encoded)
        sections = {
            Section.DIALECTS: self._dialect_section(),
            Section.ENTRY_OFFSETS: offsets,
            Section.ENTRIES: entries,
            Section.STRINGS: self._string_section(),
        }
        return sections | (
            {Section.PROPERTIES: properties} if self.version >= NATIVE_PROPERTIES else {}
        )

    def _dialect_section(self) -> Output:
        names: list[tuple[int, int]] = []
        for name, is_registered in self._op_names:
            dialect, _, suffix = name.partition(".")
            number = self.string(suffix)
            flagged = number << 1 | is_registered if self.version >= NATIVE_PROPERTIES else number
            names.append((self.dialect(dialect if suffix else name), flagged))
        w = Output()
        w.varint(len(self._dialects))
        for dialect in self._dialects:
            w.varint(self.string(dialect) << (self.version >= DIALECT_VERSIONS))
        if self.version >= OPTIONAL_ARGUMENT_LOCATIONS:
            w.varint(len(names))
        _by_dialect(w, names)
        return w

    def _string_section(self) -> Output:
        w = Output()
        encoded = [text.encode("utf-8", "surrogateescape") + b"\0" for text in self._strings]
        for number in [len(encoded), *map(len, reversed(encoded))]:
            w.varint(number)
        w.extend(b"".join(encoded))
        return w


def _by_dialect(w: Output, items: Iterable[tuple[int, int]]) -> None:
    for dialect, run in groupby(items, lambda item: item[0]):
        numbers = [number for _, number in run]
        for number in [dialect, len(numbers), *numbers]:
            w.varint(number)
