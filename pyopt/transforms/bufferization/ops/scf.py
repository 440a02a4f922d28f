"""Bufferizing the scf dialect."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.dialects import scf
from pyopt.dialects.common.trip_count import trip_count
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import MemRefType
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.interface import (
    BUFFERIZABLE,
    Alias,
    Bufferizable,
    Carried,
    Copy,
    Use,
    is_tensor,
    tensor_uses,
)
from pyopt.transforms.bufferization.ops.common import Updating
from pyopt.transforms.bufferization.ops.regions import Conditional, CountedLoop, Loop, Yield
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.type_inference import BufferTypes

BUFFERIZABLE.register(scf.IF, scf.INDEX_SWITCH, scf.EXECUTE_REGION)(Conditional)
BUFFERIZABLE.register(scf.YIELD, scf.CONDITION)(Yield)


def _known_trips(range: scf.Range) -> int | None:
    lower, upper, step = map(range.number, (range.lower, range.upper, range.step))
    if lower is None or upper is None:
        return None
    return trip_count(lower, upper, step) if step and step > 0 else None


@BUFFERIZABLE.register(scf.FOR)
class For(CountedLoop[scf.ForOp]):
    def may_be_empty(self) -> bool:
        range = self.op.range
        lower, upper = range.number(range.lower), range.number(range.upper)
        return lower is None or upper is None or lower >= upper


@BUFFERIZABLE.register(scf.WHILE)
class While(Loop[scf.WhileOp]):
    """A result aliases the init at its position. Any other forwarded tensor is copied."""

    def aliases(self, position: int) -> list[Alias]:
        results = self.op.results[position : position + 1]
        return [Alias(result) for result in results if result.type is self.op.inits[position].type]

    def result_argument(self, result: Value) -> Value:
        return self.op.after_body.args[result.index]

    def _through_before(self) -> list[Carried]:
        op = self.op
        uses = [Use(op.condition_op, index + 1) for index in range(len(op.results))]
        return list(map(Carried, op.before_body.args, uses))

    def _through_after(self) -> list[Carried]:
        op = self.op
        uses = [Use(op.after_body.terminator, index) for index in range(len(op.inits))]
        return list(map(Carried, op.after_body.args, uses))

    def carried(self, result: Value) -> list[Carried]:
        if result.op is None or result.index >= len(self.op.inits):
            return []
        return [self._through_before()[result.index], self._through_after()[result.index]]

    def verify_analysis(self, analysis: Analysis) -> None:
        self.require_equivalent(self._through_before(), analysis, "Condition arg")
        self.require_equivalent(self._through_after(), analysis, "Yield operand")

    def further_copies(self, analysis: Analysis) -> Iterator[Copy]:
        op = self.op
        kept: set[int] = set()
        for result in filter(is_tensor, op.results):
            steps = self.carried(result)
            if steps and all(analysis.are_equivalent(start, end.value) for start, end in steps):
                kept.add(result.index)
            else:
                reason = "it is not the buffer that the loop carries in that position"
                yield Copy(Use(op.condition_op, result.index + 1), reason)
        uses = sorted(tensor_uses(op.after_body.terminator), key=lambda u: u.position not in kept)
        yield from self.copies_to_unshare(dict.fromkeys(uses, op.after_body.args), analysis)


@BUFFERIZABLE.register(scf.FORALL)
class Forall(Updating[scf.ForallOp]):
    """A shared output is the buffer of its init, and so is the result."""

    def destinations(self) -> range:
        return range(len(self.op.operands) - len(self.op.results), len(self.op.operands))

    def is_repetitive(self) -> bool:
        return any(_known_trips(range) not in (0, 1) for range in self.op.ranges)

    def is_parallel(self) -> bool:
        return self.is_repetitive()

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        return types.of(self.op.outputs[value.index - (0 if value.op else self.op.rank)])

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        buffers = [rewriter.buffer(output) for output in op.outputs]
        rewriter.at_start(op.body)
        for shared, buffer in zip(op.shared_outs, buffers):
            rewriter.replace_uses(shared, rewriter.as_replacement_for(shared, buffer))
        op.body.set_arguments(op.induction_vars)
        rewriter.drop_results(op, dict(zip(op.results, buffers)))
        rewriter.update(op, outputs=[])


@BUFFERIZABLE.register(scf.IN_PARALLEL)
class InParallel(Bufferizable[Operation]):
    def is_repetitive(self) -> bool:
        return False

    def only_wraps(self) -> bool:
        return True
