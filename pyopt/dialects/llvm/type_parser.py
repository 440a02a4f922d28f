"""Reads the types of the llvm dialect: `!llvm.struct<(ptr, array<4 x i32>)>`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final

from pyopt.dialects.llvm import types as t
from pyopt.ir.attributes import intern
from pyopt.ir.types import Type
from pyopt.syntax.cursor import is_word
from pyopt.syntax.type_parser import DIALECT_PARSERS

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser


def nested_type(p: Parser) -> Type:
    """Any type, where those of the dialect may go without `!llvm.`."""
    if p.at_type():
        return p.type()
    at, keyword = p.pos, p.keyword()
    if keyword not in _PARSERS:
        raise p.syntax_error(f"unknown LLVM type: {keyword}", at)
    p.descend()
    type = _PARSERS[keyword](p)
    p.depth -= 1
    return type


def _pointer(p: Parser) -> Type:
    if not p.accept("<"):
        return t.PTR
    space = p.unsigned(32, "expected integer value")
    p.expect(">")
    return t.PointerType.get(space)


def _has_no_values(type: Type) -> bool:
    return type in (t.VOID, t.LABEL, t.METADATA, t.TOKEN) or isinstance(type, t.LLVMFunctionType)


def _array(p: Parser) -> Type:
    at = p.pos - 1
    p.expect("<")
    size = p.unsigned(64, "expected integer value")
    p.expect("x")
    element = nested_type(p)
    p.expect(">")
    if _has_no_values(element):
        raise p.syntax_error(f"invalid array element type: '{element}'", at)
    return t.ArrayType.get(element, size)


def _function(p: Parser) -> Type:
    at = p.pos - 1
    p.expect("<")
    result = nested_type(p)
    p.expect("(")
    inputs: list[Type] = []
    is_variadic = False
    while not is_variadic and (p.accept(",") if inputs else p.peek() != ")"):
        is_variadic = p.accept("...")
        inputs += [] if is_variadic else [nested_type(p)]
    p.expect(")")
    p.expect(">")
    if result in (t.METADATA, t.LABEL) or isinstance(result, t.LLVMFunctionType):
        raise p.syntax_error(f"invalid function result type: '{result}'", at)
    for type in inputs:
        if type is t.VOID or isinstance(type, t.LLVMFunctionType):
            raise p.syntax_error(f"invalid function argument type: '{type}'", at)
    return t.LLVMFunctionType.get(result, inputs, is_variadic)


def _struct(p: Parser) -> Type:
    at = p.pos - 1
    p.expect("<")
    if not p.at_string():
        if p.peek() == "opaque":
            raise p.syntax_error("only identified structs can be opaque")
        return _struct_body(p, None, at)

    # The parser's table of types by their text also holds the file's structs by their names.
    name = p.string()
    key, open_key = f"struct {name}", f"open struct {name}"
    if p.accept(">"):
        if open_key not in p.known_types:
            raise p.syntax_error("struct without a body only allowed in a recursive struct", at)
        return p.known_types[open_key]
    p.expect(",")
    if open_key in p.known_types:
        raise p.syntax_error("identifier already used for an enclosing struct", at)
    if p.accept("opaque"):
        p.expect(">")
        type, clash = t.StructType.opaque(name), "redeclaring defined struct as opaque"
    else:
        p.known_types[open_key] = intern(t.StructReference, name)
        type = _struct_body(p, name, at)
        clash = "identified type already used with a different body"
        del p.known_types[open_key]
    if _outline(p.known_types.setdefault(key, type)) != _outline(type):
        raise p.syntax_error(clash, at)
    return type


def _outline(type: Type, is_outermost: bool = True) -> object:
    """What two mentions of a recursive struct share, wherever each enters the cycle."""
    if isinstance(type, (t.StructType, t.StructReference)):
        if type.name is not None and not is_outermost:
            return type.name
        assert isinstance(type, t.StructType)
        return type.is_opaque, type.is_packed, [_outline(m, False) for m in type.members]
    return (type.size, _outline(type.element, False)) if isinstance(type, t.ArrayType) else type


def _struct_body(p: Parser, name: str | None, at: int) -> t.StructType:
    is_packed = p.accept("packed")
    members = p.delimited("()", lambda: nested_type(p))
    p.expect(">")
    for member in members:
        if _has_no_values(member):
            raise p.syntax_error(f"invalid LLVM structure element type: '{member}'", at)
    return t.StructType.get(members, is_packed, name)


def _target(p: Parser) -> Type:
    p.expect("<")
    name = p.string()
    types: list[Type] = []
    integers: list[int] = []
    while p.accept(","):
        if integers or p.at_integer():
            integers.append(p.unsigned(32, "expected integer value"))
        else:
            types.append(nested_type(p))
    p.expect(">")
    return intern(t.TargetType, name, tuple(types), tuple(integers))


def _itself(type: Type, p: Parser) -> Type:
    return type


def _pointer_unless_typed(p: Parser) -> Type | None:
    """None leaves `!llvm.ptr<i8>`, which older versions of MLIR wrote, an opaque type."""
    pointee = p.peek(1) if p.peek() == "<" else ""
    return None if is_word(pointee) or pointee[:1] == "!" else _pointer(p)


def _in_brackets(p: Parser) -> Type | None:
    """`!llvm<ptr>`; None leaves the quoted form of older versions of MLIR an opaque type."""
    if not is_word(p.peek(1)):
        return None
    p.expect("<")
    at, type = p.pos, nested_type(p)
    if not isinstance(type, t.LLVMType):
        raise p.syntax_error("unexpected type, expected keyword", at)
    p.expect(">")
    return type


_PARSERS: Final[dict[str, Callable[[Parser], Type]]] = {
    "ptr": _pointer,
    "array": _array,
    "func": _function,
    "struct": _struct,
    "target": _target,
    **{
        type.keyword: partial(_itself, type)
        for type in (t.VOID, t.TOKEN, t.LABEL, t.METADATA, t.PPC_FP128, t.X86_AMX)
    },
}
DIALECT_PARSERS.update({f"!llvm.{keyword}": parse for keyword, parse in _PARSERS.items()})
DIALECT_PARSERS.update({"!llvm.ptr": _pointer_unless_typed, "!llvm": _in_brackets})
