"""Folds of conversions. Several shorten a chain of casts in place."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import CastOp, ExtFOp, TruncFOp, TruncIOp
from pyopt.dialects.common.identities import add_folds
from pyopt.dialects.common.lanewise import fold_constants, format_of, lanes_of
from pyopt.dialects.common.semantics import floats
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Value
from pyopt.ir.definition import assign
from pyopt.ir.types import bit_width
from pyopt.rewrite.folding import FoldResult


def _narrow_directly(op: CastOp, origin: Value) -> FoldResult:
    """`op` truncates an extension of `origin`, which it can skip unless that is too narrow."""
    if origin.type is op.result.type:
        return origin
    if bit_width(origin.type) <= bit_width(op.result.type):
        return None
    assign(op, source=origin)
    return op


def extend_once(op: CastOp) -> FoldResult:
    """ext(ext(x)) -> ext(x)"""
    inner = op.source.defined_by(op.definition)
    if inner is None:
        return None
    assign(op, source=inner.source)
    return op


def trunci_of_extension(op: TruncIOp) -> FoldResult:
    """trunci(ext(x)) -> x, or trunci(x)"""
    inner = op.source.defined_by(arith.EXTSI) or op.source.defined_by(arith.EXTUI)
    return _narrow_directly(op, inner.source) if inner else None


def truncate_once(op: TruncIOp) -> FoldResult:
    """trunci(trunci(x)) -> trunci(x), with the promises that both made"""
    inner = op.source.defined_by(arith.TRUNCI)
    if inner is None:
        return None
    assign(op, source=inner.source, overflow=op.overflow.value & inner.overflow.value)
    return op


@arith.TRUNCF.fold
def truncf_of_extension(op: TruncFOp) -> FoldResult:
    """truncf(extf(x)) -> x, or truncf(x), if the extension loses nothing"""
    inner = op.source.defined_by(arith.EXTF)
    if inner is None or not floats.includes(
        format_of(op.source.type), format_of(inner.source.type)
    ):
        return None
    return _narrow_directly(op, inner.source)


@arith.EXTF.fold
def contract_round_trip(op: ExtFOp) -> FoldResult:
    """extf(truncf(x)) -> x, if both allow contraction"""
    inner = op.source.defined_by(arith.TRUNCF)
    if inner is None or inner.source.type is not op.result.type:
        return None
    may_contract = all(cast.fastmath and cast.fastmath.has("contract") for cast in (op, inner))
    return inner.source if may_contract else None


@arith.EXTF.fold
@arith.TRUNCF.fold
def convert_exact_constant(op: CastOp) -> FoldResult:
    """Only a constant that needs no rounding: the target may round in its own way."""
    source, target = format_of(op.source.type), format_of(op.result.type)
    lanes = lanes_of(constant_of(op.source))
    is_exact = all(floats.converts_exactly(lane, source, target) for lane in lanes)
    return fold_constants(op) if is_exact else None


def cast_to_same_type(op: CastOp) -> FoldResult:
    return op.source if op.source.type is op.result.type else None


add_folds(
    {
        arith.EXTSI: [extend_once],
        arith.EXTUI: [extend_once],
        arith.TRUNCI: [trunci_of_extension, truncate_once],
        arith.BITCAST: [cast_to_same_type],
        arith.SITOFP: [],
        arith.UITOFP: [],
        arith.FPTOSI: [],
        arith.FPTOUI: [],
        arith.INDEX_CAST: [],
        arith.INDEX_CASTUI: [],
    }
)
