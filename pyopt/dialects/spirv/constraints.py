"""What SPIR-V's ops ask of their types and of their place. Imported as `s`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.spirv import types
from pyopt.ir import constraints as c
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import SYMBOL_TABLE
from pyopt.ir.traits import Trait
from pyopt.ir.types import BF16, F16, F32, F64, I1, I16, I32, NONE, IntegerType, Type, VectorType

BOOL = c.exactly(I1, "bool")
INT16 = Constraint[Type]("Int16", lambda type: type is I16)
INT32 = Constraint[Type]("Int32", lambda type: type is I32)
INTEGER = c.instance(IntegerType, "8/16/32/64-bit integer", lambda t: t.width in (8, 16, 32, 64))
UNSIGNED = c.instance(
    IntegerType,
    "8/16/32/64-bit signless/unsigned integer",
    lambda type: INTEGER.admits(type) and type.signedness != "s",
)
FLOAT32 = Constraint[Type]("Float32", lambda type: type is F32)
FLOAT_16_OR_32 = Constraint[Type]("16/32-bit float", lambda type: type in (F16, F32))
FLOAT = Constraint[Type]("16/32/64-bit float", lambda type: type in (F16, F32, F64))
ANY_FLOAT = c.any_of(FLOAT, c.exactly(BF16, "BFloat16"))
NUMBER = c.any_of(INTEGER, ANY_FLOAT)
SCALAR = c.any_of(NUMBER, BOOL)


def vector_of(
    element: Constraint[Any], lengths: Sequence[int] = (2, 3, 4, 8, 16), noun: str = "vector"
) -> Constraint[VectorType]:
    return c.shaped(
        VectorType,
        noun,
        element,
        lambda type: type.rank == 1 and type.size in lengths and not type.is_scalable,
        " of length " + "/".join(map(str, lengths)),
    )


def lanes_of(element: Constraint[Any]) -> Constraint[Type]:
    """The scalar, or a vector of it."""
    return c.any_of(element, vector_of(element, noun="fixed-length vector"))


def cooperative_matrix_of(element: Constraint[Any]) -> Constraint[Type]:
    return c.instance(
        types.CooperativeMatrixType,
        f"Cooperative Matrix of {element.summary} values",
        lambda type: element.admits(type.element),
    )


def elements_of(element: Constraint[Any]) -> Constraint[Type]:
    """The scalar, or a vector or cooperative matrix of it."""
    return c.any_of(lanes_of(element), cooperative_matrix_of(element))


BOOLS = lanes_of(BOOL)
INTEGERS = lanes_of(INTEGER)
FLOATS = lanes_of(FLOAT)
VECTOR = vector_of(c.any_of(BOOL, NUMBER))
SCALAR_OR_VECTOR = c.any_of(SCALAR, VECTOR)

POINTER = c.instance(types.PointerType, "any SPIR-V pointer type")
STRUCT = c.instance(types.StructType, "any SPIR-V struct type")
MATRIX = c.instance(types.MatrixType, "any SPIR-V matrix type")
COOPERATIVE_MATRIX = c.instance(types.CooperativeMatrixType, "any SPIR-V cooperative matrix type")
_AGGREGATE = c.any_of(
    c.instance(types.ArrayType, "any SPIR-V array type or any SPIR-V runtime array type"),
    STRUCT,
    COOPERATIVE_MATRIX,
    MATRIX,
)
COMPOSITE = c.any_of(VECTOR, _AGGREGATE)
SCALAR_VECTOR_OR_POINTER = c.any_of(SCALAR_OR_VECTOR, POINTER)
ANY = c.any_of(
    c.exactly(NONE, "void"),
    BOOL,
    NUMBER,
    VECTOR,
    POINTER,
    _AGGREGATE,
    c.instance(types.SampledImageType, "any SPIR-V sampled image type"),
    c.instance(types.ImageType, "any SPIR-V image type"),
)


def _check_in_function(op: Operation) -> None:
    scopes = (a for a in op.ancestors() if isinstance(a, FunctionLike) or a.has(SYMBOL_TABLE))
    if not isinstance(next(scopes, None), FunctionLike):
        raise op.error("failed to verify that op must appear in a function-like op's block")


def _check_in_module(op: Operation) -> None:
    if op.parent_op is None or not op.parent_op.has(SYMBOL_TABLE):
        raise op.error("failed to verify that op must appear in a module-like op's block")


IN_FUNCTION = Trait(check=_check_in_function)
IN_MODULE = Trait(check=_check_in_module)
