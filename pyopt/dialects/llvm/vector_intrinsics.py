"""The intrinsics on vectors: reductions, masked memory accesses, matrices and predication."""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.intrinsics import (
    FASTMATH,
    FUNCTIONAL,
    RESULT,
    SAME_ELEMENT_TYPE,
    IntrinsicOp,
    flag,
    intrinsic,
    intrinsics,
)
from pyopt.dialects.llvm.types import primitive_width
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.fields import (
    READ,
    WRITE,
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
)
from pyopt.ir.types import VectorType

_VECTOR: Final = Operand(lc.VECTOR)
_VECTOR_RESULT: Final = Result(lc.VECTOR)
_INTEGER: Final = Operand(c.SIGNLESS_INTEGER)
_INTEGERS: Final = Operand(lc.vector_of(c.SIGNLESS_INTEGER))
_FLOATS: Final = Operand(lc.vector_of(lc.FLOAT))
_POINTERS: Final = Operand(lc.vector_of(lc.POINTER))
_MASK: Final = Operand(lc.MASK)
_READ: Final = Operand(lc.POINTER, READ)
_WRITTEN: Final = Operand(lc.POINTER, WRITE)
_NUMBER: Final = Attr(c.I32_ATTR)


def _family(prefix: str, names: str) -> str:
    return " ".join([f"{prefix}.{name}" for name in names.split()])


def _reductions(names: str, format: str, **fields: Any) -> None:
    names = _family("vector.reduce", names)
    intrinsics(names, "input", format, t.PURE, SAME_ELEMENT_TYPE, result=RESULT, **fields)


_reductions("add mul and or xor smax smin umax umin", "", input=_INTEGERS)
_reductions("fmax fmin fmaximum fminimum", FUNCTIONAL, input=_FLOATS, fastmath=FASTMATH)
_reductions("fadd fmul", "", start_value=Operand(lc.FLOAT), input=_FLOATS, fastmath=FASTMATH)

# Shapes

intrinsics("vscale", "result", "", result=RESULT)
intrinsics(
    "stepvector",
    "result",
    "attr-dict `:` type($result)",
    t.PURE,
    result=Result(_INTEGERS.constraint),
)
intrinsics(
    "get.active.lane.mask",
    "result base",
    "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($result)",
    t.PURE,
    base=_INTEGER,
    n=_INTEGER,
    result=RESULT,
)
_NOT_HUGE: Final = t.holds(
    lambda op: max(map(primitive_width, op.operand_types + op.result_types)) <= 2**17,
    "vectors are not bigger than 2^17 bits.",
)
intrinsics(
    "vector.insert",
    "result source",
    "$source `,` $dest `[` $pos `]` attr-dict `:` type($source) `into` type($result)",
    t.PURE,
    t.all_types_match("dest", "result", summary="all of {dstvec, res} have same type"),
    _NOT_HUGE,
    t.holds(
        lambda op: op.dest.type.is_scalable or not op.source.type.is_scalable,
        "it is not inserting scalable into fixed-length vectors.",
    ),
    dest=_VECTOR,
    source=_VECTOR,
    pos=Attr(c.I64_ATTR),
    result=_VECTOR_RESULT,
)
intrinsics(
    "vector.extract",
    "result source",
    "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
    t.PURE,
    _NOT_HUGE,
    t.holds(
        lambda op: op.source.type.is_scalable or not op.result.type.is_scalable,
        "it is not extracting scalable from fixed-length vectors.",
    ),
    source=_VECTOR,
    pos=Attr(c.I64_ATTR),
    result=_VECTOR_RESULT,
)


def _resized(type: VectorType, size: int) -> VectorType:
    return VectorType.get([size], type.element, type.scalable)


intrinsics(
    "vector.interleave2",
    "result",
    "",
    t.PURE,
    t.all_types_match("vec1", "vec2"),
    t.type_follows(
        "result",
        "vec1",
        lambda type: _resized(type, 2 * type.size),
        "result has twice as many elements as 'vec1'",
    ),
    vec1=_VECTOR,
    vec2=_VECTOR,
    result=RESULT,
)
intrinsics("vector.deinterleave2", "vec", "", t.PURE, vec=_VECTOR, result=RESULT)

# Masked accesses

_PLAIN: Final = "operands attr-dict `:` functional-type(operands, results)"
_STORE: Final = (
    "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)"
)
_ARGUMENT_ATTRS: Final[dict[str, Any]] = dict.fromkeys(
    ["arg_attrs", "res_attrs"], OptionalAttr(c.DICTIONARY_ARRAY)
)
intrinsics(
    "masked.load",
    "result data",
    _PLAIN,
    data=_READ,
    mask=_MASK,
    pass_thru=OptionalOperand(lc.VECTOR),
    alignment=_NUMBER,
    nontemporal=Flag(),
    result=_VECTOR_RESULT,
)
intrinsics(
    "masked.store",
    "value data",
    _STORE,
    value=_VECTOR,
    data=_WRITTEN,
    mask=_MASK,
    alignment=_NUMBER,
)
intrinsics(
    "masked.gather",
    "result data",
    _PLAIN,
    data=_POINTERS,
    mask=_MASK,
    pass_thru=Operands(lc.VECTOR),
    alignment=_NUMBER,
    result=_VECTOR_RESULT,
)
intrinsics(
    "masked.scatter",
    "value data",
    _STORE,
    value=_VECTOR,
    data=_POINTERS,
    mask=_MASK,
    alignment=_NUMBER,
)
intrinsics(
    "masked.expandload",
    "result",
    "",
    data=_READ,
    mask=_MASK,
    pass_thru=_VECTOR,
    result=RESULT,
    **_ARGUMENT_ATTRS,
)
intrinsics(
    "masked.compressstore", "value", "", value=_VECTOR, data=_WRITTEN, mask=_MASK, **_ARGUMENT_ATTRS
)


@intrinsic("masked.gather").type_verifier
@intrinsic("masked.scatter").type_verifier
def verify_lane_addresses(op: IntrinsicOp) -> None:
    position = 0 if op.results else 1
    addresses, values = op.operands[position].type, [*op.results, *op.operands][0].type
    assert isinstance(addresses, VectorType) and isinstance(values, VectorType)
    expected = values.with_element(addresses.element)
    if addresses is not expected:
        raise op.error(f"expected operand #{position + 1} type to be '{expected}'")


# Matrices, which are vectors in column-major order

_STRIDED: Final = "$data `,` `<` `stride` `=` $stride `>` attr-dict `:`"
intrinsics(
    "matrix.column.major.load",
    "result stride",
    f"{_STRIDED} type($result) `from` type($data) `stride` type($stride)",
    data=Operand(lc.POINTER),
    stride=_INTEGER,
    is_volatile=flag("isVolatile"),
    rows=_NUMBER,
    columns=_NUMBER,
    result=_VECTOR_RESULT,
)
intrinsics(
    "matrix.column.major.store",
    "matrix stride",
    f"$matrix `,` {_STRIDED} type($matrix) `to` type($data) `stride` type($stride)",
    matrix=_VECTOR,
    data=Operand(lc.POINTER),
    stride=_INTEGER,
    is_volatile=flag("isVolatile"),
    rows=_NUMBER,
    columns=_NUMBER,
)
intrinsics(
    "matrix.multiply",
    "result lhs rhs",
    "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)",
    lhs=_VECTOR,
    rhs=_VECTOR,
    lhs_rows=_NUMBER,
    lhs_columns=_NUMBER,
    rhs_columns=_NUMBER,
    result=_VECTOR_RESULT,
)
intrinsics(
    "matrix.transpose",
    "result",
    "$matrix attr-dict `:` type($matrix) `into` type($result)",
    matrix=_VECTOR,
    rows=_NUMBER,
    columns=_NUMBER,
    result=_VECTOR_RESULT,
)

# Vector predication: each takes a mask, and the number of lanes to work on.

_LENGTH: Final = Operand(c.I32)
_PREDICATE: Final[dict[str, Any]] = {"mask": _MASK, "evl": _LENGTH}


def _predicated(names: str, overloaded: str, trait: t.Trait = t.PURE, **operands: Any) -> None:
    intrinsics(_family("vp", names), overloaded, "", trait, **operands, **_PREDICATE, result=RESULT)


_predicated(
    "add sub mul ashr lshr shl or and xor smax smin umax umin", "a", a=_INTEGERS, b=_INTEGERS
)
_predicated("sdiv udiv srem urem", "a", t.NO_EFFECTS, a=_INTEGERS, b=_INTEGERS)
_predicated("fneg", "a", a=_FLOATS)
_predicated("fadd fsub fmul fdiv frem", "a", a=_FLOATS, b=_FLOATS)
_predicated("fmuladd fma", "a", a=_FLOATS, b=_FLOATS, c=_FLOATS)
_predicated(
    _family("reduce", "add mul and or xor smax smin umax umin"), "a", start=_INTEGER, a=_INTEGERS
)
_predicated(_family("reduce", "fadd fmul fmax fmin"), "a", start=Operand(lc.FLOAT), a=_FLOATS)
_predicated("trunc zext sext uitofp sitofp inttoptr", "result a", a=_INTEGERS)
_predicated("fptrunc fpext fptoui fptosi", "result a", a=_FLOATS)
_predicated("ptrtoint", "result a", a=_POINTERS)
intrinsics(
    "vp.select vp.merge",
    "a",
    "",
    t.PURE,
    mask=_MASK,
    a=_VECTOR,
    b=_VECTOR,
    evl=_LENGTH,
    result=RESULT,
)
intrinsics("vp.load", "result data", "", data=_READ, **_PREDICATE, result=RESULT)
intrinsics("vp.store", "value data", "", value=_VECTOR, data=_WRITTEN, **_PREDICATE)
intrinsics(
    "experimental.vp.strided.load",
    "result data stride",
    "",
    data=_READ,
    stride=_INTEGER,
    **_PREDICATE,
    result=RESULT,
)
intrinsics(
    "experimental.vp.strided.store",
    "value data stride",
    "",
    value=_VECTOR,
    data=_WRITTEN,
    stride=_INTEGER,
    **_PREDICATE,
)
