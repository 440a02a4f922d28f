"""Makes `vector.contract`s: from a structured op, or from a sum of products of vectors.

    vector.multi_reduction <add>, (transpose (broadcast %a)) * (broadcast %b), %c [2]
->
    vector.contract {(m, k), (n, k), (m, n)} %a, %b, %c
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import arith, linalg, vector
from pyopt.dialects.common.slices import without
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.dialects.vector.common import UNIT_DIM, dims_of, inverse_permutation, rank_of
from pyopt.dialects.vector.products import ITERATOR_TYPE
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector import build
from pyopt.transforms.structured.order import reduction_into
from pyopt.transforms.structured.vectorization.space import Space, origin

REDUCTION_TO_CONTRACT: Final = PatternSet()

_PRODUCTS: Final = (arith.MULF, arith.MULI)
_EXTENSIONS: Final = (arith.EXTF, arith.EXTSI)  # what a contraction does to narrow operands

# For `lhs`, `rhs` and `acc`, the loop along each dimension.
_Loops = Sequence[Sequence[int]]


def _fields(loops: _Loops) -> dict[str, ArrayAttr]:
    """The maps and iterators of a contraction. Loops that no operand has are left out."""
    used = sorted({loop for own in loops for loop in own})
    maps = [AffineMap.selecting(len(used), map(used.index, own)) for own in loops]
    kinds = ["parallel" if loop in loops[2] else "reduction" for loop in used]
    return {
        "indexing_maps": ArrayAttr.get(maps),
        "iterator_types": ArrayAttr.get(map(ITERATOR_TYPE.get, kinds)),
    }


def _is_valid(loops: _Loops) -> bool:
    lhs, rhs, acc = map(set, loops)
    return bool((lhs & rhs) - acc) and (lhs | rhs) - acc <= lhs & rhs and acc <= lhs | rhs


def _loops_of(op: linalg.StructuredOp) -> list[list[int]]:
    return [[loop for loop in map.dim_positions() if loop is not None] for map in op.maps()]


def is_contraction(op: linalg.StructuredOp) -> bool:
    reduction = reduction_into(op, 0) if (len(op.ins), op.num_inits) == (2, 1) else None
    product = reduction.contribution.op if reduction and reduction.kind == "add" else None
    if product is None or product.definition not in _PRODUCTS:
        return False
    factors = {
        x.op.operands[0] if x.op and x.op.definition in _EXTENSIONS else x for x in product.operands
    }
    are_plain = all(map.is_projected_permutation for map in op.maps())
    is_alike = scalar_type(op.ins[0]) is scalar_type(op.ins[1])
    return (
        factors == {*op.region.entry.args[:2]}
        and are_plain
        and is_alike
        and _is_valid(_loops_of(op))
    )


def contract(op: linalg.StructuredOp, space: Space) -> list[Value]:
    b, loops = space.b, _loops_of(op)
    maps = [AffineMap.identity(len(own)) for own in loops]
    lhs, rhs, acc = (
        space.read(value, origin(b, value), build.poison(b, scalar_type(value)), map, own, own)
        for value, map, own in zip(op.operands, maps, loops)
    )
    start = build.extract(b, acc, [])
    product = vector.CONTRACT.build(b.loc, lhs, rhs, start, result=start.type, **_fields(loops))
    total = build.broadcast(b, build.insert_masked(b, product, space.mask()).result, acc.type)
    return space.write(total, op.operands[2], origin(b, op.operands[2]), maps[2], loops[2])


@REDUCTION_TO_CONTRACT.add(vector.MULTI_REDUCTION)
def sum_of_products(op: vector.MultiDimReductionOp, b: Rewriter) -> PatternResult:
    """multi_reduction <add> (x * y), acc -> contract(x, y, acc)"""
    product = op.source.op
    if op.kind.keyword != "add" or product is None or product.definition not in _PRODUCTS:
        return None
    every = list(range(rank_of(op.source.type)))
    loops = [every, every, without(every, op.reduction_dims.values)]
    if not _is_valid(loops):
        return None
    return b.create(
        vector.CONTRACT, *product.operands, op.acc, result=op.acc.type, **_fields(loops)
    )


@REDUCTION_TO_CONTRACT.add(vector.CONTRACT)
def contract_of_broadcast(op: vector.ContractionOp, b: Rewriter) -> PatternResult:
    """contract(broadcast(x), y) -> contract(x, y), unless x is repeated along a sum"""
    loops, factors = [op.loops_of(operand) for operand in range(3)], op.operands[:2]
    for side, factor in enumerate(factors):
        broadcast = factor.defined_by(vector.BROADCAST)
        added = rank_of(factor.type) - rank_of(broadcast.source.type) if broadcast else 0
        dims = dims_of(factor.type)
        if (
            broadcast is None
            or not 0 < added < len(dims)
            or dims[added:] != dims_of(broadcast.source.type)
        ):
            continue
        if all(
            loop in loops[2] or size == UNIT_DIM for loop, size in zip(loops[side], dims[:added])
        ):
            factors[side], loops[side] = broadcast.source, loops[side][added:]
    keeps_loops = len({*loops[0], *loops[1]}) == len(op.iterators)
    if factors == op.operands[:2] or not _is_valid(loops) or (op.masking_op and not keeps_loops):
        return None
    return b.update(op, lhs=factors[0], rhs=factors[1], **_fields(loops))


@REDUCTION_TO_CONTRACT.add(vector.CONTRACT)
def contract_of_transpose(op: vector.ContractionOp, b: Rewriter) -> PatternResult:
    """contract(transpose(x), y) -> contract(x, y)"""
    loops, factors = [op.loops_of(operand) for operand in range(3)], op.operands[:2]
    for side, factor in enumerate(factors):
        if transpose := factor.defined_by(vector.TRANSPOSE):
            factors[side] = transpose.vector
            loops[side] = [
                loops[side][axis] for axis in inverse_permutation(transpose.permutation.values)
            ]
    return factors != op.operands[:2] and b.update(
        op, lhs=factors[0], rhs=factors[1], **_fields(loops)
    )


@REDUCTION_TO_CONTRACT.add(vector.TRANSPOSE)
def transpose_of_contract(op: vector.TransposeOp, b: Rewriter) -> PatternResult:
    """transpose(contract(x, y, transpose(acc))) -> contract(x, y, acc), if the two cancel"""
    product = op.vector.defined_by(vector.CONTRACT)
    inner = product.acc.defined_by(vector.TRANSPOSE) if product else None
    if product is None or inner is None or not op.vector.has_one_use():
        return None
    if inverse_permutation(inner.permutation.values) != list(op.permutation.values):
        return None
    loops = [product.loops_of(operand) for operand in range(3)]
    loops[2] = [loops[2][axis] for axis in op.permutation.values]
    return b.create(
        vector.CONTRACT,
        product.lhs,
        product.rhs,
        inner.vector,
        kind=product.kind,
        result=op.result.type,
        **_fields(loops),
    )
