"""Lowers `vector.contract` to outer products, dot products or elementwise arithmetic.

    %r = vector.contract {(m, k), (k, n) -> (m, n)} %a, %b, %c
->
    %t = vector.transpose %a, [1, 0]
    %0 = vector.outerproduct %t[0], %b[0], %c
    %r = vector.outerproduct %t[1], %b[1], %0

A contraction that does not have the strategy's form is unrolled, loop by loop, until it has.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, Literal, NamedTuple

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.common import (
    ADD,
    COMBINING_KIND,
    UNIT_DIM,
    Dim,
    dims_of,
    vector_of,
    vector_type,
)
from pyopt.dialects.vector.patterns.arithmetic import combine
from pyopt.dialects.vector.positions import part_type
from pyopt.ir.core import Value
from pyopt.ir.enums import EnumAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import FloatType, Type, VectorType, bit_width, element_type, with_element
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector.build import (
    Position,
    assemble,
    broadcast,
    can_unroll,
    extract,
    has_arithmetic,
    insert_masked,
    maskable,
    select,
    transpose,
)

ContractionStrategy = Literal["dot", "llvmintr", "outerproduct", "parallelarith"]

_MUL: Final = COMBINING_KIND.get("mul")


class _Operand(NamedTuple):
    """A vector or scalar, with the loop that runs along each of its dimensions."""

    value: Value
    loops: list[int]

    def arranged(self, b: Rewriter, order: Sequence[int]) -> Value:
        """Transposed, so that its loops come in this order."""
        return transpose(b, self.value, [self.loops.index(x) for x in order if x in self.loops])

    def leading(self, b: Rewriter, loop: int) -> _Operand:
        order = sorted(self.loops, key=lambda other: other != loop)
        return _Operand(self.arranged(b, order), order)

    def at(self, b: Rewriter, loop: int, i: int) -> _Operand:
        """The slice for iteration `i` of `loop`, which must be its leading loop if it has it."""
        if loop not in self.loops:
            return self
        return _Operand(extract(b, self.value, [i]), self.loops[1:])


class _Contraction(NamedTuple):
    kind: EnumAttr
    space: dict[int, Dim]  # the loops that are left
    lhs: _Operand
    rhs: _Operand
    acc: _Operand
    mask: _Operand | None

    @property
    def reductions(self) -> list[int]:
        return [loop for loop in self.space if loop not in self.acc.loops]

    def is_scalable(self, loop: int) -> bool:
        return self.space[loop][1]

    def mask_for(self, b: Rewriter, order: Sequence[int]) -> Value | None:
        return self.mask.arranged(b, order) if self.mask else None

    def promoted(self, b: Rewriter, value: Value) -> Value:
        return _promote(b, value, element_type(self.acc.value.type))

    def factors(self, b: Rewriter, order: Sequence[int]) -> list[Value]:
        """Both operands, promoted and broadcast to have exactly these loops."""
        spread = []
        for value, loops in self.lhs, self.rhs:
            value, missing = self.promoted(b, value), [x for x in order if x not in loops]
            if missing:
                dims = [self.space[loop] for loop in missing] + dims_of(value.type)
                value = broadcast(b, value, vector_of(dims, element_type(value.type)))
            spread.append(_Operand(value, missing + loops))
        return [operand.arranged(b, order) for operand in spread]

    def matrix_operands(self) -> tuple[_Operand, _Operand] | None:
        """For a matrix times a matrix or a vector: first the one that gives the rows."""
        if len(self.reductions) != 1 or len(self.acc.loops) not in (1, 2):
            return None
        rows, columns = [
            {*self.reductions, *part} for part in (self.acc.loops[:1], self.acc.loops[1:])
        ]
        for first, second in (self.lhs, self.rhs), (self.rhs, self.lhs):
            if set(first.loops) == rows and set(second.loops) == columns:
                return first, second
        return None


def _promote(b: Rewriter, value: Value, element: Type) -> Value:
    source, type = element_type(value.type), with_element(value.type, element)
    if source is element:
        return value
    if isinstance(source, FloatType):
        return b.value(arith.EXTF, value, result=type)
    return b.value(
        arith.SITOFP if isinstance(element, FloatType) else arith.EXTSI, value, result=type
    )


def _can_promote(source: Type, element: Type) -> bool:
    if not has_arithmetic(source) or (
        isinstance(source, FloatType) and not isinstance(element, FloatType)
    ):
        return False
    return (
        source is element
        or type(source) is not type(element)
        or bit_width(source) < bit_width(element)
    )


def _multiply_add(
    b: Rewriter, kind: EnumAttr, x: Value, y: Value, acc: Value | None, mask: Value | None
) -> Value:
    if acc is None:
        return combine(_MUL, x, y, b)
    if kind is ADD and isinstance(acc.type, VectorType) and isinstance(acc.type.element, FloatType):
        return select(b, mask, b.value(vector.FMA, x, y, acc), acc)
    return select(b, mask, combine(kind, combine(_MUL, x, y, b), acc, b), acc)


# The strategies. Each returns None, and creates no ops, if the contraction does not fit it.


def _by_outer_products(c: _Contraction, b: Rewriter) -> Value | None:
    operands = c.matrix_operands()
    if operands is None or c.is_scalable(c.reductions[0]):
        return None
    if [*map(c.is_scalable, c.acc.loops)] == [True, False]:
        return None  # an outer product cannot have only its rows scalable
    order = [*c.reductions, *c.acc.loops]
    lhs, rhs = [operand.arranged(b, order) for operand in operands]
    mask, result = c.mask_for(b, order), c.acc.value
    for k in range(c.space[order[0]][0]):
        x, y = [c.promoted(b, row) for row in (extract(b, lhs, [k]), extract(b, rhs, [k]))]
        product = vector.OUTERPRODUCT.build(b.loc, x, y, result, kind=c.kind, result=result.type)
        result = insert_masked(b, product, mask and extract(b, mask, [k])).result
    return result


def _by_dot_products(c: _Contraction, b: Rewriter) -> Value | None:
    operands, type = c.matrix_operands(), c.acc.value.type
    if operands is None or c.mask or c.kind is not ADD or not can_unroll(type, 2):
        return None
    lhs, rhs = [c.promoted(b, x.arranged(b, [*c.acc.loops, *c.reductions])) for x in operands]
    rows: dict[tuple[Value, Position], Value] = {}

    def row(matrix: Value, at: Position) -> Value:
        if (matrix, at) not in rows:
            rows[matrix, at] = extract(b, matrix, at)
        return rows[matrix, at]

    def dot(at: Position) -> Value:
        products = combine(_MUL, row(lhs, at[:1]), row(rhs, at[1:]), b)
        return b.value(vector.REDUCTION, products, kind=ADD, dest=element_type(type))

    return combine(ADD, assemble(b, b.constant(0, type), len(c.acc.loops), dot), c.acc.value, b)


def _elementwise(c: _Contraction, b: Rewriter) -> Value | None:
    if any(c.space[loop] != UNIT_DIM for loop in c.reductions):
        return None
    order, first = [*c.reductions, *c.acc.loops], [0] * len(c.reductions)
    (lhs, rhs), mask = c.factors(b, order), c.mask_for(b, order)
    x, y = extract(b, lhs, first), extract(b, rhs, first)
    return _multiply_add(b, c.kind, x, y, c.acc.value, mask and extract(b, mask, first))


_Strategy = Callable[[_Contraction, Rewriter], Value | None]
_STRATEGIES: Final[dict[str, _Strategy]] = {
    "dot": _by_dot_products,
    "llvmintr": _by_outer_products,  # which is what LLVM makes of its matrix intrinsic
    "outerproduct": _by_outer_products,
    "parallelarith": _elementwise,
}


def _lower(c: _Contraction, b: Rewriter, strategy: _Strategy) -> Value:
    result = (strategy if c.reductions else _elementwise)(c, b)
    if result is not None:
        return result
    if len(c.space) == 1:
        order, acc = list(c.space), c.acc.value
        lhs, rhs = c.factors(b, order)
        products = combine(_MUL, lhs, rhs, b)
        total = vector.REDUCTION.build(b.loc, products, acc, kind=c.kind, dest=acc.type)
        return insert_masked(b, total, c.mask_for(b, order)).result
    # Batch loops first, then the other parallel ones, then the reductions.
    batch = [loop for loop in c.acc.loops if loop in c.lhs.loops and loop in c.rhs.loops]
    free = [loop for loop in c.lhs.loops + c.rhs.loops if loop in c.acc.loops]
    loop = next(loop for loop in batch + free + c.reductions if not c.is_scalable(loop))
    return _unroll(c, b, strategy, loop)


def _unroll(c: _Contraction, b: Rewriter, strategy: _Strategy, loop: int) -> Value:
    lhs, rhs, acc = [operand.leading(b, loop) for operand in (c.lhs, c.rhs, c.acc)]
    mask = c.mask.leading(b, loop) if c.mask else None
    space = {other: dim for other, dim in c.space.items() if other != loop}

    def iteration(i: int, partial: _Operand) -> Value:
        x, y, z = [operand.at(b, loop, i) for operand in (lhs, rhs, partial)]
        inner = _Contraction(c.kind, space, x, y, z, mask.at(b, loop, i) if mask else None)
        return _lower(inner, b, strategy)

    if loop in acc.loops:
        rows = assemble(b, b.constant(0, acc.value.type), 1, lambda at: iteration(at[0], acc))
        return _Operand(rows, acc.loops).arranged(b, c.acc.loops)
    for i in range(c.space[loop][0]):
        acc = _Operand(iteration(i, acc), acc.loops)
    return acc.value


def lower_contraction(
    op: vector.ContractionOp, mask: Value | None, b: Rewriter, strategy: _Strategy
) -> Value | None:
    element, space = element_type(op.result.type), dict(sorted(op.iteration_space().items()))
    if not has_arithmetic(element) or not _can_promote(element_type(op.lhs.type), element):
        return None
    if any(op.loop_dims(operand).items() - space.items() for operand in range(3)):
        return None  # the verifier lets a loop be scalable in one operand only
    lhs, rhs, acc = [_Operand(value, op.loops_of(i)) for i, value in enumerate(op.operands)]
    c = _Contraction(op.kind, space, lhs, rhs, acc, _Operand(mask, list(space)) if mask else None)
    # Unrolling must be able to go on until one loop is left, or only parallel ones.
    scalable = [loop for loop, (_, is_scalable) in space.items() if is_scalable]
    if len(scalable) > 1 and any(loop in c.reductions for loop in scalable):
        return None
    return _lower(c, b, strategy)


def contraction_lowerings(strategy: ContractionStrategy) -> PatternSet:
    lower = partial(lower_contraction, strategy=_STRATEGIES[strategy])
    return PatternSet({vector.CONTRACT: [maskable(lower)]})


LOWER_OUTER_PRODUCTS: Final = PatternSet()


@LOWER_OUTER_PRODUCTS.add(vector.OUTERPRODUCT)
@maskable
def lower_outer_product(op: vector.OuterProductOp, mask: Value | None, b: Rewriter) -> Value | None:
    """row i = broadcast(lhs[i]) * rhs + acc[i]"""
    type = vector_type(op.result)
    if not has_arithmetic(type) or not can_unroll(type, type.rank - 1):
        return None
    if type.rank == 1:
        return _multiply_add(b, op.kind, op.lhs, broadcast(b, op.rhs, type), op.acc, mask)

    def row(at: Position) -> Value:
        x = broadcast(b, extract(b, op.lhs, at), part_type(type, 1))
        acc = op.acc and extract(b, op.acc, at)
        return _multiply_add(b, op.kind, x, op.rhs, acc, mask and extract(b, mask, at))

    return assemble(b, b.constant(0, type), 1, row)


FOLD_EXTENSIONS: Final = PatternSet()


@FOLD_EXTENSIONS.add(vector.CONTRACT)
def fold_extensions(op: vector.ContractionOp, b: Rewriter) -> PatternResult:
    """contract(ext(a), ext(b)) -> contract(a, b), which extends its operands itself"""
    for extend in arith.EXTF, arith.EXTSI:
        lhs, rhs = [value.op for value in (op.lhs, op.rhs)]
        if lhs and rhs and lhs.definition is rhs.definition is extend:
            x, y = lhs.operands[0], rhs.operands[0]
            return element_type(x.type) is element_type(y.type) and b.update(op, lhs=x, rhs=y)
    return None
