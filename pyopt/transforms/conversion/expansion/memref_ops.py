"""Rewrites a `memref.reshape` of known rank as a `memref.reinterpret_cast`.

    memref.reshape %m(%shape) : ... -> memref<?x8xf32>
->
    %rows = memref.load %shape[%c0]
    memref.reinterpret_cast %m to offset: [0], sizes: [%rows, 8], strides: [8, 1]
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import arith, memref
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.common.slices import Slice
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index

EXPAND_MEMREF_OPS: Final = PatternSet()


@EXPAND_MEMREF_OPS.add(memref.RESHAPE)
def expand_reshape(op: memref.ReshapeOp, b: Rewriter) -> PatternResult:
    type = memref_type(op.result)
    if not type.has_rank:
        return None
    sizes: list[Index] = []
    strides: list[Index] = []
    stride: Index = 1
    for dim, number in reversed(list(enumerate(type.shape))):
        size = _load_size(op.shape, dim, b) if number == DYNAMIC else b.constant(number)
        sizes.insert(0, size if number == DYNAMIC else number)
        strides.insert(0, stride)
        if isinstance(stride, int) and number != DYNAMIC:
            stride *= number
        elif dim:
            stride = b.value(arith.MULI, b.index(stride), size)
    fields = Slice([0], sizes, strides).fields()
    return b.value(memref.REINTERPRET_CAST, op.source, result=type, **fields)


def _load_size(shape: Value, dim: int, b: Rewriter) -> Value:
    size = b.value(memref.LOAD, shape, [b.constant(dim)])
    return size if size.type is INDEX else b.value(arith.INDEX_CAST, size, result=INDEX)
