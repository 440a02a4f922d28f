"""Running the index dialect, on a target with 64-bit indices."""

from __future__ import annotations

from typing import Final

from pyopt.dialects import index
from pyopt.dialects.semantics import integers
from pyopt.execute import rules
from pyopt.execute.machine import Machine
from pyopt.execute.program import ELEMENTWISE, RUN
from pyopt.execute.rules import Rule
from pyopt.execute.values import Datum, constant
from pyopt.ir.types import INDEX, bit_width

_BINARY: Final = {
    index.ADD: integers.add,
    index.SUB: integers.sub,
    index.MUL: integers.mul,
    index.DIVS: integers.div_signed,
    index.DIVU: integers.div_unsigned,
    index.CEILDIVS: integers.ceil_div_signed,
    index.CEILDIVU: integers.ceil_div_unsigned,
    index.FLOORDIVS: integers.floor_div_signed,
    index.REMS: integers.rem_signed,
    index.REMU: integers.rem_unsigned,
    index.MINS: integers.min_signed,
    index.MINU: integers.min_unsigned,
    index.MAXS: integers.max_signed,
    index.MAXU: integers.max_unsigned,
    index.SHL: integers.shift_left,
    index.SHRS: integers.shift_right_signed,
    index.SHRU: integers.shift_right_unsigned,
    index.AND: integers.bit_and,
    index.OR: integers.bit_or,
    index.XOR: integers.bit_xor,
}


@RUN.register(index.CONSTANT, index.BOOL_CONSTANT)
def run_constant(op: index.ConstantOp, machine: Machine) -> Datum:
    return constant(op.value)


@RUN.register(index.SIZEOF)
def size_of(op: index.SizeOfOp, machine: Machine) -> Datum:
    return INDEX.width


@ELEMENTWISE.register(*_BINARY)
def arithmetic(op: index.BinaryOp) -> Rule:
    return rules.integer_rule(_BINARY[op.definition], INDEX)


@ELEMENTWISE.register(index.CMP)
def compare(op: index.CmpOp) -> Rule:
    return rules.integer_comparison(op.pred.keyword, INDEX)


@ELEMENTWISE.register(index.CASTS, index.CASTU)
def cast(op: index.CastOp) -> Rule:
    function = integers.cast_signed if op.definition is index.CASTS else integers.cast_unsigned
    return Rule(function, (bit_width(op.input.type), bit_width(op.result.type)))
