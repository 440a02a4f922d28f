"""What stands inside `loc(...)`."""

from __future__ import annotations

from pyopt.ir.locations import (
    UNKNOWN_LOCATION,
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
)
from pyopt.syntax.type_parser import TypeParser


def parse_location(p: TypeParser) -> Location:
    p.descend()
    location = _location(p)
    p.depth -= 1
    return location


def _location(p: TypeParser) -> Location:
    if p.peek().startswith("#"):
        attr = p.attribute()
        if not isinstance(attr, Location):
            raise p.syntax_error(f"expected location attribute, but got{attr}")
        return attr
    if p.at_string():
        return _file_or_name(p, p.string())
    if p.accept("unknown"):
        return UNKNOWN_LOCATION
    if p.accept("callsite"):
        p.expect("(", " in callsite location")
        callee = parse_location(p)
        if not p.accept("at"):
            raise p.wrong_token("expected 'at' in callsite location")
        caller = parse_location(p)
        p.expect(")", " in callsite location")
        return CallSiteLocation.get(callee, caller)
    if p.accept("fused"):
        metadata = p.attribute() if p.accept("<") else None
        if metadata:
            p.expect(">", " after fused location metadata")
        parts = p.delimited("[]", lambda: parse_location(p), " in fused location")
        return FusedLocation.get(parts, metadata)
    raise p.wrong_token("expected location instance")


def _file_or_name(p: TypeParser, name: str) -> Location:
    if p.accept("("):
        child = parse_location(p)
        p.expect(")", " after child location of NameLoc")
        return NameLocation.get(name, child)
    if not p.accept(":"):
        return NameLocation.get(name)

    no_line = "expected integer line number in FileLineColRange"
    no_column = "expected integer column number in FileLineColRange"
    line = p.unsigned(32, no_line)
    if not p.accept(":"):
        return FileLocation.get(name, line, 0)
    column = p.unsigned(32, no_column)
    if not p.accept("to"):
        return FileLocation.get(name, line, column)
    end_line = p.unsigned(32, no_line) if p.at_integer() else line
    if not p.accept(":"):
        raise p.wrong_token("expected either integer or `:` post `to` in FileLineColRange")
    return FileLocation.get(name, line, column, (end_line, p.unsigned(32, no_column)))
