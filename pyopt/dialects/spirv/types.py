"""SPIR-V's own types: pointers, arrays, structs, matrices and images."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pyopt.ir.attributes import Show, intern
from pyopt.ir.enums import EnumAttr
from pyopt.ir.types import Type, VectorType


class PointerType(Type):
    __slots__ = ("pointee", "storage")

    def __init__(self, pointee: Type, storage: EnumAttr) -> None:
        self.pointee = pointee
        self.storage = storage

    @staticmethod
    def get(pointee: Type, storage: EnumAttr) -> PointerType:
        return intern(PointerType, pointee, storage)

    def to_text(self, show: Show) -> str:
        return f"!spirv.ptr<{show(self.pointee)}, {self.storage.keyword}>"


class Repeated(Type):
    """A composite of `count` equal members; the count is None if only the device knows it."""

    __slots__ = ("element", "count")

    def __init__(self, element: Type, count: int | None) -> None:
        self.element = element
        self.count = count


class ArrayType(Repeated):
    __slots__ = ("stride",)

    def __init__(self, element: Type, count: int | None, stride: int) -> None:
        super().__init__(element, count)
        self.stride = stride

    @staticmethod
    def get(element: Type, count: int | None, stride: int = 0) -> ArrayType:
        """A count of None makes a runtime array."""
        return intern(ArrayType, element, count, stride)

    def to_text(self, show: Show) -> str:
        opening = "rtarray<" if self.count is None else f"array<{self.count} x "
        stride = f", stride={self.stride}" if self.stride else ""
        return f"!spirv.{opening}{show(self.element)}{stride}>"


class MatrixType(Repeated):
    """Its members are its columns."""

    __slots__ = ("rows", "scalar")

    def __init__(self, column: VectorType, count: int) -> None:
        super().__init__(column, count)
        self.rows = column.size
        self.scalar = column.element

    @staticmethod
    def get(column: VectorType, count: int) -> MatrixType:
        return intern(MatrixType, column, count)

    def to_text(self, show: Show) -> str:
        return f"!spirv.matrix<{self.count} x {show(self.element)}>"


class CooperativeMatrixType(Repeated):
    """A matrix that is spread over the invocations of a scope."""

    __slots__ = ("shape", "scope", "use")

    def __init__(
        self, element: Type, shape: tuple[int, int], scope: EnumAttr, use: EnumAttr
    ) -> None:
        super().__init__(element, None)
        self.shape = shape
        self.scope = scope
        self.use = use

    @staticmethod
    def get(
        element: Type, shape: tuple[int, int], scope: EnumAttr, use: EnumAttr
    ) -> CooperativeMatrixType:
        return intern(CooperativeMatrixType, element, shape, scope, use)

    def to_text(self, show: Show) -> str:
        shape = f"{self.shape[0]}x{self.shape[1]}x{show(self.element)}"
        return f"!spirv.coopmatrix<{shape}, {self.scope.keyword}, {self.use.keyword}>"


class Member(NamedTuple):
    type: Type
    layout: tuple[str, ...] = ()  # the offset, then decorations such as `MatrixStride=16`

    def to_text(self, show: Show) -> str:
        return show(self.type) + (f" [{', '.join(self.layout)}]" if self.layout else "")


class StructReference(Type):
    """`!spirv.struct<name>`: inside a named struct, the struct itself."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    @staticmethod
    def get(name: str) -> StructReference:
        return intern(StructReference, name)

    def to_text(self, show: Show) -> str:
        return f"!spirv.struct<{self.name}>"


class StructType(Type):
    __slots__ = ("members", "name", "decorations")

    def __init__(
        self, members: tuple[Member, ...], name: str, decorations: tuple[str, ...]
    ) -> None:
        self.members = members
        self.name = name
        self.decorations = decorations

    @staticmethod
    def get(
        members: Iterable[Member], name: str = "", decorations: Iterable[str] = ()
    ) -> StructType:
        return intern(StructType, tuple(members), name, tuple(decorations))

    @property
    def member_types(self) -> list[Type]:
        return [self._unfolded(member.type) for member in self.members]

    def _unfolded(self, type: Type) -> Type:
        if isinstance(type, PointerType) and type.pointee is StructReference.get(self.name):
            return PointerType.get(self, type.storage)
        return type

    def to_text(self, show: Show) -> str:
        members = f"({', '.join([member.to_text(show) for member in self.members])})"
        return f"!spirv.struct<{', '.join(filter(None, [self.name, members, *self.decorations]))}>"


class ImageType(Type):
    __slots__ = ("element", "parameters")

    def __init__(self, element: Type, parameters: tuple[EnumAttr, ...]) -> None:
        self.element = element
        self.parameters = parameters

    @staticmethod
    def get(element: Type, parameters: Iterable[EnumAttr]) -> ImageType:
        return intern(ImageType, element, tuple(parameters))

    def to_text(self, show: Show) -> str:
        keywords = ", ".join([parameter.keyword for parameter in self.parameters])
        return f"!spirv.image<{show(self.element)}, {keywords}>"


class SampledImageType(Type):
    __slots__ = ("image",)

    def __init__(self, image: ImageType) -> None:
        self.image = image

    @staticmethod
    def get(image: ImageType) -> SampledImageType:
        return intern(SampledImageType, image)

    def to_text(self, show: Show) -> str:
        return f"!spirv.sampled_image<{show(self.image)}>"


Composite = VectorType | Repeated | StructType


def member_count(type: Composite) -> int | None:
    if isinstance(type, StructType):
        return len(type.members)
    return type.size if isinstance(type, VectorType) else type.count


def member_type(type: Composite, position: int) -> Type:
    return type.member_types[position] if isinstance(type, StructType) else type.element


def scalar_type(type: Type) -> Type:
    """The element of a vector or cooperative matrix, or else the type itself."""
    return type.element if isinstance(type, (VectorType, CooperativeMatrixType)) else type


def shape_of(type: Type) -> tuple[int, ...]:
    """Of a matrix, its rows and columns; of a vector, its length."""
    if isinstance(type, MatrixType):
        return type.rows, type.count or 0
    return type.shape if isinstance(type, (VectorType, CooperativeMatrixType)) else ()


def lane_count(type: Type) -> int:
    return type.size if isinstance(type, VectorType) else 1


def pointer_type(type: Type) -> PointerType:
    """For a type that a constraint has shown to be a pointer."""
    assert isinstance(type, PointerType)
    return type


def pointee_of(type: Type) -> Type:
    return pointer_type(type).pointee
