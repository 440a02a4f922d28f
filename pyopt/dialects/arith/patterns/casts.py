"""Patterns that merge casts, and move extensions past the ops that do not need them."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import BinaryOp, CastOp, CmpIOp, TruncFOp, TruncIOp
from pyopt.dialects.common.lanewise import format_of
from pyopt.dialects.common.semantics.integers import NUW
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Value
from pyopt.ir.types import bit_width
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def _extension(value: Value) -> CastOp | None:
    return value.defined_by(arith.EXTSI) or value.defined_by(arith.EXTUI)


def _like_extensions(op: BinaryOp | CmpIOp) -> tuple[CastOp, CastOp] | None:
    """The extensions that make the operands, if they are of one kind and from one type."""
    lhs, rhs = _extension(op.lhs), _extension(op.rhs)
    if lhs and rhs and lhs.definition is rhs.definition and lhs.source.type is rhs.source.type:
        return lhs, rhs
    return None


@arith.ANDI.pattern
@arith.ORI.pattern
@arith.XORI.pattern
def extend_afterwards(op: BinaryOp, rewriter: Rewriter) -> PatternResult:
    """ext(x) & ext(y) -> ext(x & y)"""
    if not (extensions := _like_extensions(op)):
        return None
    lhs, rhs = extensions
    narrow = rewriter.value(op.definition, lhs.source, rhs.source)
    return rewriter.value(lhs.definition, narrow, result=op.result.type)


@arith.CMPI.pattern
def compare_unextended(op: CmpIOp, rewriter: Rewriter) -> PatternResult:
    """ext(x) == ext(y) -> x == y"""
    if op.keyword not in ("eq", "ne") or not (extensions := _like_extensions(op)):
        return None
    return rewriter.value(arith.CMPI, *[cast.source for cast in extensions], predicate=op.predicate)


@arith.EXTSI.pattern
def extend_zero_sign(op: CastOp, rewriter: Rewriter) -> PatternResult:
    """extsi(extui(x)) -> extui(x)"""
    inner = op.source.defined_by(arith.EXTUI)
    return rewriter.value(arith.EXTUI, inner.source, result=op.result.type) if inner else None


@arith.INDEX_CAST.pattern
@arith.INDEX_CASTUI.pattern
def cast_there_and_back(op: CastOp, rewriter: Rewriter) -> PatternResult:
    """index_cast(index_cast(x)) -> x, unless the type between them is narrower"""
    inner = op.source.defined_by(op.definition)
    if inner is None or inner.source.type is not op.result.type:
        return None
    return inner.source if bit_width(op.source.type) >= bit_width(op.result.type) else None


@arith.INDEX_CAST.pattern
@arith.INDEX_CASTUI.pattern
def cast_unextended(op: CastOp, rewriter: Rewriter) -> PatternResult:
    """index_cast(extsi(x)) -> index_cast(x)"""
    inner = op.source.defined_by(arith.EXTSI if op.definition is arith.INDEX_CAST else arith.EXTUI)
    return rewriter.value(op.definition, inner.source, result=op.result.type) if inner else None


@arith.BITCAST.pattern
def bitcast_once(op: CastOp, rewriter: Rewriter) -> PatternResult:
    """bitcast(bitcast(x)) -> bitcast(x)"""
    inner = op.source.defined_by(arith.BITCAST)
    return rewriter.value(arith.BITCAST, inner.source, result=op.result.type) if inner else None


@arith.TRUNCI.pattern
def extend_less(op: TruncIOp, rewriter: Rewriter) -> PatternResult:
    """trunci(ext(x)) -> ext(x), if x is narrower than the result"""
    inner = _extension(op.source)
    if inner is None or bit_width(inner.source.type) >= bit_width(op.result.type):
        return None
    return rewriter.value(inner.definition, inner.source, result=op.result.type)


@arith.TRUNCI.pattern
def shift_without_sign(op: TruncIOp, rewriter: Rewriter) -> PatternResult:
    """trunci(shrsi(x, c)) -> trunci(shrui(x, c)), if just the bits shifted in are cut off"""
    shift = op.source.defined_by(arith.SHRSI)
    cut = bit_width(op.source.type) - bit_width(op.result.type)
    if shift is None or uniform_int(shift.rhs) != cut:
        return None
    amount = rewriter.constant(cut, op.source.type)
    high = rewriter.value(arith.SHRUI, shift.lhs, amount, is_exact=shift.is_exact)
    flags = op.overflow.value & NUW  # zeros are cut off now, which need not match the sign
    return rewriter.value(arith.TRUNCI, high, result=op.result.type, overflow=flags)


@arith.TRUNCF.pattern
def convert_integer_once(op: TruncFOp, rewriter: Rewriter) -> PatternResult:
    """truncf(sitofp(x)) -> sitofp(x), if the first conversion is exact: else both would round"""
    inner = op.source.defined_by(arith.SITOFP) or op.source.defined_by(arith.UITOFP)
    if inner is None or op.rounding_mode is not None:
        return None
    bits = bit_width(inner.source.type) - (inner.definition is arith.SITOFP)
    if bits > format_of(op.source.type).precision:
        return None
    return rewriter.value(inner.definition, inner.source, result=op.result.type)
