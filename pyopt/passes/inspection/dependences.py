"""The passes that show dependences."""

from __future__ import annotations

import sys
from itertools import product

from pyopt.analysis.polyhedral import Dependence, Dependences, isl_budget
from pyopt.analysis.polyhedral.report import report_dependences
from pyopt.dialects import affine
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.interfaces import FunctionLike
from pyopt.rewrite.context import Context, NotApplicable


def print_dependences(op: Operation, context: Context) -> None:
    """Show each loop nest's dependences with their distances, and which loops are parallel."""
    for line in report_dependences(op, context):
        print(line, file=sys.stderr)


def check_pairs(op: Operation, context: Context) -> None:
    """Remark, for each pair of affine accesses and each depth, whether one depends on the other."""
    for function in op.find(FunctionLike):
        accesses = [o for o in function.walk() if isinstance(o, (affine.LoadOp, affine.StoreOp))]
        if not accesses:
            continue
        try:
            with isl_budget():
                _check_function(function, accesses, context)
        except NotApplicable as reason:
            context.emit(Diagnostic("remark", function.loc, f"not checked: {reason}"))


def _check_function(
    function: FunctionLike, accesses: list[affine.LoadOp | affine.StoreOp], context: Context
) -> None:
    dependences = Dependences(function.children(), context)
    statements = {statement.op: statement for statement in dependences.model.statements}
    numbered = [(k, statements[op]) for k, op in enumerate(accesses) if op in statements]
    for (i, source), (j, sink) in product(numbered, repeat=2):
        found = next(dependences.between(source, sink), None)
        for depth in range(source.common_depth(sink) + 1):
            answer = _answer(found, depth)
            message = f"dependence from {i} to {j} at depth {depth + 1} = {answer}"
            context.emit(Diagnostic("remark", source.op.loc, message))


def _answer(found: Dependence | None, depth: int) -> str:
    """Past the common loops, upstream asks whether there is one within an iteration."""
    if found is not None and depth == found.common_depth:
        return "true" if found.within(depth) else "false"
    carried = found.carried_at(depth) if found else None
    if carried is None:
        return "false"
    return "".join(
        f"[{'-inf' if least is None else least}, {'+inf' if greatest is None else greatest}]"
        for least, greatest in _without_strides(carried).distance_vector
    )


def _without_strides(found: Dependence) -> Dependence:
    """Upstream's intervals run up to the loop bounds, even if the distances come in strides."""
    source, sink = found.source.domain, found.sink.domain
    unbounded = found.relation.gist_domain(source).gist_range(sink).remove_divs()
    return found._replace(relation=unbounded.intersect_domain(source).intersect_range(sink))
