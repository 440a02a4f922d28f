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
    if not op.radices:
        return [op.linear_index][: len(op.results)]
    index, weights, zero = op.linear_index, _weights(op.radices, _NSW | _NUW, b), b.constant(0)

    def modulo(weight: Value) -> Value:
        remainder = b.value(arith.REMSI, index, weight)
        is_negative = b.value(arith.CMPI, remainder, zero, predicate="slt")
        raised = b.value(arith.ADDI, remainder, weight, overflow=_NSW)
        return b.value(arith.SELECT, is_negative, raised, remainder)

    digits = [b.value(arith.FLOORDIVSI, index, weights[0])]
    digits += [b.value(arith.DIVSI, modulo(w), below) for w, below in pairwise(weights)]
    return [*digits, modulo(weights[-1])]


def expand_linearize(op: affine.LinearizeIndexOp, b: Builder) -> Value:
    weights = _weights(op.radices, _NSW | _NUW if op.disjoint else _NSW, b)
    digits = op.multi_index
    terms = [b.value(arith.MULI, *pair, overflow=_NSW) for pair in zip(digits, weights)]
    # What can leave the most loops is added first, so that its sum can leave them too.
    pairs = sorted(zip(digits, [*terms, digits[-1]]), key=lambda pair: -_loops_left(op, pair[0]))
    return reduce(lambda x, y: b.value(arith.ADDI, x, y, overflow=_NSW), [t for _, t in pairs])


def _weights(radices: Sequence[Index], flags: int, b: Builder) -> list[Value]:
    """For each digit but the last, the product of the sizes after it."""
    weights: list[Value] = []
    static, dynamic = 1, None
    for radix in reversed(radices):
        if isinstance(radix, int):
            static *= radix
        else:
            dynamic = b.value(arith.MULI, dynamic, radix, overflow=flags) if dynamic else radix
        if dynamic is None:
            weights.append(b.constant(static))
        elif static == 1:
            weights.append(dynamic)
        else:
            weights.append(b.value(arith.MULI, dynamic, b.constant(static), overflow=flags))
    return weights[::-1]


def _loops_left(op: Operation, operand: Value) -> int:
    loops = [parent for parent in op.ancestors() if isinstance(parent, LoopLike)]
    return len(list(takewhile(lambda loop: not loop.defines(operand), loops)))
