"""Lowers the printing of a vector to loops that print its elements and the punctuation.

vector.print %v : vector<2xf32>   ->   print "( "
                                       scf.for %i: print %v[%i], then ", " unless it is the last
                                       print " )" and the newline
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.common import UNIT_DIM, Dim, dims_of, vector_type
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import IntegerType, VectorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.control import guarded, loop_nest
from pyopt.transforms.conversion.expansion.vector.build import extract, length, shape_cast, shifted

LOWER_PRINTS: Final = PatternSet()


@LOWER_PRINTS.add(vector.PRINT)
def print_by_elements(op: vector.PrintOp, b: Rewriter) -> PatternResult:
    type = op.source and op.source.type
    if (
        op.source is None
        or not isinstance(type, VectorType)
        or (type.rank > 1 and type.is_scalable)
    ):
        return None
    # Only a 1-D vector can be indexed at run time.
    flat = shape_cast(b, _in_whole_bytes(b, op.source), [(type.size, type.is_scalable)])
    _print_nested(b, flat, dims_of(type) or [UNIT_DIM], b.constant(0))
    if op.punctuation.keyword == "newline":
        # That punctuation prints as a bare `vector.print`, and the parser, like MLIR's, would take
        # the next op's result for its operand.
        return b.create(vector.PRINT, string_literal="\n")
    return b.create(vector.PRINT, punctuation=op.punctuation)


def _in_whole_bytes(b: Rewriter, value: Value) -> Value:
    """Widens integers to 2^n bytes: some back ends index vectors of other widths wrongly."""
    type = vector_type(value)
    element = type.element
    if not isinstance(element, IntegerType):
        return value
    width = max(1 << (element.width - 1).bit_length(), 8)
    if width == element.width:
        return value
    signless = b.folded(
        vector.BITCAST, value, result=type.with_element(IntegerType.get(element.width))
    )
    extend = arith.EXTUI if element.width == 1 or element.signedness == "u" else arith.EXTSI
    wide = b.value(extend, signless, result=type.with_element(IntegerType.get(width)))
    return b.folded(
        vector.BITCAST, wide, result=type.with_element(IntegerType.get(width, element.signedness))
    )


def _print_nested(b: Rewriter, flat: Value, dims: Sequence[Dim], row: Value) -> None:
    """Print the part of shape `dims` that is number `row` among those in `flat`."""
    if not dims:
        b.create(vector.PRINT, extract(b, flat, [row]), punctuation="no_punctuation")
        return
    count = length(b, dims[0])
    first, last = b.folded(arith.MULI, row, count), shifted(b, count, -1)

    def step(at: Sequence[Index], carried: list[Value]) -> list[Value]:
        _print_nested(b, flat, dims[1:], shifted(b, first, at[0]))
        is_followed = compare(b, "ult", b.index(at[0]), last)
        return guarded(
            b, is_followed, lambda: b.create(vector.PRINT, punctuation="comma").results, []
        )

    b.create(vector.PRINT, punctuation="open")
    loop_nest(b, [count], [], step)
    b.create(vector.PRINT, punctuation="close")
