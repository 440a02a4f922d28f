"""Writes the prologue, the kernel and the epilogue of a pipelined loop.

Each of the three parts knows the iterations in flight by number, from 0 for the oldest. In the
kernel, the last stage works on iteration 0 and the first stage on iteration `last`.
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.analysis.uses import outer_values
from pyopt.dialects import arith, memref, scf, ub
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.scf.build import end_with, make_for, make_if
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, is_pure, own_effects
from pyopt.ir.fields import ALLOCATE
from pyopt.ir.types import INDEX, FloatType, IntegerType, IntegralType, Type, VectorType
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.pipelining.counts import counts_for
from pyopt.transforms.fusion.pipelining.schedule import Schedule, require_valid
from pyopt.transforms.loops.convergence import require_convergence
from pyopt.transforms.loops.unroll import require_room, unrolled_size

# Told of each new op, with its part and the step of that part.
Annotate = Callable[[Operation, str, int], None]
# A value of the old body, in an iteration in flight.
Slot = tuple[Value, int]

_PLAIN_TYPES = (IntegralType, FloatType, VectorType)


def pipeline(
    loop: scf.ForOp,
    schedule: Schedule,
    rewriter: Rewriter,
    peel_epilogue: bool = True,
    annotate: Annotate | None = None,
) -> scf.ForOp:
    """Returns the kernel. Without an epilogue, it skips the stages that run past the end."""
    if not schedule:
        raise NothingToDo("none of its ops has a stage")
    last, step = max(schedule.values()), loop.range.number(loop.step)
    if step is not None and step <= 0:
        raise NotApplicable("its step is not positive")
    if last >= loop.range.limit:
        raise NotApplicable(f"{last + 1} stages do not fit in {loop.range.type}")
    require_room(unrolled_size(loop, last + 1))
    require_valid(loop, schedule, rewriter.context)
    require_convergence(loop, loop.loop_range.operands)
    if any(map(_allocates_on_the_stack, loop.body.ops)):
        raise NotApplicable("what it allocates on the stack would have to outlive an iteration")
    for op in loop.find(MappedOp):
        operands = (
            [] if is_pure(op) and not op.regions else [v for m in op.maps for v in m.operands]
        )
        if any(value.block is loop.body for value in operands):
            raise NotApplicable(f"an operand of its '{op.name}' would stop being an affine symbol")
    return _Pipeliner(loop, schedule, rewriter.before(loop), annotate).run(peel_epilogue)


def _allocates_on_the_stack(op: Operation) -> bool:
    """Whether a result may be such a buffer, made by `op` or in its regions."""
    may_yield_buffer = any(not isinstance(t, _PLAIN_TYPES) for t in op.result_types)
    return may_yield_buffer and any(
        Effect(ALLOCATE, result) in (own_effects(inner) or ())
        for inner in op.walk()
        if inner.definition is not memref.ALLOC
        for result in inner.results
    )


class _Pipeliner:
    def __init__(
        self, loop: scf.ForOp, schedule: Schedule, rewriter: Rewriter, annotate: Annotate | None
    ) -> None:
        self.loop = loop
        self.schedule = schedule
        self.b = rewriter
        self.annotate = annotate
        self.last = max(schedule.values())
        self.counts = counts_for(loop.range, rewriter)
        self.is_long = self.counts.known is not None and self.counts.known >= self.last
        self.yielded = dict(zip(loop.iter_args, loop.yielded))
        self.values: dict[Slot, Value] = {}
        # For the iterations that may not exist, whether they do.
        self.exists: dict[int, Value] = {}
        self.start = self.counts.lower  # the induction variable of iteration 0

    def run(self, peel_epilogue: bool) -> scf.ForOp:
        self._prologue()
        slots = self._slots()
        kernel = self._kernel(slots, peel_epilogue)
        results = kernel.results[: len(self.yielded)]
        if peel_epilogue:
            self.values, self.exists = dict(zip(slots, kernel.results)), {}
            self.b.after(kernel)
            results = self._epilogue()
        self.b.replace(self.loop, results)
        return kernel

    def _prologue(self) -> None:
        self.values = {(arg, 0): init for arg, init in zip(self.loop.iter_args, self.loop.inits)}
        for step in range(self.last):
            if not self.is_long:
                self.exists[step] = self.counts.has_iteration(step)
            self.values[self.loop.induction_var, step] = self.counts.advanced(self.start, step)
            for op, stage in self.schedule.items():
                if stage <= step:
                    self._copy(op, step - stage, "prologue", step)

    def _kernel(self, slots: list[Slot], peel_epilogue: bool) -> scf.ForOp:
        b, counts, range_ = self.b, self.counts, self.loop.range
        inits = [self._carried(slot) for slot in slots]
        if peel_epilogue:
            range_ = range_._replace(upper=counts.end_without(self.last))
        kernel = make_for(b, range_, inits)
        b.at_end(kernel.body)
        self.values, self.exists = dict(zip(slots, kernel.iter_args)), {}
        self.start = kernel.induction_var
        for iteration in range(0 if peel_epilogue else self.last, 0, -1):
            end = counts.end_without(iteration)
            self.exists[iteration] = b.value(
                arith.CMPI, self.start, end, predicate=range_.less_than
            )
        for op, stage in self.schedule.items():
            self._copy(op, self.last - stage, "kernel", 0)
        end_with(b, kernel.body, [self._carried((value, k + 1)) for value, k in slots])
        return kernel

    def _epilogue(self) -> list[Value]:
        for k, (value, exists) in enumerate(self.counts.drained(self.last)):
            self.values[self.loop.induction_var, k] = value
            if not self.is_long:
                self.exists[k] = exists
        settled = self._settle_invariants()
        for step in range(self.last):
            for op, stage in self.schedule.items():
                if stage > step:
                    self._copy(op, self.last - stage + step, "epilogue", step)
        return [settled.get(arg) or self._carried((arg, self.last)) for arg in self.yielded]

    def _settle_invariants(self) -> dict[Value, Value]:
        """After a kernel that has surely run, an invariant that it yields is known. The results."""
        settled = {}
        for arg, value in self.yielded.items():
            if (self.counts.known or 0) > self.last and not self.loop.defines(value):
                settled[arg], self.values[arg, 0] = self.values[arg, 0], value
        return settled

    # Values

    def _newest(self, value: Value) -> int:
        """The iteration for which the kernel computes an op's result, or carries an `iter_arg`."""
        source = self.yielded.get(value, value).op
        return self.last - self.schedule[source] if source in self.schedule else 0

    def _slots(self) -> list[Slot]:
        """What the kernel carries: the `iter_args`, then the values that later stages wait for."""
        oldest: dict[Value, int] = {}

        def use(value: Value, iteration: int) -> None:
            if value in self.yielded and iteration > self._newest(value):
                use(self.yielded[value], iteration - 1)
            elif value.block is self.loop.body and value is not self.loop.induction_var:
                oldest[value] = min(iteration, oldest.get(value, iteration))

        for op, stage in self.schedule.items():
            for value in outer_values(op):
                use(value, self.last - stage)
        for value in self.yielded:
            use(value, self._newest(value) + 1)
        waiting = [(v, k) for v, first in oldest.items() for k in range(first, self._newest(v))]
        return [*[(arg, self._newest(arg)) for arg in self.yielded], *waiting]

    def _get(self, value: Value, iteration: int) -> Value:
        """It may be anything if the iteration does not exist."""
        while value in self.yielded and (value, iteration) not in self.values:
            value, iteration = self.yielded[value], iteration - 1
        if value is self.loop.induction_var and (value, iteration) not in self.values:
            return self.counts.advanced(self.start, iteration)
        return self.values[value, iteration] if value.block is self.loop.body else value

    def _carried(self, slot: Slot) -> Value:
        """Like `_get`, but an `iter_arg` whose result is used keeps its final value."""
        value, iteration = slot
        if value not in self.yielded or not self.loop.results[value.index - 1].users:
            return self._get(*slot)
        known = next(k for k in range(iteration, -1, -1) if (value, k) in self.values)
        held = self.values[value, known]
        for k in range(known, iteration):
            new = self._get(self.yielded[value], k)
            held = (
                self.b.folded(arith.SELECT, self.exists[k], new, held) if k in self.exists else new
            )
        return held

    # Ops

    def _copy(self, op: Operation, iteration: int, part: str, step: int) -> None:
        b = self.b
        b.loc = op.loc
        mapping = {value: self._get(value, iteration) for value in outer_values(op)}
        exists = self.exists.get(iteration)
        if exists is None or (is_pure(op) and not all(map(_has_zero, op.result_types))):
            copy = b.clone(op, mapping)
        else:
            copy = branch = make_if(b, exists, op.result_types, with_else=True)
            with b.insertion_guard():
                b.at_end(branch.then_block)
                b.create(scf.YIELD, b.clone(op, mapping).results)
                b.at_end(branch.else_region.entry)
                b.create(scf.YIELD, [self._anything(type) for type in op.result_types])
        if self.annotate:
            self.annotate(copy, part, step)
        self.values.update({(old, iteration): new for old, new in zip(op.results, copy.results)})

    def _anything(self, type: Type) -> Value:
        return self.b.constant(0, type) if _has_zero(type) else self.b.value(ub.POISON, result=type)


def _has_zero(type: Type) -> bool:
    scalar = type.element if isinstance(type, VectorType) else type
    is_signless = isinstance(scalar, IntegerType) and scalar is IntegerType.get(scalar.width)
    return is_signless or isinstance(scalar, FloatType) or scalar is INDEX
