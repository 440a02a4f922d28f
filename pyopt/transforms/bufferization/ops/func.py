"""Bufferizing functions and calls, with `bufferize-function-boundaries`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from pyopt.dialects import func
from pyopt.dialects.common.region_flow import exits
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import tensor_type
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import visibility
from pyopt.ir.types import FunctionType, MemRefType, StridedLayout, TensorType, Type
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.buffer_types import cast_type, with_layout
from pyopt.transforms.bufferization.functions import BUFFER_LAYOUT, WRITABLE, conservative_summary
from pyopt.transforms.bufferization.interface import (
    BUFFERIZABLE,
    Alias,
    Bufferizable,
    Copy,
    is_tensor,
    tensor_uses,
)
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.state import FunctionSummary
from pyopt.transforms.bufferization.type_inference import BufferTypes


@BUFFERIZABLE.register(func.FUNC)
class Function(Bufferizable[func.FuncOp]):
    @property
    def _is_isolated(self) -> bool:
        return self.state.options.isolate_public_functions and visibility(self.op) == "public"

    def is_writable(self, value: Value) -> bool:
        writable = self.op.attrs_of_argument(value.index).get(WRITABLE)
        return bool(writable.value) if isinstance(writable, IntegerAttr) else not self._is_isolated

    def further_copies(self, analysis: Analysis) -> Iterator[Copy]:
        """Copies the results that would break what callers assume when they have no summary."""
        op, state = self.op, self.state
        if op.is_external or not (self._is_isolated or op in state.opaque):
            return
        arguments = set() if self._is_isolated else {*op.body.entry.args}
        for end in exits(op.body):
            taken = {*op.body.entry.args} - arguments
            for use in tensor_uses(end):
                origins = analysis.origins(use.value, op.body) - arguments
                if origins & taken or not all(state.owner(v).is_private(v) for v in origins):
                    yield Copy(use, "the caller needs a buffer of its own")
                elif self._is_isolated:
                    taken |= origins

    def signature(self, types: BufferTypes) -> FunctionType:
        """Its type once it is bufferized, before the layouts of its results are inferred."""
        type = self.op.function_type
        inputs = [self._argument_type(index, types) for index in range(len(type.inputs))]
        return FunctionType.get(inputs, [self._converted(result, types) for result in type.results])

    def _converted(self, type: Type, types: BufferTypes) -> Type:
        if not isinstance(type, TensorType):
            return type
        layout = self.state.options.function_boundary_type_conversion
        return with_layout(type, layout, types.space_for(type, self.op))

    def _argument_type(self, index: int, types: BufferTypes) -> Type:
        given = self.op.function_type.inputs[index]
        type = self._converted(given, types)
        layout = self.op.attrs_of_argument(index).get(BUFFER_LAYOUT)
        if type is given or not isinstance(layout, (AffineMap, StridedLayout)):
            return type
        assert isinstance(type, MemRefType)
        rank = layout.num_dims if isinstance(layout, AffineMap) else len(layout.strides)
        if not type.has_rank or rank != type.rank:
            raise self.op.error(f"has a '{BUFFER_LAYOUT}' that does not fit argument #{index}")
        return MemRefType.get(type.shape, type.element, layout, type.space)

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        type = self._argument_type(value.index, types)
        assert isinstance(type, MemRefType)
        return type

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, signature = self.op, self.signature(rewriter.types)
        for block in op.body.blocks[:1]:
            for argument, type in zip(block.args, signature.inputs):
                if is_tensor(argument) and isinstance(type, MemRefType):
                    rewriter.retype(argument, type)
        rewriter.update(op, function_type=signature)


@BUFFERIZABLE.register(func.RETURN)
class Return(Bufferizable[Operation]):
    def bufferize(self, rewriter: BufferRewriter) -> None:
        function = self.op.enclosing(func.FuncOp)
        assert function is not None
        _pass_buffers(self.op, function.function_type.results, rewriter)


@BUFFERIZABLE.register(func.CALL)
class Call(Bufferizable[func.CallOp]):
    @cached_property
    def _callee(self) -> Function:
        callee = self.state.symbols.lookup(self.op, self.op.callee)
        model = self.state.model(callee) if callee else None
        if not isinstance(model, Function):
            raise self.op.error("calls a function that cannot be bufferized")
        return model

    @cached_property
    def _summary(self) -> FunctionSummary:
        callee = self._callee.op
        return self.state.summaries.get(callee) or conservative_summary(callee)

    def reads(self, position: int) -> bool:
        return position in self._summary.read

    def writes(self, position: int) -> bool:
        return position in self._summary.written

    def aliases(self, position: int) -> list[Alias]:
        return [
            Alias(result, self._summary.equivalent.get(result.index) == position)
            for result, arguments in zip(self.op.results, self._summary.aliasing)
            if position in arguments
        ]

    def is_writable(self, value: Value) -> bool:
        return value.index not in self._summary.read_only

    def only_forwards(self) -> bool:
        return False

    def shared_results(self) -> list[list[Value]]:
        return [[self.op.results[index] for index in group] for group in self._summary.shared]

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        returned = self._callee.signature(types).results[value.index]
        assert isinstance(returned, MemRefType)
        return cast_type(returned, tensor_type(value))

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op, signature = self.op, self._callee.signature(rewriter.types)
        _pass_buffers(op, signature.inputs, rewriter)
        call = rewriter.insert(func.CALL.create(op.loc, op.operands, signature.results, op.attrs))
        # The callee may return a buffer whose type says more, or less, about its shape.
        results = [
            cast_to(rewriter, new, rewriter.types.of(old)) if is_tensor(old) else new
            for old, new in zip(op.results, call.results)
        ]
        rewriter.replace_by_buffers(op, results)


def _pass_buffers(op: Operation, types: tuple[Type, ...], rewriter: BufferRewriter) -> None:
    for use in tensor_uses(op):
        if isinstance(type := types[use.position], MemRefType):
            rewriter.pass_buffer(op, use.position, type)
