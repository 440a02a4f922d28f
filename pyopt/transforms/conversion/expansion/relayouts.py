"""Rewrites `linalg.pack` and `linalg.unpack` as a `linalg.generic` that fetches each element.

    linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [8] into %dest
->
    linalg.generic outs(%dest) { yield tensor.extract %packed[%i / 8, %i % 8] }
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.dialects import arith, linalg, tensor
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import tensor_type
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.control import guarded
from pyopt.transforms.conversion.expansion.to_generic import make_generic

RELAYOUTS_AS_GENERIC: Final = PatternSet()


def _fill(b: Rewriter, dest: Value, element_at: Callable[[list[Value]], Value]) -> Operation:
    type = tensor_type(dest)
    body, identity = Block([type.element], b.loc), AffineMap.identity(type.rank)
    generic = make_generic(b, [], [dest], [identity], ["parallel"] * type.rank, Region(body))
    point = [b.at_end(body).value(linalg.INDEX, dim=dim) for dim in range(type.rank)]
    b.create(linalg.YIELD, element_at(point))
    return generic


@RELAYOUTS_AS_GENERIC.add(linalg.PACK)
def pack_as_generic(op: linalg.PackOp, b: Rewriter) -> Operation:
    rank, tiles = len(op.outer_order), [b.index(tile) for tile in op.tiles]
    padding = op.padding_value
    ends = {dim: b.index(size_of(b, op.source, dim)) for dim in op.tiled_dims if padding}

    def element_at(point: list[Value]) -> Value:
        at, is_inside = [point[op.outer_order.index(dim)] for dim in range(rank)], None
        for dim, tile, inner in zip(op.tiled_dims, tiles, point[rank:]):
            at[dim] = b.value(arith.ADDI, b.value(arith.MULI, at[dim], tile), inner)
        for dim, end in ends.items():
            fits = compare(b, "slt", at[dim], end)
            is_inside = b.value(arith.ANDI, is_inside, fits) if is_inside else fits
        otherwise = [padding] if padding else []
        return guarded(b, is_inside, lambda: [b.value(tensor.EXTRACT, op.source, at)], otherwise)[0]

    return _fill(b, op.dest, element_at)


@RELAYOUTS_AS_GENERIC.add(linalg.UNPACK)
def unpack_as_generic(op: linalg.UnPackOp, b: Rewriter) -> Operation:
    tiles = dict(zip(op.tiled_dims, [b.index(tile) for tile in op.tiles]))

    def element_at(point: list[Value]) -> Value:
        outer = [
            b.value(arith.DIVUI, point[dim], tiles[dim]) if dim in tiles else point[dim]
            for dim in op.outer_order
        ]
        inner = [b.value(arith.REMUI, point[dim], tile) for dim, tile in tiles.items()]
        return b.value(tensor.EXTRACT, op.source, outer + inner)

    return _fill(b, op.dest, element_at)
