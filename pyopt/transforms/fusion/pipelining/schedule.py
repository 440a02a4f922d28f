"""The stage of each op of a loop, and whether running them so keeps the loop's meaning."""

from __future__ import annotations

from pyopt.analysis.polyhedral import Dependence, Dependences, isl_budget
from pyopt.analysis.polyhedral.legality import require_none
from pyopt.analysis.uses import ancestor_in, outer_values
from pyopt.dialects import scf, vector
from pyopt.ir.core import Operation, Value
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.transforms.fusion.orderings import orderings

# Each op's stage, in the order of the new body. Stage s of iteration n runs with stage 0 of n + s.
Schedule = dict[Operation, int]


class BadSchedule(NotApplicable):
    """The schedule itself is wrong at `op`."""

    def __init__(self, op: Operation, reason: str) -> None:
        super().__init__(reason)
        self.op = op


def schedule_by_latency(loop: scf.ForOp, interval: int, read_latency: int) -> Schedule:
    """Each op starts once its operands are ready, and an iteration every `interval` cycles."""
    cycles: dict[Operation, int] = {}
    for op in loop.body.ops[:-1]:
        ready = [
            cycles[source] + (read_latency if source.definition is vector.TRANSFER_READ else 1)
            for value in outer_values(op)
            if (source := value.op) is not None and source in cycles
        ]
        cycles[op] = max(ready, default=0)
    in_order = sorted(cycles, key=lambda op: cycles[op] % interval)
    return {op: cycles[op] // interval for op in in_order}


def require_valid(loop: scf.ForOp, schedule: Schedule, context: Context) -> None:
    for op, stage in schedule.items():
        if op is loop.body.terminator:
            raise BadSchedule(op, "terminator should not be assigned a stage")
        if op.parent is not loop.body:
            raise BadSchedule(op, f"'{op.name}' op is assigned a stage, but is not in the body")
        if stage < 0:
            raise BadSchedule(op, f"'{op.name}' op is assigned a negative stage")
    for op in loop.body.ops[:-1]:
        if op not in schedule:
            raise BadSchedule(op, f"'{op.name}' op not assigned a pipeline stage")
    position = {op: k for k, op in enumerate(schedule)}

    def lead(earlier: Operation, later: Operation) -> int:
        """How many iterations `later` must be on from `earlier` to run after it."""
        return schedule[earlier] - schedule[later] + (position[later] < position[earlier])

    for op in schedule:
        for value in outer_values(op):
            source, distance = _source(value, loop)
            if source is not None and distance < lead(source, op):
                raise BadSchedule(op, "operation scheduled before its operands")
    with isl_budget():
        dependences = Dependences([loop], context)
        statements = [s for s in dependences.model.statements if s.op is not loop]
        # No step is shorter than 1, so a smaller distance is all the more a danger.
        step, is_ordered = loop.loop_range.constant_step, dependences.model.counts_upward(loop)

        def reversed_part(found: Dependence) -> Dependence | None:
            a, b = [ancestor_in(loop.body, s.op) for s in (found.source, found.sink)]
            assert a is not None and b is not None
            if step is not None and is_ordered:
                return found.where(f"d0 < {lead(a, b) * step}")
            if max(lead(a, b), 0 if is_ordered else lead(b, a)) > 1:
                return found if lead(a, b) > 0 else found.carried_at(0)
            return found.within(1) if lead(a, b) > 0 else None

        require_none(
            map(reversed_part, orderings(statements, statements, dependences)), dependences
        )


def _source(value: Value, loop: scf.ForOp) -> tuple[Operation | None, int]:
    """The op of the body that computes `value`, and how many iterations earlier."""
    yielded, distance = dict(zip(loop.iter_args, loop.yielded)), 0
    while value in yielded and distance <= len(yielded):
        value, distance = yielded[value], distance + 1
    return value.op if value.block is loop.body else None, distance
