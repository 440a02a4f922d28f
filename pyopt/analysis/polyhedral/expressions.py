"""Writes the integers and conditions of some IR in isl's notation, where they are affine."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Final, NamedTuple

from pyopt.analysis.accesses import IndexForms
from pyopt.analysis.bounds import Dim, Linear
from pyopt.analysis.bounds.linear import Nonlinear, Quotient, Unknown, quantities_in, value_of
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.common.loops import LoopRange
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import IntegralType, bit_width

# The name in isl of each induction variable in scope.
Scope = dict[Value, str]

_COMPARISONS: Final = {"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_MAX_DEPTH: Final = 12


class Constraints(NamedTuple):
    """A conjunction of `parts`. Unless `is_exact`, constraints that are not affine were dropped."""

    parts: tuple[str, ...] = ()
    is_exact: bool = True

    @staticmethod
    def of(parts: Iterable[str | None]) -> Constraints:
        """None stands for a constraint that is not affine."""
        listed = list(parts)
        return Constraints(tuple(filter(None, listed)), None not in listed)

    def __and__(self, other: Constraints) -> Constraints:
        return Constraints(self.parts + other.parts, self.is_exact and other.is_exact)

    def __or__(self, other: Constraints) -> Constraints:
        return Constraints((f"(({self}) or ({other}))",), self.is_exact and other.is_exact)

    def __invert__(self) -> Constraints:
        return Constraints((f"(not ({self}))",)) if self.is_exact else UNKNOWN

    def __str__(self) -> str:
        return " and ".join(self.parts) or "0 = 0"


UNKNOWN: Final = Constraints((), is_exact=False)


class Expressions:
    """Translates values to isl text. A value that is invariant in `ops` becomes a parameter."""

    def __init__(
        self,
        ops: Collection[Operation],
        forms: IndexForms,
        name_parameter: Callable[[Unknown], str] | None = None,
    ) -> None:
        self.ops = ops
        self.forms = forms
        self.parameters: dict[Unknown, str] = {}
        self._name_parameter = name_parameter or (lambda _: f"p{len(self.parameters)}")
        self._invariant: dict[Value, bool] = {}

    def with_parameters(self, body: str) -> str:
        return f"[{', '.join(dict.fromkeys(self.parameters.values()))}] -> {{ {body} }}"

    def is_inside(self, value: Value) -> bool:
        return (value.op or value.block.parent_op) in self.ops

    def is_invariant(self, value: Value, depth: int = 0) -> bool:
        if not self.is_inside(value):
            return True
        if value not in self._invariant:
            self._invariant[value] = False
            op = value.op
            if op is not None and not op.regions and is_effect_free(op) and depth < _MAX_DEPTH:
                self._invariant[value] = all(self.is_invariant(v, depth + 1) for v in op.operands)
        return self._invariant[value]

    # Integers. These return None for an expression that is not affine.

    def of(self, form: Linear, scope: Scope, depth: int = 0) -> str | None:
        terms = [str(form.constant)]
        for unknown, factor in form.terms.items():
            text = self._of_unknown(unknown, scope, depth)
            if text is None:
                return None
            terms.append(f"{factor}*{text}")
        return f"({' + '.join(terms)})"

    def _of_unknown(self, unknown: Unknown, scope: Scope, depth: int) -> str | None:
        if isinstance(unknown, Quotient):
            dividend = self.of(unknown.dividend, scope, depth)
            return dividend and f"floor({dividend}/{unknown.divisor})"
        if not isinstance(unknown, (Nonlinear, Dim)):
            if unknown in scope:
                return scope[unknown]
            if self.is_inside(unknown) and depth < _MAX_DEPTH:
                text = self._of_definition(unknown, scope, depth + 1)
                if text is not None:
                    return text
        if not all(self.is_invariant(value_of(q)) for q in quantities_in(unknown)):
            return None
        if unknown not in self.parameters:
            self.parameters[unknown] = self._name_parameter(unknown)
        return self.parameters[unknown]

    def _of_definition(self, value: Value, scope: Scope, depth: int) -> str | None:
        """For piecewise affine values, and those that `Bounds` treats as variables."""
        if choice := self.forms.min_max(value):
            options = [self.of(option, scope, depth) for option in choice.options]
            if None in options:
                return None
            return f"{'min' if choice.is_min else 'max'}({', '.join(filter(None, options))})"
        form = self.forms.definition_of(value)
        return None if form is None else self.of(form, scope, depth)

    # Conditions

    def compare(self, lhs: Linear, relation: str, rhs: Linear, scope: Scope) -> str | None:
        difference = self.of(lhs - rhs, scope)
        return difference and f"{difference} {relation} 0"

    def in_range(self, induction_var: Value, range: LoopRange, scope: Scope) -> Constraints:
        """The constraints that a loop's bounds and step put on its induction variable."""
        if range.is_unsigned and not self._are_non_negative(range.operands):
            return UNKNOWN
        x, step = Linear.of(induction_var), range.constant_step
        parts = [self.compare(x, ">=", low, scope) for low in self._options(range.lower, False)]
        parts += [self.compare(x, "<", high, scope) for high in self._options(range.upper, True)]
        if step != 1:
            starts = [self.of(start, scope) for start in self.forms.of_map(range.lower)]
            if step is None or step <= 0 or None in starts:
                parts.append(None)
            else:
                start = f"max({', '.join(filter(None, starts))})" if starts[1:] else starts[0]
                parts.append(f"({self.of(x, scope)} - {start}) mod {step} = 0")
        return Constraints.of(parts)

    def _options(self, bound: ValueMap, is_min: bool) -> list[Linear]:
        """A bound's results, flattening each `min` in an upper bound or `max` in a lower one."""
        pending, options = self.forms.of_map(bound), []
        for form in pending:
            value = next(iter(form.terms), None)
            choice = None
            if isinstance(value, Value) and form.terms == {value: 1}:
                choice = self.forms.min_max(value)
            if choice and choice.is_min == is_min and len(pending) < 4 * _MAX_DEPTH:
                pending += [option + form.constant for option in choice.options]
            else:
                options.append(form)
        return options

    def to_enter(self, op: Operation, region: int, scope: Scope) -> Constraints:
        """The condition under which `op`, which is not a `BoundedLoop`, runs one of its regions."""
        if isinstance(op, affine.IfOp):
            forms, zero = self.forms.of_map(op.constraints), Linear.of(0)
            holds = Constraints.of(
                self.compare(form, "=" if is_equality else ">=", zero, scope)
                for form, is_equality in zip(forms, op.condition.is_equality)
            )
        elif isinstance(op, scf.IfOp):
            holds = self.is_true(op.condition, scope)
        else:
            return UNKNOWN
        return ~holds if region else holds

    def is_true(self, condition: Value, scope: Scope, depth: int = 0) -> Constraints:
        op = condition.op
        if (number := constant_int(condition)) is not None:
            return Constraints(() if number else ("0 = 1",))
        if op is None or depth > _MAX_DEPTH:
            return UNKNOWN
        if isinstance(op, arith.CmpIOp):
            predicate = op.keyword
            is_scalar = isinstance(op.lhs.type, IntegralType) and bit_width(op.lhs.type) > 1
            if not is_scalar or (predicate[0] == "u" and not self._are_non_negative(op.operands)):
                return UNKNOWN
            lhs, rhs = map(self.forms.exact, op.operands)
            return Constraints.of([self.compare(lhs, _COMPARISONS[predicate[-2:]], rhs, scope)])
        if op.definition not in (arith.ANDI, arith.ORI, arith.XORI):
            return UNKNOWN
        a, b = [self.is_true(operand, scope, depth + 1) for operand in op.operands]
        if op.definition is arith.XORI:
            return (a & ~b) | (~a & b)
        return a & b if op.definition is arith.ANDI else a | b

    def _are_non_negative(self, values: Iterable[Value]) -> bool:
        return all(self.forms.bounds.proves(self.forms.exact(value) >= 0) for value in values)
