"""What functions, global variables and aliases share: how the linker sees them."""

from __future__ import annotations

from pyopt.dialects.llvm import enums
from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.enums import Enum, IntegerEnum
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Flag, OptionalAttr
from pyopt.ir.symbols import SYMBOL, SYMBOL_TABLE, SymbolTables
from pyopt.ir.traits import ISOLATED, NO_REGION_ARGUMENTS, NO_TERMINATOR
from pyopt.syntax.parser import Parser


class GlobalValue(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    linkage = Attr(enums.LINKAGE)
    dso_local = Flag()
    unnamed_addr = OptionalAttr(enums.UNNAMED_ADDR)
    visibility = Attr(enums.VISIBILITY, "visibility_", enums.VISIBILITY.get(0))


def optional_keyword(p: Parser, enum: Enum | IntegerEnum) -> Attribute:
    """The case that comes next, or else the first."""
    return enum.get(p.take() if p.peek() and p.peek() in enum.keywords.numbers else 0)


def parse_linkage(p: Parser) -> dict[str, Attribute]:
    """`internal hidden`"""
    return {
        "linkage": optional_keyword(p, enums.LINKAGE),
        "visibility_": optional_keyword(p, enums.VISIBILITY),
    }


def unnamed_addr_keyword(op: GlobalValue) -> str:
    return enums.UNNAMED_ADDR.keyword(op.unnamed_addr) if op.unnamed_addr else ""


def spaced(*words: str) -> str:
    """Each of the words that is not empty, after a space."""
    return "".join([f" {word}" for word in words if word])


def is_module(op: Operation | None) -> bool:
    return op is not None and op.has(SYMBOL_TABLE) and op.has(ISOLATED)


def lookup_global(user: Operation, name: SymbolRefAttr, symbols: SymbolTables) -> Operation | None:
    module = next((op for op in user.ancestors() if is_module(op)), None)
    return symbols.members(module).get(name.value) if module else None


class ComdatOp(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    body = Body(ONE_BLOCK)


class ComdatSelectorOp(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    comdat = Attr(enums.COMDAT_KIND)


COMDAT = define(
    "llvm.comdat",
    ComdatOp,
    "$sym_name $body attr-dict",
    NO_TERMINATOR,
    NO_REGION_ARGUMENTS,
    SYMBOL_TABLE,
    SYMBOL,
)
COMDAT_SELECTOR = define(
    "llvm.comdat_selector", ComdatSelectorOp, "$sym_name $comdat attr-dict", SYMBOL
)


@COMDAT.region_verifier
def verify_comdat(op: ComdatOp) -> None:
    for inner in op.children():
        if not isinstance(inner, ComdatSelectorOp):
            raise error(inner.loc, "only comdat selector symbols can appear in a comdat region")


def parse_comdat(p: Parser) -> dict[str, Attribute]:
    """`comdat(@table::@selector)`, or nothing."""
    if not p.accept("comdat"):
        return {}
    p.expect("(")
    at, selector = p.pos, p.attribute()
    if not isinstance(selector, SymbolRefAttr):
        raise p.error("invalid kind of attribute specified", at)
    p.expect(")")
    return {"comdat": selector}


def verify_comdat_use(op: Operation, symbols: SymbolTables) -> None:
    selector = op.attrs.get("comdat")
    if not isinstance(selector, SymbolRefAttr):
        return
    if not isinstance(symbols.lookup(op, selector), ComdatSelectorOp):
        raise error(op.loc, "expected comdat symbol")
