"""Converts SPIR-V's scalar and vector ops, functions and unstructured branches to core dialects.

%r = spirv.GL.SMax %a, %b : si32    ->    %r = arith.maxsi %a, %b : i32
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import arith, builtin, cf, func, llvm, spirv, ub, vector
from pyopt.dialects.spirv import casts, meanings, products
from pyopt.dialects.spirv.counterparts import FLOAT_PREDICATES, SAME_AS
from pyopt.dialects.spirv.types import StructType
from pyopt.ir.constraints import integers_in
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import (
    FloatType,
    IntegerType,
    Type,
    VectorType,
    bit_width,
    element_type,
    with_element,
)
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.conversion import ConversionRewriter, apply_conversion
from pyopt.rewrite.type_converter import TypeConverter
from pyopt.transforms.conversion.expand_affine import compare

_PATTERNS: Final = PatternSet()


class _Signless(TypeConverter):
    def counterpart(self, type: Type) -> Type | None:
        element = element_type(type)
        if isinstance(type, StructType):
            return llvm.StructType.get(self.convert_all([member.type for member in type.members]))
        if isinstance(element, IntegerType) and (type is element or isinstance(type, VectorType)):
            return with_element(type, IntegerType.get(element.width))
        return type


def convert_spirv_to_standard(root: Operation, context: Context) -> None:
    apply_conversion(root, context, _PATTERNS, _Signless(), is_illegal=lambda op: True)


_INTEGER_OPS: Final[dict[OpDef[Any], OpDef[Any]]] = {
    spirv.I_ADD: arith.ADDI,
    spirv.I_SUB: arith.SUBI,
    spirv.I_MUL: arith.MULI,
    spirv.S_DIV: arith.DIVSI,
    spirv.U_DIV: arith.DIVUI,
    spirv.S_REM: arith.REMSI,
    spirv.U_MOD: arith.REMUI,
    spirv.BITWISE_AND: arith.ANDI,
    spirv.BITWISE_OR: arith.ORI,
    spirv.BITWISE_XOR: arith.XORI,
    spirv.LOGICAL_AND: arith.ANDI,
    spirv.LOGICAL_OR: arith.ORI,
    spirv.SELECT: arith.SELECT,
    spirv.BITCAST: llvm.BITCAST,
    spirv.UNDEF: ub.POISON,
    spirv.UNREACHABLE: ub.UNREACHABLE,
}
# Each becomes the op given here if it widens, and a truncation if it narrows.
_RESIZES: Final[dict[OpDef[Any], OpDef[Any]]] = {
    kind: SAME_AS[kind] for kind in (casts.F_CONVERT, casts.S_CONVERT, casts.U_CONVERT)
}
_SHIFTS: Final[dict[OpDef[Any], OpDef[Any]]] = {
    spirv.SHIFT_LEFT_LOGICAL: arith.SHLI,
    spirv.SHIFT_RIGHT_LOGICAL: arith.SHRUI,
    spirv.SHIFT_RIGHT_ARITHMETIC: arith.SHRSI,
}
_ONE_TO_ONE: Final = {k: v for k, v in (SAME_AS | _INTEGER_OPS).items() if k not in _RESIZES}


@_PATTERNS.add(*_ONE_TO_ONE)
def convert_op(op: Operation, b: ConversionRewriter) -> Operation:
    types = b.types.convert_all(op.result_types)
    new: Operation = _ONE_TO_ONE[op.definition].create(op.loc, b.operands(op), types)
    return b.insert(new)


def _resize(b: ConversionRewriter, value: Value, type: Type, widen: OpDef[Any]) -> Value:
    narrow: OpDef[Any] = arith.TRUNCF if isinstance(element_type(type), FloatType) else arith.TRUNCI
    kind = widen if bit_width(type) > bit_width(value.type) else narrow
    return value if value.type is type else b.value(kind, value, result=type)


@_PATTERNS.add(*_RESIZES)
def convert_resize(op: Operation, b: ConversionRewriter) -> Value:
    type = b.types.convert(op.result.type)
    return _resize(b, b.operands(op)[0], type, _RESIZES[op.definition])


@_PATTERNS.add(*_SHIFTS)
def convert_shift(op: Operation, b: ConversionRewriter) -> Value:
    value, amount = b.operands(op)
    return b.value(_SHIFTS[op.definition], value, _resize(b, amount, value.type, arith.EXTUI))


@_PATTERNS.add(*meanings.UNARY)
def convert_negation(op: Operation, b: ConversionRewriter) -> Value:
    """SNegate x -> 0 - x;  Not x -> -1 - x"""
    (value,) = b.operands(op)
    minuend = b.constant(0 if op.definition is spirv.S_NEGATE else -1, value.type)
    return b.value(arith.SUBI, minuend, value)


@_PATTERNS.add(spirv.S_MOD)
def convert_modulo(op: Operation, b: ConversionRewriter) -> Value:
    """x smod y -> x - floordiv(x, y) * y, which has the sign of the divisor"""
    dividend, divisor = b.operands(op)
    multiple = b.value(arith.MULI, b.value(arith.FLOORDIVSI, dividend, divisor), divisor)
    return b.value(arith.SUBI, dividend, multiple)


@_PATTERNS.add(*meanings.PREDICATES, *FLOAT_PREDICATES)
def convert_comparison(op: Operation, b: ConversionRewriter) -> Value:
    if op.definition in FLOAT_PREDICATES:
        return b.value(arith.CMPF, *op.operands, predicate=FLOAT_PREDICATES[op.definition])
    return compare(b, meanings.PREDICATES[op.definition], *b.operands(op))


@_PATTERNS.add(*meanings.HALVES)
def convert_extended_arithmetic(op: Operation, b: ConversionRewriter) -> Value:
    """IAddCarry, SMulExtended and UMulExtended return a struct of a low and a high half."""
    lhs, rhs = b.operands(op)
    if op.definition is spirv.I_ADD_CARRY:
        low = b.value(arith.ADDI, lhs, rhs)
        halves = [low, b.value(arith.EXTUI, compare(b, "ult", low, lhs), result=low.type)]
    else:
        is_signed = op.definition is spirv.S_MUL_EXTENDED
        halves = b.create(
            arith.MULSI_EXTENDED if is_signed else arith.MULUI_EXTENDED, lhs, rhs
        ).results
    pair = b.value(llvm.POISON, result=b.types.convert(op.result.type))
    for position, half in enumerate(halves):
        pair = b.value(llvm.INSERT_VALUE, pair, half, position=[position])
    return pair


@_PATTERNS.add(spirv.CONSTANT)
def convert_constant(op: spirv.ConstantOp, b: ConversionRewriter) -> Value:
    type, attr = b.types.convert(op.result.type), op.value
    if not isinstance(type, (IntegerType, FloatType, VectorType)):
        raise NotApplicable("it is neither a scalar nor a vector")
    if isinstance(attr, DenseElementsAttr):
        return b.constant(DenseElementsAttr.of_scalars(type, attr.scalars()))
    return b.constant(attr.value if isinstance(attr, IntegerAttr) else attr, type)


# Vectors and composites


def _vector_type(op: Operation, b: ConversionRewriter) -> VectorType:
    type = b.types.convert(op.result.type)
    if not isinstance(type, VectorType):
        raise NotApplicable("its result is not a vector")
    return type


@_PATTERNS.add(products.VECTOR_TIMES_SCALAR)
def convert_scaling(op: Operation, b: ConversionRewriter) -> Value:
    lanes, factor = op.operands
    return b.value(arith.MULF, lanes, b.value(vector.BROADCAST, factor, vector=lanes.type))


@_PATTERNS.add(spirv.COMPOSITE_CONSTRUCT)
def convert_construct(op: Operation, b: ConversionRewriter) -> Value:
    type, lanes = _vector_type(op, b), []
    for part in b.operands(op):
        is_vector = isinstance(part.type, VectorType)
        lanes += b.create(vector.TO_ELEMENTS, part).results if is_vector else [part]
    return b.value(vector.FROM_ELEMENTS, lanes, dest=type)


def _position(op: Operation, b: ConversionRewriter) -> Value:
    if isinstance(op, (spirv.CompositeExtractOp, spirv.CompositeInsertOp)):
        return b.constant(integers_in(op.indices)[-1], IntegerType.get(64))
    return b.operands(op)[-1]


@_PATTERNS.add(spirv.COMPOSITE_EXTRACT, spirv.VECTOR_EXTRACT_DYNAMIC)
def convert_extract(op: Operation, b: ConversionRewriter) -> Value:
    whole, type = b.operands(op)[0], b.types.convert(op.result.type)
    if isinstance(op, spirv.CompositeExtractOp) and isinstance(whole.type, llvm.StructType):
        member, *lane = integers_in(op.indices)
        whole = b.value(
            llvm.EXTRACT_VALUE, whole, position=[member], result=whole.type.members[member]
        )
        if not lane:
            return whole
    if not isinstance(whole.type, VectorType):
        raise NotApplicable("its source is not a vector")
    return b.value(llvm.EXTRACT_ELEMENT, whole, _position(op, b), result=type)


@_PATTERNS.add(spirv.COMPOSITE_INSERT, spirv.VECTOR_INSERT_DYNAMIC)
def convert_insert(op: Operation, b: ConversionRewriter) -> Value:
    type, operands = _vector_type(op, b), b.operands(op)[:2]
    whole, lane = operands[::-1] if op.definition is spirv.COMPOSITE_INSERT else operands
    return b.value(llvm.INSERT_ELEMENT, whole, lane, _position(op, b), result=type)


@_PATTERNS.add(spirv.VECTOR_SHUFFLE)
def convert_shuffle(op: spirv.VectorShuffleOp, b: ConversionRewriter) -> Value:
    mask = integers_in(op.components)
    return b.value(vector.SHUFFLE, *b.operands(op), mask=mask, vector=_vector_type(op, b))


# Functions and branches. The lowering to the llvm dialect makes their types signless.


@_PATTERNS.add(spirv.MODULE)
def convert_module(op: Operation, b: ConversionRewriter) -> Operation:
    return b.create(builtin.MODULE, sym_name=op.attrs.get("sym_name"), body=op.regions[0].take())


@_PATTERNS.add(spirv.FUNC)
def convert_function(op: spirv.FuncOp, b: ConversionRewriter) -> Operation:
    visibility = "private" if op.is_external else None
    fields = {"sym_name": op.sym_name, "function_type": op.function_type, "body": op.body.take()}
    return b.create(func.FUNC, sym_visibility=visibility, **fields)


@_PATTERNS.add(spirv.FUNCTION_CALL)
def convert_call(op: spirv.FunctionCallOp, b: ConversionRewriter) -> Operation:
    return b.create(func.CALL, op.operands, callee=op.callee, outputs=op.result_types)


@_PATTERNS.add(spirv.RETURN, spirv.RETURN_VALUE)
def convert_return(op: Operation, b: ConversionRewriter) -> Operation:
    return b.create(func.RETURN, op.operands)


_BRANCHES: Final[dict[OpDef[Any], OpDef[Any]]] = {
    spirv.UNCONDITIONAL_BRANCH: cf.BR,
    spirv.BRANCH_CONDITIONAL: cf.COND_BR,
    spirv.SWITCH: cf.SWITCH,
}


@_PATTERNS.add(*_BRANCHES)
def convert_branch(op: Operation, b: ConversionRewriter) -> Operation:
    kind = _BRANCHES[op.definition]
    attrs = {name: attr for name, attr in op.attrs.items() if name != "branch_weights"}
    new: Operation = kind.create(op.loc, op.operands, (), attrs, (), op.successors)
    return b.insert(new)
