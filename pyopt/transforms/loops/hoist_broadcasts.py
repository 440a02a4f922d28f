"""Hoists a `vector.extract` of an iter_arg, and the matching `vector.broadcast`, out of a loop.

    %r = scf.for iter_args(%a = %v) {           %e = vector.extract %v[0]
      %e = vector.extract %a[0]                 %p = scf.for iter_args(%a = %e) {
      %u = use(%e)                        ->      yield use(%a)
      yield vector.broadcast %u                 }
    }                                           %r = vector.broadcast %p

The loop must run at least once: otherwise the result would be a broadcast of `%v[0]`, not `%v`.
"""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import surely_runs
from pyopt.dialects import vector
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.rewrite.context import NON_EMPTY, Context, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.licm import hoist_invariant_code
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.loops.zero_trip import MAY_BE_EMPTY, ZeroTrip


def hoist_broadcasts(root: Operation, context: Context, zero_trip: ZeroTrip) -> None:
    rewriter = Rewriter(context)
    for loop in root.walk_post_order():
        if not isinstance(loop, SequentialLoop):
            continue
        hoist_invariant_code(loop, rewriter)
        pairs = [
            (k, extract) for k in range(len(loop.results)) if (extract := _extract_of(loop, k))
        ]
        if pairs and not surely_runs(loop, Bounds(context.assumptions)):
            if zero_trip is not ZeroTrip.GUARD:
                reason = MAY_BE_EMPTY + allowed_by(NON_EMPTY)
                context.remark(loop.loc, f"broadcast not hoisted: {reason}")
                continue
            range_builder(loop, rewriter).guard()
        for position, extract in pairs:
            context.remark(extract.loc, "extract and broadcast hoisted")
            _hoist_pair(loop, position, extract, rewriter)


def _extract_of(loop: SequentialLoop, position: int) -> vector.ExtractOp | None:
    """The iter_arg's only user, if it extracts exactly what the previous iteration broadcast."""
    users = list(loop.iter_args[position].users)
    broadcast = loop.yielded[position].defined_by(vector.BROADCAST)
    if broadcast is None or len(users) != 1 or not isinstance(users[0], vector.ExtractOp):
        return None
    extract = users[0]
    is_invariant = not any(loop.defines(index) for index in extract.dynamic_position)
    return extract if is_invariant and extract.result.type is broadcast.source.type else None


def _hoist_pair(
    loop: SequentialLoop, position: int, extract: vector.ExtractOp, rewriter: Rewriter
) -> None:
    argument, result, inits = loop.iter_args[position], loop.results[position], loop.inits
    broadcast = loop.yielded[position].defined_by(vector.BROADCAST)
    assert broadcast is not None
    whole, argument.type = result.type, extract.result.type
    result.type = argument.type

    rewriter.replace_uses(extract.result, argument)
    rewriter.before(loop).move(extract)
    rewriter.update(extract, source=inits[position])
    loop.set_inits([*inits[:position], extract.result, *inits[position + 1 :]])
    rewriter.notify_modified(loop)

    loop.body.terminator.set_operand(position, broadcast.source)
    if not broadcast.is_used():
        rewriter.erase(broadcast)
    final = rewriter.after(loop).create(vector.BROADCAST, result, vector=whole)
    rewriter.replace_uses(result, final.result, lambda user: user is not final)
