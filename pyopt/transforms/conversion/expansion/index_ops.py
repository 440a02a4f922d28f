"""Writes `affine.delinearize_index` and `affine.linearize_index` out, in arith or affine ops.

[%i, %j] by (4, 3)   ->   affine.apply affine_map<()[s0, s1] -> (s0 * 3 + s1)>()[%i, %j]
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import affine
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_index_ops import expand_delinearize, expand_linearize
from pyopt.transforms.conversion.expansion.indexing import compute, inner_product, product

AS_ARITH: Final = PatternSet()
AS_ARITH.add(affine.DELINEARIZE_INDEX)(expand_delinearize)
AS_ARITH.add(affine.LINEARIZE_INDEX)(expand_linearize)

AS_AFFINE: Final = PatternSet()


def _weights(radices: list[Index], b: Rewriter) -> list[Index]:
    """For each index but the last, the product of the sizes after it."""
    weights: list[Index] = [1]
    for radix in reversed(radices):
        weights.insert(0, product(b, [weights[0], radix]))
    return weights[:-1]


@AS_AFFINE.add(affine.DELINEARIZE_INDEX)
def delinearize_as_affine(op: affine.DelinearizeIndexOp, b: Rewriter) -> list[Value]:
    rest: Index = op.linear_index
    indices: list[Index] = []
    for weight in _weights(op.radices, b):
        indices.append(compute(b, lambda x, y: x // y, rest, weight))
        rest = compute(b, lambda x, y: x % y, rest, weight)
    return [b.index(index) for index in [*indices, rest]][: len(op.results)]


@AS_AFFINE.add(affine.LINEARIZE_INDEX)
def linearize_as_affine(op: affine.LinearizeIndexOp, b: Rewriter) -> Value:
    return b.index(inner_product(b, 0, op.multi_index, [*_weights(op.radices, b), 1]))
