"""Writes `affine.delinearize_index` and `affine.linearize_index` out as arith ops.

    %x into (4, 3, 5)            ->   %x floordiv 15,  (%x mod 15) / 5,  %x mod 5
    [%i, %j, %k] by (4, 3, 5)    ->   %i * 15 + %j * 5 + %k

Overflow in either op is undefined, so the arithmetic carries flags.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise, takewhile
from typing import Final

from pyopt.dialects import affine, arith
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import LoopLike
from pyopt.rewrite.builder import Builder
from pyopt.syntax.index_lists import Index

_NSW: Final = arith.OVERFLOW.get("nsw").value
_NUW: Final = arith.OVERFLOW.get("nuw").value


def expand_delinearize(op: affine.DelinearizeIndexOp, b: Builder) -> list[Value]:
    if not op.basis:
        return [op.linear_index][: len(op.results)]
    index, strides, zero = op.linear_index, _strides(op.radices, _NSW | _NUW, b), b.constant(0)

    def modulo(stride: Value) -> Value:
        remainder = b.value(arith.REMSI, index, stride)
        is_negative = b.value(arith.CMPI, remainder, zero, predicate="slt")
        raised = b.value(arith.ADDI, remainder, stride, overflow=_NSW)
        return b.value(arith.SELECT, is_negative, raised, remainder)

    indices = [b.value(arith.FLOORDIVSI, index, strides[0])]
    indices += [b.value(arith.DIVSI, modulo(w), below) for w, below in pairwise(strides)]
    return [*indices, modulo(strides[-1])]


def expand_linearize(op: affine.LinearizeIndexOp, b: Builder) -> Value:
    strides = _strides(op.radices, _NSW | _NUW if op.disjoint else _NSW, b)
    indices = op.multi_index
    terms = [b.value(arith.MULI, *pair, overflow=_NSW) for pair in zip(indices, strides)]
    # Add the most loop-invariant terms first, so that their partial sums can be hoisted too.
    pairs = sorted(
        zip(indices, [*terms, indices[-1]]), key=lambda pair: -_invariant_depth(op, pair[0])
    )
    return reduce(lambda x, y: b.value(arith.ADDI, x, y, overflow=_NSW), [t for _, t in pairs])


def _strides(basis: Sequence[Index], flags: int, b: Builder) -> list[Value]:
    """For each index but the last, the product of the basis elements after it."""
    strides: list[Value] = []
    static, dynamic = 1, None
    for size in reversed(basis):
        if isinstance(size, int):
            static *= size
        else:
            dynamic = b.value(arith.MULI, dynamic, size, overflow=flags) if dynamic else size
        if dynamic is None:
            strides.append(b.constant(static))
        elif static == 1:
            strides.append(dynamic)
        else:
            strides.append(b.value(arith.MULI, dynamic, b.constant(static), overflow=flags))
    return strides[::-1]


def _invariant_depth(op: Operation, operand: Value) -> int:
    """How many of the loops around `op` the operand is defined outside of."""
    loops = [parent for parent in op.ancestors() if isinstance(parent, LoopLike)]
    return len(list(takewhile(lambda loop: not loop.defines(operand), loops)))
