"""Patterns for `scf.for`."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.common.shape_casts import sharper_source
from pyopt.dialects.common.shapes import ShapeCast
from pyopt.dialects.scf.build import inline_only_iteration
from pyopt.dialects.scf.for_loop import FOR, ForOp
from pyopt.dialects.scf.ranges import constant_trip_count
from pyopt.dialects.scf.tensors import keeps_shape, refine_carried, shape_source
from pyopt.ir.core import Value
from pyopt.ir.types import TensorType, Type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.matching import needs_operand_from
from pyopt.rewrite.rewriter import Rewriter


@FOR.pattern
def remove_trivial_loop(loop: ForOp, rewriter: Rewriter) -> PatternResult:
    """A loop that never runs, runs once, or only yields values from outside."""
    count = constant_trip_count(loop.range)
    if count is None:
        return None
    if count == 0:
        return loop.init_args
    if count == 1:
        inline_only_iteration(loop, rewriter)
        return True
    if loop.body.first is loop.body.last and not any(map(loop.defines, loop.yielded)):
        return loop.yielded
    return None


@FOR.pattern
@needs_operand_from(ShapeCast)
def carry_cast_source(loop: ForOp, rewriter: Rewriter) -> PatternResult:
    """for iter_args(cast(t)) -> cast(for iter_args(t)), if each iteration yields t's shape"""
    for position, init in enumerate(loop.init_args):
        source = sharper_source(init)
        if source is None or source.type is init.type or not isinstance(init.type, TensorType):
            continue
        if not loop.results[position].has_one_use():
            continue
        if keeps_shape(loop, position) or _is_known_as(loop.yielded[position], source.type):
            end = loop.body.terminator
            yielded = rewriter.before(end).value(
                tensor.CAST, end.operands[position], dest=source.type
            )
            end.set_operand(position, yielded)
            refine_carried(loop, rewriter, loop.results[position], source)
            return True
    return None


def _is_known_as(value: Value | None, type: Type) -> bool:
    """Whether `value` takes its shape from a tensor of that type."""
    while value is not None and value.type is not type:
        value = shape_source(value)
    return value is not None
