"""Runs both versions as machine code, on inputs that are too long to interpret."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from math import prod
from typing import Final

from pyopt.dialects import vector
from pyopt.execute.checker.comparison import Comparison, Finding, Trial, describe
from pyopt.execute.checker.guards import OUT_OF_BOUNDS, UNUSUAL, Guarded
from pyopt.execute.checker.promises import is_parallel_loop
from pyopt.execute.interpreter.budget import Budget, clock, counting_children
from pyopt.execute.interpreter.combining import combiner
from pyopt.execute.interpreter.inputs import Inputs, execute
from pyopt.execute.interpreter.outcomes import (
    RACE,
    Difference,
    Outcome,
    differences,
    first_difference,
)
from pyopt.execute.interpreter.program import Program, lane_rules
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Abort, OutOfBudget, UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.values import Grid
from pyopt.execute.native.programs import NativeProgram
from pyopt.ir.enums import EnumAttr
from pyopt.ir.types import FloatType
from pyopt.rewrite.context import IN_BOUNDS, NON_EMPTY

_MOST_ELEMENTS: Final = 40_000_000  # of all the buffers of an input
_STEPS_TO_A_RACE: Final = 200_000
_OTHER_FILLINGS: Final = (3, -1)  # besides zero
_FAST_MATH: Final = ("fastmath", "fastmathFlags")


class NativeRuns:
    """Raises `Unsupported` unless all of BEFORE's undefined behaviour can be found natively."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        before = Guarded(comparison.before, 0)
        if before.unguarded is not None:
            raise Unsupported(
                f"'{before.unguarded.name}' natively, with its undefined behaviour found"
            )
        if comparison.before.assumptions & {IN_BOUNDS, NON_EMPTY}:
            raise Unsupported("these assumptions natively")
        self.has_uninitialized = before.has_uninitialized
        self.open_rules = _open_rules(comparison.before)
        with counting_children():
            self.before = NativeProgram(before.program)
            self.after = NativeProgram(Guarded(comparison.after, 1).program)

    @cached_property
    def otherwise_filled(self) -> list[NativeProgram]:
        return [NativeProgram(Guarded(self.comparison.before, n).program) for n in _OTHER_FILLINGS]

    def try_input(self, inputs: Inputs, deadline: float) -> Trial | None:
        """None if the input shows nothing."""
        sizes = [
            prod(argument.shape) for argument in inputs.arguments if isinstance(argument, Grid)
        ]
        if sum(sizes) + sum([store.size for store in inputs.buffers.values()]) > _MOST_ELEMENTS:
            return None
        before = self._run(self.before, inputs, (deadline - clock()) / 2)
        if before.stop is not None:
            return None
        if race := self._race(inputs, before, deadline):
            return race
        after = self._run(self.after, inputs, deadline - clock())
        if isinstance(after.stop, OutOfBudget) or UNUSUAL in str(after.stop):
            return None
        is_native = True
        if isinstance(after.stop, Abort) and OUT_OF_BOUNDS in str(after.stop):
            # Without the guard, only the interpreter is sure to notice.
            failure, after.stop, is_native = after.stop, UndefinedBehavior(OUT_OF_BOUNDS), False
            after.stop.loc = failure.loc
        found = first_difference(before, after)
        if found is None:
            return Trial(Finding.SAME, "", inputs, before, after, True)
        found = next(
            (d for d in differences(before, after) if d.condition and not self._may_be_allowed(d)),
            None,
        )
        if found is None or self._rests_on_uninitialized(inputs, before, deadline):
            return None
        return Trial(Finding.DIFFERENT, found.place, inputs, before, after, is_native, is_long=True)

    def _run(self, program: NativeProgram, inputs: Inputs, seconds: float) -> Outcome:
        with counting_children():
            return program.run(inputs, max(seconds, 0.01))

    def _race(self, inputs: Inputs, before: Outcome, deadline: float) -> Trial | None:
        """Native code runs a parallel loop in order, but most races show in the first steps."""
        if not any(map(is_parallel_loop, self.comparison.after.ops)):
            return None
        after = execute(self.comparison.after, inputs, Budget(_STEPS_TO_A_RACE, deadline))
        if not after.races:
            return None
        return Trial(
            Finding.DIFFERENT,
            describe(Difference(True, RACE), after),
            inputs,
            before,
            after,
            is_long=True,
        )

    @cached_property
    def _may_round_otherwise(self) -> bool:
        """The C library is the same for both, but LLVM makes its own use of `fastmath`."""
        flags = [op.attrs.get(name) for op in self.comparison.before.ops for name in _FAST_MATH]
        old, new = (
            Counter([rule.label for rule in rules])
            for rules in (self.open_rules, _open_rules(self.comparison.after))
        )
        return bool(old - new) or any(isinstance(attr, EnumAttr) and attr.value for attr in flags)

    def _may_be_allowed(self, found: Difference) -> bool:
        if self._may_round_otherwise:
            return True
        if not (found.scalars and any(rule.is_open_on for rule in self.open_rules)):
            return False
        if not isinstance(found.type, FloatType):
            return True
        # The sign of a zero may pass to another number, as in a division.
        mask = found.type.format.magnitude_mask
        return len({x & mask if isinstance(x, int) else x for x in found.scalars}) == 1

    def _rests_on_uninitialized(self, inputs: Inputs, before: Outcome, deadline: float) -> bool:
        if not self.has_uninitialized:
            return False
        with counting_children():
            programs = self.otherwise_filled
        runs = (self._run(program, inputs, deadline - clock()) for program in programs)
        return any(run.stop is not None or first_difference(before, run) for run in runs)


def _open_rules(program: Program) -> list[Rule]:
    """One for each op whose result MLIR may leave open."""
    rules = [rule for op in program.ops for rule in lane_rules(op) or ()]
    rules += [
        combiner(op.kind.keyword, op.dest.type)[0]
        for op in program.ops
        if isinstance(op, vector.ReductionOp)
    ]
    return [rule for rule in rules if rule.is_inexact or rule.is_open_on]
