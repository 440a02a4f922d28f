"""The binary form of the builtin types, in the order of their codes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from pyopt.bytecode.codecs import (
    ATTRIBUTE,
    BOOL,
    SIGNED,
    TYPE,
    VARINT,
    Codec,
    Invalid,
    Row,
    attribute,
    listed,
)
from pyopt.bytecode.text import reparsed
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.types import (
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    StridedLayout,
    TensorType,
    TupleType,
    Type,
    VectorType,
)

_SHAPE: Final = listed(SIGNED)
_TYPES: Final = listed(TYPE)
_LAYOUT: Final = attribute(AffineMap, StridedLayout)
_SIGNEDNESS: Final = ("", "s", "u")


def only(attr: Attribute) -> Row:
    return Row(type(attr), [], lambda: attr, lambda other: () if other is attr else None)


def _checked(
    kind: type[Type],
    codecs: Sequence[Codec],
    make: Callable[..., Type],
    parts: Callable[[Any], Sequence[Any] | None],
) -> Row:
    return Row(kind, codecs, lambda *given: reparsed(make(*given)), parts)


def _integer(code: int) -> Type:
    if code & 3 == 3:
        raise Invalid("invalid signedness of an integer type")
    return IntegerType.get(code >> 2, _SIGNEDNESS[code & 3])


def _ranked_memref(type: MemRefType) -> tuple[object, ...]:
    return type.shape, type.element, type.layout or AffineMap.identity(type.rank)


def _memref(
    space: Attribute | None, shape: Sequence[int], element: Type, layout: AffineMap | StridedLayout
) -> Type:
    if isinstance(layout, AffineMap) and layout.num_dims != len(shape):
        raise Invalid("memref layout mismatch between rank and affine map")
    type = MemRefType.get(shape, element, layout, space)
    valid = reparsed(type)  # its text leaves out an identity with symbols, which must stay
    if not isinstance(valid, MemRefType) or valid.space is not space:
        raise Invalid("unsupported memory space Attribute")
    return type


def _scalable_vector(scalable: Sequence[bool], shape: Sequence[int], element: Type) -> Type:
    if len(scalable) != len(shape):
        raise Invalid("a vector type needs one scalability flag for each dimension")
    return VectorType.get(shape, element, scalable)


TYPE_ROWS: Final = [
    _checked(
        IntegerType, [VARINT], _integer, lambda t: [t.width << 2 | _SIGNEDNESS.index(t.signedness)]
    ),
    only(INDEX),
    Row(FunctionType, [_TYPES, _TYPES], FunctionType.get, lambda t: (t.inputs, t.results)),
    *[only(FloatType.get(name)) for name in ("bf16", "f16", "f32", "f64", "f80", "f128")],
    _checked(ComplexType, [TYPE], ComplexType.get, lambda t: [t.element]),
    Row(
        MemRefType,
        [_SHAPE, TYPE, _LAYOUT],
        lambda *parts: _memref(None, *parts),
        lambda t: _ranked_memref(t) if t.has_rank and not t.space else None,
    ),
    Row(
        MemRefType,
        [ATTRIBUTE, _SHAPE, TYPE, _LAYOUT],
        _memref,
        lambda t: (t.space, *_ranked_memref(t)) if t.has_rank else None,
    ),
    only(NONE),
    _checked(
        TensorType,
        [_SHAPE, TYPE],
        TensorType.get,
        lambda t: (t.shape, t.element) if t.has_rank and not t.encoding else None,
    ),
    _checked(
        TensorType,
        [ATTRIBUTE, _SHAPE, TYPE],
        lambda encoding, shape, element: TensorType.get(shape, element, encoding),
        lambda t: (t.encoding, t.shape, t.element) if t.has_rank else None,
    ),
    Row(TupleType, [_TYPES], TupleType.get, lambda t: [t.members]),
    _checked(
        MemRefType,
        [TYPE],
        lambda element: MemRefType.get(None, element),
        lambda t: None if t.space else [t.element],
    ),
    _checked(
        MemRefType,
        [ATTRIBUTE, TYPE],
        lambda space, element: MemRefType.get(None, element, None, space),
        lambda t: (t.space, t.element),
    ),
    _checked(
        TensorType, [TYPE], lambda element: TensorType.get(None, element), lambda t: [t.element]
    ),
    _checked(
        VectorType,
        [_SHAPE, TYPE],
        VectorType.get,
        lambda t: None if t.is_scalable else (t.shape, t.element),
    ),
    _checked(
        VectorType,
        [listed(BOOL), _SHAPE, TYPE],
        _scalable_vector,
        lambda t: (t.scalable, t.shape, t.element),
    ),
]
