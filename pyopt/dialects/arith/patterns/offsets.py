"""Patterns that merge the constants of two nested additions or subtractions."""

from __future__ import annotations

from collections.abc import Callable
from operator import add, sub
from typing import NamedTuple

from pyopt.dialects import arith
from pyopt.dialects.arith import WrappingOp
from pyopt.dialects.common.semantics.integers import NSW, NUW, fits_signed, fits_unsigned
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import bit_width
from pyopt.rewrite.greedy import Pattern, PatternResult
from pyopt.rewrite.matching import needs_constant_operand
from pyopt.rewrite.rewriter import Rewriter


class _Form(NamedTuple):
    """An op with one constant operand."""

    definition: OpDef[WrappingOp]
    constant_position: int

    def match(self, op: Operation | None) -> tuple[WrappingOp, Value, int] | None:
        """The op, its variable and its constant."""
        if not isinstance(op, WrappingOp) or op.definition is not self.definition:
            return None
        constant = constant_int(op.operands[self.constant_position])
        return None if constant is None else (op, op.operands[1 - self.constant_position], constant)


_PLUS = _Form(arith.ADDI, 1)  # x + c
_MINUS = _Form(arith.SUBI, 1)  # x - c
_FROM = _Form(arith.SUBI, 0)  # c - x


def _merge(
    inner: _Form,
    outer: _Form,
    merged: _Form,
    combine: Callable[[int, int], int],
    kept_flags: int = NSW | NUW,
) -> Pattern:
    """outer(inner(x, c0), c1) -> merged(x, combine(c0, c1))"""

    @needs_constant_operand
    def merge_constants(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
        second = outer.match(op)
        first = inner.match(second[1].op) if second else None
        if first is None or second is None:
            return None
        (inner_op, x, c0), (_, _, c1), width = first, second, bit_width(op.result.type)
        signed, unsigned = combine(c0, c1), combine(to_unsigned(c0, width), to_unsigned(c1, width))
        # A flag survives if the new constant is exact, or if `c - x` overflowed for every x anyway.
        keeps_nuw = fits_unsigned(unsigned, width) or (merged is _FROM and unsigned < 0)
        flags = op.overflow.value & inner_op.overflow.value & kept_flags
        flags &= NSW * fits_signed(signed, width) | NUW * keeps_nuw
        operands = [x]
        operands.insert(merged.constant_position, rewriter.constant(signed, op.result.type))
        return rewriter.value(merged.definition, *operands, overflow=flags)

    return outer.definition.pattern(merge_constants)


def _reversed_sub(c0: int, c1: int) -> int:
    return c1 - c0


_merge(_PLUS, _PLUS, _PLUS, add)  # (x + c0) + c1 -> x + (c0 + c1)
_merge(_MINUS, _PLUS, _PLUS, _reversed_sub)  # (x - c0) + c1 -> x + (c1 - c0)
_merge(_FROM, _PLUS, _FROM, add)  # (c0 - x) + c1 -> (c0 + c1) - x
_merge(_PLUS, _MINUS, _PLUS, sub, kept_flags=0)  # (x + c0) - c1 -> x + (c0 - c1), as in MLIR
_merge(_MINUS, _MINUS, _MINUS, add)  # (x - c0) - c1 -> x - (c0 + c1)
_merge(_FROM, _MINUS, _FROM, sub)  # (c0 - x) - c1 -> (c0 - c1) - x
_merge(_PLUS, _FROM, _FROM, _reversed_sub)  # c1 - (x + c0) -> (c1 - c0) - x
_merge(_MINUS, _FROM, _FROM, add)  # c1 - (x - c0) -> (c0 + c1) - x
_merge(_FROM, _FROM, _PLUS, _reversed_sub)  # c1 - (c0 - x) -> x + (c1 - c0)
