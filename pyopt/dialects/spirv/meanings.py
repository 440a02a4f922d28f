"""What the SPIR-V ops on numbers compute in one lane."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects.common.lanewise import as_bit, computes
from pyopt.dialects.common.semantics import integers
from pyopt.dialects.spirv import arithmetic as ops
from pyopt.ir.definition import OpDef

UNARY = {
    ops.S_NEGATE: integers.negate,
    ops.NOT: integers.bit_not,
    ops.LOGICAL_NOT: integers.bit_not,
}
BINARY: dict[OpDef[ops.BinaryOp], integers.Binary] = {
    ops.I_ADD: integers.add,
    ops.I_SUB: integers.sub,
    ops.I_MUL: integers.mul,
    ops.S_DIV: integers.div_signed,
    ops.U_DIV: integers.div_unsigned,
    ops.S_MOD: integers.mod_signed,
    ops.S_REM: integers.rem_signed,
    ops.U_MOD: integers.rem_unsigned,
    ops.BITWISE_AND: integers.bit_and,
    ops.BITWISE_OR: integers.bit_or,
    ops.BITWISE_XOR: integers.bit_xor,
    ops.LOGICAL_AND: integers.bit_and,
    ops.LOGICAL_OR: integers.bit_or,
    ops.SHIFT_LEFT_LOGICAL: integers.shift_left,
    ops.SHIFT_RIGHT_LOGICAL: integers.shift_right_unsigned,
    ops.SHIFT_RIGHT_ARITHMETIC: integers.shift_right_signed,
}
# The predicate of `arith.cmpi` that each op stands for.
PREDICATES = {definition: predicate for predicate, definition in ops.INTEGER_COMPARISONS.items()}
PREDICATES |= {ops.LOGICAL_EQUAL: "eq", ops.LOGICAL_NOT_EQUAL: "ne"}
# The two members of the struct that each op gives.
HALVES: dict[OpDef[ops.BinaryOp], tuple[Callable[..., int], ...]] = {
    ops.I_ADD_CARRY: (integers.add, lambda a, b, width: int(integers.carry(a, b, width))),
    ops.S_MUL_EXTENDED: (integers.mul, integers.mul_high_signed),
    ops.U_MUL_EXTENDED: (integers.mul, integers.mul_high_unsigned),
}

for unary, function in UNARY.items():
    computes(unary, function)
for binary, operation in BINARY.items():
    computes(binary, operation)
for comparison, predicate in PREDICATES.items():
    computes(comparison, as_bit(integers.COMPARISONS[predicate]))
