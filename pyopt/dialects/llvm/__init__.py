"""Of the LLVM dialect, only the undefined value, which C front ends emit for a fresh variable."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Result
from pyopt.ir.traits import CONSTANT
from pyopt.ir.types import FloatType, OpaqueType, Type, VectorType

_FLOATS = ("bf16", "f16", "f32", "f64", "f80", "f128")


def _is_compatible(type: Type) -> bool:
    if isinstance(type, VectorType):
        return type.rank == 1 and _is_compatible(type.element)
    if isinstance(type, FloatType):
        return type.name in _FLOATS
    if isinstance(type, OpaqueType):
        return type.text.startswith("!llvm.")
    return c.SIGNLESS_INTEGER.admits(type)


class UndefOp(Operation):
    result = Result(c.Constraint("LLVM dialect-compatible type", _is_compatible))


UNDEF = define("llvm.mlir.undef", UndefOp, "attr-dict `:` type($result)", CONSTANT)
