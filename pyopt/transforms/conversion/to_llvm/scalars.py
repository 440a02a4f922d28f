"""Lowers the arith, index and ub dialects.

%r = arith.addi %a, %b overflow<nsw> : index    ->    %r = llvm.add %a, %b overflow<nsw> : i64
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import arith, index, llvm, ub
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import IntegerType, MemRefType, Type, bit_width, with_element
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.expansion import arith_ops
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder, by_rows
from pyopt.transforms.conversion.to_llvm.rounding import truncate
from pyopt.transforms.conversion.to_llvm.types import llvm_types

ARITH: Final = PatternSet() + arith_ops.EXPAND_DIVISIONS
INDEX: Final = PatternSet()
UB: Final = PatternSet()

# An op of LLVM, then the arith op and the index op that it stands for.
_INTEGER_OPS: Final[list[tuple[OpDef[Any], OpDef[Any], OpDef[Any]]]] = [
    (llvm.ADD, arith.ADDI, index.ADD),
    (llvm.SUB, arith.SUBI, index.SUB),
    (llvm.MUL, arith.MULI, index.MUL),
    (llvm.SDIV, arith.DIVSI, index.DIVS),
    (llvm.UDIV, arith.DIVUI, index.DIVU),
    (llvm.SREM, arith.REMSI, index.REMS),
    (llvm.UREM, arith.REMUI, index.REMU),
    (llvm.AND, arith.ANDI, index.AND),
    (llvm.OR, arith.ORI, index.OR),
    (llvm.XOR, arith.XORI, index.XOR),
    (llvm.SHL, arith.SHLI, index.SHL),
    (llvm.ASHR, arith.SHRSI, index.SHRS),
    (llvm.LSHR, arith.SHRUI, index.SHRU),
    (llvm.intrinsic("smax"), arith.MAXSI, index.MAXS),
    (llvm.intrinsic("umax"), arith.MAXUI, index.MAXU),
    (llvm.intrinsic("smin"), arith.MINSI, index.MINS),
    (llvm.intrinsic("umin"), arith.MINUI, index.MINU),
]
_FROM_INDEX: Final = {source: target for target, _, source in _INTEGER_OPS}
_FROM_ARITH: Final[dict[OpDef[Any], OpDef[Any]]] = {
    **{source: target for target, source, _ in _INTEGER_OPS},
    arith.NEGF: llvm.FNEG,
    arith.ADDF: llvm.FADD,
    arith.SUBF: llvm.FSUB,
    arith.MULF: llvm.FMUL,
    arith.DIVF: llvm.FDIV,
    arith.REMF: llvm.FREM,
    arith.MAXIMUMF: llvm.intrinsic("maximum"),
    arith.MINIMUMF: llvm.intrinsic("minimum"),
    arith.MAXNUMF: llvm.intrinsic("maxnum"),
    arith.MINNUMF: llvm.intrinsic("minnum"),
    arith.EXTSI: llvm.SEXT,
    arith.EXTUI: llvm.ZEXT,
    arith.TRUNCI: llvm.TRUNC,
    arith.EXTF: llvm.FPEXT,
    arith.SITOFP: llvm.SITOFP,
    arith.UITOFP: llvm.UITOFP,
    arith.FPTOSI: llvm.FPTOSI,
    arith.FPTOUI: llvm.FPTOUI,
    arith.CMPI: llvm.ICMP,
    arith.CMPF: llvm.FCMP,
}


def one_to_one(op: Operation, b: Builder, target: OpDef[Any], **fields: Any) -> list[Value]:
    """The op `target` on the same operands, with the same flags."""
    if "fastmath" in target.schema.fields:
        fields["fastmath"] = build.fastmath_of(op)
    if isinstance(op, (arith.WrappingOp, arith.TruncIOp)):
        fields["overflow_flags"] = op.overflow.value
    elif isinstance(op, arith.DividingOp):
        fields["is_exact"] = op.is_exact
    elif isinstance(op, (arith.CmpIOp, arith.CmpFOp)):
        fields["predicate"] = op.predicate.value

    def lower(operands: list[Value], types: list[Type]) -> Value:
        new: Operation = b.create(target, *operands, result=types[0], **fields)
        build.keep_attrs(op, new)
        return new.result

    return by_rows(op, b, lower)


@ARITH.add(*_FROM_ARITH)
def lower_arith_op(op: Operation, b: Builder) -> list[Value]:
    build.require_llvm_floats(op)
    return one_to_one(op, b, _FROM_ARITH[op.definition])


@ARITH.add(arith.CONSTANT)
def lower_constant(op: arith.ConstantOp, b: Builder) -> Operation:
    new = b.create(llvm.CONSTANT, value=op.value, result=b.types.convert(op.result.type))
    build.keep_attrs(op, new)
    return new


@ARITH.add(arith.SELECT)
def lower_select(op: arith.SelectOp, b: Builder) -> list[Value]:
    return one_to_one(op, b, llvm.SELECT)


@ARITH.add(arith.BITCAST)
def lower_bitcast(op: arith.CastOp, b: Builder) -> list[Value]:
    source = b.converted(op.source)
    is_same = source.type is b.types.convert(op.result.type)
    return [source] if is_same else one_to_one(op, b, llvm.BITCAST)


@ARITH.add(arith.TRUNCF)
def lower_truncf(op: arith.TruncFOp, b: Builder) -> list[Value]:
    build.require_llvm_floats(op)
    if op.rounding_mode is None or op.rounding_mode.value == 0:
        return one_to_one(op, b, llvm.FPTRUNC)
    mode = arith.ROUNDING_MODE.keyword(op.rounding_mode)
    return by_rows(op, b, lambda values, types: truncate(b, values[0], types[0], mode))


@ARITH.add(arith.INDEX_CAST, arith.INDEX_CASTUI)
@INDEX.add(index.CASTS, index.CASTU)
def lower_index_cast(op: Operation, b: Builder) -> list[Value]:
    source, type = op.operands[0].type, op.result.type
    if isinstance(source, MemRefType) and isinstance(type, MemRefType):
        if b.types.convert(source.element) is not b.types.convert(type.element):
            raise NotApplicable("the elements of the two memrefs differ in width")
        return b.operands(op)
    if b.types.convert(source) is b.types.convert(type):
        return b.operands(op)
    is_signed = op.definition in (arith.INDEX_CAST, index.CASTS)
    return by_rows(op, b, lambda values, types: build.resize(b, values[0], types[0], is_signed))


@ARITH.add(arith.ADDUI_EXTENDED)
def lower_add_with_carry(op: Operation, b: Builder) -> list[Value]:
    def lower(operands: list[Value], types: list[Type]) -> list[Value]:
        pair = llvm.StructType.get(types)
        return build.members(b, build.intrinsic(b, "uadd.with.overflow", *operands, result=pair))

    return by_rows(op, b, lower)


@ARITH.add(arith.MULSI_EXTENDED, arith.MULUI_EXTENDED)
def lower_wide_product(op: Operation, b: Builder) -> list[Value]:
    def lower(operands: list[Value], types: list[Type]) -> list[Value]:
        width, is_signed = bit_width(types[0]), op.definition is arith.MULSI_EXTENDED
        wide = with_element(types[0], IntegerType.get(2 * width))
        product = b.value(llvm.MUL, *[build.resize(b, v, wide, is_signed) for v in operands])
        low = b.value(llvm.TRUNC, product, result=types[0])
        shifted = b.value(llvm.LSHR, product, build.constant(b, width, wide))
        return [low, b.value(llvm.TRUNC, shifted, result=types[0])]

    return by_rows(op, b, lower)


# index


@INDEX.add(*_FROM_INDEX)
def lower_index_op(op: Operation, b: Builder) -> list[Value]:
    return one_to_one(op, b, _FROM_INDEX[op.definition])


@INDEX.add(index.CMP)
def lower_index_cmp(op: index.CmpOp, b: Builder) -> Value:
    return build.compare(b, op.pred.keyword, *b.operands(op))


@INDEX.add(index.CONSTANT, index.BOOL_CONSTANT)
def lower_index_constant(op: index.ConstantOp, b: Builder) -> Value:
    assert isinstance(op.value, IntegerAttr)
    return build.constant(b, op.value.value, b.types.convert(op.result.type))


@INDEX.add(index.SIZEOF)
def lower_sizeof(op: Operation, b: Builder) -> Value:
    return build.constant(b, llvm_types(b).index.width, llvm_types(b).index)


_DIVISIONS: Final[dict[OpDef[Any], Callable[[Any, Builder], Value]]] = {
    index.CEILDIVS: arith_ops.expand_ceildivsi,
    index.CEILDIVU: arith_ops.expand_ceildivui,
    index.FLOORDIVS: arith_ops.expand_floordivsi,
}


@INDEX.add(*_DIVISIONS)
def lower_rounding_division(op: Operation, b: Builder) -> bool:
    """Uses arith's expansion. MLIR negates the dividend, which overflows for the minimum."""
    return build.lower_through(op, b, _DIVISIONS[op.definition], ARITH)


# ub


@UB.add(ub.POISON)
def lower_poison(op: Operation, b: Builder) -> Value:
    return build.poison(b, b.types.convert(op.result.type))


@UB.add(ub.UNREACHABLE)
def lower_unreachable(op: Operation, b: Builder) -> Operation:
    return b.create(llvm.UNREACHABLE)
