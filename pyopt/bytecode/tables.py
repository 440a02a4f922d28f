"""The tables of a file that is being read. An attribute or type is decoded at its first use.

Entries share their parts, so a small file could stand for a terabyte of text or nest without end.
Each is therefore measured as it is decoded, against the limits that text has.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Final, NamedTuple, TypeVar

from pyopt.bytecode.builtin_attributes import BUILTIN_ROWS
from pyopt.bytecode.builtin_types import TYPE_ROWS
from pyopt.bytecode.codecs import Invalid, Row, rows_of
from pyopt.bytecode.encoding import (
    DIALECT_VERSIONS,
    NATIVE_PROPERTIES,
    OPTIONAL_ARGUMENT_LOCATIONS,
    Input,
    Section,
)
from pyopt.bytecode.text import parse_all
from pyopt.ir.attributes import Attribute, DistinctAttr, quote
from pyopt.ir.elements import Resource
from pyopt.ir.types import Type
from pyopt.syntax.limits import MAX_EXPANSION, MAX_NESTING
from pyopt.syntax.parser import Parser

T = TypeVar("T")

WAY_OUT: Final = "`mlir-opt --mlir-print-op-generic` turns the file into text that pyopt reads"
_DISTINCT: Final = re.compile(r"distinct\[([0-9]{1,20})\]")
_DISTINCT_CODE: Final = [row.kind for row in BUILTIN_ROWS].index(DistinctAttr)
_SHORT: Final = 1000  # bytes; however often such an entry is used, it does no harm
_MOST_COPIES: Final = 4  # of the file that may be printed beyond the limit: weights are shared


class OpName(NamedTuple):
    name: str
    was_registered: bool


class _Entry:
    __slots__ = ("dialect", "is_binary", "data", "value", "size", "depth")

    def __init__(self, dialect: str, is_binary: bool, data: Input) -> None:
        self.dialect = dialect
        self.is_binary = is_binary
        self.data = data
        self.value: Any = None
        self.size = data.end - data.pos  # once decoded, with all its parts written out
        self.depth = 0


def pick(r: Input, items: Sequence[T], number: int, noun: str) -> T:
    if number >= len(items):
        raise r.error(f"invalid {noun} index: {number}")
    return items[number]


class Tables:
    def __init__(
        self, sections: dict[Section, Input], version: int, allow_unregistered: bool, is_ours: bool
    ) -> None:
        self.version = version
        self.allow_unregistered = allow_unregistered
        self.is_ours = is_ours
        self.strings = _read_strings(sections[Section.STRINGS])
        self.dialects: list[str] = []
        self.op_names: list[OpName] = []
        self.resources: list[Resource | None] = []  # None for those of other dialects than builtin
        self.long_types: dict[Type, int] = {}
        self.spent = 0  # bytes that the uses of long entries stand for
        self._allowance = MAX_EXPANSION + _MOST_COPIES * len(sections[Section.IR].data)
        self._open: list[_Entry] = []  # being decoded, outermost first
        self._read_dialects(sections[Section.DIALECTS])

        offsets, data = sections[Section.ENTRY_OFFSETS], sections[Section.ENTRIES]
        num_attributes, num_types = offsets.varint(), offsets.varint()
        entries: list[_Entry] = []
        for dialect in offsets.by_dialect():
            size, is_binary = offsets.flagged()
            entries.append(_Entry(self.dialect(offsets, dialect), is_binary, data.part(size)))
        if len(entries) != num_attributes + num_types:
            raise offsets.error("the number of attributes and types is not the one announced")
        self._attributes, self._types = entries[:num_attributes], entries[num_attributes:]

        r = sections.get(Section.PROPERTIES)
        self.properties = [r.part(r.varint()) for _ in r.items()] if r else []

    def _read_dialects(self, r: Input) -> None:
        for _ in r.items():
            name, has_version = r.flagged() if self.version >= DIALECT_VERSIONS else (r.varint(), 0)
            self.dialects.append(self.string(r, name))
            if has_version:
                r.section_of(Section.DIALECT_VERSION)
        if self.version >= OPTIONAL_ARGUMENT_LOCATIONS:
            r.varint()  # the number of names
        for number in r.by_dialect():
            dialect, has_flag = self.dialect(r, number), self.version >= NATIVE_PROPERTIES
            name, was_registered = r.flagged() if has_flag else (r.varint(), False)
            suffix = self.string(r, name)
            self.op_names.append(
                OpName(f"{dialect}.{suffix}" if suffix else dialect, was_registered)
            )

    # Looking up. `r` is where the number stands.

    def dialect(self, r: Input, number: int) -> str:
        name = pick(r, self.dialects, number, "dialect")
        self.spend(r, len(name))
        return name

    def string(self, r: Input, number: int) -> str:
        text = pick(r, self.strings, number, "string")
        if self._open:
            self._open[-1].size += len(text)
        else:
            self.spend(r, len(text))
        return text

    def resource(self, r: Input, number: int) -> Resource:
        resource = pick(r, self.resources, number, "resource")
        if resource is None:
            raise r.error("expected a resource of the builtin dialect")
        self._open[-1].size += len(resource.name)
        return resource

    def type(self, r: Input, number: int) -> Type:
        entry = pick(r, self._types, number, "type")
        type: Type = self._use(r, entry, is_type=True)
        if entry.size > _SHORT:
            self.long_types[type] = entry.size
        return type

    def attribute(self, r: Input, number: int, kinds: tuple[Any, ...] = (Attribute,)) -> Any:
        attr = self._use(r, pick(r, self._attributes, number, "attribute"), is_type=False)
        if not isinstance(attr, kinds):
            raise r.error(f"expected a {kinds[0].__name__}, but got a {type(attr).__name__}")
        return attr

    def spend(self, r: Input, size: int) -> None:
        """Count one more use of something that is printed each time."""
        if size > _SHORT:
            self.spent += size
            self._require_room(r, self.spent)

    def _require_room(self, r: Input, size: int) -> None:
        if size > self._allowance:
            raise r.error(f"it stands for more text than the limit of {MAX_EXPANSION >> 20} MiB")

    # Decoding

    def _use(self, r: Input, entry: _Entry, is_type: bool) -> Any:
        if entry.value is None:
            self._decode(r, entry, is_type)
        if self._open:
            user = self._open[-1]
            user.size += entry.size
            user.depth = max(user.depth, entry.depth + 1)
            self._require_room(r, user.size)
        elif entry.size > _SHORT and not entry.value.alias():
            self.spend(r, entry.size)
        return entry.value

    def _decode(self, r: Input, entry: _Entry, is_type: bool) -> None:
        if len(self._open) <= MAX_NESTING:
            data, noun = entry.data.copy(), "type" if is_type else "attribute"
            self._open.append(entry)
            try:
                decode = self._from_binary if entry.is_binary else self._from_text
                entry.value = decode(data, entry.dialect, is_type)
            except Invalid as fault:
                raise entry.data.error(f"invalid {noun}: {fault}") from None
            self._open.pop()
            data.finish(f"the {noun}")
            self._require_room(r, entry.size)
        if entry.value is None or entry.depth > MAX_NESTING:
            raise r.error(f"nesting is circular, or deeper than the limit of {MAX_NESTING}")

    def _from_text(self, r: Input, dialect: str, is_type: bool) -> Attribute:
        text = r.null_terminated()

        def parse(p: Parser) -> Attribute:
            # mlir-opt numbers them afresh in each entry, which loses whether two are the same.
            for number in map(int, _DISTINCT.findall(text) if self.is_ours else ()):
                if self._is_distinct(number):  # a string or opaque text may have any number
                    p.distinct[number] = self.attribute(r, number)
            if "dense_resource" in p.tokens:
                p.resources.update({blob.name: blob for blob in self.resources if blob})
            return p.type() if is_type else p.attribute()

        return parse_all(text, parse, self.allow_unregistered)

    def _is_distinct(self, number: int) -> bool:
        return any(
            entry.is_binary
            and (entry.dialect, entry.data.copy().varint()) == ("builtin", _DISTINCT_CODE)
            for entry in self._attributes[number : number + 1]
        )

    def _from_binary(self, r: Input, dialect: str, is_type: bool) -> Attribute:
        rows: Sequence[Row]
        if dialect == "builtin":
            rows = TYPE_ROWS if is_type else BUILTIN_ROWS
        else:
            rows = () if is_type else rows_of(dialect)
        if not rows:
            raise r.error(f"pyopt lacks the encodings of the dialect {quote(dialect)}; {WAY_OUT}")
        row = pick(r, rows, r.varint(), "encoding")
        return row.make(*[codec.read(r, self) for codec in row.codecs])


def _read_strings(r: Input) -> list[str]:
    """Their sizes come first, the last string's first. Each ends in a null byte."""
    sizes = [r.varint() for _ in r.items()]
    strings = [r.raw(size)[:-1].decode("utf-8", "surrogateescape") for size in reversed(sizes)]
    r.finish("the strings")
    return strings
