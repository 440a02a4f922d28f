"""Reads SPIR-V's types, and checks what they are composed of."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pyopt.dialects.spirv import enums
from pyopt.dialects.spirv.enums import parse_case
from pyopt.dialects.spirv.types import (
    ArrayType,
    CooperativeMatrixType,
    ImageType,
    MatrixType,
    Member,
    PointerType,
    SampledImageType,
    StructReference,
    StructType,
)
from pyopt.ir.enums import Enum, EnumAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, FloatType, IntegerType, Type, VectorType
from pyopt.syntax.type_parser import DIALECT_PARSERS

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser

Body = Callable[["Parser"], Type]


def _type(mnemonic: str) -> Callable[[Body], Body]:
    """Registers what reads the part of `!spirv.mnemonic<...>` between the brackets."""

    def register(body: Body) -> Body:
        def parse(p: Parser) -> Type:
            p.expect("<")
            type = body(p)
            p.expect(">")
            return type

        DIALECT_PARSERS[f"!spirv.{mnemonic}"] = parse
        return body

    return register


def _component(p: Parser) -> Type:
    at, type = p.pos, p.type()
    if isinstance(type, IntegerType) and type.width not in (1, 8, 16, 32, 64):
        raise p.syntax_error(f"only 1/8/16/32/64-bit integer type allowed but found '{type}'", at)
    if isinstance(type, VectorType) and type.rank != 1:
        raise p.syntax_error(f"only 1-D vector allowed but found '{type}'", at)
    if isinstance(type, VectorType) and type.size not in (2, 3, 4, 8, 16):
        raise p.syntax_error(f"vector length has to be 2, 3, 4, 8 or 16 but found {type.size}", at)
    is_builtin = isinstance(type, (IntegerType, FloatType, VectorType))
    if not is_builtin and not type.to_text(lambda _: "").startswith("!spirv."):
        raise p.syntax_error(f"cannot use '{type}' to compose SPIR-V types", at)
    return type


def _next_case(p: Parser, enum: Enum) -> EnumAttr:
    p.expect(",")
    return parse_case(p, enum)


def _sizes(p: Parser, count: int, message: str) -> list[int]:
    at, sizes = p.pos, p.dimensions()
    if len(sizes) != count or DYNAMIC in sizes:
        raise p.syntax_error(message, at)
    return sizes


def _stride(p: Parser) -> int:
    if not p.accept(","):
        return 0
    p.expect("stride")
    p.expect("=")
    at, stride = p.pos, p.natural()
    if stride == 0:
        raise p.syntax_error("ArrayStride must be greater than zero", at)
    return stride


@_type("ptr")
def _pointer(p: Parser) -> Type:
    return PointerType.get(_component(p), _next_case(p, enums.STORAGE_CLASS))


@_type("array")
def _array(p: Parser) -> Type:
    at, (count,) = p.pos, _sizes(p, 1, "expected single integer for array element count")
    if count == 0:
        raise p.syntax_error("expected array length greater than 0", at)
    return ArrayType.get(_component(p), count, _stride(p))


@_type("rtarray")
def _runtime_array(p: Parser) -> Type:
    return ArrayType.get(_component(p), None, _stride(p))


@_type("matrix")
def _matrix(p: Parser) -> Type:
    at, (count,) = p.pos, _sizes(p, 1, "expected single unsigned integer for number of columns")
    if count not in (2, 3, 4):
        raise p.syntax_error("matrix is expected to have 2, 3, or 4 columns", at)
    column = _component(p)
    if not isinstance(column, VectorType):
        raise p.syntax_error(f"matrix must be composed using vector type, got '{column}'", at)
    if column.size > 4:
        raise p.syntax_error(f"matrix columns size has to be at most 4, but found {column.size}")
    if not isinstance(column.element, FloatType):
        raise p.syntax_error(
            f"matrix columns' elements must be of Float type, got '{column.element}'", at
        )
    return MatrixType.get(column, count)


@_type("coopmatrix")
def _cooperative_matrix(p: Parser) -> Type:
    rows, columns = _sizes(p, 2, "expected row and column count")
    return CooperativeMatrixType.get(
        _component(p), (rows, columns), _next_case(p, enums.SCOPE), _next_case(p, enums.MATRIX_USE)
    )


@_type("image")
def _image(p: Parser) -> Type:
    return ImageType.get(p.type(), [_next_case(p, enum) for enum in enums.IMAGE_PARAMETERS])


@_type("sampled_image")
def _sampled_image(p: Parser) -> Type:
    at, image = p.pos, p.type()
    if not isinstance(image, ImageType):
        raise p.syntax_error(f"sampled image must be composed using image type, got '{image}'", at)
    return SampledImageType.get(image)


@_type("struct")
def _struct(p: Parser) -> Type:
    """`name, (type [offset, decorations], ...), decorations`"""
    at, name = p.pos, ""
    if p.peek() != "(":
        name = p.keyword()
        if not p.accept(","):
            return StructReference.get(name)
    members = p.delimited("()", lambda: Member(p.type(), _layout(p)))
    if len({bool(m.layout) and m.layout[0].isdigit() for m in members}) > 1:
        raise p.syntax_error("offset specification must be given for all members", at)
    decorations = p.comma_separated(lambda: _decoration(p)) if p.accept(",") else []
    return StructType.get(members, name, decorations)


def _layout(p: Parser) -> tuple[str, ...]:
    if not p.accept("["):
        return ()
    items = [str(p.natural()) if p.at_integer() else _decoration(p)]
    while p.accept(","):
        items.append(_decoration(p))
    p.expect("]")
    return tuple(items)


def _decoration(p: Parser) -> str:
    keyword = parse_case(p, enums.DECORATION).keyword
    if not p.accept("="):
        return keyword
    value = p.attribute()
    return f"{keyword}={value.value if isinstance(value, IntegerAttr) else value}"
