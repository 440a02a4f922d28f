"""Models of the ops that pass tensors to and from their regions: conditionals and loops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from pyopt.dialects.common.region_flow import Carrying, Edge, RegionBranch
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.types import MemRefType
from pyopt.transforms.bufferization.interface import (
    Alias,
    Bufferizable,
    Carried,
    Copy,
    Use,
    is_tensor,
)
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.state import is_known
from pyopt.transforms.bufferization.type_inference import BufferTypes

if TYPE_CHECKING:
    from pyopt.transforms.bufferization.analysis import Analysis

R = TypeVar("R", bound=RegionBranch)
L = TypeVar("L", bound=Carrying)


class Branching(Bufferizable[R]):
    """A `RegionBranch`. It keeps its form, and the tensors along its edges become buffers."""

    memory_space_error = "inconsistent memory space on then/else branches"

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        incoming = [
            operand
            for edge in self.op.edges()
            for operand, input in zip(edge.operands, edge.inputs)
            if input is value
        ]
        return types.join(value, incoming, self.op, self.memory_space_error)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        edges = self.op.edges()
        for input in dict.fromkeys(input for edge in edges for input in edge.inputs):
            if is_tensor(input):
                rewriter.retype(input, rewriter.types.of(input))
        _pass_buffers(self.op, edges, rewriter)


class Conditional(Branching[RegionBranch]):
    """One of its regions runs, and yields its results."""

    def is_repetitive(self) -> bool:
        return False


class Yield(Bufferizable[Operation]):
    """The terminator of a region of a `Branching` op."""

    def must_be_in_place(self, position: int) -> bool:
        return True

    def aliases(self, position: int) -> list[Alias]:
        parent = self.op.block.region.op
        is_loop = isinstance(self.state.model(parent), Loop)
        return [] if is_loop else [Alias(result) for result in parent.results[position:][:1]]

    def bufferize(self, rewriter: BufferRewriter) -> None:
        parent = self.op.block.region.op
        if isinstance(parent, RegionBranch) and is_known(self.state.model(parent)):
            _pass_buffers(self.op, parent.edges(), rewriter)


def _pass_buffers(source: Operation, edges: list[Edge], rewriter: BufferRewriter) -> None:
    for edge in edges:
        if edge.source is source:
            first = len(source.operands) - len(edge.operands)
            for position, input in enumerate(edge.inputs, first):
                if is_tensor(source.operands[position]) and isinstance(input.type, MemRefType):
                    rewriter.pass_buffer(source, position, input.type)


class Loop(Branching[R]):
    """Its body is analyzed as if each argument had a buffer of its own, free to be written.

    The loop makes that true: it counts as a write to each init, and a yielded tensor that might
    alias anything but its own argument is copied.
    """

    memory_space_error = "init_arg and yielded value bufferize to inconsistent memory spaces"

    def writes(self, position: int) -> bool:
        return True

    def result_argument(self, result: Value) -> Value:
        """The argument that receives the same values as `result`."""
        raise NotImplementedError

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        if value.op is None:
            return super().buffer_type(value, types)
        return types.of(self.result_argument(value))

    def require_equivalent(self, carried: list[Carried], analysis: Analysis, noun: str) -> None:
        if self.state.options.allow_return_allocs_from_loops:
            return
        for index, (argument, yielded) in enumerate(carried):
            if is_tensor(yielded.value) and not analysis.are_equivalent(argument, yielded.value):
                message = f"{noun} #{index} is not equivalent to the corresponding iter bbArg"
                raise error(yielded.op.loc, message)

    def copies_to_unshare(
        self, yields: dict[Use, list[Value]], analysis: Analysis
    ) -> Iterator[Copy]:
        """The copies that give each yielded operand an unshared buffer: a new one, or that of one
        of the iter_args listed for it. Of two operands that share one, the first keeps it."""
        taken: set[Value] = set()
        for use, arguments in yields.items():
            region = use.op.block.region
            origins = analysis.origins(use.value, region)
            foreign = origins & {*region.entry.args} - {*arguments}
            if foreign or not all(region.contains(origin.block) for origin in origins):
                yield Copy(use, "the loop would carry a buffer that has another use")
            elif not all(self.state.owner(origin).is_private(origin) for origin in origins):
                yield Copy(use, "the loop would carry a buffer that it may not write to")
            elif origins & taken:
                yield Copy(use, "the loop would carry one buffer twice")
            else:
                taken |= origins


class CountedLoop(Loop[L]):
    def may_be_empty(self) -> bool:
        return True

    def _index(self, position: int) -> int:
        return position - len(self.op.operands) + len(self.op.results)

    def reads(self, position: int) -> bool:
        return self.may_be_empty() or self.state.is_read(self.op.iter_args[self._index(position)])

    def aliases(self, position: int) -> list[Alias]:
        return [Alias(self.op.results[self._index(position)])]

    def result_argument(self, result: Value) -> Value:
        return self.op.iter_args[result.index]

    def carried(self, result: Value) -> list[Carried]:
        end = self.op.regions[0].entry.terminator
        return [Carried(self.result_argument(result), Use(end, result.index))]

    def _all_carried(self) -> list[Carried]:
        return [step for result in self.op.results for step in self.carried(result)]

    def verify_analysis(self, analysis: Analysis) -> None:
        self.require_equivalent(self._all_carried(), analysis, "Yield operand")

    def further_copies(self, analysis: Analysis) -> Iterator[Copy]:
        yields = {use: [argument] for argument, use in self._all_carried() if is_tensor(argument)}
        return self.copies_to_unshare(yields, analysis)
