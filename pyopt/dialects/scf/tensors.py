"""What loops do to the tensors that they carry."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.scf.common import YIELD, CountedLoop
from pyopt.dialects.scf.for_loop import ForOp
from pyopt.dialects.scf.forall import ForallOp, InParallelOp
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import DestinationStyle
from pyopt.rewrite.rewriter import Rewriter


def keeps_shape(loop: ForOp, position: int) -> bool:
    """Whether the tensor carried at `position` has one shape in every iteration."""
    value: Value | None = loop.yielded[position]
    while value is not None and value is not loop.iter_args[position]:
        value = shape_source(value)
    return value is not None


def shape_source(value: Value) -> Value | None:
    """An operand of the op that defines a tensor, whose shape the tensor is sure to have."""
    op = value.op
    if isinstance(op, DestinationStyle):
        return op.destinations[value.index]
    if isinstance(op, tensor.CastOp):
        return op.source
    if isinstance(op, ForOp) and keeps_shape(op, value.index):
        return op.init_args[value.index]
    return None


def inserts_in(end: InParallelOp) -> list[tensor.ParallelInsertSliceOp]:
    return [op for op in end.inserts if isinstance(op, tensor.ParallelInsertSliceOp)]


def insert_in_sequence(loop: ForallOp, rewriter: Rewriter) -> None:
    """Make the body's parallel inserts plain ones, and yield the tensors that they leave."""
    end = loop.in_parallel
    latest = {shared: shared for shared in loop.shared_outs}
    rewriter.before(end)
    for insert in inserts_in(end):
        latest[insert.dest] = rewriter.value(
            tensor.INSERT_SLICE, insert.source, latest[insert.dest], **insert.slice.fields()
        )
    rewriter.create(YIELD, list(latest.values()))
    rewriter.erase(end)


def refine_carried(loop: CountedLoop, rewriter: Rewriter, result: Value, init: Value) -> None:
    """Start the tensor that becomes `result` at `init`, whose type says more about its shape.

    Its users get a cast to the type that they know, but parallel inserts still go into it.
    """
    from_back = result.index - len(loop.results)
    argument, old_type = loop.body.args[from_back], result.type
    argument.type = result.type = init.type
    loop.set_operand(len(loop.operands) + from_back, init)
    inside = rewriter.before(loop).at_start(loop.body).create(tensor.CAST, argument, dest=old_type)
    inserts = [user for user in argument.users if inserts_into(user, argument)]
    rewriter.replace_uses(argument, inside.dest, lambda user: user is not inside)
    for insert in inserts:
        rewriter.update(insert, dest=argument)
    outside = rewriter.after(loop).create(tensor.CAST, result, dest=old_type)
    rewriter.replace_uses(result, outside.dest, lambda user: user is not outside)
    rewriter.notify_modified(loop)


def inserts_into(op: Operation, shared: Value) -> bool:
    return isinstance(op, tensor.ParallelInsertSliceOp) and op.dest is shared


def inline_only_thread(loop: ForallOp, rewriter: Rewriter) -> None:
    """Replace an `scf.forall` that is known to have exactly one iteration by its body."""
    starts = [rewriter.before(loop).index(range.lower) for range in loop.ranges]
    insert_in_sequence(loop, rewriter)
    rewriter.replace(loop, rewriter.before(loop).inline_body(loop.region, starts + loop.outputs))
