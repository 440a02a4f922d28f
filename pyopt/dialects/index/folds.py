"""Folds of the index ops.

The dialect also serves targets whose `index` has 32 bits, so an op folds only to a constant that
is right at both widths.
"""

from __future__ import annotations

from pyopt.dialects import index
from pyopt.dialects.common.identities import absorbing, neutral
from pyopt.dialects.common.semantics import NoValue, integers
from pyopt.dialects.index import BinaryOp, CastOp, CmpOp
from pyopt.dialects.index.meanings import BINARY, CASTS
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import IntegerAttr, bool_attr
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import INDEX, bit_width
from pyopt.rewrite.folding import FoldResult

_NARROW = 32
_WIDTHS = (_NARROW, INDEX.width)


def portable_result(definition: OpDef[BinaryOp], lhs: Value, rhs: Value) -> IntegerAttr | None:
    """The op's result, if both operands are constants and the width does not matter."""
    a, b = constant_int(lhs), constant_int(rhs)
    if a is None or b is None:
        return None
    try:
        narrow, wide = (
            BINARY[definition](to_signed(a, width), to_signed(b, width), width) for width in _WIDTHS
        )
    except NoValue:
        return None
    return IntegerAttr.get(wide, INDEX) if to_signed(wide, _NARROW) == narrow else None


for definition in BINARY:
    definition.fold(lambda op: portable_result(op.definition, op.lhs, op.rhs))

index.ADD.fold(neutral(0))
index.SUB.fold(neutral(0))
index.MUL.fold(neutral(1))
index.MUL.fold(absorbing(0))


@index.CASTS.fold
@index.CASTU.fold
def cast_constant(op: CastOp) -> FoldResult:
    value, cast = constant_int(op.input), CASTS[op.definition]
    if value is None:
        return None
    source, target = bit_width(op.input.type), bit_width(op.result.type)
    result = cast(to_signed(value, source), source, target)
    if op.input.type is INDEX and result != cast(to_signed(value, _NARROW), _NARROW, target):
        return None
    return IntegerAttr.get(result, op.result.type)


def _extremes(value: Value, width: int, is_signed: bool) -> tuple[int, int] | None:
    """The least and greatest that a constant, or a minimum or maximum with one, can be."""
    if (constant := constant_int(value)) is not None:
        return to_signed(constant, width), to_signed(constant, width)
    op = value.op
    if not isinstance(op, BinaryOp) or (limit := constant_int(op.rhs)) is None:
        return None
    if op.definition not in (index.MINS, index.MAXS, index.MINU, index.MAXU):
        return None
    signed = integers.signed_min(width), integers.signed_max(width)
    clamps_signed = op.definition in (index.MINS, index.MAXS)
    low, high = (
        BINARY[op.definition](end, to_signed(limit, width), width)
        for end in (signed if clamps_signed else (0, -1))
    )
    keeps_sign = (low < 0) == (high < 0)
    if clamps_signed == is_signed or keeps_sign:
        return low, high
    return signed if is_signed else (0, -1)


def _verdict(op: CmpOp, bound: int, width: int) -> bool | None:
    """The answer, if it is the same for all that the left operand can be."""
    predicate = op.pred.keyword
    is_signed = not predicate.startswith("u")
    extremes = _extremes(op.lhs, width, is_signed)
    if extremes is None:
        return None
    low, high = extremes
    samples = [low, high, bound] if is_signed and low <= bound <= high else [low, high]
    answers = {integers.COMPARISONS[predicate](sample, bound, width) for sample in samples}
    return answers.pop() if len(answers) == 1 else None


@index.CMP.fold
def compare(op: CmpOp) -> FoldResult:
    """c0 < c1, min(x, c0) < c1 and x < x -> true or false"""
    if op.lhs is op.rhs:
        return bool_attr(integers.holds_for_equals(op.pred.keyword))
    bound = constant_int(op.rhs)
    if bound is None:
        return None
    narrow, wide = (_verdict(op, to_signed(bound, width), width) for width in _WIDTHS)
    return bool_attr(wide) if wide is not None and narrow == wide else None
