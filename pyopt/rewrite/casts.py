"""The `unrealized_conversion_cast`s that stand between converted ops and the rest."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyopt.ir import dialects
from pyopt.ir.core import Operation, Value, types_of
from pyopt.ir.definition import OpDef
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter


def cast_definition() -> OpDef[Any]:
    return dialects.known_op("builtin.unrealized_conversion_cast")


def uncast(values: list[Value], types: list[Type]) -> list[Value] | None:
    """What had `types` before a chain of casts made `values` of it, if anything."""
    cast = cast_definition()
    seen: set[Operation] = set()  # in a graph region, casts may form a cycle
    while types_of(values) != types:
        op = values[0].op if values else None
        if op is None or op.definition is not cast or op.results != values or op in seen:
            return None
        seen.add(op)
        values = op.operands
    return values


def reconcile_casts(casts: Iterable[Operation], rewriter: Rewriter) -> None:
    """Bypass those of `casts` that lead back to their types, and erase those left unused."""
    remaining = [cast for cast in casts if cast.parent is not None]
    for cast in remaining:
        sources = uncast(cast.operands, cast.result_types)
        if sources is not None and sources != cast.results:
            rewriter.replace(cast, sources)
    candidates = set(remaining)
    while remaining:
        cast = remaining.pop()
        if cast.parent is not None and not cast.is_used():
            for operand in cast.operands:
                if operand.op is not None and operand.op in candidates:
                    remaining.append(operand.op)
            rewriter.erase(cast)
