"""A `Rule` is what an op does to scalars: a function of `dialects.semantics` and its parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from pyopt.dialects.semantics import Poison, Undefined, floats, integers
from pyopt.ir.enums import EnumAttr
from pyopt.ir.float_formats import FloatFormat
from pyopt.ir.types import FloatType, Type, bit_width, element_type

_DIVISIONS: Final = (
    integers.div_signed,
    integers.div_unsigned,
    integers.ceil_div_signed,
    integers.ceil_div_unsigned,
    integers.floor_div_signed,
    integers.rem_signed,
    integers.rem_unsigned,
    integers.mod_signed,
)
_WRAPPING: Final = (integers.add, integers.sub, integers.mul, integers.shift_left)
_COMMUTATIVE: Final = (floats.add, floats.mul, floats.minimum, floats.maximum)


class Rule(NamedTuple):
    """`function(*operands, *parameters)`

    On unknown operands the function runs on terms, unless the rule has an `opaque_result` type:
    then all that is known is that equal operands give equal results.
    """

    function: Callable[..., Any]
    parameters: tuple[Any, ...] = ()
    opaque_result: Type | None = None
    commutes: bool = False
    is_partial: bool = False  # opaque, and poison on some operands

    @property
    def divides(self) -> bool:
        return self.function in _DIVISIONS

    def without_wrapping(self) -> Rule:
        """The rule for a program that promises not to overflow."""
        return Rule(_unwrapped, (self,)) if self.function in _WRAPPING else self


def _unwrapped(a: int, b: int, rule: Rule) -> int:
    try:
        rule.function(a, b, rule.parameters[0], integers.NSW)
    except Poison:
        raise Undefined("index arithmetic overflows, against --assume=no-overflow") from None
    result: int = rule.function(a, b, *rule.parameters)
    return result


def format_of(type: Type) -> FloatFormat:
    element = element_type(type)
    assert isinstance(element, FloatType)
    return element.format


def integer_rule(function: Callable[..., int], type: Type, flags: int = 0) -> Rule:
    return Rule(function, (bit_width(type), flags) if flags else (bit_width(type),))


def opaque_rule(function: Callable[..., int], result: Type, *parameters: object) -> Rule:
    return Rule(function, parameters, element_type(result), function in _COMMUTATIVE)


def float_rule(function: Callable[..., int], type: Type) -> Rule:
    return opaque_rule(function, type, format_of(type))


def as_bit(*arguments: Any) -> int:
    """The last argument is a test; its answer for the others, as an `i1`."""
    bit: int = -arguments[-1](*arguments[:-1])
    return bit


def integer_comparison(predicate: str, operand: Type) -> Rule:
    return Rule(as_bit, (bit_width(operand), integers.COMPARISONS[predicate]))


def float_comparison(predicate: str, operand: Type, result: Type) -> Rule:
    return opaque_rule(_compare_floats, result, predicate, format_of(operand))


def _compare_floats(a: int, b: int, predicate: str, format: FloatFormat) -> int:
    return -floats.compare(predicate, a, b, format)


def integer_to_float(function: Callable[..., int], source: Type, result: Type) -> Rule:
    return opaque_rule(function, result, bit_width(source), format_of(result))


def float_to_integer(function: Callable[..., int], source: Type, result: Type) -> Rule:
    rule = opaque_rule(function, result, format_of(source), bit_width(result))
    return rule._replace(is_partial=True)


def bitcast(source: Type, result: Type) -> Rule:
    return Rule(with_bits, (bit_width(source), isinstance(element_type(result), FloatType)))


def with_bits(bits: int, width: int, is_float: bool) -> int:
    """The raw scalar that has the low `width` bits of a number."""
    return bits % (1 << width) if is_float else integers.cast_signed(bits, width, width)


def with_fastmath(rule: Rule, flags: EnumAttr, operand: Type) -> Rule:
    """`nnan` and `ninf` make poison of the operands and results that they rule out."""
    if not (flags.has("nnan") or flags.has("ninf")):
        return rule
    parameters = (rule, format_of(operand), flags.has("nnan"), flags.has("ninf"))
    return rule._replace(function=_finite_math, parameters=parameters)


def _finite_math(*arguments: Any) -> int:
    *operands, rule, format, bans_nan, bans_infinity = arguments
    result: int = rule.function(*operands, *rule.parameters)
    for bits in [*operands, result] if isinstance(rule.opaque_result, FloatType) else operands:
        if (bans_nan and format.is_nan(bits)) or (bans_infinity and format.is_infinite(bits)):
            raise Poison("a fast-math flag rules this value out")
    return result
