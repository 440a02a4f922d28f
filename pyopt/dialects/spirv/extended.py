"""The extended instruction sets: GLSL.std.450 as `spirv.GL.*`, and OpenCL.std as `spirv.CL.*`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.arithmetic import BinaryOp, UnaryOp, binary, unary
from pyopt.dialects.spirv.types import StructType, lane_count
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.fields import Operand, Operands, Result
from pyopt.ir.traits import PURE, SAME_TYPE, all_types_match, type_follows
from pyopt.ir.types import IntegerType, element_type


class TernaryOp(Operation):
    x = Operand()
    y = Operand()
    z = Operand()
    result = Result()


def _ternary(
    name: str, type: Constraint[Any], format: str = "$x `,` $y `,` $z attr-dict `:` type($result)"
) -> OpDef[TernaryOp]:
    fields = dict.fromkeys(["x", "y", "z", "result"], type)
    return define(f"spirv.{name}", TernaryOp, format, PURE, SAME_TYPE, **fields)


def _binary(name: str, type: Constraint[Any]) -> OpDef[BinaryOp]:
    return binary(name, type, PURE)


_SHORT_FLOATS = s.lanes_of(s.FLOAT_16_OR_32)

# The ops whose operands and result all have one type.
_UNIFORM: list[tuple[str, Callable[..., OpDef[Any]], Constraint[Any], str]] = [
    ("GL", unary, s.FLOATS, "FAbs FSign Ceil Floor Fract Round RoundEven"),
    ("GL", unary, s.FLOATS, "Sqrt InverseSqrt Normalize"),
    ("GL", unary, _SHORT_FLOATS, "Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh"),
    ("GL", unary, _SHORT_FLOATS, "Exp Exp2 Log Log2"),
    ("GL", unary, s.INTEGERS, "SAbs SSign FindILsb"),
    ("GL", unary, s.lanes_of(s.INT32), "FindSMsb FindUMsb"),
    ("GL", _binary, s.FLOATS, "FMax FMin Cross Reflect"),
    ("GL", _binary, _SHORT_FLOATS, "Pow"),
    ("GL", _binary, s.INTEGERS, "SMax SMin UMax UMin"),
    ("GL", _ternary, s.FLOATS, "FClamp Fma"),
    ("GL", _ternary, s.INTEGERS, "SClamp UClamp"),
    ("CL", unary, s.FLOATS, "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"),
    ("CL", unary, s.FLOATS, "fabs ceil floor rint round erf exp log sqrt rsqrt"),
    ("CL", unary, s.INTEGERS, "s_abs"),
    ("CL", _binary, s.FLOATS, "atan2 fmax fmin pow"),
    ("CL", _binary, s.INTEGERS, "s_max s_min u_max u_min"),
    ("CL", _ternary, s.FLOATS, "fma mix"),
]

# By name, such as "GL.SMax".
EXTENDED: dict[str, OpDef[Any]] = {
    f"{prefix}.{name}": family(f"{prefix}.{name}", type)
    for prefix, family, type, names in _UNIFORM
    for name in names.split()
}

F_MIX = _ternary(
    "GL.FMix",
    s.FLOATS,
    "attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $z `:` type($z) `->` type($result)",
)


def _mapping(name: str, source: Constraint[Any], target: Constraint[Any]) -> OpDef[UnaryOp]:
    format = "attr-dict $operand `:` type($operand) `->` type($result)"
    return define(f"spirv.GL.{name}", UnaryOp, format, PURE, operand=source, result=target)


PACK_HALF = _mapping("PackHalf2x16", s.vector_of(s.FLOAT32, [2]), s.INT32)
UNPACK_HALF = _mapping("UnpackHalf2x16", s.INT32, s.vector_of(s.FLOAT32, [2]))
PACK_SNORM = _mapping("PackSnorm4x8", s.vector_of(s.FLOAT32, [4]), s.INT32)
UNPACK_SNORM = _mapping("UnpackSnorm4x8", s.INT32, s.vector_of(s.FLOAT32, [4]))
FREXP_STRUCT = _mapping("FrexpStruct", s.FLOATS, s.STRUCT)


@FREXP_STRUCT.type_verifier
def verify_frexp(op: UnaryOp) -> None:
    assert isinstance(op.result.type, StructType)
    if len(op.result.type.members) != 2:
        raise op.error("result type must be a struct type with two members")
    significand, exponent = op.result.type.member_types
    if significand is not op.operand.type:
        raise op.error(
            "member zero of the resulting struct type must be the same type as the operand"
        )
    scalar = element_type(exponent)
    is_word = isinstance(scalar, IntegerType) and scalar.width == 32
    if not is_word or lane_count(exponent) != lane_count(significand):
        raise op.error(
            "member one of the resulting struct type must have a 32-bit integer "
            "for each component of the operand"
        )


LDEXP = define(
    "spirv.GL.Ldexp",
    BinaryOp,
    "attr-dict $operand1 `:` type($operand1) `,` $operand2 `:` type($operand2) `->` type($result)",
    PURE,
    all_types_match("operand1", "result", summary="all of {x, y} have same type"),
    operand1=s.FLOATS,
    operand2=s.INTEGERS,
)


@LDEXP.type_verifier
def verify_ldexp(op: BinaryOp) -> None:
    if lane_count(op.operand1.type) != lane_count(op.operand2.type):
        raise op.error("operands must have the same number of elements")


_SCALAR_RESULT = "result type must match operand element type"

LENGTH = define(
    "spirv.GL.Length",
    UnaryOp,
    "$operand attr-dict `:` type($operand) `->` type($result)",
    PURE,
    type_follows("result", "operand", element_type, _SCALAR_RESULT),
    operand=s.FLOATS,
)
DISTANCE = define(
    "spirv.GL.Distance",
    BinaryOp,
    "$operand1 `,` $operand2 attr-dict `:` type($operand1) `,` type($operand2) `->` type($result)",
    PURE,
    all_types_match("operand1", "operand2", summary="all of {p0, p1} have same type"),
    type_follows("result", "operand1", element_type, _SCALAR_RESULT),
    operand1=s.FLOATS,
)


class PrintfOp(Operation):
    format = Operand(s.POINTER)
    arguments = Operands(s.ANY)
    result = Result(s.INTEGER)


PRINTF = define(
    "spirv.CL.printf",
    PrintfOp,
    "$format ($arguments^)? attr-dict `:` type($format) (`,` type($arguments)^)? "
    "`->` type($result)",
)
