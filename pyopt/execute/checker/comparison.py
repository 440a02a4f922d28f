"""Runs a function before and after a rewrite on one input, and classifies the result."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import Final, NamedTuple

from pyopt.dialects.vector import VectorScaleOp
from pyopt.execute.checker.rounding import Rounding
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.budget import OUT_OF_TIME, Budget, clock
from pyopt.execute.interpreter.descriptors import is_allocator
from pyopt.execute.interpreter.inputs import Inputs, execute
from pyopt.execute.interpreter.outcomes import (
    RACE,
    Difference,
    Outcome,
    differences,
    first_difference,
)
from pyopt.execute.interpreter.program import Program, may_be_replaced
from pyopt.execute.interpreter.scopes import Scopes
from pyopt.execute.interpreter.stops import OutOfBudget, RuledOut
from pyopt.execute.interpreter.values import is_floating
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import FunctionType, VectorType, element_type

# How much longer than BEFORE a run of AFTER may take.
_SLOWDOWN: Final = 16
_SPARE_STEPS: Final = 20_000

# The seeds of what uninitialized memory holds in the runs that do not treat it as poison.
_FILLINGS: Final = (0, 2, 3, 7)

WITHIN_ROUNDING: Final = "up to rounding that BEFORE leaves open"


class Finding(Enum):
    SAME = auto()
    DIFFERENT = auto()
    UNDEFINED = auto()  # BEFORE was, or an assumption is broken, so the input does not count
    TOO_LONG = auto()  # for BEFORE, so the input does not count
    UNCLEAR = auto()  # the input counts, but the runs cannot be compared


class Trial(NamedTuple):
    """`detail` says where the runs differ, or why the input showed nothing."""

    finding: Finding
    detail: str
    inputs: Inputs
    before: Outcome
    after: Outcome | None = None
    is_native: bool = False  # whether native runs show it
    is_long: bool = False  # too long for the interpreter's usual limit


class Comparison:
    """Two versions of a function. If the first is in no module, it borrows the second's.

    `signature` is the function's type before both, if an earlier lowering has changed it.
    """

    def __init__(
        self,
        before: FunctionLike,
        after: FunctionLike,
        assumptions: Iterable[str] = (),
        scopes: Scopes | None = None,
        signature: FunctionType | None = None,
    ) -> None:
        scopes = Scopes() if scopes is None else scopes
        self.before = Program(
            before, assumptions, False, scopes[before.parent_op or after.parent_op], signature
        )
        self.after = Program(
            after, assumptions, True, scopes[after.parent_op], self.before.signature
        )

    @cached_property
    def ops(self) -> list[Operation]:
        return self.before.ops + self.after.ops

    @cached_property
    def variables(self) -> list[str]:
        """The globals that are inputs: both versions may change them, and one mentions them."""
        mentioned = {format_symbol(name) for op in self.ops if (name := symbol_name(op))}
        others = self.after.scope.variables
        return [
            name
            for name, variable in self.before.scope.variables.items()
            if name in mentioned and name in others and others[name].type is variable.type
        ]

    @cached_property
    def external_constants(self) -> list[str]:
        """The constant globals that are inputs, as they are defined elsewhere."""
        mentioned = {format_symbol(name) for op in self.ops if (name := symbol_name(op))}
        return [name for name in self.before.scope.external_constants if name in mentioned]

    @cached_property
    def has_floats(self) -> bool:
        types = {type for op in self.before.ops for type in [*op.operand_types, *op.result_types]}
        return any(is_floating(element_type(type)) for type in types)

    @cached_property
    def calls_outside(self) -> bool:
        return any(
            (op.is_external and not is_allocator(op)) or may_be_replaced(op)
            if isinstance(op, FunctionLike)
            else not op.definition.is_registered
            for op in self.before.ops
        )

    @cached_property
    def is_scalable(self) -> bool:
        """Whether it depends on the length of vectors, of which only one is tried."""
        types = {type for op in self.ops for type in [*op.operand_types, *op.result_types]}
        has_scalable = any(isinstance(type, VectorType) and type.is_scalable for type in types)
        return has_scalable or any(isinstance(op, VectorScaleOp) for op in self.ops)

    def try_input(self, inputs: Inputs, budget: Budget) -> Trial:
        before = execute(self.before, inputs, budget)
        if not before.has_ended:
            assert before.stop is not None
            is_long = isinstance(before.stop, OutOfBudget)
            finding = Finding.TOO_LONG if is_long else Finding.UNCLEAR
            finding = Finding.UNDEFINED if before.is_undefined else finding
            return Trial(finding, before.stop.located(), inputs, before)
        after = execute(self.after, inputs, budget_after(before, budget.deadline))
        return Trial(*self._classify(inputs, before, after, budget), inputs, before, after)

    def _classify(
        self, inputs: Inputs, before: Outcome, after: Outcome, budget: Budget
    ) -> tuple[Finding, str]:
        if isinstance(after.stop, RuledOut):
            return Finding.UNDEFINED, after.stop.located()
        budget = Budget(2 * max(before.steps, after.steps) + _SPARE_STEPS, budget.deadline)
        first = first_difference(before, after)
        difference = first
        if first is not None and self.has_floats and first.place != RACE:
            rounding = Rounding(self.before, self.after, inputs, budget)
            difference = rounding.real_difference(before, after)
        revised = self._finding_under_nondeterminism(
            inputs, before, after, difference is not None, budget
        )
        if clock() > budget.deadline and (
            revised or difference is not first or not after.has_ended
        ):
            return Finding.TOO_LONG, OUT_OF_TIME
        if revised is not None:
            return revised
        if difference is not None:
            return Finding.DIFFERENT, describe(difference, after)
        if after.stop is not None and not after.has_ended and first is None:
            return Finding.UNCLEAR, f"where BEFORE ends, AFTER does not: {after.stop.located()}"
        return Finding.SAME, WITHIN_ROUNDING if first else ""

    def _finding_under_nondeterminism(
        self, inputs: Inputs, before: Outcome, after: Outcome, differ: bool, budget: Budget
    ) -> tuple[Finding, str] | None:
        """Revises the finding if it depends on iteration order or on uninitialized memory."""
        if (
            differ
            and before.depends_on_order
            and self._depends_on_order(self.before, inputs, before, budget)
        ):
            return Finding.UNCLEAR, "the outcome depends on the order of a parallel loop"
        is_newly_parallel = after.depends_on_order and not before.depends_on_order
        if (
            not differ
            and is_newly_parallel
            and self._depends_on_order(self.after, inputs, before, budget)
        ):
            return Finding.UNCLEAR, "AFTER's outcome depends on the order of a parallel loop"
        if differ and after.may_use_uninitialized:
            filled = (execute(self.after, inputs, budget, filling=seed) for seed in _FILLINGS)
            if all(run.has_ended and not first_difference(before, run) for run in filled):
                return Finding.SAME, ""
        if not differ and before.may_use_uninitialized and after.has_ended:
            place = self._difference_despite_uninitialized(inputs, budget)
            if place:
                return (
                    Finding.UNCLEAR,
                    f"{place} differs, but BEFORE uses uninitialized memory",
                )
        return None

    def _depends_on_order(
        self, program: Program, inputs: Inputs, before: Outcome, budget: Budget
    ) -> bool:
        again = execute(program, inputs, budget, backward=True)
        again.races = before.races
        if not again.has_ended:
            return True
        if not (first_difference(before, again) or first_difference(again, before)):
            return False
        if program is self.after and not first_difference(before, again):
            return False
        rounding = Rounding(self.before, program, inputs, budget)
        return not self.has_floats or rounding.real_difference(before, again) is not None

    def _difference_despite_uninitialized(self, inputs: Inputs, budget: Budget) -> str:
        """A place where AFTER differs, and which uninitialized memory does not seem to affect."""
        first, *others = runs = [execute(self.before, inputs, budget, filling=n) for n in _FILLINGS]
        if not all(run.has_ended for run in runs):
            return ""
        varying = {_place(found) for run in others for found in differences(first, run)}
        after = execute(self.after, inputs, budget, filling=_FILLINGS[0])
        lost = [found for found in differences(first, after) if _place(found) not in varying]
        lost = [found for found in lost if not is_floating(found.type)]  # not merely NaN
        return lost[0].place if lost and after.has_ended else ""


def _place(found: Difference) -> object:
    return found.place, *found.position


def describe(difference: Difference, after: Outcome) -> str:
    return (
        f"a race: {printing.race(after.races[0])}" if difference.place == RACE else difference.place
    )


def budget_after(before: Outcome, deadline: float) -> Budget:
    return Budget(_SLOWDOWN * before.steps + _SPARE_STEPS, deadline)
