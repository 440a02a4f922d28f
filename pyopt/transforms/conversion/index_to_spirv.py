"""Rewrites index ops as SPIR-V ops on the target's integer type.

    %sum = index.add %a, %b        %0 = builtin.unrealized_conversion_cast %a : index to i32
                              ->   %1 = builtin.unrealized_conversion_cast %b : index to i32
                                   %2 = spirv.IAdd %0, %1 : i32

A cast stands wherever a value crosses between converted ops and the rest.
"""

from __future__ import annotations

from typing import Any

from pyopt.dialects import builtin, index, spirv
from pyopt.dialects.spirv import constraints
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, IntegerType, Type, bit_width
from pyopt.rewrite.folding import fold, materialize
from pyopt.rewrite.rewriter import Rewriter

_CAST = builtin.UNREALIZED_CONVERSION_CAST
_COUNTERPARTS: dict[OpDef[Any], OpDef[Any]] = {
    index.ADD: spirv.I_ADD,
    index.SUB: spirv.I_SUB,
    index.MUL: spirv.I_MUL,
    index.DIVS: spirv.S_DIV,
    index.DIVU: spirv.U_DIV,
    index.REMS: spirv.S_REM,
    index.REMU: spirv.U_MOD,
    index.MAXS: spirv.EXTENDED["GL.SMax"],
    index.MAXU: spirv.EXTENDED["GL.UMax"],
    index.MINS: spirv.EXTENDED["GL.SMin"],
    index.MINU: spirv.EXTENDED["GL.UMin"],
    index.SHL: spirv.SHIFT_LEFT_LOGICAL,
    index.SHRS: spirv.SHIFT_RIGHT_ARITHMETIC,
    index.SHRU: spirv.SHIFT_RIGHT_LOGICAL,
    index.AND: spirv.BITWISE_AND,
    index.OR: spirv.BITWISE_OR,
    index.XOR: spirv.BITWISE_XOR,
}


def convert_index_to_spirv(root: Operation, rewriter: Rewriter, width: int) -> None:
    """Convert the index ops in `root`, for a target whose `index` has `width` bits."""
    for op in _index_ops(root):
        for type in op.operand_types + op.result_types:
            if type is not INDEX and not constraints.SCALAR.admits(type):
                raise op.error(f"cannot be converted: SPIR-V has no type '{type}'")
    for op in _index_ops(root):
        _fold_away(op, rewriter)
    converter = _Converter(rewriter, IntegerType.get(width))
    for op in _index_ops(root):
        converter.convert(op)
    converter.erase_unused_casts()


def _index_ops(root: Operation) -> list[Operation]:
    return [op for op in root.walk() if op.definition.dialect == "index"]


def _fold_away(op: Operation, rewriter: Rewriter) -> None:
    """As in any conversion of MLIR's, an op that folds needs no counterpart."""
    for folded in fold(op) or ():
        if isinstance(folded, Value):
            rewriter.replace(op, folded)
        elif constant := materialize("index", folded, op.result.type, op.loc):
            rewriter.replace(op, rewriter.before(op).insert(constant))


class _Converter:
    def __init__(self, rewriter: Rewriter, integer: IntegerType) -> None:
        self.rewriter = rewriter
        self.integer = integer
        self.integers: dict[Value, Value] = {}  # what each `index` value is on the target
        self.casts_back: list[Operation] = []

    def convert(self, op: Operation) -> None:
        operands = [self._on_target(value) for value in op.operands]
        self.rewriter.before(op)
        result = self._lowered(op, operands)
        if op.result.type is INDEX:
            cast = self.rewriter.insert(_CAST.create(op.loc, [result], [INDEX]))
            self.casts_back.append(cast)
            self.integers[cast.result] = result
            result = cast.result
        self.rewriter.replace(op, result)

    def erase_unused_casts(self) -> None:
        for cast in self.casts_back:
            if not cast.is_used():
                self.rewriter.erase(cast)

    def _on_target(self, value: Value) -> Value:
        if value.type is not INDEX:
            return value
        if value not in self.integers:
            rewriter = self.rewriter
            place = rewriter.after(value.op) if value.op else rewriter.at_start(value.block)
            cast = place.insert(_CAST.create(value.loc, [value], [self.integer]))
            self.integers[value] = cast.result
        return self.integers[value]

    def _constant(self, value: int, type: Type | None = None) -> Value:
        type = type or self.integer
        return self.rewriter.value(spirv.CONSTANT, value=IntegerAttr.get(value, type), result=type)

    def _compare(self, predicate: str, lhs: Value, rhs: Value) -> Value:
        return self.rewriter.value(spirv.INTEGER_COMPARISONS[predicate], lhs, rhs)

    def _lowered(self, op: Operation, operands: list[Value]) -> Value:
        type = self.integer if op.result.type is INDEX else op.result.type
        if isinstance(op, index.ConstantOp):
            return self._constant(op.value.value, type)
        if isinstance(op, index.SizeOfOp):
            return self._constant(self.integer.width)
        if isinstance(op, index.CmpOp):
            return self._compare(op.pred.keyword, *operands)
        if isinstance(op, index.CastOp):
            return self._resized(operands[0], type, is_signed=op.definition is index.CASTS)
        if op.definition is index.CEILDIVU:
            return self._unsigned_ceiling(*operands)
        if op.definition in (index.CEILDIVS, index.FLOORDIVS):
            n, m = operands
            return self._rounded_quotient(n, m, upward=op.definition is index.CEILDIVS)
        return self.rewriter.value(_COUNTERPARTS[op.definition], *operands)

    def _resized(self, value: Value, type: Type, is_signed: bool) -> Value:
        build = self.rewriter.value
        if value.type is type:
            return value
        if bit_width(value.type) == 1:
            one = self._constant(-1 if is_signed else 1, type)
            return build(spirv.SELECT, value, one, self._constant(0, type))
        if bit_width(type) == 1:
            one = self._constant(1)
            return self._compare("eq", build(spirv.BITWISE_AND, value, one), one)
        if bit_width(value.type) == bit_width(type):
            return build(spirv.BITCAST, value, result=type)
        return build(spirv.S_CONVERT if is_signed else spirv.U_CONVERT, value, result=type)

    def _unsigned_ceiling(self, n: Value, m: Value) -> Value:
        """n == 0 ? 0 : (n - 1) / m + 1"""
        build, zero, one = self.rewriter.value, self._constant(0), self._constant(1)
        quotient = build(spirv.I_ADD, build(spirv.U_DIV, build(spirv.I_SUB, n, one), m), one)
        return build(spirv.SELECT, self._compare("eq", n, zero), zero, quotient)

    def _rounded_quotient(self, n: Value, m: Value, upward: bool) -> Value:
        """n / m, moved by one if it was cut toward zero the other way. Nothing here overflows."""
        build, zero = self.rewriter.value, self._constant(0)
        quotient = build(spirv.S_DIV, n, m)
        is_inexact = self._compare("ne", build(spirv.I_MUL, quotient, m), n)
        signs = [self._compare("slt", value, zero) for value in (n, m)]
        is_cut = build(spirv.LOGICAL_EQUAL if upward else spirv.LOGICAL_NOT_EQUAL, *signs)
        moved = build(spirv.I_ADD, quotient, self._constant(1 if upward else -1))
        return build(spirv.SELECT, build(spirv.LOGICAL_AND, is_inexact, is_cut), moved, quotient)
