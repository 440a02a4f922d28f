"""LLVM's types. Integers, floats, vectors and functions are pyopt's own.

Every pointer has a pointee, as in SPIR-V. An opaque `ptr` is read as `i8*`, and the verifier adds
the casts that its uses then need.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from pyopt.ir.attributes import Show, intern
from pyopt.ir.types import (
    F16,
    F32,
    F64,
    I8,
    NONE,
    FloatType,
    FunctionType,
    IntegerType,
    Type,
    VectorType,
)

VOID = NONE
FLOAT_TYPES = {"half": F16, "float": F32, "double": F64}
_KEYWORDS: dict[Type, str] = {VOID: "void"} | {type: name for name, type in FLOAT_TYPES.items()}

# SPIR's address spaces
PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC = range(5)


class PointerType(Type):
    __slots__ = ("pointee", "space")

    def __init__(self, pointee: Type, space: int) -> None:
        self.pointee = pointee
        self.space = space

    @staticmethod
    def get(pointee: Type = I8, space: int = PRIVATE) -> PointerType:
        return intern(PointerType, pointee, space)

    def to_text(self, show: Show) -> str:
        return show(self.pointee) + (f" addrspace({self.space})*" if self.space else "*")


class ArrayType(Type):
    __slots__ = ("count", "element")

    def __init__(self, count: int, element: Type) -> None:
        self.count = count
        self.element = element

    @staticmethod
    def get(count: int, element: Type) -> ArrayType:
        return intern(ArrayType, count, element)

    def to_text(self, show: Show) -> str:
        return f"[{self.count} x {show(self.element)}]"


class StructType(Type):
    """A named struct is its own identity, and is opaque until it is given members."""

    __slots__ = ("name", "members", "is_packed")

    def __init__(
        self, name: str, members: tuple[Type, ...] | None = None, is_packed: bool = False
    ) -> None:
        self.name = name
        self.members = members
        self.is_packed = is_packed

    @staticmethod
    def literal(members: Iterable[Type], is_packed: bool = False) -> StructType:
        return intern(StructType, "", tuple(members), is_packed)

    def to_text(self, show: Show) -> str:
        return "%" + format_name(self.name) if self.name else self.format_body(show)

    def format_body(self, show: Show) -> str:
        if self.members is None:
            return "opaque"
        return self.enclose(", ".join(map(show, self.members)))

    def enclose(self, members: str) -> str:
        return f"<{{ {members} }}>" if self.is_packed else f"{{ {members} }}"


def format_type(type: object) -> str:
    """The type as LLVM writes it."""
    assert isinstance(type, Type)
    if isinstance(type, VectorType):
        return f"<{type.size} x {format_type(type.element)}>"
    return _KEYWORDS.get(type) or type.to_text(format_type)


def format_string(text: str) -> str:
    data = text.encode(errors="surrogateescape")
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%02X" % match[0][0], data)
    return f'"{escaped.decode()}"'


def format_name(name: str) -> str:
    return name if re.fullmatch(r"[-A-Za-z$._][-A-Za-z$._0-9]*", name) else format_string(name)


def scalar(type: Type) -> Type:
    return type.element if isinstance(type, VectorType) else type


def lanes(type: Type) -> int:
    """0 for what is not a vector."""
    return type.shape[0] if isinstance(type, VectorType) else 0


def shaped_like(model: Type, element: Type) -> Type:
    return model.with_element(element) if isinstance(model, VectorType) else element


def is_integer(type: Type) -> bool:
    """Vectors count as their elements, here and in `is_float` and `width`."""
    return isinstance(scalar(type), IntegerType)


def is_float(type: Type) -> bool:
    return isinstance(scalar(type), FloatType)


def width(type: Type) -> int:
    """0 for what is not a number."""
    element = scalar(type)
    return element.width if isinstance(element, (IntegerType, FloatType)) else 0


def bit_size(type: Type) -> int:
    """Of a number, or of all the lanes of a vector."""
    return width(type) * (lanes(type) or 1)


def is_sized(type: Type) -> bool:
    """Whether a value can have this type."""
    if isinstance(type, StructType):
        return type.members is not None
    return type is not VOID and not isinstance(type, FunctionType)


def member_count(type: Type) -> int:
    if isinstance(type, StructType):
        return len(type.members or ())
    return type.count if isinstance(type, ArrayType) else lanes(type)


def member(type: Type, index: int) -> Type | None:
    """Only a struct's index is checked, since an address may lie beyond an array."""
    if isinstance(type, StructType):
        return type.members[index] if type.members and 0 <= index < len(type.members) else None
    return type.element if isinstance(type, (ArrayType, VectorType)) else None


def differ_in_pointee_at_most(a: Type, b: Type) -> bool:
    if isinstance(a, PointerType) and isinstance(b, PointerType):
        return a.space == b.space
    return a is b
