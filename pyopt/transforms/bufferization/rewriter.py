"""The rewriter with which a model replaces its op.

The IR stays valid after each op: a buffer reaches the users that still take tensors through a
`bufferization.to_tensor`, and the unused ones are erased at the end.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from pyopt.dialects import bufferization, memref
from pyopt.dialects.common.shape_casts import cast_to, size_of
from pyopt.dialects.common.shapes import Sized, memref_type, shaped_type, tensor_type, values_in
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.types import DYNAMIC, MemRefType, TensorType
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.allocations import allocate_like
from pyopt.transforms.bufferization.buffer_types import is_safe_cast
from pyopt.transforms.bufferization.globals import ConstantGlobals
from pyopt.transforms.bufferization.interface import is_tensor
from pyopt.transforms.bufferization.state import State
from pyopt.transforms.bufferization.type_inference import BufferTypes


class BufferRewriter(Rewriter):
    def __init__(self, context: Context, state: State) -> None:
        super().__init__(context)
        self.state = state
        self.types = BufferTypes(state)
        self.alignment = state.options.buffer_alignment or None
        self.globals = ConstantGlobals(self.alignment)

    def in_front_of(self, op: Operation) -> Self:
        """Before `op`, or before the op around it if nothing may be added to that op's region."""
        while (parent := op.parent_op) and self.state.model(parent).only_wraps():
            op = parent
        return self.before(op)

    # Between tensors and buffers

    def buffer(self, tensor: Value) -> Value:
        if source := tensor.defined_by(bufferization.TO_TENSOR):
            return source.buffer
        with self.insertion_guard():
            self._after_definition(tensor)
            return self.value(bufferization.TO_BUFFER, tensor, buffer=self.types.of(tensor))

    def use_buffers(self, op: Operation) -> None:
        """Give `op` the buffers of its tensor operands."""
        self.set_operands(op, [self.buffer(v) if is_tensor(v) else v for v in op.operands])

    def pass_buffer(self, op: Operation, position: int, type: MemRefType) -> None:
        """Give `op` the buffer of one operand, as a `type`. Inserts at the insertion point."""
        op.set_operand(position, self.cast_or_copy(self.buffer(op.operands[position]), type))
        self.notify_modified(op)

    def replace_by_buffers(self, op: Operation, values: Sequence[Value]) -> None:
        self.before(op)
        self.replace(
            op, [self.as_replacement_for(old, new) for old, new in zip(op.results, values)]
        )

    def drop_results(self, op: Operation, buffers: dict[Value, Value]) -> None:
        """Remove the results of `op` that are these buffers, which it has updated."""
        with self.insertion_guard():
            self.after(op)
            for result, buffer in buffers.items():
                self.replace_uses(result, self.as_replacement_for(result, buffer))
        op.set_results([result for result in op.results if result not in buffers])
        self.notify_modified(op)

    def retype(self, value: Value, type: MemRefType) -> None:
        """Make a result or a block argument a buffer."""
        old, users = value.type, list(value.users)
        value.type = type
        with self.insertion_guard():
            self._after_definition(value)
            value.replace_uses(self.value(bufferization.TO_TENSOR, value, result=old), users)

    def cancel_round_trip(self, op: bufferization.ToBufferOp) -> None:
        """to_buffer(to_tensor(m)) -> m"""
        if source := op.tensor.defined_by(bufferization.TO_TENSOR):
            self.replace(op, self.cast_or_copy(source.buffer, memref_type(op.buffer)))

    def as_replacement_for(self, old: Value, new: Value) -> Value:
        """`new`, as a tensor if `old` is one."""
        if is_tensor(old) and not is_tensor(new):
            return self.value(bufferization.TO_TENSOR, new, result=old.type)
        return new

    def _after_definition(self, value: Value) -> None:
        if value.op is None:
            self.at_start(value.block)
        else:
            self.after(value.op)

    # New buffers

    def alloc_tensor(self, type: TensorType, sizes: Sequence[Value] = ()) -> Value:
        return self.value(bufferization.ALLOC_TENSOR, sizes, result=type)

    def alloc_tensor_like(self, tensor: Value, keeps_contents: bool) -> Value:
        """A new tensor of the same shape, in the same memory space."""
        if keeps_contents:
            return self.value(bufferization.ALLOC_TENSOR, copy=tensor, result=tensor.type)
        new = self.alloc_tensor(tensor_type(tensor), self.dynamic_sizes(tensor))
        self.types.originals[new] = tensor
        return new

    def dynamic_sizes(self, value: Value) -> list[Value]:
        op, shape = value.op, shaped_type(value).shape
        if isinstance(op, Sized) and not (isinstance(op, bufferization.AllocTensorOp) and op.copy):
            return [self.index(n) for n, size in zip(op.result_sizes, shape) if size == DYNAMIC]
        return self.dims(value)

    def dims(self, value: Value) -> list[Value]:
        """A `dim` for each dynamic size."""
        return values_in([size_of(self, value, axis) for axis in range(shaped_type(value).rank)])

    def alloc(self, type: MemRefType, sizes: Sequence[Value] = ()) -> Value:
        return self.value(memref.ALLOC, sizes, alignment=self.alignment, memref=type)

    def copy(self, source: Value, target: Value) -> None:
        if self.state.options.memcpy_op == memref.COPY.name:
            self.create(memref.COPY, source, target)
        else:
            from pyopt.transforms.bufferization.ops.linalg import make_copy

            make_copy(self, source, target)

    def cast_or_copy(self, buffer: Value, type: MemRefType) -> Value:
        """`buffer` as a `type`: a copy, if its layout may not be that one."""
        source = memref_type(buffer)
        if source is type or is_safe_cast(source, type):
            return cast_to(self, buffer, type)
        new = allocate_like(self, buffer, type, self.alignment)
        if new is None:
            raise error(self.loc, f"cannot make a '{type}' of a '{source}'")
        self.context.remark(self.loc, f"a '{source}' is copied: it is needed as a '{type}'")
        self.copy(buffer, new)
        return cast_to(self, new, type)
