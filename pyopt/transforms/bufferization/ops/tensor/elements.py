"""The tensor ops that read or write one element, and those that make a tensor of elements."""

from __future__ import annotations

from itertools import product
from typing import Any

from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects.affine.compose import folded_apply
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.common.slices import Slice
from pyopt.ir import affine_expr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.syntax.index_lists import Index
from pyopt.transforms.bufferization.buffer_types import with_layout
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Bufferizable, O
from pyopt.transforms.bufferization.ops.common import Updating, only
from pyopt.transforms.bufferization.ops.tensor.slices import make_subview
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.type_inference import BufferTypes


@BUFFERIZABLE.register(tensor.DIM, tensor.RANK)
class Size(Bufferizable[Operation]):
    def reads(self, position: int) -> bool:
        return False

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        counterpart: OpDef[Any] = memref.DIM if op.definition is tensor.DIM else memref.RANK
        buffer = rewriter.buffer(op.operands[0])
        rewriter.replace(op, rewriter.value(counterpart, buffer, *op.operands[1:]))


@BUFFERIZABLE.register(tensor.EXTRACT)
class Extract(Bufferizable[tensor.ExtractOp]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        rewriter.replace(op, rewriter.create(memref.LOAD, rewriter.buffer(op.tensor), op.indices))


@BUFFERIZABLE.register(tensor.INSERT)
class Insert(Updating[tensor.InsertOp]):
    def destinations(self) -> range:
        return only(1)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, buffer = self.op, rewriter.buffer(self.op.dest)
        rewriter.create(memref.STORE, op.scalar, buffer, op.indices)
        rewriter.replace_by_buffers(op, [buffer])


@BUFFERIZABLE.register(tensor.EMPTY)
class Empty(Bufferizable[tensor.EmptyOp]):
    def leaves_undefined(self) -> bool:
        return True

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        rewriter.replace(op, rewriter.alloc_tensor(tensor_type(op.result), op.dynamic_sizes))


@BUFFERIZABLE.register(tensor.FROM_ELEMENTS)
class FromElements(Bufferizable[tensor.FromElementsOp]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, type = self.op, rewriter.types.of(self.op.result)
        buffer = rewriter.alloc(type)
        count = max(type.shape, default=0) if op.elements else 0
        numbers = [rewriter.constant(number) for number in range(count)]
        for element, indices in zip(op.elements, product(*[numbers[:n] for n in type.shape])):
            rewriter.create(memref.STORE, element, buffer, indices)
        rewriter.replace_by_buffers(op, [buffer])


@BUFFERIZABLE.register(tensor.SPLAT)
class Splat(Bufferizable[tensor.SplatOp]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        filled = _make_map(
            rewriter.alloc_tensor(tensor_type(op.result), op.dynamic_sizes), rewriter
        )
        rewriter.create(linalg.YIELD, [op.input])
        rewriter.replace(op, filled)


@BUFFERIZABLE.register(tensor.GENERATE)
class Generate(Bufferizable[tensor.GenerateOp]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        empty = rewriter.alloc_tensor(tensor_type(op.result), op.dynamic_sizes)
        rewriter.replace(op, _generate(empty, op.body, rewriter))


class Assembling(Bufferizable[O]):
    """Its result is a new buffer in the memory space of its first operand."""

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        space = types.of(self.op.operands[0]).space
        return with_layout(tensor_type(value), "identity-layout-map", space)

    def alloc_result(self, sizes: list[Value], rewriter: BufferRewriter) -> Value:
        empty = rewriter.alloc_tensor(tensor_type(self.op.result), sizes)
        rewriter.types.originals[empty] = self.op.operands[0]
        return empty


@BUFFERIZABLE.register(tensor.PAD)
class Pad(Assembling[tensor.PadOp]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, type = self.op, tensor_type(self.op.result)
        sizes = [
            rewriter.index(_sum([size_of(rewriter, op.source, axis), low, high], rewriter))
            for axis, (low, high) in enumerate(zip(op.mixed_low, op.mixed_high))
            if type.shape[axis] == DYNAMIC
        ]
        padding = _generate(self.alloc_result(sizes, rewriter), op.region, rewriter)
        rewriter.before(op)
        inner = [size_of(rewriter, op.source, axis) for axis in range(type.rank)]
        place = Slice(op.mixed_low, inner, [1] * type.rank)
        rewriter.replace(
            op, rewriter.create(tensor.INSERT_SLICE, op.source, padding, **place.fields())
        )


@BUFFERIZABLE.register(tensor.CONCAT)
class Concat(Assembling[tensor.ConcatOp]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, type, axis = self.op, rewriter.types.of(self.op.result), self.op.dim.value
        inputs = [rewriter.buffer(input) for input in op.inputs]
        extents = [size_of(rewriter, input, axis) for input in inputs]
        sizes = [
            rewriter.index(
                _sum(extents, rewriter) if dim == axis else size_of(rewriter, inputs[0], dim)
            )
            for dim, size in enumerate(type.shape)
            if size == DYNAMIC
        ]
        buffer = rewriter.alloc(type, sizes)
        shape = [0 if dim == axis else size_of(rewriter, buffer, dim) for dim in range(type.rank)]
        offsets: list[Index] = [0] * type.rank
        for number, (input, extent) in enumerate(zip(inputs, extents)):
            if number:
                offsets[axis] = _sum([offsets[axis], extents[number - 1]], rewriter)
            shape[axis] = extent
            rewriter.copy(
                input, make_subview(buffer, Slice(offsets, shape, [1] * type.rank), rewriter)
            )
        rewriter.replace_by_buffers(op, [buffer])


def _sum(terms: list[Index], rewriter: BufferRewriter) -> Index:
    total = sum(map(affine_expr.symbol, range(len(terms))), affine_expr.constant(0))
    return folded_apply(rewriter, AffineMap.get(0, len(terms), [total]), terms)


def _make_map(init: Value, rewriter: BufferRewriter) -> Value:
    """A `linalg.map` without inputs. The insertion point moves into its body, which is empty."""
    body = Block([tensor_type(init).element], rewriter.loc)
    result = rewriter.value(linalg.MAP, [], init, result_tensors=[init.type], region=Region(body))
    rewriter.at_end(body)
    return result


def _generate(init: Value, body: Region, rewriter: BufferRewriter) -> Value:
    """Fill `init` with what `body` yields for each position."""
    result = _make_map(init, rewriter)
    indices = [rewriter.value(linalg.INDEX, dim=dim) for dim in range(len(body.entry.args))]
    rewriter.create(linalg.YIELD, rewriter.inline_body(body, indices))
    return result
