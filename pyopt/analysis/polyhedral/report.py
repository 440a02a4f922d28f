"""Describes the dependences of each loop nest.

@stencil, the nest on line 3
  loop i (line 3): carries a dependence
  loop j (line 4): parallel
  flow from line 6 to line 5, distance (1, -1)
"""

from __future__ import annotations

from pyopt.analysis.polyhedral.dependences import Cause, Dependence, Dependences, Interval
from pyopt.analysis.polyhedral.describe import coordinate_names, describe
from pyopt.analysis.polyhedral.isl_context import isl_budget
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.rewrite.context import Context, NotApplicable


def report_dependences(root: Operation, context: Context) -> list[str]:
    lines: list[str] = []
    for function in root.find(FunctionLike):
        for nest in function.find(BoundedLoop):
            if nest.enclosing(BoundedLoop) is None:
                lines.append(f"{format_symbol(function.sym_name.value)}, the nest on {_line(nest)}")
                lines += [f"  {line}" for line in _report_nest(nest, context)]
    return lines


def _report_nest(nest: BoundedLoop, context: Context) -> list[str]:
    try:
        with isl_budget():
            dependences = Dependences([nest], context)
            loops = [loop for loop in nest.find(BoundedLoop) if dependences.model.has(loop)]
            lines = [line for loop in loops for line in _report_loop(loop, dependences)]
            found = [line for each in dependences.all for line in _report_dependence(each)]
            return lines + list(dict.fromkeys(found))
    except NotApplicable as reason:
        return [str(reason)]


def _report_loop(loop: BoundedLoop, dependences: Dependences) -> list[str]:
    inside = dependences.model.statement(loop.body.terminator)
    own = [
        found
        for found in dependences.all
        if loop.contains(found.source.op)
        if loop.contains(found.sink.op)
    ]
    lines = []
    for depth, name in enumerate(coordinate_names(inside)):
        if inside.dimensions[depth].loop is not loop:
            continue
        if isinstance(loop, SequentialLoop) and loop.iter_args:
            verdict = "carries values"
        elif causes := {found.cause for found in own if found.carried_at(depth)}:
            verdict = f"{'carries' if Cause.EXACT in causes else 'may carry'} a dependence"
        else:
            verdict = "parallel"
        lines.append(f"loop {name} ({_line(loop)}): {verdict}")
    return lines


def _report_dependence(found: Dependence) -> list[str]:
    """A line for each loop that carries it, or one line if it has no known distance."""
    start = f"{found.kind} from {_line(found.source.op)} to {_line(found.sink.op)}"
    if found.cause in (Cause.OVERLAP, Cause.OPAQUE):
        return [f"{start}: {describe(found)}"]
    depth = found.common_depth
    parts = [*map(found.carried_at, range(depth)), found.within(depth)]
    caveat = "" if found.cause is Cause.EXACT else ", as far as the nest is affine"
    return [
        f"{start}, distance ({', '.join(map(_interval, part.distance_vector))}){caveat}"
        for part in filter(None, parts)
    ]


def _interval(distance: Interval) -> str:
    least, greatest = ["" if end is None else str(end) for end in distance]
    if least == greatest:
        return least or "any"
    return f"{least}..{greatest}"


def _line(op: Operation) -> str:
    at = op.loc.position()
    return f"line {at.line}" if at else f"'{op.name}'"
