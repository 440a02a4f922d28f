"""Dependences in words: `iteration (i, j) reads what (i - 1, j + 1) wrote`."""

from __future__ import annotations

import re

from pyopt.analysis.polyhedral.dependences import Cause, Dependence, Interval
from pyopt.analysis.polyhedral.model import Access, Statement
from pyopt.ir.core import Value
from pyopt.ir.diagnostics import Diagnostic

_NUMBERED = re.compile(r"(arg)?\d*")


def describe(found: Dependence) -> str:
    if found.cause is Cause.OPAQUE:
        op = found.source.op if found.source.is_opaque else found.sink.op
        return f"'{op.name}' has effects that must stay in order"
    earlier, later = found.accesses
    if found.cause is Cause.OVERLAP:
        return f"{_memref_name(earlier.base)} and {_memref_name(later.base)} may overlap"
    verb = "overwrite" if later.is_write else "read"
    action = f"{verb}s" if found.cause is Cause.EXACT else f"may {verb}"
    past = "wrote" if earlier.is_write else "read"
    names = coordinate_names(found.sink)[: found.common_depth]
    if not names:
        return f"the later loop {action} what the earlier one {past}"
    sources = ", ".join(map(_earlier, names, found.distance_vector))
    text = f"iteration ({', '.join(names)}) {action} what ({sources}) {past}"
    return text if found.cause is Cause.EXACT else f"{text}, as not all of the nest is affine"


def notes_on(found: Dependence) -> list[Diagnostic]:
    if not found.accesses:
        ops = {found.source.op: None, found.sink.op: None}
        return [Diagnostic("note", op.loc, f"'{op.name}' is here") for op in ops]
    return [_note(access, when) for access, when in zip(found.accesses, ("earlier", "later"))]


def coordinate_names(statement: Statement) -> list[str]:
    """The names in the input, unless they are only numbers."""
    names = [dimension.induction_var.name.lstrip("%") for dimension in statement.dimensions]
    if any(map(_NUMBERED.fullmatch, names)):
        return ["ijklmn"[k] if k < 6 else f"i{k}" for k in range(len(names))]
    return names


def _earlier(name: str, distance: Interval) -> str:
    """The source's coordinate, from the sink's."""
    least, greatest = distance
    if least is not None and least == greatest:
        return name if least == 0 else f"{name} {'-' if least > 0 else '+'} {abs(least)}"
    if least is not None and least >= 0:
        return f"{'<' if least else '<='} {name}"
    if greatest is not None and greatest <= 0:
        return f"{'>' if greatest else '>='} {name}"
    return "any"


def _memref_name(memref: Value) -> str:
    return f"%{memref.name.lstrip('%')}" if memref.name else f"a '{memref.type}'"


def _note(access: Access, when: str) -> Diagnostic:
    action = "write" if access.is_write else "read"
    return Diagnostic("note", access.statement.op.loc, f"the {when} {action} is here")
