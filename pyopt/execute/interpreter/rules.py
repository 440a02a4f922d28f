"""A `Rule` is what an op does to scalars: its lane function, and what a proof may know of it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import Any, Final, NamedTuple, cast

from pyopt.dialects.common.lanewise import LaneFunction, lane_functions
from pyopt.dialects.common.semantics import Poison
from pyopt.execute.interpreter.terms import Int, any_of, negation
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import Interface
from pyopt.ir.enums import EnumAttr
from pyopt.ir.float_formats import FINITE
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.types import INDEX, FloatType, Type, element_type

OP_MODULES: Final = "pyopt.execute.interpreter.ops.{}"

_INEXACT_FLAGS: Final = ("reassoc", "nsz", "arcp", "contract", "afn")


class Rule(NamedTuple):
    """On unknown operands the function runs on terms, unless it `is_opaque`: then all that is known
    is that rules with equal `label`s give equal results on equal operands.
    """

    function: LaneFunction
    label: Hashable
    result: Type
    is_opaque: bool = False
    commutes: bool = False
    is_partial: bool = False  # opaque, and poison on some ordinary operands
    is_inexact: bool = False  # MLIR leaves its last bits open
    sources: tuple[Type, ...] = ()
    # For integer arithmetic, the result if nothing wraps.
    exact: Callable[[int, int], int] | None = None
    # Whether MLIR leaves the result open on these operands, though not on others.
    is_open_on: Callable[..., bool] | None = None
    # Whether a fast-math flag rules out one of the operands or, last, the result.
    breaks_promise: Callable[[Sequence[Int]], Int] | None = None

    def is_open(self, operands: Sequence[Int]) -> bool:
        """Whether the result on these numbers is only one of several that MLIR allows."""
        return self.is_inexact or (self.is_open_on is not None and self.is_open_on(*operands))

    def in_any_order(self) -> Rule:
        """The rule as a step of a reduction whose order MLIR leaves open."""
        if self.is_inexact or not isinstance(self.result, FloatType):
            return self
        return self._replace(label=(self.label, "in any order"), is_inexact=True)


# `(op, rule)` gives the rule with what its types and flags do not say of it.
DETAILS: Interface[Callable[[Operation, Rule], Rule]] = Interface(OP_MODULES)


def rules_of(op: Operation) -> list[Rule] | None:
    """One for each result, if the op works lane by lane."""
    functions = lane_functions(op)
    if functions is None:
        return None
    schema, sources = op.definition.schema, tuple(map(element_type, op.operand_types))
    attrs = tuple([op.attrs.get(key, field.default) for key, field in schema.attrs.items()])
    add_details, flags = DETAILS.of(op), op.attrs.get("fastmath")
    rules: list[Rule] = []
    for function, result in zip(functions, op.results):
        type = element_type(result.type)
        rule = Rule(
            function,
            (op.name, result.index, sources, type, attrs),
            type,
            is_opaque=any(isinstance(each, FloatType) for each in (*sources, type)),
            commutes=op.definition.is_commutative,
            is_partial=isinstance(type, FloatType) and type.format.specials == FINITE,  # no NaN
            sources=sources,
        )
        rule = add_details(op, rule) if add_details else rule
        rules.append(with_fast_math(rule, flags) if isinstance(flags, EnumAttr) else rule)
    return rules


@cache
def rule_like(definition: OpDef[Any], *types: Type, **attrs: Attribute) -> Rule:
    """What such an op would do, with these operand types and, last, this result type."""
    *operands, result = map(element_type, types)
    values = [Value(type, None, 0) for type in operands]
    rules = rules_of(definition.create(UNKNOWN_LOCATION, values, [result], attrs))
    assert rules is not None
    return rules[0]


def overflow_test(rule: Rule) -> Rule | None:
    """For index arithmetic, a rule that says whether `rule` gives the exact result."""
    exact = rule.exact
    if rule.result is not INDEX or exact is None:
        return None
    label = rule.label, "does not wrap"
    return rule._replace(function=lambda a, b: rule.function(a, b) == exact(a, b), label=label)


def with_fast_math(rule: Rule, flags: EnumAttr) -> Rule:
    """`nnan` and `ninf` make poison of the operands and results that they rule out."""
    rule = rule._replace(is_inexact=rule.is_inexact or any(map(flags.has, _INEXACT_FLAGS)))
    if not (flags.has("nnan") or flags.has("ninf")):
        return rule
    function, breaks_promise = rule.function, partial(_is_ruled_out, rule, flags)

    def checked(*operands: int) -> int:
        result = function(*operands)
        if breaks_promise([*operands, result]):
            raise Poison("a fast-math flag rules this value out")
        return result

    return rule._replace(function=checked, breaks_promise=breaks_promise)


def _is_ruled_out(rule: Rule, flags: EnumAttr, scalars: Sequence[Int]) -> Int:
    conditions: list[Int] = []
    for scalar, type in zip(scalars, (*rule.sources, rule.result)):
        if isinstance(type, FloatType):
            bits = cast(int, scalar)  # these two tests do not branch, so they run on terms too
            is_finite, is_infinite = type.format.is_finite(bits), type.format.is_infinite(bits)
            conditions += [negation(is_finite | is_infinite)] * flags.has("nnan")
            conditions += [is_infinite] * flags.has("ninf")
    return any_of(conditions)
