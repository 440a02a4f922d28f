"""Attributes that hold many numbers: `array<>`, `dense<>`, `sparse<>` and `dense_resource<>`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.ir.attributes import (
    ArrayAttr,
    Attribute,
    Show,
    format_name,
    intern,
    intern_weakly,
    quote,
)
from pyopt.ir.numbers import FloatAttr, IntegerAttr, format_scalar, raw_scalar, scalar_attr, wrap
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import I64, ComplexType, IntegralType, ShapedType, Type, bit_width


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. The values are raw scalars."""

    __slots__ = ("values", "element")

    def __init__(self, values: tuple[int, ...], element: Type) -> None:
        self.values = values
        self.element = element

    @staticmethod
    def get(values: Iterable[int], element: Type = I64) -> DenseArrayAttr:
        key = tuple(values)  # most are the few sizes of a slice, and interning weakly is slower
        return (intern_weakly if len(key) > 64 else intern)(DenseArrayAttr, key, element)

    def format_values(self) -> str:
        return ", ".join([format_scalar(value, self.element) for value in self.values])

    def to_text(self, show: Show) -> str:
        return f"array<{show(self.element)}{': ' if self.values else ''}{self.format_values()}>"


class ElementsAttr(Attribute):
    """A constant of a shaped type."""

    __slots__ = ("type",)

    def __init__(self, type: ShapedType) -> None:
        self.type = type

    def format_untyped(self) -> str:
        raise NotImplementedError

    def to_text(self, show: Show) -> str:
        return f"{self.format_untyped()} : {show(self.type)}"


class DenseElementsAttr(ElementsAttr):
    """Numbers packed little-endian, in whole bytes each. A splat stores one element."""

    __slots__ = ("data", "is_splat")

    def __init__(self, type: ShapedType, data: bytes) -> None:
        super().__init__(type)
        self.data = data
        self.is_splat = len(data) == element_bytes(type.element)

    @staticmethod
    def of_bytes(type: Type, data: bytes) -> DenseElementsAttr:
        assert isinstance(type, ShapedType)
        first = data[: element_bytes(type.element)]
        # A text equals itself shifted by one element only if all its elements are equal.
        is_splat = data.startswith(memoryview(data)[len(first) :])
        return intern_weakly(DenseElementsAttr, type, first if is_splat else data)

    @staticmethod
    def of_scalars(type: Type, scalars: Iterable[int]) -> DenseElementsAttr:
        """From raw scalars in row-major order (two for a complex number), or a splat's one."""
        assert isinstance(type, ShapedType)
        width = bit_width(_scalar_type(type.element))
        size = _bytes_for(width)
        packed = [to_unsigned(scalar, width).to_bytes(size, "little") for scalar in scalars]
        return DenseElementsAttr.of_bytes(type, b"".join(packed))

    @staticmethod
    def get(type: Type, elements: Iterable[Attribute]) -> DenseElementsAttr:
        """From integer or float attributes, or arrays of two for complex numbers."""
        parts = [e.items if isinstance(e, ArrayAttr) else (e,) for e in elements]
        return DenseElementsAttr.of_scalars(type, [raw_scalar(a) for part in parts for a in part])

    @staticmethod
    def splat(type: Type, element: Attribute) -> DenseElementsAttr:
        return DenseElementsAttr.get(type, [element])

    def reshaped(self, type: Type) -> DenseElementsAttr:
        return DenseElementsAttr.of_bytes(type, self.data)

    def scalars(self) -> list[int]:
        """The stored raw scalars: for a splat, those of one element."""
        scalar = _scalar_type(self.type.element)
        size, data = _bytes_for(bit_width(scalar)), self.data
        raw = [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]
        return [wrap(n, scalar) for n in raw] if isinstance(scalar, IntegralType) else raw

    def element(self, position: int = 0) -> IntegerAttr | FloatAttr | ArrayAttr:
        """The element at a row-major position. A complex number is an array of two."""
        scalar = _scalar_type(self.type.element)
        size, step = element_bytes(self.type.element), _bytes_for(bit_width(scalar))
        start = 0 if self.is_splat else position * size
        parts = [
            scalar_attr(int.from_bytes(self.data[i : i + step], "little"), scalar)
            for i in range(start, start + size, step)
        ]
        return parts[0] if len(parts) == 1 else ArrayAttr.get(parts)

    def elements(self) -> list[Attribute]:
        """Every element, a splat's too."""
        return [self.element(position) for position in range(self.type.size)]

    def format_literal(self, allow_hex: bool = True) -> str:
        element = self.type.element
        if allow_hex and not self.is_splat and self.type.size > 100:
            data = pack_bits(self.data) if is_bit(element) else self.data
            return f'"0x{data.hex().upper()}"'
        scalar = _scalar_type(element)
        texts = [format_scalar(raw, scalar) for raw in self.scalars()]
        if isinstance(element, ComplexType):
            texts = [f"({real},{imaginary})" for real, imaginary in zip(texts[::2], texts[1::2])]
        return _nest(texts, self.type.shape)

    def format_untyped(self) -> str:
        return f"dense<{self.format_literal()}>"


class DenseStringsAttr(ElementsAttr):
    __slots__ = ("strings",)

    def __init__(self, type: ShapedType, strings: tuple[str, ...]) -> None:
        super().__init__(type)
        self.strings = strings

    @staticmethod
    def get(type: ShapedType, strings: Sequence[str]) -> DenseStringsAttr:
        is_splat = len(set(strings)) == 1
        return intern_weakly(DenseStringsAttr, type, tuple(strings[:1] if is_splat else strings))

    @property
    def is_splat(self) -> bool:
        return len(self.strings) == 1

    def format_literal(self) -> str:
        return _nest([quote(string) for string in self.strings], self.type.shape)

    def format_untyped(self) -> str:
        return f"dense<{self.format_literal()}>"


class SparseElementsAttr(ElementsAttr):
    __slots__ = ("indices", "values")

    def __init__(
        self,
        type: ShapedType,
        indices: DenseElementsAttr,
        values: DenseElementsAttr | DenseStringsAttr,
    ) -> None:
        super().__init__(type)
        self.indices = indices
        self.values = values

    @staticmethod
    def get(
        type: ShapedType, indices: DenseElementsAttr, values: DenseElementsAttr | DenseStringsAttr
    ) -> SparseElementsAttr:
        return intern_weakly(SparseElementsAttr, type, indices, values)

    def format_untyped(self) -> str:
        if not self.indices.type.size:
            return "sparse<>"
        indices, values = self.indices.format_literal(allow_hex=False), self.values.format_literal()
        if self.indices.is_splat and not self.values.is_splat:
            # MLIR prints one number here, and then cannot read it back.
            indices = _nest([indices] * self.indices.type.size, self.indices.type.shape)
        return f"sparse<{indices}, {values}>"


class Resource:
    """A named blob from the end of a file; `text` is its hex literal, once that has been read."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.text = ""


class DenseResourceAttr(ElementsAttr):
    __slots__ = ("resource",)

    def __init__(self, type: ShapedType, resource: Resource) -> None:
        super().__init__(type)
        self.resource = resource

    @staticmethod
    def get(type: ShapedType, resource: Resource) -> DenseResourceAttr:
        return intern_weakly(DenseResourceAttr, type, resource)

    def as_dense(self) -> DenseElementsAttr | None:
        """None if the blob is missing, as an elided one is, or does not fill the type."""
        data = bytes.fromhex(self.resource.text.strip('"')[2:])[4:]  # after the alignment
        is_filled = len(data) == element_bytes(self.type.element) * self.type.size
        return DenseElementsAttr.of_bytes(self.type, data) if is_filled else None

    def format_untyped(self) -> str:
        return f"dense_resource<{format_name(self.resource.name)}>"


def element_bytes(element: Type) -> int:
    size = _bytes_for(bit_width(_scalar_type(element)))
    return 2 * size if isinstance(element, ComplexType) else size


def is_bit(element: Type) -> bool:
    """Whether a hex literal packs eight such elements into a byte."""
    return isinstance(element, IntegralType) and element.width == 1


def pack_bits(data: bytes) -> bytes:
    digits = "".join(["1" if byte else "0" for byte in data])
    return int(digits[::-1], 2).to_bytes(_bytes_for(len(data)), "little")


def unpack_bits(data: bytes, count: int) -> bytes:
    return bytes([data[i >> 3] >> (i & 7) & 1 for i in range(count)])


def _scalar_type(element: Type) -> Type:
    return element.element if isinstance(element, ComplexType) else element


def _bytes_for(width: int) -> int:
    return (width + 7) // 8 or 1


def _nest(texts: list[str], shape: tuple[int, ...]) -> str:
    """Bracket row-major elements by dimension. A splat has no brackets."""
    if len(texts) > 1:
        for size in reversed(shape):
            texts = [f"[{', '.join(texts[i : i + size])}]" for i in range(0, len(texts), size)]
    return "".join(texts)
