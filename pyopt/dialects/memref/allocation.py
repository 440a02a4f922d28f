"""Where memory comes from: the heap, the stack and globals."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.common.region_flow import REGION_BRANCH, RegionBranch
from pyopt.dialects.common.shapes import (
    Sized,
    check_dynamic_sizes,
    fill_shape,
    has_identity_layout,
    memref_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.fields import (
    ALLOCATE,
    FREE,
    ONE_BLOCK,
    Attr,
    Body,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from pyopt.ir.symbols import SYMBOL, SymbolTables
from pyopt.ir.types import DYNAMIC, MemRefType, TensorType, Type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.index_lists import Index
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class AllocLike(Sized):
    dynamic_sizes = Operands(c.INDEX)
    symbol_operands = Operands(c.INDEX)
    alignment = OptionalAttr(c.ALIGNMENT_ATTR)
    memref = Result(c.MEMREF, ALLOCATE)

    @property
    def result_sizes(self) -> list[Index]:
        return fill_shape(memref_type(self.memref).shape, self.dynamic_sizes)


class AllocOp(AllocLike):
    pass


class AllocaOp(AllocLike):
    pass


_ALLOC_FORMAT: Final = (
    "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)"
)
ALLOC = define(
    "memref.alloc", AllocOp, _ALLOC_FORMAT, traits.HAS_AFFINE_SIZES, traits.Named("alloc")
)
ALLOCA = define("memref.alloca", AllocaOp, _ALLOC_FORMAT, traits.Named("alloca"))


@ALLOC.type_verifier
@ALLOCA.type_verifier
def verify_allocation(op: AllocLike) -> None:
    check_dynamic_sizes(op, op.dynamic_sizes)
    expected = symbol_count(memref_type(op.memref))
    if len(op.symbol_operands) != expected:
        raise op.error(
            "symbol operand count does not equal memref symbol count: "
            f"expected {expected}, got {len(op.symbol_operands)}"
        )


def symbol_count(type: MemRefType) -> int:
    layout = type.layout
    if isinstance(layout, AffineMap):
        return 0 if layout.is_identity else layout.num_symbols
    return [layout.offset, *layout.strides].count(DYNAMIC) if layout else 0


def allocation_scope(op: Operation) -> Operation | None:
    """The op whose end frees what `op` puts on the stack."""
    return next((outer for outer in op.ancestors() if outer.has(traits.ALLOCATION_SCOPE)), None)


@ALLOCA.verifier
def verify_has_scope(op: AllocaOp) -> None:
    if allocation_scope(op) is None:
        raise op.error("requires an ancestor op with AutomaticAllocationScope trait")


_ONE_DIMENSIONAL: Final = c.shaped(MemRefType, "1D memref", c.ANY, lambda type: type.rank == 1)


class ReallocOp(Operation):
    source = Operand(_ONE_DIMENSIONAL, FREE)
    dynamic_result_size = OptionalOperand(c.INDEX)
    alignment = OptionalAttr(c.ALIGNMENT_ATTR)
    result = Result(_ONE_DIMENSIONAL, ALLOCATE)


REALLOC = define(
    "memref.realloc",
    ReallocOp,
    "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
)


@REALLOC.type_verifier
def verify_realloc(op: ReallocOp) -> None:
    source, result = memref_type(op.source), memref_type(op.result)
    for role, type in [("source", source), ("result", result)]:
        if not has_identity_layout(type):
            raise error(op.loc, f"unsupported layout for {role} memref type '{type}'")
    both = f"specified for source memref type '{source}' and result memref type '{result}'"
    if source.space is not result.space:
        raise error(op.loc, f"different memory spaces {both}")
    if source.element is not result.element:
        raise error(op.loc, f"different element types {both}")
    if result.is_static != (op.dynamic_result_size is None):
        fault = "unnecessary" if result.is_static else "missing"
        raise error(op.loc, f"{fault} dimension operand for result type '{result}'")


class DeallocOp(Operation):
    memref = Operand(c.RANKED_OR_UNRANKED_MEMREF, FREE)


DEALLOC = define("memref.dealloc", DeallocOp, "$memref attr-dict `:` type($memref)")


# Stack scopes


class AllocaScopeOp(RegionBranch):
    outputs = Results()
    body_region = Body(ONE_BLOCK, "bodyRegion")


class AllocaScopeReturnOp(Operation):
    values = Operands()


ALLOCA_SCOPE = define(
    "memref.alloca_scope",
    AllocaScopeOp,
    "",
    traits.ALLOCATION_SCOPE,
    traits.ImplicitTerminator("memref.alloca_scope.return"),
    REGION_BRANCH,
    traits.RECURSIVE_EFFECTS,
    traits.NO_REGION_ARGUMENTS,
    traits.SAME_THREAD,
)
ALLOCA_SCOPE_RETURN = define(
    "memref.alloca_scope.return",
    AllocaScopeReturnOp,
    "attr-dict ($values^ `:` type($values))?",
    traits.has_parent("memref.alloca_scope"),
    traits.PURE,
    traits.RETURN_LIKE,
)


@ALLOCA_SCOPE.parser
def parse_alloca_scope(p: Parser, state: OpState) -> None:
    state.types = p.optional_arrow_types()
    region = p.region()
    state.regions = (region if region.blocks else Region(Block()),)
    state.attrs = p.attr_dict()


@ALLOCA_SCOPE.printer
def print_alloca_scope(op: AllocaScopeOp, p: Printer) -> str:
    arrow = f" -> ({p.types(op.result_types)})" if op.results else ""
    body = p.region(op.body_region, args=False, terminator=bool(op.results))
    return f" {arrow} {body}{p.attr_dict(op.attrs)}"


# Globals


class GlobalOp(Operation):
    """`initial_value` is absent for a declaration, and `UNIT` if uninitialized."""

    sym_name = Attr(c.SYMBOL_NAME)
    sym_visibility = OptionalAttr(c.STRING_ATTR)
    type = Attr(c.instance(MemRefType, "memref type attribute", lambda type: type.has_rank))
    initial_value = OptionalAttr(c.ANY_ATTR)
    constant = Flag()
    alignment = OptionalAttr(c.ALIGNMENT_ATTR)


def _parse_global_contents(p: Parser) -> tuple[Type, Attribute | None]:
    at = p.pos
    type = p.type()
    if not (isinstance(type, MemRefType) and type.is_static):
        raise p.error(f"type should be static shaped memref, but got '{type}'", at)
    if not p.accept("="):
        return type, None
    if p.accept("uninitialized"):
        return type, UNIT
    value = p.attribute(TensorType.get(type.shape, type.element))
    if not isinstance(value, ElementsAttr):
        raise p.error("initial value should be a unit or elements attribute", at)
    return type, value


def _print_global_contents(op: GlobalOp, p: Printer, type: Type, value: Attribute | None) -> str:
    if value is None:
        return p.show(type)
    contents = value.format_untyped() if isinstance(value, ElementsAttr) else "uninitialized"
    return f"{p.show(type)} = {contents}"


DIRECTIVES["GlobalContents"] = Directive(_parse_global_contents, _print_global_contents)

GLOBAL = define(
    "memref.global",
    GlobalOp,
    "($sym_visibility^)? (`constant` $constant^)? $sym_name `:`"
    " custom<GlobalContents>($type, $initial_value) attr-dict",
    SYMBOL,
)


@GLOBAL.type_verifier
def verify_global(op: GlobalOp) -> None:
    type, value = op.type, op.initial_value
    if not type.is_static:
        raise op.error(f"type should be static shaped memref, but got '{type}'")
    if value is None or value is UNIT:
        return
    if not isinstance(value, ElementsAttr):
        raise op.error(f"initial value should be a unit or elements attribute, but got {value}")
    if value.type.element is not type.element:
        raise op.error(
            f"initial value element expected to be of type '{type.element}', "
            f"but was of type '{value.type.element}'"
        )
    if value.type.shape != type.shape:
        expected, found = (", ".join(map(str, t.shape)) for t in (type, value.type))
        raise op.error(f"initial value shape expected to be {expected} but was {found}")


class GetGlobalOp(Operation):
    symbol = Attr(c.FLAT_SYMBOL_REF, "name")
    result = Result(c.shaped(MemRefType, "statically shaped memref", c.ANY, lambda t: t.is_static))


GET_GLOBAL = define(
    "memref.get_global", GetGlobalOp, "$symbol `:` type($result) attr-dict", traits.TOTAL
)


@GET_GLOBAL.symbol_verifier
def verify_get_global(op: GetGlobalOp, symbols: SymbolTables) -> None:
    target = symbols.lookup(op, op.symbol)
    if not isinstance(target, GlobalOp):
        raise op.error(f"'{op.symbol.value}' does not reference a valid global memref")
    if target.type is not op.result.type:
        raise op.error(
            f"result type '{op.result.type}' does not match type '{target.type}' "
            f"of the global memref @{op.symbol.value}"
        )
