"""The dependences between chosen statements, which fusion, distribution and pipelining keep."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.polyhedral import Dependence, Dependences, Statement
from pyopt.analysis.polyhedral.dependences import Cause
from pyopt.ir.core import Operation
from pyopt.transforms.fusion.motion import may_not_return


def statements_in(op: Operation, dependences: Dependences) -> list[Statement]:
    inside = set(op.walk())
    return [statement for statement in dependences.model.statements if statement.op in inside]


def orderings(
    sources: Sequence[Statement], sinks: Sequence[Statement], dependences: Dependences
) -> list[Dependence]:
    """An access may be put off until after a call that cannot reach its memref."""
    return [
        found
        for source, sink in dependences.pairs(sources, sinks)
        for found in dependences.between(source, sink)
        if found.cause is not Cause.OPAQUE or _stays_in_order(found, dependences)
    ]


def _stays_in_order(found: Dependence, dependences: Dependences) -> bool:
    source, sink, aliasing = found.source, found.sink, dependences.aliasing
    if source.is_opaque and (sink.is_opaque or may_not_return(source.op, dependences.context)):
        return True
    opaque, plain = (source, sink) if source.is_opaque else (sink, source)
    return any(
        (aliasing.may_access if access.is_write else aliasing.may_write)(opaque.op, access.base)
        for access in plain.accesses
    )
