"""What the ops of the llvm dialect ask of types."""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects.llvm import types as t
from pyopt.ir import constraints as c
from pyopt.ir.constraints import Constraint
from pyopt.ir.types import Type, VectorType

ANY: Final[Constraint[Type]] = Constraint("LLVM dialect-compatible type", t.is_compatible_outer)
FLOAT: Final[Constraint[Type]] = Constraint("floating point LLVM type", t.is_float)
POINTER: Final[Constraint[Type]] = Constraint("LLVM pointer type", t.is_pointer)
DEFAULT_POINTER: Final = c.exactly(t.PTR, "LLVM pointer in address space 0")
TOKEN: Final = c.exactly(t.TOKEN, "LLVM token type")
STRUCT: Final = c.instance(t.StructType, "LLVM structure type")
LOADABLE: Final[Constraint[Type]] = Constraint("LLVM type with size", t.is_loadable)
VECTOR: Final[Constraint[Type]] = Constraint("LLVM dialect-compatible vector type", t.is_vector)
VECTOR.kind = VectorType
AGGREGATE: Final[Constraint[Type]] = Constraint(
    "LLVM aggregate type", lambda type: isinstance(type, (t.StructType, t.ArrayType))
)
NON_AGGREGATE: Final[Constraint[Type]] = Constraint(
    "LLVM-compatible non-aggregate type",
    lambda type: ANY.admits(type) and not AGGREGATE.admits(type),
)
PRIMITIVE: Final[Constraint[Type]] = Constraint(
    "primitive LLVM type",
    lambda type: (
        ANY.admits(type) and type is not t.VOID and not isinstance(type, t.LLVMFunctionType)
    ),
)
FUNCTION_TYPE_ATTR: Final = c.instance(t.LLVMFunctionType, "type attribute of LLVM function type")


def vector_of(element: Constraint[Any]) -> Constraint[Type]:
    return Constraint(
        f"LLVM dialect-compatible vector of {element.summary}",
        lambda type: t.is_vector(type) and element.admits(type.element),
    )


def scalar_or_vector(element: Constraint[Any]) -> Constraint[Type]:
    return c.any_of(element, vector_of(element))


BOOLS: Final = scalar_or_vector(c.I1)
INTEGERS: Final = scalar_or_vector(c.SIGNLESS_INTEGER)
FLOATS: Final = scalar_or_vector(FLOAT)
POINTERS: Final = scalar_or_vector(POINTER)
MASK: Final = vector_of(c.I1)
