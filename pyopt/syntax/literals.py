"""Numbers, and the literals of `dense`, `sparse` and `array`. Their type comes after them."""

from __future__ import annotations

from binascii import unhexlify
from typing import NamedTuple

from pyopt.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    element_bytes,
    is_bit,
    unpack_bits,
)
from pyopt.ir.float_text import read_float
from pyopt.ir.numbers import wrap
from pyopt.ir.types import (
    I64,
    INDEX,
    ComplexType,
    FloatType,
    IntegralType,
    ShapedType,
    TensorType,
    Type,
)
from pyopt.syntax.cursor import Cursor, is_integer


def is_float(token: str) -> bool:
    return token[:1].isdigit() and "." in token


def skip_number(p: Cursor, message: str) -> int:
    """Step over a signed number, and return the position of its digits."""
    p.accept("-")
    if not (is_integer(p.peek()) or is_float(p.peek())):
        raise p.wrong_token(message)
    p.check_literal_length()
    p.pos += 1
    return p.pos - 1


def integer_at(p: Cursor, at: int, type: IntegralType) -> int | None:
    """The integer literal at `at`; None if it does not fit."""
    token = p.tokens[at]
    value = int(token, 16 if token.startswith("0x") else 10)
    half = (1 << type.width) >> 1
    if p.tokens[at - 1] == "-":
        return -value if 0 < value <= half else None
    limit = half if type is INDEX or type.signedness == "s" else 1 << type.width
    return wrap(value, type) if value < max(limit, 1) else None


def float_at(p: Cursor, at: int, type: FloatType) -> int:
    """The bits of the literal at `at`."""
    token, is_negative = p.tokens[at], p.tokens[at - 1] == "-"
    if is_float(token):
        if is_negative and not type.format.sign_bit:
            raise p.syntax_error(f"negative literal is not valid for unsigned type '{type}'", at)
        return read_float(f"-{token}" if is_negative else token, type.format)
    if not token.startswith("0x"):
        raise p.syntax_error(
            "unexpected decimal integer literal for a floating point value", at
        ).note(p.loc(at), "add a trailing dot to make the literal a float")
    if is_negative:
        raise p.syntax_error("hexadecimal float literal should not have a leading minus", at)
    if int(token, 16) >> type.width:
        raise p.syntax_error("hexadecimal float constant out of range for type", at)
    return int(token, 16)


def scalar_at(p: Cursor, at: int, type: Type) -> int:
    """The raw scalar for one element of a list."""
    token = p.tokens[at]
    if isinstance(type, FloatType):
        if not token[0].isdigit():
            raise p.syntax_error("expected floating point literal", at)
        return float_at(p, at, type)
    assert isinstance(type, IntegralType)
    if token in ("true", "false"):
        if type.width != 1:
            raise p.syntax_error("expected i1 type for 'true' or 'false' values", at)
        return wrap(int(token == "true"), type)
    if not is_integer(token):
        found = "floating-point" if is_float(token) else "string"
        raise p.syntax_error(f"expected integer elements, but parsed {found}", at)
    if type.signedness == "u" and p.tokens[at - 1] == "-":
        raise p.syntax_error("expected unsigned integer elements, but parsed negative value", at)
    value = integer_at(p, at, type)
    if value is None:
        raise p.syntax_error("integer constant out of range for type", at)
    return value


def array_values(p: Cursor, element: Type) -> DenseArrayAttr:
    return DenseArrayAttr.get(p.comma_separated(lambda: _array_value(p, element)), element)


def _array_value(p: Cursor, element: Type) -> int:
    if p.accept("true") or p.accept("false"):
        return scalar_at(p, p.pos - 1, element)
    if isinstance(element, FloatType):
        return float_at(p, skip_number(p, "expected floating point literal"), element)
    assert isinstance(element, IntegralType)
    if not p.at_integer():
        raise p.syntax_error("expected integer literal")
    if element.width == 1:
        raise p.syntax_error("expected 'true' or 'false' values for i1 type")
    at = skip_number(p, "expected integer literal")
    value = integer_at(p, at, element)
    if value is None:
        raise p.syntax_error("integer constant out of range", at)
    return wrap(value, element)


class Literal(NamedTuple):
    """A nested list that has been skipped over: where its scalars are, and its shape."""

    at: int  # of the attribute
    scalars: list[int]
    shape: list[int]  # empty for a splat


def skip_literal(p: Cursor, at: int) -> Literal:
    scalars: list[int] = []
    return Literal(at, scalars, _skip_nested(p, scalars))


def _skip_nested(p: Cursor, scalars: list[int]) -> list[int]:
    token = p.peek()
    if token == "[":
        p.descend()
        shapes = p.delimited("[]", lambda: _skip_nested(p, scalars))
        p.depth -= 1
        if any(shape != shapes[0] for shape in shapes):
            raise p.syntax_error(
                "tensor literal is invalid; ranks are not consistent between elements"
            )
        return [len(shapes), *(shapes[0] if shapes else [])]
    if p.accept("("):
        _skip_scalar(p, scalars)
        p.expect(",", " between complex elements")
        _skip_scalar(p, scalars)
        p.expect(")", " after complex elements")
    else:
        _skip_scalar(p, scalars)
    return []


def _skip_scalar(p: Cursor, scalars: list[int]) -> None:
    token = p.peek()
    if token in ("true", "false") or p.at_string():
        scalars.append(p.pos)
        p.pos += 1
    elif token == "-" or token[:1].isdigit():
        scalars.append(skip_number(p, "expected integer or floating point literal"))
    else:
        raise p.syntax_error("expected element literal of primitive type")


def dense(p: Cursor, literal: Literal, type: ShapedType) -> DenseElementsAttr | DenseStringsAttr:
    at, scalars, shape = literal
    if shape and tuple(shape) != type.shape:
        raise p.syntax_error(
            f"inferred shape of elements literal ({shape}) "
            f"does not match type ({list(type.shape)})",
            at,
        )
    if not scalars and type.size:
        raise p.syntax_error(f"parsed zero elements, but type ('{type}') expected at least 1", at)
    element = type.element
    if not isinstance(element, (IntegralType, FloatType, ComplexType)):
        return DenseStringsAttr.get(type, [_string_at(p, position) for position in scalars])
    if scalars and not shape and p.tokens[scalars[0]][0] == '"':
        return _from_hex(p, literal, type)

    parts = 2 if isinstance(element, ComplexType) else 1
    if scalars and len(scalars) != parts * (type.size if shape else 1):
        raise p.syntax_error(
            f"parsed {len(scalars)} elements, "
            f"but type ('{type}') expected {parts * type.size} elements",
            at,
        )
    scalar = element.element if isinstance(element, ComplexType) else element
    return DenseElementsAttr.of_scalars(type, [scalar_at(p, where, scalar) for where in scalars])


def _string_at(p: Cursor, at: int) -> str:
    resume, p.pos = p.pos, at
    if not p.at_string():
        raise p.syntax_error(f"expected string token, got {p.peek()}")
    string = p.string()
    p.pos = resume
    return string


def hex_bytes(token: str) -> bytes | None:
    """What a string such as `"0x01FF"` holds."""
    try:
        return unhexlify(token[3:-1]) if token.startswith('"0x') else None
    except ValueError:
        return None


def _from_hex(p: Cursor, literal: Literal, type: ShapedType) -> DenseElementsAttr:
    at, string_at = literal.at, literal.scalars[0]
    data = hex_bytes(p.tokens[string_at])
    if data is None:
        raise p.syntax_error("expected string containing hex digits starting with `0x`", string_at)
    size = element_bytes(type.element)
    if is_bit(type.element) and data in (b"\x00", b"\xff"):
        return DenseElementsAttr.of_scalars(type, data)
    if is_bit(type.element) and len(data) == (type.size + 7) // 8:
        return DenseElementsAttr.of_bytes(type, unpack_bits(data, type.size))
    if is_bit(type.element) or len(data) not in (size, size * type.size):
        raise p.syntax_error(f"elements hex data size is invalid for provided type: '{type}'", at)
    return DenseElementsAttr.of_bytes(type, data)


def sparse(p: Cursor, indices: Literal, values: Literal, type: ShapedType) -> SparseElementsAttr:
    index_shape = indices.shape or [int(bool(indices.scalars)), type.rank]
    value_shape = values.shape or index_shape[:1]
    where = dense(p, indices, TensorType.get(index_shape, I64))
    what = dense(p, values, TensorType.get(value_shape, type.element))
    assert isinstance(where, DenseElementsAttr)
    if len(value_shape) != 1:
        raise p.syntax_error("expected 1-d tensor for sparse element values", indices.at)
    if index_shape != [*value_shape, type.rank] and (type.rank != 1 or index_shape != value_shape):
        raise p.syntax_error(
            f"expected shape ({list(type.shape)}); "
            f"inferred shape of indices literal ({index_shape}); "
            f"inferred shape of values literal ({value_shape})",
            indices.at,
        )
    flat = where.scalars() * (type.rank if where.is_splat else 1)
    for number in range(len(flat) // type.rank if type.rank else 0):
        index = flat[number * type.rank : (number + 1) * type.rank]
        if any(not 0 <= i < size for i, size in zip(index, type.shape)):
            raise p.syntax_error(
                f"sparse index #{number} is not contained within the value shape, "
                f"with index={index}, and type='{type}'",
                indices.at,
            )
    return SparseElementsAttr.get(type, where, what)
