"""Index arithmetic as `affine.apply`, on constants and values alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from pyopt.dialects.affine import ApplyOp, ValueMap
from pyopt.dialects.affine.compose import bind, composed, emit_folded
from pyopt.dialects.affine.scope import Roles
from pyopt.ir.affine_expr import AffineExpr, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_affine import expand_map


def compute(b: Builder, formula: Callable[..., AffineExpr | int], *operands: Index) -> Index:
    """`formula(*operands)`, composed with the applies that produce them, and folded."""
    count = len(operands)
    map = AffineMap.get(0, count, [formula(*[symbol(position) for position in range(count)])])
    return _evaluate(b, bind(map, operands))


def _evaluate(b: Builder, applied: ValueMap) -> Index:
    """A product of two dimensions is not affine, and takes arith ops."""
    applied = composed(applied)
    return expand_map(b, applied)[0] if _misuses_dim(applied) else emit_folded(b, applied)


def _misuses_dim(applied: ValueMap) -> bool:
    return any(map(Roles().is_only_dim, applied.symbols))


def keep_apply_valid(op: ApplyOp, b: Rewriter) -> PatternResult:
    """A pattern for rewrites that may put an induction variable in the place of a symbol."""
    return _misuses_dim(op.applied) and b.index(_evaluate(b, op.applied))


def product(b: Builder, factors: Sequence[Index]) -> Index:
    return compute(b, lambda *xs: prod(xs[1:], start=xs[0]), *factors) if factors else 1


def inner_product(b: Builder, start: Index, lhs: Sequence[Index], rhs: Sequence[Index]) -> Index:
    """start + lhs[0] * rhs[0] + lhs[1] * rhs[1] + ..."""

    def formula(first: AffineExpr, *rest: AffineExpr) -> AffineExpr:
        return sum([x * y for x, y in zip(rest[::2], rest[1::2])], first)

    return compute(b, formula, start, *[factor for pair in zip(lhs, rhs) for factor in pair])


def row_major_strides(b: Builder, sizes: Sequence[Index], innermost: Index = 1) -> list[Index]:
    return [product(b, [*sizes[dim + 1 :], innermost]) for dim in range(len(sizes))]


def total(b: Builder, terms: Sequence[Index]) -> Index:
    return compute(b, lambda *xs: sum(xs[1:], xs[0]), *terms)
