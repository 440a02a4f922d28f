"""`llvm.intr.*`: the intrinsics of LLVM that have an op of their own. This file has the mechanism
and the scalar arithmetic; vectors and all the rest are in the two files beside it.

The operands and required attributes of an op, in the order of its fields, are the arguments of the
call in LLVM IR.
"""

from __future__ import annotations

from typing import Any, ClassVar, Final

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.arithmetic import fastmath_field
from pyopt.dialects.llvm.types import StructType
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import DEFINITIONS, OpDef, define
from pyopt.ir.fields import Attr, Field, Operand, Result
from pyopt.ir.types import I1, element_type

FUNCTIONAL: Final = "`(` operands `)` attr-dict `:` functional-type(operands, results)"


class IntrinsicOp(Operation):
    # The fields whose types complete the name in LLVM IR, as in `llvm.powi.f32.i32`.
    # `result.0` is the first member of a struct.
    overloaded: ClassVar[list[str]] = []


def intrinsic(name: str) -> OpDef[Any]:
    """The definition of `llvm.intr.<name>`."""
    return DEFINITIONS[f"llvm.intr.{name}"]


def intrinsics(
    names: str,
    overloaded: str,
    format: str,
    /,
    *traits: t.Trait,
    base_class: type[Operation] = Operation,
    **fields: Field,
) -> None:
    """Define ops that differ only in their names."""
    members = {"overloaded": overloaded.split(), **fields}
    kind = type("IntrinsicOp", (IntrinsicOp, base_class), members)
    for name in names.split():
        define(f"llvm.intr.{name}", kind, format, *traits)


def _same_element_type(operands_only: bool) -> t.Trait:
    def check(op: Operation) -> None:
        types = op.operand_types + ([] if operands_only else op.result_types)
        if len({element_type(type) for type in types}) > 1:
            which = "operands" if operands_only else "operands and results"
            raise op.error(f"requires the same element type for all {which}")

    return t.Trait(check_types=check)


SAME_ELEMENT_TYPE: Final = _same_element_type(operands_only=False)
RESULT: Final = Result(lc.ANY)
FASTMATH: Final = fastmath_field()
_FLOAT: Final = Operand(lc.FLOATS)
_INTEGER: Final = Operand(lc.INTEGERS)
_I1: Final = c.IntegerOf(I1, "1-bit signless integer attribute")


def flag(key: str = "") -> Field:
    return Attr(_I1, key)


def _lanewise(names: str, operand: Operand, count: int) -> None:
    fields: dict[str, Any] = dict.fromkeys("abc"[:count], operand) | {"result": RESULT}
    if operand is _FLOAT:
        fields["fastmath"] = FASTMATH
    intrinsics(names, "a", FUNCTIONAL, t.PURE, t.SAME_TYPE, **fields)


_lanewise(
    "fabs sqrt exp exp2 exp10 log log2 log10 sin cos tan asin acos atan sinh cosh tanh "
    "ceil floor trunc round roundeven rint nearbyint",
    _FLOAT,
    1,
)
_lanewise("copysign pow atan2 maxnum minnum maximum minimum", _FLOAT, 2)
_lanewise("fma fmuladd", _FLOAT, 3)
_lanewise("bitreverse bswap ctpop", _INTEGER, 1)
_lanewise("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", _INTEGER, 2)
_lanewise("fshl fshr", _INTEGER, 3)

intrinsics(
    "ctlz cttz", "a", "", t.PURE, t.SAME_TYPE, a=_INTEGER, is_zero_poison=flag(), result=RESULT
)
intrinsics("abs", "a", "", t.PURE, a=_INTEGER, is_int_min_poison=flag(), result=RESULT)
intrinsics("is.fpclass", "a", "", t.PURE, a=_FLOAT, bit=Attr(c.I32_ATTR), result=RESULT)
intrinsics(
    "powi ldexp",
    "a power",
    FUNCTIONAL,
    t.PURE,
    a=_FLOAT,
    power=Operand(c.SIGNLESS_INTEGER),
    fastmath=FASTMATH,
    result=RESULT,
)
intrinsics(
    "frexp", "result.0 result.1", FUNCTIONAL, t.PURE, a=_FLOAT, fastmath=FASTMATH, result=RESULT
)
intrinsics("sincos", "a", FUNCTIONAL, t.PURE, a=_FLOAT, fastmath=FASTMATH, result=RESULT)
intrinsics("lround lrint llrint", "result a", FUNCTIONAL, t.PURE, a=_FLOAT, result=RESULT)
intrinsics("llround", "result a", FUNCTIONAL, t.PURE, a=Operand(lc.FLOAT), result=RESULT)
intrinsics(
    "scmp ucmp",
    "result a",
    FUNCTIONAL,
    t.PURE,
    t.SAME_OPERAND_TYPES,
    a=_INTEGER,
    b=_INTEGER,
    result=Result(lc.INTEGERS),
)
intrinsics(
    " ".join(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")),
    "a",
    "",
    t.PURE,
    _same_element_type(operands_only=True),
    a=_INTEGER,
    b=_INTEGER,
    result=RESULT,
)


@intrinsic("sincos").type_verifier
def verify_sincos(op: IntrinsicOp) -> None:
    type, result = op.operands[0].type, op.result.type
    if not isinstance(result, StructType) or result.members != (type, type):
        raise op.error(
            "expected result type to be an homogeneous struct with two elements matching the "
            f"operand type, but got '{result}'"
        )


_CONSTRAINED_TYPES: Final = "$exceptions attr-dict `:` type($a) `to` type($result)"
intrinsics(
    " ".join(f"experimental.constrained.{name}" for name in ("uitofp", "sitofp", "fptrunc")),
    "result a",
    f"$a $roundingmode {_CONSTRAINED_TYPES}",
    t.PURE,
    a=Operand(lc.ANY),
    roundingmode=Attr(enums.ROUNDING_MODE),
    exceptions=Attr(enums.FP_EXCEPTIONS, "fpExceptionBehavior"),
    result=RESULT,
)
intrinsics(
    "experimental.constrained.fpext",
    "result a",
    f"$a {_CONSTRAINED_TYPES}",
    t.PURE,
    a=Operand(lc.ANY),
    exceptions=Attr(enums.FP_EXCEPTIONS, "fpExceptionBehavior"),
    result=RESULT,
)
