"""The builtin types. A type is an attribute too, so it needs no wrapper to be used as one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Final

from mypy_extensions import mypyc_attr

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, Show, fill_holes, intern
from pyopt.ir.float_formats import FORMATS, FloatFormat

# A size, offset or stride that is known only at run time; MLIR prints this number in attributes.
DYNAMIC: Final = -(2**63)


@mypyc_attr(allow_interpreted_subclasses=True)
class Type(Attribute):
    __slots__ = ()


class IntegralType(Type):
    """An integer type or `index`."""

    __slots__ = ("width", "signedness")

    def __init__(self, width: int, signedness: str) -> None:
        self.width = width
        self.signedness = signedness  # "" (signless), "s" or "u"


class IntegerType(IntegralType):
    __slots__ = ()

    @staticmethod
    def get(width: int, signedness: str = "") -> IntegerType:
        return intern(IntegerType, width, signedness)

    def to_text(self, show: Show) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(IntegralType):
    __slots__ = ()

    def to_text(self, show: Show) -> str:
        return "index"


class FloatType(Type):
    __slots__ = ("name", "format", "width")

    def __init__(self, name: str) -> None:
        self.name = name
        self.format: FloatFormat = FORMATS[name]
        self.width = self.format.width

    @staticmethod
    def get(name: str) -> FloatType:
        return intern(FloatType, name)

    def to_text(self, show: Show) -> str:
        return self.name


class NoneType(Type):
    __slots__ = ()

    def to_text(self, show: Show) -> str:
        return "none"


INDEX: Final = IndexType(64, "")
NONE: Final = NoneType()
I1: Final = IntegerType.get(1)
I8: Final = IntegerType.get(8)
I16: Final = IntegerType.get(16)
I32: Final = IntegerType.get(32)
I64: Final = IntegerType.get(64)
BF16: Final = FloatType.get("bf16")
F16: Final = FloatType.get("f16")
F32: Final = FloatType.get("f32")
F64: Final = FloatType.get("f64")


class ComplexType(Type):
    __slots__ = ("element",)

    def __init__(self, element: Type) -> None:
        self.element = element

    @staticmethod
    def get(element: Type) -> ComplexType:
        return intern(ComplexType, element)

    def to_text(self, show: Show) -> str:
        return f"complex<{show(self.element)}>"


class TupleType(Type):
    __slots__ = ("members",)

    def __init__(self, members: tuple[Type, ...]) -> None:
        self.members = members

    @staticmethod
    def get(members: Iterable[Type]) -> TupleType:
        return intern(TupleType, tuple(members))

    def to_text(self, show: Show) -> str:
        return f"tuple<{format_types(self.members, show)}>"

    def alias(self) -> str | None:
        return "tuple" if len(self.members) > 16 else None


class FunctionType(Type):
    __slots__ = ("inputs", "results")

    def __init__(self, inputs: tuple[Type, ...], results: tuple[Type, ...]) -> None:
        self.inputs = inputs
        self.results = results

    @staticmethod
    def get(inputs: Iterable[Type], results: Iterable[Type]) -> FunctionType:
        return intern(FunctionType, tuple(inputs), tuple(results))

    def to_text(self, show: Show) -> str:
        return f"({format_types(self.inputs, show)}) -> {format_results(self.results, show)}"


@mypyc_attr(allow_interpreted_subclasses=True)
class OpaqueType(Type):
    """A type of a dialect that pyopt does not know, kept as written."""

    __slots__ = ("text", "parts")

    def __init__(self, text: str, parts: tuple[Attribute, ...]) -> None:
        self.text = text
        self.parts = parts  # one for each `HOLE`

    @staticmethod
    def get(text: str, parts: Iterable[Attribute] = ()) -> OpaqueType:
        return intern(OpaqueType, text, tuple(parts))

    def to_text(self, show: Show) -> str:
        return fill_holes(self.text, self.parts, show)


class ShapedType(Type):
    """A vector, tensor or memref. An unranked one has `has_rank` false and an empty shape."""

    __slots__ = ("shape", "element", "rank", "has_rank")

    def __init__(self, shape: tuple[int, ...], element: Type, has_rank: bool) -> None:
        self.shape = shape
        self.element = element
        self.rank = len(shape)
        self.has_rank = has_rank

    @property
    def is_static(self) -> bool:
        return self.has_rank and DYNAMIC not in self.shape

    @property
    def size(self) -> int:
        """The number of elements of a static shape."""
        return prod(self.shape)

    def with_element(self, element: Type) -> ShapedType:
        raise NotImplementedError

    def format_shape(self, show: Show) -> str:
        sizes = [format_size(size) + "x" for size in self.shape] if self.has_rank else ["*x"]
        return "".join(sizes) + show(self.element)


class VectorType(ShapedType):
    __slots__ = ("scalable",)

    def __init__(self, shape: tuple[int, ...], element: Type, scalable: tuple[bool, ...]) -> None:
        super().__init__(shape, element, True)
        self.scalable = scalable  # one flag a dimension

    @staticmethod
    def get(shape: Sequence[int], element: Type, scalable: Sequence[bool] = ()) -> VectorType:
        return intern(VectorType, tuple(shape), element, tuple(scalable) or (False,) * len(shape))

    @property
    def is_scalable(self) -> bool:
        return True in self.scalable

    def with_element(self, element: Type) -> VectorType:
        return VectorType.get(self.shape, element, self.scalable)

    def to_text(self, show: Show) -> str:
        sizes = [f"[{n}]x" if scaled else f"{n}x" for n, scaled in zip(self.shape, self.scalable)]
        return f"vector<{''.join(sizes)}{show(self.element)}>"


class TensorType(ShapedType):
    __slots__ = ("encoding",)

    def __init__(
        self, shape: tuple[int, ...] | None, element: Type, encoding: Attribute | None
    ) -> None:
        super().__init__(shape or (), element, shape is not None)
        self.encoding = encoding

    @staticmethod
    def get(
        shape: Sequence[int] | None, element: Type, encoding: Attribute | None = None
    ) -> TensorType:
        """A shape of None makes an unranked tensor."""
        return intern(TensorType, None if shape is None else tuple(shape), element, encoding)

    def with_element(self, element: Type) -> TensorType:
        return TensorType.get(self.shape if self.has_rank else None, element, self.encoding)

    def with_shape(self, shape: Sequence[int]) -> TensorType:
        return TensorType.get(shape, self.element, self.encoding)

    def to_text(self, show: Show) -> str:
        shape = self.format_shape(show)
        return f"tensor<{shape}, {show(self.encoding)}>" if self.encoding else f"tensor<{shape}>"


class StridedLayout(Attribute):
    __slots__ = ("strides", "offset")

    def __init__(self, strides: tuple[int, ...], offset: int) -> None:
        self.strides = strides
        self.offset = offset

    @staticmethod
    def get(strides: Iterable[int], offset: int = 0) -> StridedLayout:
        return intern(StridedLayout, tuple(strides), offset)

    def to_text(self, show: Show) -> str:
        offset = f", offset: {format_size(self.offset)}" if self.offset else ""
        return f"strided<[{', '.join([format_size(s) for s in self.strides])}]{offset}>"


class MemRefType(ShapedType):
    __slots__ = ("layout", "space")

    def __init__(
        self,
        shape: tuple[int, ...] | None,
        element: Type,
        layout: AffineMap | StridedLayout | None,
        space: Attribute | None,
    ) -> None:
        super().__init__(shape or (), element, shape is not None)
        self.layout = layout  # None is the identity
        self.space = space  # None is the default space

    @staticmethod
    def get(
        shape: Sequence[int] | None,
        element: Type,
        layout: AffineMap | StridedLayout | None = None,
        space: Attribute | None = None,
    ) -> MemRefType:
        """A shape of None makes an unranked memref."""
        if isinstance(layout, AffineMap) and layout.is_identity and not layout.num_symbols:
            layout = None
        return intern(MemRefType, None if shape is None else tuple(shape), element, layout, space)

    def with_element(self, element: Type) -> MemRefType:
        shape = self.shape if self.has_rank else None
        return MemRefType.get(shape, element, self.layout, self.space)

    def with_shape(self, shape: Sequence[int]) -> MemRefType:
        return MemRefType.get(shape, self.element, self.layout, self.space)

    def to_text(self, show: Show) -> str:
        parts = [self.format_shape(show)]
        # MLIR leaves out an identity even if it has symbols.
        is_identity = isinstance(self.layout, AffineMap) and self.layout.is_identity
        layout = None if is_identity else self.layout
        parts += [part.format_bare() or show(part) for part in (layout, self.space) if part]
        return f"memref<{', '.join(parts)}>"


def element_type(type: Type) -> Type:
    """The element of a shaped type, or else the type itself."""
    return type.element if isinstance(type, ShapedType) else type


def with_element(type: Type, element: Type) -> Type:
    """`element` in the shape of `type`, which may be a scalar."""
    return type.with_element(element) if isinstance(type, ShapedType) else element


def bit_width(type: Type) -> int:
    """The width of an integer, index, float or complex type, or of a shaped type's elements."""
    element = element_type(type)
    if isinstance(element, ComplexType):
        return 2 * bit_width(element.element)
    assert isinstance(element, (IntegralType, FloatType))
    return element.width


def compatible_shapes(a: Type, b: Type) -> bool:
    """Whether the two could have the same shape at run time. Scalars have the same shape."""
    if not (isinstance(a, ShapedType) and isinstance(b, ShapedType)):
        return not isinstance(a, ShapedType) and not isinstance(b, ShapedType)
    if not (a.has_rank and b.has_rank):
        return True
    return a.rank == b.rank and all(m == n or DYNAMIC in (m, n) for m, n in zip(a.shape, b.shape))


def format_size(size: int) -> str:
    return "?" if size == DYNAMIC else str(size)


def format_types(types: Iterable[Type], show: Show) -> str:
    return ", ".join([show(type) for type in types])


def format_results(types: Sequence[Type], show: Show) -> str:
    """What follows an arrow: a lone type needs no parentheses, unless it has an arrow itself."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return show(types[0])
    return f"({format_types(types, show)})"
