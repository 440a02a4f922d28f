"""Patterns for reductions, contractions and `vector.step`, which meet the arith dialect."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import arith
from pyopt.dialects.vector.common import (
    ADD,
    UNIT_DIM,
    MaskableOp,
    can_combine,
    dims_of,
    rank_of,
    vector_type,
)
from pyopt.dialects.vector.patterns.positions import extract
from pyopt.dialects.vector.products import CONTRACT
from pyopt.dialects.vector.reductions import (
    MULTI_REDUCTION,
    REDUCTION,
    MultiDimReductionOp,
    ReductionOp,
)
from pyopt.dialects.vector.shapes import SHAPE_CAST
from pyopt.dialects.vector.sources import STEP, StepOp
from pyopt.ir.constants import uniform_int, uniform_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign
from pyopt.ir.dialects import known_op
from pyopt.ir.enums import EnumAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr, raw_scalar
from pyopt.ir.types import FloatType, IntegerType, Type, element_type, with_element
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.matching import needs_operand_from
from pyopt.rewrite.rewriter import Rewriter


def combine(
    kind: EnumAttr, lhs: Value, rhs: Value, rewriter: Rewriter, **float_flags: Any
) -> Value:
    is_float = isinstance(element_type(lhs.type), FloatType)
    name = kind.keyword
    if not name.startswith(("min", "max")):
        name += "f" if is_float else "i"
    return rewriter.folded(known_op(f"arith.{name}"), lhs, rhs, **(float_flags if is_float else {}))


def is_signless(type: Type) -> bool:
    """Whether arith computes with it."""
    return not (isinstance(type, IntegerType) and type.signedness)


def _squeeze(vector: Value, like: Type, rewriter: Rewriter) -> Value:
    """`vector` without the unit dimensions that `like` lacks."""
    if rank_of(like):
        return rewriter.value(
            SHAPE_CAST, vector, result=with_element(like, element_type(vector.type))
        )
    return extract(rewriter, vector, [0] * rank_of(vector.type))


def _start_unmasking(op: MaskableOp, rewriter: Rewriter) -> Value | None:
    """Move out of the `vector.mask` around `op`, and return its mask in the result's shape."""
    masking = op.masking_op
    return _squeeze(masking.mask, op.result.type, rewriter.before(masking)) if masking else None


def _finish_unmasking(
    op: MultiDimReductionOp | ReductionOp, mask: Value | None, combined: Value, rewriter: Rewriter
) -> bool:
    """Replace `op` and any `vector.mask` around it. Lanes that are masked off keep `acc`."""
    result = rewriter.value(arith.SELECT, mask, combined, op.acc) if mask else combined
    rewriter.replace(op.masking_op or op, result)
    return True


@REDUCTION.pattern
def reduce_one_element(op: ReductionOp, rewriter: Rewriter) -> PatternResult:
    """reduction <add> [x], acc -> x + acc"""
    if dims_of(op.vector.type) not in ([], [UNIT_DIM]):
        return None
    if op.acc is None:
        return None if op.masking_op else _squeeze(op.vector, op.dest.type, rewriter)
    if not is_signless(op.dest.type):
        return None
    mask = _start_unmasking(op, rewriter)
    element = _squeeze(op.vector, op.dest.type, rewriter)
    combined = combine(op.kind, element, op.acc, rewriter, fastmath=op.fastmath)
    return _finish_unmasking(op, mask, combined, rewriter)


@MULTI_REDUCTION.pattern
def reduce_unit_dimensions(op: MultiDimReductionOp, rewriter: Rewriter) -> PatternResult:
    """multi_reduction <add> v, acc -> acc + shape_cast(v), if only unit dimensions are reduced"""
    source, reduced = vector_type(op.source), op.reduction_dims.values
    if any(dim != UNIT_DIM for axis, dim in enumerate(dims_of(source)) if axis in reduced):
        return None
    if not (can_combine(op.kind, source.element) and is_signless(source.element)):
        return None
    mask = _start_unmasking(op, rewriter)
    combined = combine(op.kind, op.acc, _squeeze(op.source, op.dest.type, rewriter), rewriter)
    return _finish_unmasking(op, mask, combined, rewriter)


@arith.ADDI.pattern
@needs_operand_from(CONTRACT)
def add_to_contraction(op: Operation, rewriter: Rewriter) -> PatternResult:
    """contract(a, b, 0) + c -> contract(a, b, c)"""
    for product, addend in (op.operands, op.operands[::-1]):
        contract = product.defined_by(CONTRACT)
        if contract is None or contract.kind is not ADD:
            continue
        acc = uniform_of(contract.acc)
        if isinstance(acc, (IntegerAttr, FloatAttr)) and raw_scalar(acc) == 0:
            fused = contract.clone()
            assign(fused, acc=addend)
            return rewriter.insert(fused)
    return None


@arith.ADDF.pattern
@needs_operand_from(CONTRACT)
def add_to_float_contraction(op: arith.FloatBinaryOp, rewriter: Rewriter) -> PatternResult:
    """The same, where the flags allow a sum in another order and without the zero."""
    may_reorder = op.fastmath.has("reassoc") and op.fastmath.has("nsz")
    return add_to_contraction(op, rewriter) if may_reorder else None


@STEP.pattern
def compare_steps(op: StepOp, rewriter: Rewriter) -> PatternResult:
    """step < n -> true, if n is beyond the last step; likewise for the other comparisons"""
    type = vector_type(op.result)
    if type.is_scalable:
        return None
    changed = False
    for user in list(reversed(op.result.users)):
        if not isinstance(user, arith.CmpIOp) or user.lhs is not op.result:
            continue
        predicate, bound = arith.INT_PREDICATE.keyword(user.predicate), uniform_int(user.rhs)
        last = type.size - 1
        if predicate[0] == "s" or bound is None or bound < last:
            continue
        if bound > last or predicate in ("ule", "ugt"):
            holds = predicate in ("ult", "ule", "ne")
            rewriter.replace(user, rewriter.before(user).constant(holds, user.result.type))
            changed = True
    return changed
