"""Writes `affine.delinearize_index` and `affine.linearize_index` out, in arith or affine ops.

[%i, %j] by (4, 3)   ->   affine.apply affine_map<()[s0, s1] -> (s0 * 3 + s1)>()[%i, %j]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import affine
from pyopt.dialects.affine.arithmetic import MixedRadixOp
from pyopt.dialects.affine.scope import Roles
from pyopt.dialects.common.shapes import values_in
from pyopt.ir.core import Operation
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_index_ops import expand_delinearize, expand_linearize
from pyopt.transforms.conversion.expansion.indexing import compute, inner_product, product

AS_ARITH: Final = PatternSet()
AS_AFFINE: Final = PatternSet()


def _must_stay(op: MixedRadixOp, operands: Sequence[Index]) -> bool:
    """Whether an affine op uses a result, which as arith on `operands` would be no valid dim."""
    if all(map(Roles().is_symbol, values_in(operands))):
        return False
    pending: list[Operation] = [op]
    seen = set(pending)
    while pending:
        for user in [user for result in pending.pop().results for user in result.users]:
            if not isinstance(user, (MixedRadixOp, affine.ApplyOp)):
                if isinstance(user, affine.MappedOp):
                    return True
            elif user not in seen:
                seen.add(user)
                pending.append(user)
    return False


@AS_ARITH.add(affine.DELINEARIZE_INDEX)
def delinearize_as_arith(op: affine.DelinearizeIndexOp, b: Rewriter) -> PatternResult:
    return None if _must_stay(op, op.operands) else expand_delinearize(op, b)


@AS_ARITH.add(affine.LINEARIZE_INDEX)
def linearize_as_arith(op: affine.LinearizeIndexOp, b: Rewriter) -> PatternResult:
    return None if _must_stay(op, op.operands) else expand_linearize(op, b)


def _strides(basis: list[Index], b: Rewriter) -> list[Index]:
    """For each index but the last, the product of the sizes after it."""
    strides: list[Index] = [1]
    for size in reversed(basis):
        strides.insert(0, product(b, [strides[0], size]))
    return strides[:-1]


@AS_AFFINE.add(affine.DELINEARIZE_INDEX)
def delinearize_as_affine(op: affine.DelinearizeIndexOp, b: Rewriter) -> PatternResult:
    if _must_stay(op, op.radices):
        return None
    rest: Index = op.linear_index
    indices: list[Index] = []
    for stride in _strides(op.radices, b):
        indices.append(compute(b, lambda x, y: x // y, rest, stride))
        rest = compute(b, lambda x, y: x % y, rest, stride)
    return [b.index(index) for index in [*indices, rest]][: len(op.results)]


@AS_AFFINE.add(affine.LINEARIZE_INDEX)
def linearize_as_affine(op: affine.LinearizeIndexOp, b: Rewriter) -> PatternResult:
    if _must_stay(op, op.radices):
        return None
    return b.index(inner_product(b, 0, op.multi_index, [*_strides(op.radices, b), 1]))
