"""Global variables, aliases and indirect functions, and their addresses.

llvm.mlir.global internal constant @answer(42 : i32) {addr_space = 0 : i32} : i32
"""

from __future__ import annotations

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm import enums, symbols
from pyopt.dialects.llvm.debug_info import GLOBAL_VARIABLE_EXPRESSION
from pyopt.dialects.llvm.functions import FuncOp
from pyopt.dialects.llvm.types import (
    LABEL,
    METADATA,
    TOKEN,
    VOID,
    ArrayType,
    PointerType,
    TargetType,
    is_compatible_outer,
    is_pointer,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, StringAttr, format_symbol
from pyopt.ir.core import Operation, Region
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Flag, OptionalAttr, Result
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.symbols import SYMBOL, SymbolTables
from pyopt.ir.types import I8, I32, Type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

_ADDRESS_SPACE = c.IntegerOf(
    I32, "32-bit signless integer attribute whose value is non-negative", lambda space: space >= 0
)
_VARIABLE_EXPRESSIONS = c.array_of(GLOBAL_VARIABLE_EXPRESSION, "an array of variable expressions")
_INITIALIZED = (t.ISOLATED, t.ImplicitTerminator("llvm.return"), SYMBOL)
_IN_SYNTAX = (
    "sym_name", "linkage", "visibility_", "thread_local_", "unnamed_addr", "constant", "value",
    "comdat", "global_type", "alias_type",
)  # fmt: skip


class GlobalOp(symbols.GlobalValue):
    """Starts as `value` or as what `initializer` returns. With neither it is a declaration."""

    global_type = Attr(c.TYPE_ATTR)
    constant = Flag()
    thread_local = Flag("thread_local_")
    externally_initialized = Flag()
    value = OptionalAttr(c.ANY_ATTR)
    alignment = OptionalAttr(c.I64_ATTR)
    addr_space = Attr(_ADDRESS_SPACE, default=IntegerAttr.get(0, I32))
    section = OptionalAttr(c.STRING_ATTR)
    comdat = OptionalAttr(c.SYMBOL_REF)
    dbg_exprs = OptionalAttr(_VARIABLE_EXPRESSIONS)
    target_specific_attrs = OptionalAttr(c.ARRAY_ATTR)
    initializer = Body()


class AliasOp(symbols.GlobalValue):
    alias_type = Attr(c.TYPE_ATTR)
    thread_local = Flag("thread_local_")
    initializer = Body(ONE_BLOCK)


GLOBAL = define("llvm.mlir.global", GlobalOp, "", *_INITIALIZED)
GLOBAL.symbol_verifier(symbols.verify_comdat_use)
ALIAS = define("llvm.mlir.alias", AliasOp, "", *_INITIALIZED)


def _parse_keywords(p: Parser, state: OpState) -> None:
    state.attrs = symbols.parse_linkage(p)
    if p.accept("thread_local"):
        state.attrs["thread_local_"] = UNIT
    state.attrs["unnamed_addr"] = symbols.optional_keyword(p, enums.UNNAMED_ADDR)


def _print_keywords(op: GlobalOp | AliasOp) -> str:
    return symbols.spaced(
        op.linkage.keyword,
        enums.VISIBILITY.keyword(op.visibility),
        "thread_local" * op.thread_local,
        symbols.unnamed_addr_keyword(op),
    )


def string_type(string: StringAttr) -> ArrayType:
    return ArrayType.get(I8, len(string.value.encode("utf-8", "surrogateescape")))


@GLOBAL.parser
def parse_global(p: Parser, state: OpState) -> None:
    _parse_keywords(p, state)
    if p.accept("constant"):
        state.attrs["constant"] = UNIT
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    p.expect("(")
    if p.peek() != ")":
        state.attrs["value"] = p.attribute()
    p.expect(")")
    state.attrs |= symbols.parse_comdat(p) | p.attr_dict()
    types, value = p.types() if p.accept(":") else [], state.attrs.get("value")
    if len(types) > 1:
        raise p.error("expected zero or one type", p.op_start)
    if not types and not isinstance(value, StringAttr):
        raise p.error("type can only be omitted for string globals", p.op_start)
    state.regions = (p.region() if types and p.peek() == "{" else Region(),)
    state.attrs["global_type"] = types[0] if types else string_type(value)  # type: ignore[arg-type]


@GLOBAL.printer
def print_global(op: GlobalOp, p: Printer) -> str:
    text = f"{_print_keywords(op)}{' constant' * op.constant} {format_symbol(op.sym_name.value)}"
    text += f"({p.show(op.value) if op.value else ''})"
    text += (f" comdat({op.comdat})" if op.comdat else "") + p.attr_dict(op.attrs, _IN_SYNTAX)
    if isinstance(op.value, StringAttr):
        return text
    text += f" : {p.show(op.global_type)}"
    return f"{text} {p.region(op.initializer, args=False)}" if op.initializer.blocks else text


@ALIAS.parser
def parse_alias(p: Parser, state: OpState) -> None:
    _parse_keywords(p, state)
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    state.attrs |= p.attr_dict()
    state.attrs["alias_type"] = p.colon_type()
    state.regions = (p.region(),)


@ALIAS.printer
def print_alias(op: AliasOp, p: Printer) -> str:
    return (
        f"{_print_keywords(op)} {format_symbol(op.sym_name.value)}"
        f"{p.attr_dict(op.attrs, _IN_SYNTAX)} : {p.show(op.alias_type)} "
        f"{p.region(op.initializer, args=False)}"
    )


def _is_zero(value: Attribute) -> bool:
    if isinstance(value, ArrayAttr):
        return all(map(_is_zero, value.items))
    if isinstance(value, DenseElementsAttr):
        return not any(value.scalars())
    return isinstance(value, (IntegerAttr, FloatAttr)) and value.value == 0


def _verify_value_type(op: Operation, type: Type, noun: str) -> None:
    if not is_compatible_outer(type) or type in (VOID, TOKEN, METADATA, LABEL):
        raise op.error(f"expects type to be a valid element type for an LLVM {noun}")


@GLOBAL.verifier
def verify_global(op: GlobalOp) -> None:
    type, linkage = op.global_type, op.linkage.keyword
    _verify_value_type(op, type, "global")
    if op.parent_op and not symbols.is_module(op.parent_op):
        raise op.error("must appear at the module level")
    if isinstance(op.value, StringAttr) and type is not string_type(op.value):
        raise op.error(
            "requires an i8 array type of the length equal to that of the string attribute"
        )
    if isinstance(type, TargetType) and not type.is_spirv:
        raise op.error("this target extension type cannot be used in a global")
    if isinstance(type, TargetType) and op.value:
        raise op.error(
            "global with target extension type can only be initialized with zero-initializer"
        )
    if linkage == "common" and op.value and not _is_zero(op.value):
        raise op.error("expected zero value for 'common' linkage")
    if linkage == "appending" and not isinstance(type, ArrayType):
        raise op.error("expected array type for 'appending' linkage")
    if op.alignment and op.alignment.value.bit_count() != 1:
        raise error(op.loc, "alignment attribute is not a power of 2")


@ALIAS.verifier
def verify_alias(op: AliasOp) -> None:
    _verify_value_type(op, op.alias_type, "global alias")
    _verify_alias_linkage(op, "aliases", " or available_externally")


def _verify_alias_linkage(op: symbols.GlobalValue, noun: str, also: str) -> None:
    allowed = "private, internal, linkonce, weak, linkonce_odr, weak_odr, external" + also
    if op.linkage.keyword not in allowed.replace(",", "").split():
        raise op.error(
            f"'{op.linkage.keyword}' linkage not supported in {noun}, available options: {allowed}"
        )


@GLOBAL.region_verifier
@ALIAS.region_verifier
def verify_initializer(op: GlobalOp | AliasOp) -> None:
    if not op.initializer.blocks:
        return
    returned = op.initializer.entry.terminator.operand_types
    if isinstance(op, AliasOp):
        if not returned or not is_pointer(returned[0]):
            raise op.error("initializer region must always return a pointer")
    elif not returned:
        raise op.error("initializer region cannot return void")
    elif returned[0] is not op.global_type:
        raise op.error(
            f"initializer region type '{returned[0]}' does not match global type '{op.global_type}'"
        )
    for inner in op.initializer.entry.ops:
        if not is_effect_free(inner):
            noun = "global initializers" if isinstance(op, GlobalOp) else "aliases initializers"
            adverb = "not" if isinstance(op, GlobalOp) else "are not"
            raise error(inner.loc, f"ops with side effects {adverb} allowed in {noun}")
    if isinstance(op, GlobalOp) and op.value:
        raise op.error("cannot have both initializer value and region")


class IFuncOp(symbols.GlobalValue):
    """A function whose address `resolver` returns when the program is loaded."""

    i_func_type = Attr(c.TYPE_ATTR)
    resolver = Attr(c.FLAT_SYMBOL_REF)
    resolver_type = Attr(c.TYPE_ATTR)
    address_space = Attr(_ADDRESS_SPACE, default=IntegerAttr.get(0, I32))
    unnamed_addr = Attr(enums.UNNAMED_ADDR, default=enums.UNNAMED_ADDR.get(0))


DIRECTIVES["Linkage"] = Directive(
    lambda p: symbols.optional_keyword(p, enums.LINKAGE), lambda op, p, linkage: linkage.keyword
)
IFUNC = define(
    "llvm.mlir.ifunc",
    IFuncOp,
    "custom<Linkage>($linkage) ($visibility^)? ($unnamed_addr^)? $sym_name "
    "`:` $i_func_type `,` $resolver_type $resolver attr-dict",
    t.ISOLATED,
    SYMBOL,
)
IFUNC.verifier(lambda op: _verify_alias_linkage(op, "ifuncs", ""))


@IFUNC.symbol_verifier
def verify_resolver(op: IFuncOp, tables: SymbolTables) -> None:
    resolver = symbols.lookup_global(op, op.resolver, tables)
    if isinstance(resolver, AliasOp):
        return
    if not isinstance(resolver, FuncOp):
        raise op.error("must have a function resolver")
    if resolver.is_external or resolver.linkage.keyword == "available_externally":
        raise op.error("resolver must be a definition")
    if not is_pointer(resolver.signature.result):
        raise op.error("resolver must return a pointer")
    if op.resolver_type is not PointerType.get(op.address_space.value):
        raise op.error("resolver has incorrect type")


class AddressOfOp(Operation):
    global_name = Attr(c.FLAT_SYMBOL_REF)
    result = Result(lc.POINTER)


ADDRESS_OF = define(
    "llvm.mlir.addressof",
    AddressOfOp,
    "$global_name attr-dict `:` type($result)",
    t.CONSTANT,
    t.NO_POISON,
)


@ADDRESS_OF.symbol_verifier
def verify_address(op: AddressOfOp, tables: SymbolTables) -> None:
    target, type = symbols.lookup_global(op, op.global_name, tables), op.result.type
    if not isinstance(target, symbols.GlobalValue):
        raise op.error(
            "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or "
            "'llvm.func' or 'llvm.mlir.ifunc'"
        )
    expected: Type = type
    if isinstance(target, GlobalOp):
        expected = PointerType.get(target.addr_space.value)
    elif isinstance(target, AliasOp):
        expected = target.initializer.entry.terminator.operand_types[0]
    if isinstance(type, PointerType) and type is not expected:
        raise op.error(
            "pointer address space must match address space of the referenced global or alias"
        )
