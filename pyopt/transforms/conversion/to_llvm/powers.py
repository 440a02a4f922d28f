"""Writes out the powers with an integer exponent that LLVM has no code for, as repeated squaring.

%r = math.ipowi %x, %n : i32    ->    %r = scf.for each bit of %n:
                                             %r = bit ? %r * %x : %r
                                             %x = %x * %x
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import arith, math, scf
from pyopt.ir.core import Block, Operation, Region, Value, types_of
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import F32, F64, I32, INDEX, bit_width, element_type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expand_affine import compare

EXPAND_POWERS: Final = PatternSet()


@EXPAND_POWERS.add(math.IPOWI)
def expand_integer_power(op: Operation, b: Rewriter) -> Value:
    """A negative exponent gives 0, unless the base is 1 or -1."""
    base, exponent = op.operands
    zero, power = b.constant(0, base.type), _power(b, arith.MULI, base, exponent)
    is_large = compare(b, "ugt", b.value(math.ABSI, base), b.constant(1, base.type))
    vanishes = b.value(arith.ANDI, compare(b, "slt", exponent, zero), is_large)
    return b.value(arith.SELECT, vanishes, zero, power)


@EXPAND_POWERS.add(math.FPOWI)
def expand_float_power(op: Operation, b: Rewriter) -> Value | None:
    base, exponent = op.operands
    if exponent.type is I32 and element_type(base.type) in (F32, F64):
        return None
    power = _power(b, arith.MULF, base, b.value(math.ABSI, exponent))
    inverse = b.value(arith.DIVF, b.constant(1, base.type), power)
    is_negative = compare(b, "slt", exponent, b.constant(0, exponent.type))
    return b.value(arith.SELECT, is_negative, inverse, power)


def _power(b: Rewriter, multiply: OpDef[Any], base: Value, exponent: Value) -> Value:
    """The exponent is read as unsigned."""
    one = b.constant(1, exponent.type)
    inits = [b.constant(1, base.type), base, exponent]
    body = Block([INDEX, *types_of(inits)], b.loc)
    with b.insertion_guard():
        _, power, square, rest = body.args
        is_set = compare(b.at_end(body), "eq", b.value(arith.ANDI, rest, one), one)
        power = b.value(arith.SELECT, is_set, b.value(multiply, power, square), power)
        square, rest = b.value(multiply, square, square), b.value(arith.SHRUI, rest, one)
        b.create(scf.YIELD, [power, square, rest])
    bounds = [b.constant(number) for number in (0, bit_width(exponent.type), 1)]
    loop = scf.FOR.create(b.loc, [*bounds, *inits], types_of(inits), None, [Region(body)])
    return b.insert(loop).results[0]
