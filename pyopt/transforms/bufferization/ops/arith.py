"""Bufferizing the arith dialect. Arithmetic on tensors needs `--convert-elementwise-to-linalg`."""

from __future__ import annotations

from pyopt.dialects import arith, memref
from pyopt.dialects.common.shapes import memref_type, tensor_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.types import MemRefType
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Alias, Bufferizable, is_tensor
from pyopt.transforms.bufferization.ops.common import View
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.type_inference import BufferTypes


@BUFFERIZABLE.register(arith.CONSTANT)
class Constant(Bufferizable[arith.ConstantOp]):
    def is_writable(self, value: Value) -> bool:
        return False

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, type = self.op, rewriter.types.of(self.op.result)
        if isinstance(op.value, ElementsAttr):
            symbol = rewriter.globals.symbol_for(op, op.value, type, rewriter)
            buffer = rewriter.value(memref.GET_GLOBAL, symbol=symbol, result=type)
            rewriter.replace_by_buffers(op, [buffer])


@BUFFERIZABLE.register(arith.INDEX_CAST)
class IndexCast(View[Operation]):
    def view_type(self, source: MemRefType) -> MemRefType:
        return source.with_element(tensor_type(self.op.result).element)

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        type = self.view_type(memref_type(source))
        return rewriter.insert(arith.INDEX_CAST.create(self.op.loc, [source], [type])).result


@BUFFERIZABLE.register(arith.SELECT)
class Select(Bufferizable[arith.SelectOp]):
    def reads(self, position: int) -> bool:
        return False

    def aliases(self, position: int) -> list[Alias]:
        return [Alias(self.op.result)] if position else []

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        op = self.op
        if is_tensor(op.condition):
            raise op.error("only i1 condition values are supported")
        message = "inconsistent memory space on true/false operands"
        return types.join(value, [op.true_value, op.false_value], op, message)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        type = rewriter.types.of(self.op.result)
        rewriter.pass_buffer(self.op, 1, type)
        rewriter.pass_buffer(self.op, 2, type)
        rewriter.retype(self.op.result, type)
