"""Conversions between numbers, and between pointers."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.arithmetic import UnaryOp
from pyopt.dialects.spirv.types import PointerType, lane_count, pointer_type, scalar_type, shape_of
from pyopt.ir.constraints import Constraint
from pyopt.ir.definition import OpDef, define
from pyopt.ir.traits import PURE, Trait
from pyopt.ir.types import bit_width


def _cast(
    name: str, source: Constraint[Any], target: Constraint[Any], *traits: Trait
) -> OpDef[UnaryOp]:
    format = "$operand attr-dict `:` type($operand) `to` type($result)"
    return define(f"spirv.{name}", UnaryOp, format, *traits, operand=source, result=target)


def _verify_shape(op: UnaryOp) -> None:
    if shape_of(op.operand.type) != shape_of(op.result.type):
        raise op.error("requires the same shape for all operands and results")


_SAME_SHAPE = Trait(check_types=_verify_shape)
_INTEGERS = s.elements_of(s.INTEGER)
_FLOATS = s.elements_of(s.ANY_FLOAT)

CONVERT_F_TO_S = _cast("ConvertFToS", _FLOATS, _INTEGERS, PURE, _SAME_SHAPE)
CONVERT_F_TO_U = _cast("ConvertFToU", _FLOATS, _INTEGERS, PURE, _SAME_SHAPE)
CONVERT_S_TO_F = _cast("ConvertSToF", _INTEGERS, _FLOATS, PURE, _SAME_SHAPE)
CONVERT_U_TO_F = _cast("ConvertUToF", _INTEGERS, _FLOATS, PURE, _SAME_SHAPE)
F_CONVERT = _cast("FConvert", _FLOATS, _FLOATS, PURE, _SAME_SHAPE)
S_CONVERT = _cast("SConvert", _INTEGERS, _INTEGERS, PURE, _SAME_SHAPE)
U_CONVERT = _cast("UConvert", _INTEGERS, _INTEGERS, PURE, _SAME_SHAPE)


@F_CONVERT.type_verifier
@S_CONVERT.type_verifier
@U_CONVERT.type_verifier
def verify_width_changes(op: UnaryOp) -> None:
    source, target = scalar_type(op.operand.type), scalar_type(op.result.type)
    if bit_width(source) == bit_width(target):
        raise op.error(
            "expected the different bit widths for operand type and result type, "
            f"but provided '{source}' and '{target}'"
        )


_SINGLES = s.lanes_of(s.FLOAT32)
_HALF_WORDS = s.lanes_of(s.INT16)

CONVERT_F_TO_BF16 = _cast("INTEL.ConvertFToBF16", _SINGLES, _HALF_WORDS, _SAME_SHAPE)
CONVERT_BF16_TO_F = _cast("INTEL.ConvertBF16ToF", _HALF_WORDS, _SINGLES, _SAME_SHAPE)
ROUND_F_TO_TF32 = _cast("INTEL.RoundFToTF32", _SINGLES, _SINGLES, _SAME_SHAPE)

BITCAST = _cast("Bitcast", s.SCALAR_VECTOR_OR_POINTER, s.SCALAR_VECTOR_OR_POINTER, PURE)


@BITCAST.type_verifier
def verify_bitcast(op: UnaryOp) -> None:
    types = op.operand.type, op.result.type
    if types[0] is types[1]:
        raise op.error("result type must be different from operand type")
    kinds = ["pointer" if isinstance(type, PointerType) else "non-pointer" for type in types]
    if kinds[0] != kinds[1]:
        raise op.error(f"unhandled bit cast conversion from {kinds[0]} type to {kinds[1]} type")
    if kinds[0] != "pointer":
        source, target = (bit_width(type) * lane_count(type) for type in types)
        if source != target:
            raise op.error(
                f"mismatch in result type bitwidth {target} and operand type bitwidth {source}"
            )


CONVERT_PTR_TO_U = _cast("ConvertPtrToU", s.POINTER, s.UNSIGNED)
CONVERT_U_TO_PTR = _cast("ConvertUToPtr", s.UNSIGNED, s.POINTER)
PTR_CAST_TO_GENERIC = _cast("PtrCastToGeneric", s.POINTER, s.POINTER, PURE)
GENERIC_CAST_TO_PTR = _cast("GenericCastToPtr", s.POINTER, s.POINTER, PURE)
GENERIC_CAST_TO_PTR_EXPLICIT = _cast("GenericCastToPtrExplicit", s.POINTER, s.POINTER, PURE)


@PTR_CAST_TO_GENERIC.type_verifier
@GENERIC_CAST_TO_PTR.type_verifier
@GENERIC_CAST_TO_PTR_EXPLICIT.type_verifier
def verify_generic_cast(op: UnaryOp) -> None:
    source, target = pointer_type(op.operand.type), pointer_type(op.result.type)
    ends = [("pointer", source), ("result", target)]
    specific, generic = ends if op.definition is PTR_CAST_TO_GENERIC else reversed(ends)
    if specific[1].storage.keyword not in ("Workgroup", "CrossWorkgroup", "Function"):
        raise op.error(
            f"{specific[0]} must point to the Workgroup, CrossWorkgroup, or Function Storage Class"
        )
    if generic[1].storage.keyword != "Generic":
        raise op.error(f"{generic[0]} type must be of storage class Generic")
    if source.pointee is not target.pointee:
        raise op.error(
            "pointer operand's pointee type must have the same as the op result type, "
            f"but found '{source.pointee}' vs '{target.pointee}'"
        )
