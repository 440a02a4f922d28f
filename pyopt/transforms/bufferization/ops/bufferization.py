"""Bufferizing the bufferization dialect."""

from __future__ import annotations

from collections.abc import Container, Iterator

from pyopt.dialects import bufferization, memref
from pyopt.dialects.common.shapes import memref_type, tensor_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import own_effects
from pyopt.ir.fields import FREE, WRITE
from pyopt.ir.types import MemRefType
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.buffer_flow import BufferFlow, underlying
from pyopt.transforms.bufferization.buffer_types import with_layout
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Bufferizable, Copy, Use
from pyopt.transforms.bufferization.ops.common import Updating, only
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.type_inference import BufferTypes
from pyopt.transforms.bufferization.use_def import UseDefChains


@BUFFERIZABLE.register(bufferization.ALLOC_TENSOR)
class AllocTensor(Bufferizable[bufferization.AllocTensorOp]):
    def leaves_undefined(self) -> bool:
        return self.op.copy is None

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        op = self.op
        space = op.memory_space or (
            types.of(op.copy).space if op.copy else types.default_space(value)
        )
        return with_layout(tensor_type(value), "identity-layout-map", space)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        if not op.is_used():
            rewriter.erase(op)
            return
        source = rewriter.buffer(op.copy) if op.copy else None
        sizes = rewriter.dims(source) if source else op.dynamic_sizes
        buffer = rewriter.alloc(rewriter.types.of(op.result), sizes)
        if source:
            rewriter.copy(source, buffer)
        rewriter.replace_by_buffers(op, [buffer])


@BUFFERIZABLE.register(bufferization.DEALLOC_TENSOR)
class DeallocTensor(Bufferizable[bufferization.DeallocTensorOp]):
    def reads(self, position: int) -> bool:
        return False

    def bufferize(self, rewriter: BufferRewriter) -> None:
        rewriter.replace(self.op, rewriter.create(memref.DEALLOC, rewriter.buffer(self.op.tensor)))


@BUFFERIZABLE.register(bufferization.TO_TENSOR)
class ToTensor(Bufferizable[bufferization.ToTensorOp]):
    def is_writable(self, value: Value) -> bool:
        return self.op.writable

    def is_private(self, value: Value) -> bool:
        return False

    def further_copies(self, analysis: Analysis) -> Iterator[Copy]:
        """As in C, `restrict` does not rule out a write through the memref itself."""
        op, whole = self.op, underlying(self.op.buffer)
        flow = BufferFlow([whole])
        aliases = flow.aliases([whole])
        for user in flow.users(whole):
            if _may_change(user, aliases) and analysis.may_run_before_read(user, op.result):
                reason = f"'{user.name}' may change the memref while the tensor is needed"
                yield Copy(Use(op, 0), reason, view=op.result)
                return

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        return memref_type(self.op.buffer)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        """Nothing to do: it is erased once its users are bufferized."""


def _may_change(op: Operation, memrefs: Container[Value | None]) -> bool:
    effects = own_effects(op)
    return effects is None or any(kind in (WRITE, FREE) and on in memrefs for kind, on in effects)


@BUFFERIZABLE.register(bufferization.TO_BUFFER)
class ToBuffer(Bufferizable[bufferization.ToBufferOp]):
    def writes(self, position: int) -> bool:
        return not self.op.read_only

    def later_readers(self) -> list[Operation]:
        return BufferFlow([self.op.buffer]).users(self.op.buffer)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        rewriter.cancel_round_trip(self.op)


@BUFFERIZABLE.register(bufferization.MATERIALIZE_IN_DESTINATION)
class Materialize(Updating[bufferization.MaterializeInDestinationOp]):
    def destinations(self) -> range:
        return only(1)

    def reads(self, position: int) -> bool:
        return position == 0

    def must_be_in_place(self, position: int) -> bool:
        return True

    def is_not_conflicting(
        self, read: Use, write: Use, chains: UseDefChains, same_iteration: bool
    ) -> bool:
        return read.op is write.op and chains.root(read.value) is chains.root(write.value)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        dest = rewriter.buffer(op.dest) if op.results else op.dest
        rewriter.copy(rewriter.buffer(op.source), dest)
        rewriter.replace_by_buffers(op, [dest] * len(op.results))
