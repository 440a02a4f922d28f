"""The bottom of the format: its constants, and how numbers and sections are laid out in bytes."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import Final

from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import Location
from pyopt.ir.twos_complement import to_signed

# The version that brought each feature.
DIALECT_VERSIONS: Final = 1
LAZY_LOADING: Final = 2
USE_LIST_ORDERS: Final = 3
OPTIONAL_ARGUMENT_LOCATIONS: Final = 4
NATIVE_PROPERTIES: Final = 5
NATIVE_SEGMENT_SIZES: Final = 6

# The parts that an op has, as bits.
HAS_ATTRS: Final = 1
HAS_RESULTS: Final = 2
HAS_OPERANDS: Final = 4
HAS_SUCCESSORS: Final = 8
HAS_REGIONS: Final = 16
HAS_USE_LIST_ORDERS: Final = 32
HAS_PROPERTIES: Final = 64

_IS_ALIGNED: Final = 0x80
_PADDING: Final = b"\xcb"


class Section(IntEnum):
    STRINGS = 0
    DIALECTS = 1
    ENTRIES = 2  # attributes and types
    ENTRY_OFFSETS = 3
    IR = 4
    RESOURCES = 5
    RESOURCE_OFFSETS = 6
    DIALECT_VERSION = 7
    PROPERTIES = 8

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Input:
    """A cursor on a part of a file. No method reads past `end`, or trusts a count beyond it."""

    __slots__ = ("data", "pos", "end", "origin")

    def __init__(self, data: bytes, pos: int, end: int, origin: Location) -> None:
        self.data = data
        self.pos = pos
        self.end = end
        self.origin = origin

    def error(self, message: str) -> DiagnosticError:
        return error(self.origin, f"cannot read the bytecode at byte {self.pos}: {message}")

    def __bool__(self) -> bool:
        return self.pos < self.end

    def require(self, size: int) -> None:
        if size > self.end - self.pos:
            cause = "the file is cut short" if self.end == len(self.data) else "it is corrupt"
            raise self.error(f"{cause}: expected {size} more bytes, found {self.end - self.pos}")

    def finish(self, noun: str) -> None:
        if self:
            raise self.error(f"unexpected trailing bytes after {noun}")

    def part(self, size: int) -> Input:
        """A cursor on the next `size` bytes, which this one skips."""
        self.require(size)
        self.pos += size
        return Input(self.data, self.pos - size, self.pos, self.origin)

    def copy(self) -> Input:
        return Input(self.data, self.pos, self.end, self.origin)

    def raw(self, size: int) -> bytes:
        return self.data[self.part(size).pos : self.pos]

    def byte(self) -> int:
        if self.pos >= self.end:
            self.require(1)
        self.pos += 1
        return self.data[self.pos - 1]

    def varint(self) -> int:
        """The trailing zeros of the first byte count the bytes that follow it."""
        first = self.byte()
        if first & 1:
            return first >> 1
        if not first:
            return int.from_bytes(self.raw(8), "little")
        size = (first & -first).bit_length()
        return (int.from_bytes(self.raw(size - 1), "little") << 8 | first) >> size

    def signed(self) -> int:
        zigzag = self.varint()
        return zigzag >> 1 ^ -(zigzag & 1)

    def flagged(self) -> tuple[int, bool]:
        value = self.varint()
        return value >> 1, bool(value & 1)

    def items(self, count: int | None = None) -> range:
        """For a list of that length, by default the next number. An item takes a byte or more."""
        count = self.varint() if count is None else count
        self.require(count)
        return range(count)

    def blob(self) -> bytes:
        return self.raw(self.varint())

    def null_terminated(self) -> str:
        end = self.data.find(0, self.pos, self.end)
        text = self.raw((self.end if end < 0 else end) - self.pos + 1)[:-1]
        return text.decode("utf-8", "surrogateescape")

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1 or alignment >> 32:
            raise self.error(f"expected alignment to be a power of two, but got {alignment}")
        if self.raw(-self.pos % alignment).strip(_PADDING):
            raise self.error("expected alignment bytes (0xCB)")

    def section(self) -> tuple[Section, Input]:
        code, size = self.byte(), self.varint()
        if code & ~_IS_ALIGNED >= len(Section):
            raise self.error(f"invalid section ID: {code & ~_IS_ALIGNED}")
        if code & _IS_ALIGNED:
            self.align(self.varint())
        return Section(code & ~_IS_ALIGNED), self.part(size)

    def section_of(self, kind: Section) -> Input:
        found, section = self.section()
        if found is not kind:
            raise section.error(f"expected the {kind} section, but found the {found} section")
        return section

    def by_dialect(self) -> Iterator[int]:
        """For a list in groups up to the end: the number of each item's dialect."""
        while self:
            dialect = self.varint()
            for _ in self.items():
                yield dialect


class Output(bytearray):
    """The counterpart of `Input`. Its start must come to lie at a multiple of `alignment`."""

    alignment = 1

    def varint(self, value: int) -> None:
        if value < 0x80:
            self.append(value << 1 | 1)
        elif value >> 56:
            self.extend(b"\0" + value.to_bytes(8, "little"))
        else:
            size = (value.bit_length() + 6) // 7
            self.extend(((value << 1 | 1) << size - 1).to_bytes(size, "little"))

    def signed(self, value: int) -> None:
        value = to_signed(value, 64)
        self.varint(value << 1 ^ value >> 63)

    def flagged(self, value: int, flag: bool) -> None:
        self.varint(value << 1 | flag)

    def blob(self, data: bytes | bytearray) -> None:
        self.varint(len(data))
        self.extend(data)

    def null_terminated(self, text: str) -> None:
        self.extend(text.encode("utf-8", "surrogateescape") + b"\0")

    def align(self, alignment: int) -> None:
        self.alignment = max(self.alignment, alignment)
        self.extend(_PADDING * (-len(self) % alignment))

    def section(self, kind: Section, content: Output) -> None:
        self.append(kind | _IS_ALIGNED * (content.alignment > 1))
        self.varint(len(content))
        if content.alignment > 1:
            self.varint(content.alignment)
            self.align(content.alignment)
        self.extend(content)
