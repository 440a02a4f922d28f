"""Where an op came from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from mypy_extensions import mypyc_attr

from pyopt.ir.attributes import Attribute, Show, intern, quote


@mypyc_attr(allow_interpreted_subclasses=True)
class Location(Attribute):
    __slots__ = ()

    def resolve(self) -> Location:
        """The interned location. The parser's locations work out line and column only now."""
        return self

    def position(self) -> FileLocation | None:
        """The place in a file that a diagnostic should point at."""
        return None

    def without_position(self, label: str) -> str:
        """How a diagnostic starts here if there is no `position`."""
        where = "" if self is UNKNOWN_LOCATION else f"{self}: "
        return f"<unknown>:0: {label} {where}"

    def format_inner(self, show: Show) -> str:
        """What stands inside `loc(...)`."""
        return "unknown"

    def format_pretty(self, show: Show) -> str:
        """Shorter, but no parser reads it."""
        return "[unknown]"

    def first_name(self) -> str:
        """That of the first `NameLocation` in it."""
        return ""

    def to_text(self, show: Show) -> str:
        return f"loc({self.format_inner(show)})"

    def alias(self) -> str | None:
        return "loc"


UNKNOWN_LOCATION: Final = Location()


class FileLocation(Location):
    __slots__ = ("file", "line", "column", "end_line", "end_column")

    def __init__(self, file: str, line: int, column: int, end_line: int, end_column: int) -> None:
        self.file = file
        self.line = line
        self.column = column
        self.end_line = end_line
        self.end_column = end_column

    @staticmethod
    def get(file: str, line: int, column: int, end: tuple[int, int] | None = None) -> FileLocation:
        return intern(FileLocation, file, line, column, *(end or (line, column)))

    def position(self) -> FileLocation | None:
        return self

    def format_inner(self, show: Show) -> str:
        return f"{quote(self.file)}:{self._range()}"

    def format_pretty(self, show: Show) -> str:
        return f"{quote(self.file)[1:-1]}:{self._range()}"

    def _range(self) -> str:
        start = f"{self.line}:{self.column}"
        if self.end_line != self.line:
            return f"{start} to {self.end_line}:{self.end_column}"
        return start if self.end_column == self.column else f"{start} to :{self.end_column}"


class NameLocation(Location):
    __slots__ = ("name", "child")

    def __init__(self, name: str, child: Location) -> None:
        self.name = name
        self.child = child

    @staticmethod
    def get(name: str, child: Location = UNKNOWN_LOCATION) -> NameLocation:
        return intern(NameLocation, name, child.resolve())

    def position(self) -> FileLocation | None:
        return self.child.position()

    def format_inner(self, show: Show) -> str:
        if self.child is UNKNOWN_LOCATION:
            return quote(self.name)
        return f"{quote(self.name)}({_nested(self.child, show)})"

    def format_pretty(self, show: Show) -> str:
        return self.format_inner(show)

    def first_name(self) -> str:
        return self.name


class CallSiteLocation(Location):
    __slots__ = ("callee", "caller")

    def __init__(self, callee: Location, caller: Location) -> None:
        self.callee = callee
        self.caller = caller

    @staticmethod
    def get(callee: Location, caller: Location) -> CallSiteLocation:
        return intern(CallSiteLocation, callee.resolve(), caller.resolve())

    def position(self) -> FileLocation | None:
        return self.callee.position() or self.caller.position()

    def format_inner(self, show: Show) -> str:
        return f"callsite({_nested(self.callee, show)} at {_nested(self.caller, show)})"

    def format_pretty(self, show: Show) -> str:
        is_short = isinstance(self.callee, NameLocation) and isinstance(self.caller, FileLocation)
        return show(self.callee) + ("" if is_short else "\n") + f" at {show(self.caller)}"

    def first_name(self) -> str:
        return self.callee.first_name() or self.caller.first_name()


class FusedLocation(Location):
    __slots__ = ("parts", "metadata")

    def __init__(self, parts: tuple[Location, ...], metadata: Attribute | None) -> None:
        self.parts = parts
        self.metadata = metadata

    @staticmethod
    def get(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
        """Flat, and without repeats or unknown parts."""
        parts: dict[Location, None] = {}
        for location in locations:
            if isinstance(location, FusedLocation) and location.metadata is metadata:
                parts.update(dict.fromkeys(location.parts))
            elif location is not UNKNOWN_LOCATION:
                parts[location.resolve()] = None
        distinct = tuple(parts) or (UNKNOWN_LOCATION,)
        if len(distinct) == 1 and metadata is None:
            return distinct[0]
        return intern(FusedLocation, distinct, metadata)

    def position(self) -> FileLocation | None:
        for part in self.parts:
            position = part.position()
            if position is not None:
                return position
        return None

    def format_inner(self, show: Show) -> str:
        metadata = f"<{show(self.metadata)}>" if self.metadata else ""
        return f"fused{metadata}[{', '.join([_nested(part, show) for part in self.parts])}]"

    def format_pretty(self, show: Show) -> str:
        return self.format_inner(show).removeprefix("fused")

    def first_name(self) -> str:
        return next(filter(None, [part.first_name() for part in self.parts]), "")


def _nested(location: Location, show: Show) -> str:
    """One location inside another: its alias, or its text without the `loc(...)`."""
    text = show(location)
    return text[4:-1] if text.startswith("loc(") else text
