"""The types of the llvm dialect, and which builtin types LLVM has too."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final

from pyopt.ir.attributes import Show, intern, quote
from pyopt.ir.types import FloatType, IntegerType, OpaqueType, Type, VectorType

_FLOATS: Final = ("bf16", "f16", "f32", "f64", "f80", "f128")


class LLVMType(Type):
    __slots__ = ()


def format_nested(type: Type, show: Show) -> str:
    """Inside an LLVM type, another needs no `!llvm.`."""
    return show(type).removeprefix("!llvm.") if isinstance(type, LLVMType) else show(type)


class KeywordType(LLVMType):
    """A type without parameters."""

    __slots__ = ("keyword",)

    def __init__(self, keyword: str) -> None:
        self.keyword = keyword

    def to_text(self, show: Show) -> str:
        return f"!llvm.{self.keyword}"


VOID: Final = KeywordType("void")
TOKEN: Final = KeywordType("token")
LABEL: Final = KeywordType("label")
METADATA: Final = KeywordType("metadata")
PPC_FP128: Final = KeywordType("ppc_fp128")
X86_AMX: Final = KeywordType("x86_amx")


class PointerType(LLVMType):
    __slots__ = ("address_space",)

    def __init__(self, address_space: int) -> None:
        self.address_space = address_space

    @staticmethod
    def get(address_space: int = 0) -> PointerType:
        return intern(PointerType, address_space)

    def to_text(self, show: Show) -> str:
        return f"!llvm.ptr<{self.address_space}>" if self.address_space else "!llvm.ptr"


PTR: Final = PointerType.get()


class ArrayType(LLVMType):
    __slots__ = ("element", "size")

    def __init__(self, element: Type, size: int) -> None:
        self.element = element
        self.size = size

    @staticmethod
    def get(element: Type, size: int) -> ArrayType:
        return intern(ArrayType, element, size)

    def to_text(self, show: Show) -> str:
        return f"!llvm.array<{self.size} x {format_nested(self.element, show)}>"


class StructType(LLVMType):
    """A literal struct, or with a `name` an identified one. An opaque one has no members."""

    __slots__ = ("members", "is_packed", "name", "is_opaque")

    def __init__(
        self, members: tuple[Type, ...], is_packed: bool, name: str | None, is_opaque: bool
    ) -> None:
        self.members = members
        self.is_packed = is_packed
        self.name = name
        self.is_opaque = is_opaque

    @staticmethod
    def get(
        members: Iterable[Type], is_packed: bool = False, name: str | None = None
    ) -> StructType:
        return intern(StructType, tuple(members), is_packed, name, False)

    @staticmethod
    def opaque(name: str) -> StructType:
        return intern(StructType, (), False, name, True)

    def to_text(self, show: Show) -> str:
        name = "" if self.name is None else f"{quote(self.name)}, "
        members = ", ".join([format_nested(member, show) for member in self.members])
        body = "opaque" if self.is_opaque else f"{'packed ' * self.is_packed}({members})"
        return f"!llvm.struct<{name}{body}>"


class StructReference(LLVMType):
    """An identified struct, named inside its own body."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_text(self, show: Show) -> str:
        return f"!llvm.struct<{quote(self.name)}>"


class LLVMFunctionType(LLVMType):
    __slots__ = ("result", "inputs", "is_variadic")

    def __init__(self, result: Type, inputs: tuple[Type, ...], is_variadic: bool) -> None:
        self.result = result
        self.inputs = inputs
        self.is_variadic = is_variadic

    @staticmethod
    def get(result: Type, inputs: Iterable[Type], is_variadic: bool = False) -> LLVMFunctionType:
        return intern(LLVMFunctionType, result, tuple(inputs), is_variadic)

    @property
    def results(self) -> tuple[Type, ...]:
        return () if self.result is VOID else (self.result,)

    def to_text(self, show: Show) -> str:
        result = format_nested(self.result, show)
        inputs = [format_nested(type, show) for type in self.inputs] + ["..."] * self.is_variadic
        return f"!llvm.func<{result} ({', '.join(inputs)})>"


class TargetType(LLVMType):
    """A type that only one target understands."""

    __slots__ = ("name", "types", "integers")

    def __init__(self, name: str, types: tuple[Type, ...], integers: tuple[int, ...]) -> None:
        self.name = name
        self.types = types
        self.integers = integers

    @property
    def is_spirv(self) -> bool:
        """SPIR-V's types may be global and have a zero value."""
        return self.name.startswith("spirv.")

    @property
    def may_be_in_memory(self) -> bool:
        return self.is_spirv or self.name == "aarch64.svcount"

    def to_text(self, show: Show) -> str:
        parts = [quote(self.name), *map(show, self.types), *map(str, self.integers)]
        return f"!llvm.target<{', '.join(parts)}>"


def is_float(type: Type) -> bool:
    return type is PPC_FP128 or (isinstance(type, FloatType) and type.name in _FLOATS)


def is_integer(type: Type) -> bool:
    return isinstance(type, IntegerType) and not type.signedness


def is_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1:
        return False
    return is_integer(type.element) or is_float(type.element) or is_pointer(type.element)


def is_pointer(type: Type) -> bool:
    """The typed pointers of older versions of MLIR are kept as they were written."""
    return isinstance(type, PointerType) or (
        isinstance(type, OpaqueType) and type.text.startswith(("!llvm.ptr<", "!ptr.ptr<#llvm."))
    )


def is_compatible_outer(type: Type) -> bool:
    """Whether LLVM has this kind of type, whatever is inside it."""
    if isinstance(type, VectorType):
        return type.rank == 1
    if isinstance(type, OpaqueType):
        return type.text.startswith("!llvm.") or is_pointer(type)
    return isinstance(type, LLVMType) or is_integer(type) or is_float(type)


@cache
def is_compatible(type: Type) -> bool:
    """Whether LLVM has this type."""
    return is_compatible_outer(type) and all(is_compatible(part) for part in parts_of(type))


def parts_of(type: Type) -> Sequence[Type]:
    if isinstance(type, (ArrayType, VectorType)):
        return [type.element]
    if isinstance(type, StructType):
        return type.members
    if isinstance(type, LLVMFunctionType):
        return [type.result, *type.inputs]
    return type.types if isinstance(type, TargetType) else ()


def is_loadable(type: Type) -> bool:
    if isinstance(type, TargetType):
        return type.may_be_in_memory
    if type is VOID or isinstance(type, LLVMFunctionType):
        return False
    return is_compatible_outer(type) and not (isinstance(type, StructType) and type.is_opaque)


def primitive_width(type: Type) -> int:
    """The bits of a number or a vector of numbers, and 0 for any other type."""
    if isinstance(type, VectorType):
        return type.size * primitive_width(type.element)
    if isinstance(type, (IntegerType, FloatType)):
        return type.width
    return 128 if type is PPC_FP128 else 0


def member_type(type: Type, position: Iterable[int]) -> Type:
    """The type at `position` in an aggregate. A `LookupError` says why there is none."""
    for index in position:
        if not isinstance(type, (ArrayType, StructType)):
            raise LookupError(f"expected LLVM IR structure/array type, got: '{type}'")
        if not 0 <= index < (type.size if isinstance(type, ArrayType) else len(type.members)):
            raise LookupError(f"position out of bounds: {index}")
        type = type.element if isinstance(type, ArrayType) else type.members[index]
    return type
