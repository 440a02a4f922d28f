"""Folds of the complex dialect. Those that are exact only in real arithmetic need `fastmath`."""

from __future__ import annotations

from pyopt.dialects import complex
from pyopt.dialects.common.shape_casts import fold_needless_cast
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Value
from pyopt.ir.numbers import FloatAttr
from pyopt.rewrite.folding import FoldResult

_FINITE = ("nnan", "ninf", "nsz")


def _allows(op: complex.BinaryOp | complex.UnaryOp, *flags: str) -> bool:
    return all(op.fastmath.has(flag) for flag in flags)


def _constant_parts(value: Value) -> list[FloatAttr]:
    attr = constant_of(value)
    items = attr.items if isinstance(attr, ArrayAttr) else ()
    return [part for part in items if isinstance(part, FloatAttr)]


def _equals(value: Value, real: float) -> bool:
    """Whether `value` is the constant `real + 0i`, but for the signs of zeros."""
    parts = _constant_parts(value)
    if not parts:
        return False
    format = parts[0].type.format
    is_real = parts[0].bits == format.from_float(real) if real else format.is_zero(parts[0].bits)
    return is_real and format.is_zero(parts[1].bits)


complex.BITCAST.fold(fold_needless_cast)


@complex.CREATE.fold
def create_from_parts(op: complex.CreateOp) -> FoldResult:
    """create(re(z), im(z)) -> z"""
    real, imaginary = op.real.defined_by(complex.RE), op.imaginary.defined_by(complex.IM)
    return real.complex if real and imaginary and real.complex is imaginary.complex else None


@complex.RE.fold
@complex.IM.fold
def known_part(op: complex.UnaryOp) -> FoldResult:
    """re(create(a, b)) -> a, and likewise for `im` and for constants"""
    position = int(op.definition is complex.IM)
    if create := op.complex.defined_by(complex.CREATE):
        return create.operands[position]
    parts = _constant_parts(op.complex)
    return parts[position] if parts else None


@complex.ADD.fold
@complex.SUB.fold
def neutral_zero(op: complex.BinaryOp) -> FoldResult:
    """z - 0 -> z, and z + -0 -> z. The other zero turns -0 into 0."""
    if not _equals(op.rhs, 0):
        return None
    signs = {part.type.format.is_negative(part.bits) for part in _constant_parts(op.rhs)}
    return op.lhs if signs == {op.definition is complex.ADD} or _allows(op, "nsz") else None


@complex.ADD.fold
def add_what_was_subtracted(op: complex.BinaryOp) -> FoldResult:
    """(a - b) + b -> a, and b + (a - b) -> a"""
    for first, second in (op.operands, op.operands[::-1]):
        difference = first.defined_by(complex.SUB)
        if difference and difference.rhs is second and _allows(op, "reassoc", "nsz"):
            return difference.lhs
    return None


@complex.SUB.fold
def subtract_what_was_added(op: complex.BinaryOp) -> FoldResult:
    """(a + b) - b -> a"""
    sum = op.lhs.defined_by(complex.ADD)
    return sum.lhs if sum and sum.rhs is op.rhs and _allows(op, "reassoc", "nsz") else None


@complex.MUL.fold
@complex.DIV.fold
def neutral_one(op: complex.BinaryOp) -> FoldResult:
    """z * 1 -> z, and z / 1 -> z. An infinite part times the 0 of 1 + 0i is NaN."""
    return op.lhs if _equals(op.rhs, 1) and _allows(op, *_FINITE) else None


@complex.EXP.fold
def exp_of_log(op: complex.UnaryOp) -> FoldResult:
    """exp(log(z)) -> z. The converse fails where the imaginary part is beyond pi."""
    log = op.complex.defined_by(complex.LOG)
    return log.complex if log and _allows(op, "reassoc", "afn", *_FINITE) else None
