"""Running the arith dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import arith
from pyopt.dialects.semantics import floats, integers
from pyopt.execute import rules
from pyopt.execute.machine import Machine
from pyopt.execute.program import ELEMENTWISE, RUN
from pyopt.execute.rules import Rule, format_of
from pyopt.execute.terms import Term, choose
from pyopt.execute.values import POISON, Datum, Grid, Scalar, constant, shape_of
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.types import bit_width

_Table = dict[OpDef[Any], Callable[..., int]]

_INTEGER: Final[_Table] = {
    arith.ADDI: integers.add,
    arith.SUBI: integers.sub,
    arith.MULI: integers.mul,
    arith.DIVSI: integers.div_signed,
    arith.DIVUI: integers.div_unsigned,
    arith.CEILDIVSI: integers.ceil_div_signed,
    arith.CEILDIVUI: integers.ceil_div_unsigned,
    arith.FLOORDIVSI: integers.floor_div_signed,
    arith.REMSI: integers.rem_signed,
    arith.REMUI: integers.rem_unsigned,
    arith.SHLI: integers.shift_left,
    arith.SHRSI: integers.shift_right_signed,
    arith.SHRUI: integers.shift_right_unsigned,
    arith.ANDI: integers.bit_and,
    arith.ORI: integers.bit_or,
    arith.XORI: integers.bit_xor,
    arith.MINSI: integers.min_signed,
    arith.MINUI: integers.min_unsigned,
    arith.MAXSI: integers.max_signed,
    arith.MAXUI: integers.max_unsigned,
}
_FLOAT: Final[_Table] = {
    arith.NEGF: floats.negate,
    arith.ADDF: floats.add,
    arith.SUBF: floats.sub,
    arith.MULF: floats.mul,
    arith.DIVF: floats.div,
    arith.REMF: floats.rem,
    arith.MINIMUMF: floats.minimum,
    arith.MAXIMUMF: floats.maximum,
    arith.MINNUMF: floats.min_number,
    arith.MAXNUMF: floats.max_number,
}
_RESIZING: Final[_Table] = {
    arith.EXTSI: integers.cast_signed,
    arith.EXTUI: integers.cast_unsigned,
    arith.INDEX_CAST: integers.cast_signed,
    arith.INDEX_CASTUI: integers.cast_unsigned,
}


@RUN.register(arith.CONSTANT)
def run_constant(op: Operation, machine: Machine) -> Datum:
    shape_of(op.result.type)
    return constant(op.attrs["value"])


def _flags(op: Operation) -> int:
    if isinstance(op, (arith.WrappingOp, arith.TruncIOp)):
        return integers.NSW * op.overflow.has("nsw") | integers.NUW * op.overflow.has("nuw")
    return integers.EXACT * (isinstance(op, arith.DividingOp) and op.is_exact)


@ELEMENTWISE.register(*_INTEGER)
def integer_arithmetic(op: Operation) -> Rule:
    return rules.integer_rule(_INTEGER[op.definition], op.result.type, _flags(op))


@ELEMENTWISE.register(*_FLOAT)
def float_arithmetic(op: arith.FastMathOp) -> Rule:
    rule = rules.float_rule(_FLOAT[op.definition], op.result.type)
    return rules.with_fastmath(rule, op.fastmath, op.result.type)


@ELEMENTWISE.register(arith.CMPI)
def compare_integers(op: arith.CmpIOp) -> Rule:
    return rules.integer_comparison(op.keyword, op.lhs.type)


@ELEMENTWISE.register(arith.CMPF)
def compare_floats(op: arith.CmpFOp) -> Rule:
    rule = rules.float_comparison(op.keyword, op.lhs.type, op.result.type)
    return rules.with_fastmath(rule, op.fastmath, op.lhs.type)


@RUN.register(arith.ADDUI_EXTENDED)
def add_extended(op: arith.AddUIExtendedOp, machine: Machine) -> Datum:
    carry = Rule(rules.as_bit, (bit_width(op.lhs.type), integers.carry))
    parts = rules.integer_rule(integers.add, op.lhs.type), carry
    return [machine.map(rule, *machine.all(op.operands)) for rule in parts]


@RUN.register(arith.MULSI_EXTENDED, arith.MULUI_EXTENDED)
def multiply_extended(op: arith.MulExtendedOp, machine: Machine) -> Datum:
    is_signed = op.definition is arith.MULSI_EXTENDED
    high = integers.mul_high_signed if is_signed else integers.mul_high_unsigned
    parts = [rules.integer_rule(function, op.lhs.type) for function in (integers.mul, high)]
    return [machine.map(rule, *machine.all(op.operands)) for rule in parts]


@RUN.register(arith.SELECT)
def run_select(op: Operation, machine: Machine) -> Datum:
    condition, a, b = machine.all(op.operands)
    if condition is POISON:
        return Grid.filled(a.shape, POISON) if isinstance(a, Grid) else POISON
    if not isinstance(condition, Grid):
        return select(condition, a, b)
    shapes = [getattr(datum, "shape", None) for datum in (a, b)]
    machine.require(shapes == [condition.shape] * 2, "the shapes differ")
    return Grid(a.shape, list(map(select, condition.items, a.items, b.items)))


def select(condition: Scalar, a: Datum, b: Datum) -> Datum:
    if condition is POISON:
        return POISON
    if isinstance(a, (int, Term)) and isinstance(b, (int, Term)):
        return choose(condition, a, b)
    return a if condition else b


# Casts


@ELEMENTWISE.register(*_RESIZING)
def resize(op: arith.CastOp) -> Rule:
    return Rule(_RESIZING[op.definition], (bit_width(op.source.type), bit_width(op.result.type)))


@ELEMENTWISE.register(arith.TRUNCI)
def truncate(op: arith.TruncIOp) -> Rule:
    widths = bit_width(op.source.type), bit_width(op.result.type)
    return Rule(integers.truncate, (*widths, _flags(op)))


@ELEMENTWISE.register(arith.EXTF, arith.TRUNCF)
def convert_float(op: arith.CastOp) -> Rule:
    mode = op.rounding_mode if isinstance(op, arith.TruncFOp) else None
    formats = format_of(op.source.type), format_of(op.result.type)
    rounding = floats.ROUNDINGS[mode.value if mode else 0]
    return rules.opaque_rule(floats.convert, op.result.type, *formats, rounding)


@ELEMENTWISE.register(arith.SITOFP, arith.UITOFP)
def integer_to_float(op: arith.CastOp) -> Rule:
    function = floats.from_signed if op.definition is arith.SITOFP else floats.from_unsigned
    return rules.integer_to_float(function, op.source.type, op.result.type)


@ELEMENTWISE.register(arith.FPTOSI, arith.FPTOUI)
def float_to_integer(op: arith.CastOp) -> Rule:
    is_signed = op.definition is arith.FPTOSI
    function = floats.to_signed_integer if is_signed else floats.to_unsigned_integer
    return rules.float_to_integer(function, op.source.type, op.result.type)


@ELEMENTWISE.register(arith.BITCAST)
def bitcast(op: arith.CastOp) -> Rule:
    return rules.bitcast(op.source.type, op.result.type)
