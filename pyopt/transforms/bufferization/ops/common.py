"""Models that ops of several dialects share."""

from __future__ import annotations

from pyopt.ir.core import Value
from pyopt.ir.types import MemRefType
from pyopt.transforms.bufferization.interface import Alias, Bufferizable, O, is_tensor
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.type_inference import BufferTypes


class Updating(Bufferizable[O]):
    """Each result is the new value of an operand, whose buffer the op writes."""

    def destinations(self) -> range:
        """The positions of those operands."""
        raise NotImplementedError

    def writes(self, position: int) -> bool:
        return position in self.destinations()

    def aliases(self, position: int) -> list[Alias]:
        pairs = zip(self.destinations(), self.op.results)
        return [Alias(result) for destination, result in pairs if destination == position]

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        return types.of(self.op.operands[self.destinations()[value.index]])

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        rewriter.use_buffers(op)
        buffers = [op.operands[position] for position in self.destinations()]
        rewriter.drop_results(op, {r: b for r, b in zip(op.results, buffers) if is_tensor(r)})


class View(Bufferizable[O]):
    """Its result is the buffer of its first operand, under another type."""

    def reads(self, position: int) -> bool:
        return False

    def aliases(self, position: int) -> list[Alias]:
        return [Alias(self.op.result)] if position == 0 else []

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        return self.view_type(types.of(self.op.operands[0]))

    def view_type(self, source: MemRefType) -> MemRefType:
        raise NotImplementedError

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        raise NotImplementedError

    def bufferize(self, rewriter: BufferRewriter) -> None:
        view = self.make_view(rewriter.buffer(self.op.operands[0]), rewriter)
        rewriter.replace_by_buffers(self.op, [view])


def only(position: int) -> range:
    return range(position, position + 1)
