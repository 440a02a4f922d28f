"""Bufferizing the vector dialect."""

from __future__ import annotations

from pyopt.dialects import bufferization, vector
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import MemRefType, VectorType
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Alias, Bufferizable, is_tensor
from pyopt.transforms.bufferization.ops.common import Updating, only
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.type_inference import BufferTypes

BUFFERIZABLE.register(vector.TRANSFER_READ, vector.GATHER)(Bufferizable)


@BUFFERIZABLE.register(vector.TRANSFER_WRITE)
class TransferWrite(Updating[vector.TransferWriteOp]):
    def destinations(self) -> range:
        return only(1)

    def reads(self, position: int) -> bool:
        op, type = self.op, self.op.base_type
        if op.is_masked or not type.is_static or isinstance(type.element, VectorType):
            return True
        return any(
            constant_int(index) != 0 or extent < size
            for index, (extent, _), size in zip(op.indices, op.extents(), type.shape)
        )


@BUFFERIZABLE.register(vector.SCATTER)
class Scatter(Updating[vector.ScatterOp]):
    def destinations(self) -> range:
        return only(0)


@BUFFERIZABLE.register(vector.MASK)
class Mask(Bufferizable[vector.MaskOp]):
    def is_repetitive(self) -> bool:
        return False

    def only_wraps(self) -> bool:
        return True

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        return types.of(self.op.mask_region.entry.terminator.operands[value.index])

    def bufferize(self, rewriter: BufferRewriter) -> None:
        """Its terminator drops the results, once the masked op has its buffers."""


@BUFFERIZABLE.register(vector.YIELD)
class MaskYield(Bufferizable[Operation]):
    def must_be_in_place(self, position: int) -> bool:
        return True

    def aliases(self, position: int) -> list[Alias]:
        return [Alias(self.op.block.region.op.results[position])]

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, mask = self.op, self.op.block.region.op
        pairs = zip(mask.results, op.operands)
        rewriter.drop_results(mask, {r: rewriter.buffer(v) for r, v in pairs if is_tensor(v)})
        rewriter.set_operands(op, [value for value in op.operands if not is_tensor(value)])
        for inner in op.block.ops:
            if inner.definition is bufferization.TO_TENSOR:
                rewriter.erase(inner)
