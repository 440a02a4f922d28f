"""Attributes."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    DistinctAttr,
    OpaqueAttr,
    StringAttr,
    SymbolRefAttr,
)
from pyopt.ir.elements import DenseArrayAttr, DenseResourceAttr, Resource
from pyopt.ir.enums import ENUMS, Enum, EnumAttr
from pyopt.ir.numbers import FALSE, TRUE, FloatAttr, IntegerAttr
from pyopt.ir.types import (
    DYNAMIC,
    F64,
    I64,
    NONE,
    FloatType,
    IntegralType,
    ShapedType,
    StridedLayout,
    Type,
)
from pyopt.syntax import literals
from pyopt.syntax.affine_parser import AffineParser
from pyopt.syntax.cursor import is_word
from pyopt.syntax.lexer import Source, is_compound
from pyopt.syntax.literals import Literal
from pyopt.syntax.location_parser import parse_location
from pyopt.syntax.type_parser import TypeParser

_STARTERS: Final = frozenset(
    "[ { - true false unit affine_map affine_set array dense dense_resource distinct loc sparse "  # noqa: SIM905
    "strided".split()
)


@mypyc_attr(allow_interpreted_subclasses=True)
class AttributeParser(TypeParser):
    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        super().__init__(source, allow_unregistered)
        self.known_attrs: dict[str, Attribute] = {"true": TRUE, "false": FALSE, "unit": UNIT}
        self.distinct: dict[int, DistinctAttr] = {}
        self.resources: dict[str, Resource] = {}

    def at_attribute(self) -> bool:
        word = self.peek().partition("<")[0]
        return word in _STARTERS or word[:1] in tuple('#@"0123456789') or self.at_type()

    def attribute(self, type: Type | None = None) -> Attribute:
        """With a `type`, none is read after a literal; `NONE` serves for strings and symbols."""
        token = self.tokens[self.pos]
        attr = self.known_attrs.get(token)
        if attr is not None:
            self.pos += 1
        elif is_compound(token):
            attr = self.known_attrs[token] = self.inside_compound(lambda: self._new_attribute(NONE))
        else:
            attr = self._new_attribute(type)
        if type is None and isinstance(attr, OpaqueAttr) and token not in self.aliases:
            return OpaqueAttr.get(attr.text, self._optional_type(None) or attr.type, attr.parts)
        return attr

    def attr_dict(self) -> dict[str, Attribute]:
        """`{name = value, flag}`, or nothing."""
        entries: dict[str, Attribute] = {}
        if self.tokens[self.pos] == "{":
            self.delimited("{}", lambda: self._entry(entries), " in attribute dictionary")
        return entries

    def keyword_attr_dict(self) -> dict[str, Attribute]:
        """`attributes {...}`, or nothing."""
        if not self.accept("attributes"):
            return {}
        if self.peek() != "{":
            raise self.wrong_token("expected '{' in attribute dictionary")
        return self.attr_dict()

    def dense_array(self, element: Type = I64) -> DenseArrayAttr:
        """`[1, 2]`"""
        self.expect("[")
        if self.accept("]"):
            return DenseArrayAttr.get([], element)
        array = literals.array_values(self, element)
        self.expect("]")
        return array

    def enum(self, enum: Enum) -> EnumAttr:
        """An enum as an assembly format has it: `<nsw, nuw>`, or a bare keyword."""
        if enum.bracketed:
            self.expect("<")
        value = self._enum_case(enum)
        while enum.keywords.separator and self.accept(enum.keywords.separator.strip()):
            value |= self._enum_case(enum)
        if enum.bracketed:
            self.expect(">")
        return enum.get(value)

    def _enum_case(self, enum: Enum) -> int:
        at, numbers = self.pos, enum.keywords.numbers
        if self.at_string() or is_word(self.peek()):
            word = self.word_or_string()
            if word in numbers:
                return numbers[word]
            cause = self.error(f"expected {enum.cpp_name} to be one of: {', '.join(numbers)}", at)
        else:
            cause = self.error("expected valid keyword or string")
        parameter = f"{enum.def_name} parameter 'value' which is to be a `{enum.cpp_name}`"
        raise cause.then(self.error(f"failed to parse {parameter}"))

    def dialect_symbol(self, name: str) -> Attribute | None:
        if name[0] == "#" and name[1:] in ENUMS:
            return self.enum(ENUMS[name[1:]])
        if name[0] == "#" and self.peek() == "<" and f"{name[1:]}.{self.peek(1)}" in ENUMS:
            self.pos += 1
            attr = self.enum(ENUMS[f"{name[1:]}.{self.take()}"])
            self.expect(">")
            return attr
        return super().dialect_symbol(name)

    def _entry(self, entries: dict[str, Attribute]) -> None:
        at = self.pos
        if not (self.at_string() or is_word(self.peek())):
            raise self.wrong_token("expected attribute name")
        name = self.word_or_string()
        if not name:
            raise self.syntax_error("expected valid attribute name", at)
        if name in entries:
            raise self.syntax_error(f"duplicate key '{name}' in dictionary attribute", at)
        entries[name] = self.attribute() if self.accept("=") else UNIT

    def _new_attribute(self, type: Type | None) -> Attribute:
        token = self.peek()
        if token[:1].isdigit() or token == "-":
            return self._number(type)
        if self.at_string():
            return StringAttr.get(self.string(), self._optional_type(type))
        if self.at_symbol():
            return self._symbol_reference()
        self.descend()
        attr = self._composite_attribute(token, type)
        self.depth -= 1
        return attr

    def _composite_attribute(self, token: str, type: Type | None) -> Attribute:
        if len(token) > 1 and token[0] == "#":
            return self.alias_or_dialect_symbol()
        if token == "{":
            return DictionaryAttr.get(self.attr_dict())
        if self.at_type():
            return self.type()
        if token not in _STARTERS:
            raise self.wrong_token("expected attribute value")
        self.pos += 1
        if token == "[":
            is_empty = self.accept("]")
            return ArrayAttr.get(
                [] if is_empty else self.comma_separated_until("]", self.attribute)
            )
        if token == "loc":
            self.expect("(", " in inline location")
            location = parse_location(self)
            self.expect(")", " in inline location")
            return location
        if token == "distinct":
            return self._distinct()
        if token in ("affine_map", "affine_set"):
            return self._affine(token == "affine_map")
        self.expect("<", f" after '{token}'")
        if token == "array":
            return self._array()
        if token == "strided":
            return self._strided()
        if token == "dense_resource":
            return self._dense_resource(type)
        return self._elements(token, type)

    def _optional_type(self, given: Type | None) -> Type | None:
        type = given or (self.type() if self.accept(":") else NONE)
        return None if type is NONE else type

    def _number(self, given: Type | None) -> Attribute:
        at = literals.skip_number(self, "expected constant integer or floating point value")
        is_float = literals.is_float(self.tokens[at])
        type = given or (self.type() if self.accept(":") else F64 if is_float else I64)
        if isinstance(type, FloatType):
            return FloatAttr.of_bits(literals.float_at(self, at, type), type)
        if is_float:
            raise self.syntax_error("floating point value not valid for specified type")
        if not isinstance(type, IntegralType):
            raise self.syntax_error("integer literal not valid for specified type", at)
        if type.signedness == "u" and self.tokens[at - 1] == "-":
            raise self.syntax_error(
                "negative integer literal not valid for unsigned integer type", at
            )
        value = literals.integer_at(self, at, type)
        if value is None:
            raise self.syntax_error("integer constant out of range for attribute", at)
        return IntegerAttr.get(value, type)

    def _symbol_reference(self) -> Attribute:
        path = [self.symbol_name()]
        while self.peek() == ":" and self.peek(1) == ":":
            self.pos += 2
            if not self.at_symbol():
                raise self.syntax_error("expected nested symbol reference identifier")
            path.append(self.symbol_name())
        return SymbolRefAttr.get(*path)

    def _affine(self, is_map: bool) -> Attribute:
        context = " in affine map" if is_map else " in integer set"
        self.expect("<", context)
        at = self.pos
        attr = AffineParser(self).map_or_set()
        if isinstance(attr, AffineMap) != is_map:
            wanted, got = ("AffineMap", "IntegerSet") if is_map else ("IntegerSet", "AffineMap")
            raise self.syntax_error(f"expected {wanted}, but got {got}", at)
        self.expect(">", context)
        return attr

    def _distinct(self) -> Attribute:
        at = self.pos - 1
        self.expect("[", " after 'distinct'")
        number = self.natural("expected distinct ID")
        if number >> 64:
            raise self.syntax_error("expected an unsigned 64-bit integer")
        self.expect("]", " to close distinct ID")
        self.expect("<", " after distinct ID")
        if not (self.peek() == ">" or self.at_attribute()):
            raise self.wrong_token("expected attribute value").then(
                self.syntax_error("expected attribute")
            )
        referent = UNIT if self.peek() == ">" else self.attribute()
        self.expect(">", " to close distinct attribute")
        attr = self.distinct.setdefault(number, DistinctAttr(referent))
        if attr.referent is not referent:
            raise self.syntax_error(
                f"referenced attribute does not match previous definition: {attr.referent}", at
            )
        return attr

    def _array(self) -> Attribute:
        at = self.pos
        if not self.at_type():
            raise self.wrong_token("expected non-function type").then(
                self.syntax_error("expected an integer or floating point type")
            )
        element = self.type()
        if not isinstance(element, (IntegralType, FloatType)):
            raise self.syntax_error(f"expected integer or float type, got: '{element}'", at)
        if element.width != 1 and element.width % 8:
            raise self.syntax_error("element type bitwidth must be a multiple of 8", at)
        if self.accept(">"):
            return DenseArrayAttr.get([], element)
        self.expect(":", " after dense array type")
        array = literals.array_values(self, element)
        self.expect(">", " to close an array attribute")
        return array

    def _strided(self) -> Attribute:
        strides = self.delimited("[]", self._stride)
        offset = 0
        if self.peek() != ">":
            self.expect(",")
            if not self.accept("offset"):
                raise self.wrong_token("expected 'offset' after comma")
            self.expect(":", " after 'offset'")
            offset = self._stride()
        self.expect(">")
        return StridedLayout.get(strides, offset)

    def _stride(self) -> int:
        if self.accept("?"):
            return DYNAMIC
        message = "expected a 64-bit signed integer or '?'"
        if not self.at_integer():
            raise self.syntax_error(message)
        return -self.unsigned(63, message) if self.accept("-") else self.unsigned(63, message)

    def _dense_resource(self, given: Type | None) -> Attribute:
        resource = self.resource(self.resource_key())
        self.expect(">")
        at, type = self.pos, given or self.colon_type()
        if not isinstance(type, ShapedType):
            raise self.syntax_error("`dense_resource` expected a shaped type", at)
        return DenseResourceAttr.get(type, resource)

    def _elements(self, kind: str, given: Type | None) -> Attribute:
        at = self.pos - 2
        first = second = Literal(at, [], [])
        if self.peek() != ">":
            first = literals.skip_literal(self, at)
            if kind == "sparse":
                self.expect(",")
                second = literals.skip_literal(self, at)
        self.expect(">")
        type = given or self.colon_type()
        if not isinstance(type, ShapedType):
            raise self.syntax_error("elements literal must be a shaped type", at)
        if not type.is_static:
            raise self.syntax_error("elements literal type must have static shape", at)
        if kind == "sparse":
            return literals.sparse(self, first, second, type)
        return literals.dense(self, first, type)

    def resource_key(self, entry: str = "resource") -> str:
        if not (self.at_string() or is_word(self.peek())):
            raise self.syntax_error(f"expected identifier key for '{entry}' entry")
        return self.word_or_string()

    def resource(self, name: str) -> Resource:
        return self.resources.setdefault(name, Resource(name))
