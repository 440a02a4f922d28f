"""Runs a function before and after a rewrite on one input, and says how that went."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from time import monotonic
from typing import Final, NamedTuple

from pyopt.execute.interpreter.inputs import Inputs, execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.outcomes import Outcome, first_difference
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import Scopes
from pyopt.execute.interpreter.stops import OutOfBudget, RuledOut
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.enums import EnumAttr
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import FloatType, VectorType, element_type

# How much longer than BEFORE a run of AFTER may take.
_SLOWDOWN: Final = 16
_SPARE_STEPS: Final = 20_000

_INEXACT_FLAGS: Final = ("reassoc", "nsz", "arcp", "contract", "afn")
_UNORDERED_LOOPS: Final = ("scf.parallel", "affine.parallel")


class Finding(Enum):
    SAME = auto()
    DIFFERENT = auto()
    UNDEFINED = auto()  # BEFORE was, or an assumption is broken, so the input does not count
    TOO_LONG = auto()  # for BEFORE, so the input does not count
    UNCLEAR = auto()  # the input counts, but there is no telling


class Trial(NamedTuple):
    """`detail` says where the runs differ, or why the input showed nothing."""

    finding: Finding
    detail: str
    inputs: Inputs
    before: Outcome
    after: Outcome | None = None


class Comparison:
    """Two versions of a function. If the first is in no module, it borrows the second's."""

    def __init__(
        self,
        before: FunctionLike,
        after: FunctionLike,
        assumptions: Iterable[str] = (),
        scopes: Scopes | None = None,
    ) -> None:
        scopes = Scopes() if scopes is None else scopes
        self.before = Program(
            before, assumptions, False, scopes[before.parent_op or after.parent_op]
        )
        self.after = Program(after, assumptions, True, scopes[after.parent_op])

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
    def calls_outside(self) -> bool:
        return any(
            op.is_external if isinstance(op, FunctionLike) else not op.definition.is_registered
            for op in self.before.ops
        )

    @cached_property
    def is_scalable(self) -> bool:
        """Whether it depends on the length of vectors, of which only one is tried."""
        types = {type for op in self.ops for type in [*op.operand_types, *op.result_types]}
        has_scalable = any(isinstance(type, VectorType) and type.is_scalable for type in types)
        return has_scalable or any(op.name == "vector.vscale" for op in self.ops)

    def try_input(self, inputs: Inputs, budget: Budget) -> Trial:
        before = execute(self.before, inputs, budget)
        if before.stop is not None:
            is_long = isinstance(before.stop, OutOfBudget)
            finding = Finding.TOO_LONG if is_long else Finding.UNCLEAR
            finding = Finding.UNDEFINED if before.is_undefined else finding
            return Trial(finding, before.stop.located(), inputs, before)
        after = execute(self.after, inputs, budget_after(before, budget.deadline))
        return Trial(*self._judge(inputs, before, after, budget), inputs, before, after)

    def _judge(
        self, inputs: Inputs, before: Outcome, after: Outcome, budget: Budget
    ) -> tuple[Finding, str]:
        if isinstance(after.stop, RuledOut):
            return Finding.UNDEFINED, after.stop.located()
        difference = first_difference(before, after)
        if difference is None and after.stop is not None:
            if monotonic() > budget.deadline:
                return Finding.TOO_LONG, after.stop.located()
            return Finding.UNCLEAR, f"where BEFORE ends, AFTER does not: {after.stop.located()}"
        if difference is None:
            return Finding.SAME, ""
        if before.depends_on_order:
            again = execute(self.before, inputs, Budget(2 * budget.steps), backward=True)
            if again.stop or first_difference(before, again) or first_difference(again, before):
                return Finding.UNCLEAR, "the outcome depends on the order of a parallel loop"
        if isinstance(difference.type, FloatType) and any(map(_is_inexact, self.before.ops)):
            reason = f"{difference.place} differs, but BEFORE leaves its rounding open"
            return Finding.UNCLEAR, reason
        return Finding.DIFFERENT, difference.place


def budget_after(before: Outcome, deadline: float) -> Budget:
    return Budget(_SLOWDOWN * before.steps + _SPARE_STEPS, deadline)


def _is_inexact(op: Operation) -> bool:
    """Whether a rewrite may change the floats that the op gives."""
    if op.name in _UNORDERED_LOOPS:
        return any(isinstance(element_type(type), FloatType) for type in op.result_types)
    flags = op.attrs.get("fastmath")
    return isinstance(flags, EnumAttr) and any(map(flags.has, _INEXACT_FLAGS))
