"""A `Rule` is what an op does to scalars: its lane function, and what a proof may know of it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, Final, NamedTuple

from pyopt.dialects.common.lanewise import LaneFunction, format_of, lane_functions
from pyopt.dialects.common.semantics import Poison
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.enums import EnumAttr
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.types import INDEX, FloatType, Type, element_type

# The ops of which `no-overflow` speaks, and their results if nothing wraps.
_EXACT: Final[dict[str, Callable[[int, int], int]]] = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.shli": operator.lshift,
    "index.add": operator.add,
    "index.sub": operator.sub,
    "index.mul": operator.mul,
    "index.shl": operator.lshift,
}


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


def rules_of(op: Operation) -> list[Rule] | None:
    """One for each result, if the op works lane by lane."""
    functions = lane_functions(op)
    if functions is None:
        return None
    schema, sources = op.definition.schema, tuple(map(element_type, op.operand_types))
    attrs = tuple([op.attrs.get(key, field.default) for key, field in schema.attrs.items()])
    reads_floats = any(isinstance(source, FloatType) for source in sources)
    rules: list[Rule] = []
    for function, result in zip(functions, op.results):
        type = element_type(result.type)
        if reads_floats and isinstance(flags := op.attrs.get("fastmath"), EnumAttr):
            function = _with_fast_math(function, flags, [*sources, type])
        gives_float = isinstance(type, FloatType)
        is_opaque = (reads_floats or gives_float) and op.name != "arith.bitcast"
        label = op.name, result.index, sources, type, attrs
        is_partial = is_opaque and op.name.startswith("arith.fpto")
        rules.append(
            Rule(function, label, type, is_opaque, op.definition.is_commutative, is_partial)
        )
    return rules


@cache
def rule_like(definition: OpDef[Any], *types: Type, **attrs: Attribute) -> Rule:
    """What such an op would do, with these operand types and, last, this result type."""
    *operands, result = map(element_type, types)
    values = [Value(type, None, 0) for type in operands]
    rules = rules_of(definition.create(UNKNOWN_LOCATION, values, [result], attrs))
    assert rules is not None
    return rules[0]


def overflow_test(op: Operation, rule: Rule) -> Rule | None:
    """For index arithmetic, a rule that says whether `rule` gives the exact result."""
    if rule.result is not INDEX or op.name not in _EXACT:
        return None
    exact = _EXACT[op.name]
    return rule._replace(function=lambda a, b: rule.function(a, b) == exact(a, b))


def _with_fast_math(function: LaneFunction, flags: EnumAttr, types: list[Type]) -> LaneFunction:
    """`nnan` and `ninf` make poison of the operands and results that they rule out."""
    bans_nan, bans_infinity = flags.has("nnan"), flags.has("ninf")
    formats = {i: format_of(type) for i, type in enumerate(types) if isinstance(type, FloatType)}

    def checked(*operands: int) -> int:
        scalars = [*operands, function(*operands)]
        for position, format in formats.items():
            bits = scalars[position]
            if (bans_nan and format.is_nan(bits)) or (bans_infinity and format.is_infinite(bits)):
                raise Poison("a fast-math flag rules this value out")
        return scalars[-1]

    return checked if bans_nan or bans_infinity else function
