"""Types. They hold attributes and attributes hold types, so `AttributeParser` completes this."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable
from typing import Any, Final, TypeVar

from mypy_extensions import mypyc_attr

from pyopt.ir import dialects
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictionaryAttr, OpaqueAttr, StringAttr
from pyopt.ir.enums import EnumAttr
from pyopt.ir.float_formats import FORMATS
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import (
    DYNAMIC,
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    IntegralType,
    MemRefType,
    NoneType,
    OpaqueType,
    StridedLayout,
    TensorType,
    TupleType,
    Type,
    VectorType,
)
from pyopt.syntax.cursor import Cursor
from pyopt.syntax.foreign import UPSTREAM_DIALECTS, foreign_symbol, is_upstream
from pyopt.syntax.lexer import Source, is_compound
from pyopt.syntax.limits import MAX_INTEGER_WIDTH, MAX_RANK

T = TypeVar("T", bound=Type)

# What reads the rest of `!dialect.type` or `#dialect.attr`, by that text. Dialects fill it.
DIALECT_PARSERS: Final[dict[str, Callable[[Any], Any]]] = {}

INTEGER_TYPE: Final = re.compile(r"([su]?)i([0-9]{1,99})")
_DIALECT_NAME: Final = re.compile(r"[A-Za-z_][\w$]*")
_TYPE_WORDS: Final = frozenset(
    ["(", "index", "none", "complex", "tuple", "memref", "tensor", "vector", *FORMATS]
)
_KIND_NAMES: Final[dict[type, str]] = {
    FunctionType: "function",
    IntegerType: "integer",
    MemRefType: "memref",
    TensorType: "tensor",
    VectorType: "vector",
}
_NOT_ELEMENTS: Final = (FunctionType, NoneType, TupleType, TensorType)


@mypyc_attr(allow_interpreted_subclasses=True)
class TypeParser(Cursor):
    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        super().__init__(source)
        self.allow_unregistered = allow_unregistered
        self.aliases: dict[str, Attribute] = {}  # by `#name` or `!name`
        self.known_types: dict[str, Type] = {"index": INDEX, "none": NONE}  # by their one token

    def attribute(self, type: Type | None = None) -> Attribute:
        raise NotImplementedError

    def at_type(self) -> bool:
        word = self.peek().partition("<")[0]
        return word in _TYPE_WORDS or word[:1] == "!" or INTEGER_TYPE.fullmatch(word) is not None

    def type(self) -> Type:
        token = self.tokens[self.pos]
        type = self.known_types.get(token)
        if type is not None:
            self.pos += 1
        elif is_compound(token):
            type = self.known_types[token] = self.inside_compound(self._new_type)
        else:
            type = self._new_type()
        return type

    def types(self) -> list[Type]:
        """One or more, separated by commas."""
        return self.comma_separated(self.type)

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def result_types(self) -> list[Type]:
        """What follows an arrow: one type, or a list in parentheses."""
        return self.delimited("()", self.type) if self.peek() == "(" else [self.type()]

    def optional_arrow_types(self) -> list[Type]:
        return self.result_types() if self.accept("->") else []

    def function_type(self) -> FunctionType:
        return self.type_of_kind(FunctionType)

    def type_of_kind(self, kind: builtins.type[T]) -> T:
        at = self.pos
        type = self.type()
        if not isinstance(type, kind):
            name = _KIND_NAMES.get(kind)
            detail = f": expected builtin.{name}, but found '{type}'" if name else ""
            raise self.error(f"invalid kind of type specified{detail}", at)
        return type

    def _new_type(self) -> Type:
        token = self.peek()
        if token in FORMATS:
            return self.known_types.setdefault(self.take(), FloatType.get(token))
        if match := INTEGER_TYPE.fullmatch(token):
            if int(match[2]) > MAX_INTEGER_WIDTH:
                raise self.syntax_error(
                    "integer bitwidth is limited to 16777215 bits in MLIR, "
                    f"and to {MAX_INTEGER_WIDTH} in pyopt"
                )
            return self.known_types.setdefault(
                self.take(), IntegerType.get(int(match[2]), match[1])
            )
        self.descend()
        type = self._composite_type(token)
        self.depth -= 1
        return type

    def _composite_type(self, token: str) -> Type:
        if token == "(":
            inputs = self.delimited("()", self.type)
            self.expect("->", " in function type")
            return FunctionType.get(inputs, self.result_types())
        if len(token) > 1 and token[0] == "!":
            found = self.alias_or_dialect_symbol()
            assert isinstance(found, Type)
            return found
        if token not in _TYPE_WORDS:
            raise self.wrong_token("expected non-function type")
        at = self.pos
        self.pos += 1
        self.expect("<", f" in {token} type")
        if token == "memref":
            return self._memref(at)
        if token == "tensor":
            type = self._tensor()
        elif token == "vector":
            type = self._vector(at)
        elif token == "tuple":
            type = TupleType.get([] if self.peek() == ">" else self.types())
        else:
            type = ComplexType.get(self._element("invalid element type for complex", _is_number))
        self.expect(">", f" in {token} type")
        return type

    def _element(self, message: str, is_valid: Callable[[Type], bool]) -> Type:
        at = self.pos
        element = self.type()
        if not is_valid(element):
            raise self.syntax_error(message, at)
        return element

    def _vector(self, at: int) -> Type:
        shape: list[int] = []
        scalable: list[bool] = []
        while self.peek() == "[" or self.peek()[:1].isdigit():
            scalable.append(self.accept("["))
            shape.append(self._size())
            self._check_rank(shape)
            if scalable[-1] and not self.accept("]"):
                raise self.wrong_token("missing ']' closing scalable dimension")
            self.expect_x()
        element = self.type()
        if not (_is_number(element) or element is INDEX or _is_dialect_type(element)):
            raise self.syntax_error(
                "failed to verify 'elementType': VectorElementTypeInterface instance", at
            )
        if 0 in shape:
            sizes = ", ".join([str(size) for size in shape])
            raise self.syntax_error(
                f"vector types must have positive constant sizes but got {sizes}", at
            )
        return VectorType.get(shape, element, scalable)

    def _tensor(self) -> Type:
        shape = self._shape()
        element = self._element(
            "invalid tensor element type", lambda t: not isinstance(t, (*_NOT_ELEMENTS, MemRefType))
        )
        encoding = self.attribute() if self.accept(",") else None
        if shape is None and encoding:
            raise self.syntax_error("cannot apply encoding to unranked tensor")
        return TensorType.get(shape, element, encoding)

    def _memref(self, at: int) -> Type:
        shape = self._shape()
        element = self._element("invalid memref element type", _is_memref_element)
        layout: AffineMap | StridedLayout | None = None
        space: Attribute | None = None
        if self.peek() not in (",", ">"):
            raise self.wrong_token("expected ',' or '>' in memref type")
        while self.accept(","):
            if self.peek() == ">":
                raise self.wrong_token("expected list element")
            attr = self.attribute()
            if isinstance(attr, (AffineMap, StridedLayout)):
                if shape is None:
                    raise self.syntax_error("cannot have affine map for unranked memref type")
                if space:
                    raise self.syntax_error("expected memory space to be last in memref type")
                layout = attr
            elif space:
                raise self.syntax_error("multiple memory spaces specified in memref type")
            else:
                space = attr
        if not self.accept(">"):
            raise self.wrong_token("expected ',' or '>'")

        rank = len(shape or ())
        if isinstance(layout, StridedLayout) and len(layout.strides) != rank:
            raise self.syntax_error("expected the number of strides to match the rank", at)
        if isinstance(layout, AffineMap) and layout.num_dims != rank:
            raise self.syntax_error(
                f"memref layout mismatch between rank and affine map: {rank} != {layout.num_dims}",
                at,
            )
        if space is not None and not _is_memory_space(space):
            raise self.syntax_error("unsupported memory space Attribute", at)
        is_default = isinstance(space, IntegerAttr) and space.value == 0
        return MemRefType.get(shape, element, layout, None if is_default else space)

    def _shape(self) -> list[int] | None:
        if self.accept("*"):
            self.expect_x()
            return None
        return self.dimensions()

    def dimensions(self) -> list[int]:
        """`4x?x`: sizes, each followed by an x."""
        sizes: list[int] = []
        while self.peek() == "?" or self.peek()[:1].isdigit():
            sizes.append(DYNAMIC if self.accept("?") else self._size())
            self._check_rank(sizes)
            self.expect_x()
        return sizes

    def _check_rank(self, sizes: list[int]) -> None:
        if len(sizes) > MAX_RANK:
            raise self.syntax_error(f"shape has more dimensions than the limit of {MAX_RANK}")

    def _size(self) -> int:
        """The digits that start the next token; the lexer leaves `8xf32` of `4x8xf32` whole."""
        token = self.peek()
        digits = token[: len(token) - len(token.lstrip("0123456789"))]
        if not digits or len(digits) > 19 or int(digits) >= 2**63:
            raise self.syntax_error("invalid dimension")
        self._cut(len(digits))
        return int(digits)

    def expect_x(self) -> None:
        if not self.peek().startswith("x"):
            raise self.wrong_token("expected 'x' in dimension list")
        self._cut(1)

    def _cut(self, length: int) -> None:
        if length == len(self.peek()):
            self.pos += 1
        else:
            self.tokens[self.pos] = self.peek()[length:]

    def alias_or_dialect_symbol(self) -> Attribute:
        """What a `!` or `#` token starts."""
        at, name = self.pos, self.take()
        has_body = self.peek() == "<"
        if "." not in name and not has_body:
            if name not in self.aliases:
                raise self.syntax_error(f"undefined symbol alias id '{name[1:]}'", at)
            return self.aliases[name]

        dialect = name[1:].partition(".")[0]
        dialects.load(dialect)
        known = self.dialect_symbol(name)
        if known is not None:
            return known
        text = name + (self.balanced_text() if has_body else "")
        symbol = foreign_symbol(text, self.aliases)
        if not _DIALECT_NAME.fullmatch(dialect):
            raise self.syntax_error(f"invalid dialect namespace '\"{dialect}\"'", at)
        if dialect in dialects.COMPLETE:
            mnemonic = name.partition(".")[2]
            if name[0] == "!" and any(key.startswith(f"!{dialect}.") for key in DIALECT_PARSERS):
                raise self.syntax_error(f"unknown {dialect} type: {mnemonic}", at)
            if name[0] == "!":
                raise self.syntax_error(f"dialect '{dialect}' provides no type parsing hook", at)
            raise self.syntax_error(f"unknown attribute `{mnemonic}` in dialect `{dialect}`", at)
        if not (self.allow_unregistered or dialect in UPSTREAM_DIALECTS):
            raise self.syntax_error(
                f"`{text}` {'type' if name[0] == '!' else 'attribute'} created with unregistered "
                "dialect. If this is intended, use --allow-unregistered-dialect",
                at,
            )
        return symbol

    def dialect_symbol(self, name: str) -> Attribute | None:
        parse = DIALECT_PARSERS.get(name)
        found: Attribute | None = parse(self) if parse else None
        return found


def _is_number(type: Type) -> bool:
    return isinstance(type, (IntegralType, FloatType)) and type is not INDEX


def _is_dialect_type(type: Type) -> bool:
    """Of a registered dialect, which alone could declare it fit to be an element."""
    return is_upstream(type) if isinstance(type, OpaqueType) else str(type).startswith("!")


def _is_memref_element(type: Type) -> bool:
    return (
        is_upstream(type) if isinstance(type, OpaqueType) else not isinstance(type, _NOT_ELEMENTS)
    )


def _is_memory_space(attr: Attribute) -> bool:
    if isinstance(attr, (IntegerAttr, StringAttr, DictionaryAttr, EnumAttr)):
        return True
    return is_upstream(attr) if isinstance(attr, OpaqueAttr) else str(attr).startswith("#")
