"""Modules, functions, global variables and entry points."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.dialects.common import functions
from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv import enums
from pyopt.dialects.spirv.attributes import LINKAGE, VCE, parse_described
from pyopt.dialects.spirv.constants import SYMBOL_REFS, SpecConstantCompositeOp, SpecConstantOp
from pyopt.dialects.spirv.enums import parse_case
from pyopt.dialects.spirv.types import PointerType
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr, format_symbol
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Body, OptionalAttr, Result
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import SYMBOL, SYMBOL_TABLE, SymbolTables, references_in
from pyopt.ir.types import I32

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer


class ModuleOp(Operation):
    addressing_model = Attr(enums.ADDRESSING_MODEL)
    memory_model = Attr(enums.MEMORY_MODEL)
    vce_triple = OptionalAttr(VCE)
    sym_name = OptionalAttr(c.SYMBOL_NAME)
    body = Body()


MODULE = define(
    "spirv.module",
    ModuleOp,
    "",
    traits.ISOLATED,
    traits.NO_REGION_ARGUMENTS,
    traits.NO_TERMINATOR,
    traits.SINGLE_BLOCK,
    SYMBOL_TABLE,
    SYMBOL,
)


@MODULE.parser
def parse_module(p: Parser, state: OpState) -> None:
    if p.at_symbol():
        state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    state.attrs["addressing_model"] = parse_case(p, enums.ADDRESSING_MODEL)
    state.attrs["memory_model"] = parse_case(p, enums.MEMORY_MODEL)
    if p.accept("requires"):
        state.attrs["vce_triple"] = parse_described(p, VCE)
    state.attrs |= p.keyword_attr_dict()
    body = p.region()
    state.regions = (body if body.blocks else Region(Block()),)


@MODULE.printer
def print_module(op: ModuleOp, p: Printer) -> str:
    text = f" {format_symbol(op.sym_name.value)}" if op.sym_name else ""
    text += f" {op.addressing_model.keyword} {op.memory_model.keyword}"
    text += f" requires {p.show(op.vce_triple)}" if op.vce_triple else ""
    return f"{text}{p.keyword_attr_dict(op.discardable_attrs())} {p.region(op.body)}"


@MODULE.region_verifier
def verify_module(op: ModuleOp) -> None:
    entry_points = set()
    for member in op.body.entry.ops:
        if member.definition.dialect != "spirv":
            raise error(member.loc, "'spirv.module' can only contain spirv.* ops")
        if isinstance(member, EntryPointOp):
            if (member.fn, member.execution_model) in entry_points:
                raise error(member.loc, "duplicate of a previous EntryPointOp")
            entry_points.add((member.fn, member.execution_model))
        elif isinstance(member, FuncOp):
            _verify_member_function(member)


def _verify_member_function(function: FuncOp) -> None:
    linkage = function.linkage_attributes
    if function.is_external and not (linkage and linkage.body.endswith("<Import>")):
        raise error(
            function.loc,
            "'spirv.module' cannot contain external functions "
            "without 'Import' linkage_attributes (LinkageAttributes)",
        )
    for op in [op for block in function.body.blocks for op in block.ops]:
        if op.definition.dialect != "spirv":
            raise error(op.loc, "functions in 'spirv.module' can only contain spirv.* ops")


class FuncOp(FunctionLike):
    function_control = Attr(enums.FUNCTION_CONTROL)
    linkage_attributes = OptionalAttr(LINKAGE)


FUNC = define(
    "spirv.func", FuncOp, "", traits.ISOLATED, traits.ALLOCATION_SCOPE, s.IN_MODULE, SYMBOL
)
_ELIDED_ATTRS = ("sym_name", "function_type", "function_control")


@FUNC.parser
def parse_func(p: Parser, state: OpState) -> None:
    arguments = functions.parse_signature(p, state)
    state.attrs["function_control"] = parse_case(p, enums.FUNCTION_CONTROL)
    functions.parse_function_body(p, state, arguments, _ELIDED_ATTRS)


@FUNC.printer
def print_func(op: FuncOp, p: Printer) -> str:
    signature = f' {functions.print_signature(op, p)} "{op.function_control.keyword}"'
    return signature + functions.print_function_body(op, p, _ELIDED_ATTRS)


@FUNC.verifier
def verify_func(op: FuncOp) -> None:
    functions.verify_function(op)
    if len(op.function_type.results) > 1:
        raise op.error("cannot have more than one result")


# Global variables


class GlobalVariableOp(Operation):
    type = Attr(c.TYPE_ATTR)
    sym_name = Attr(c.SYMBOL_NAME)
    initializer = OptionalAttr(c.FLAT_SYMBOL_REF)
    location = OptionalAttr(c.I32_ATTR)
    binding = OptionalAttr(c.I32_ATTR)
    descriptor_set = OptionalAttr(c.I32_ATTR)
    built_in = OptionalAttr(c.STRING_ATTR)
    linkage_attributes = OptionalAttr(LINKAGE)


GLOBAL_VARIABLE = define("spirv.GlobalVariable", GlobalVariableOp, "", s.IN_MODULE, SYMBOL)

# Each clause `keyword(a, b)`, and the attributes that it holds.
_CLAUSES = {
    "initializer": ["initializer"],
    "bind": ["descriptor_set", "binding"],
    "built_in": ["built_in"],
}


@GLOBAL_VARIABLE.parser
def parse_global(p: Parser, state: OpState) -> None:
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    for keyword, names in _CLAUSES.items():
        if p.accept(keyword):
            for separator, name in zip("(,", names):
                p.expect(separator)
                state.attrs[name] = p.attribute(I32 if keyword == "bind" else None)
            p.expect(")")
    state.attrs |= p.attr_dict()
    state.attrs["type"] = p.colon_type()


@GLOBAL_VARIABLE.printer
def print_global(op: GlobalVariableOp, p: Printer) -> str:
    text, elided = f" {format_symbol(op.sym_name.value)}", ["sym_name", "type"]
    for keyword, names in _CLAUSES.items():
        values = [op.attrs[name] for name in names if name in op.attrs]
        if len(values) == len(names):
            texts = [str(v.value if isinstance(v, IntegerAttr) else v) for v in values]
            text += f" {keyword}({', '.join(texts)})"
            elided += names
    return f"{text}{p.attr_dict(op.attrs, elided)} : {p.show(op.type)}"


@GLOBAL_VARIABLE.symbol_verifier
def verify_global(op: GlobalVariableOp, symbols: SymbolTables) -> None:
    if not isinstance(op.type, PointerType):
        raise op.error("result must be of a !spv.ptr type")
    if op.type.storage.keyword in ("Generic", "Function"):
        raise op.error(f"storage class cannot be '{op.type.storage.keyword}'")
    initializers = (SpecConstantOp, SpecConstantCompositeOp, GlobalVariableOp)
    if op.initializer and not isinstance(symbols.lookup(op, op.initializer), initializers):
        raise op.error(
            "initializer must be result of a spirv.SpecConstant or spirv.GlobalVariable "
            "or spirv.SpecConstantCompositeOp op"
        )


class AddressOfOp(Operation):
    variable = Attr(c.FLAT_SYMBOL_REF)
    result = Result(s.POINTER)


ADDRESS_OF = define(
    "spirv.mlir.addressof",
    AddressOfOp,
    "$variable attr-dict `:` type($result)",
    traits.PURE,
    s.IN_FUNCTION,
)
ADDRESS_OF.result_names(lambda op: [f"{op.variable.value}_addr"])


@ADDRESS_OF.symbol_verifier
def verify_address(op: AddressOfOp, symbols: SymbolTables) -> None:
    variable = symbols.lookup(op, op.variable)
    if not isinstance(variable, GlobalVariableOp):
        raise op.error("expected spirv.GlobalVariable symbol")
    if op.result.type is not variable.type:
        raise op.error("result type mismatch with the referenced global variable's type")


# Entry points


class EntryPointOp(Operation):
    execution_model = Attr(enums.EXECUTION_MODEL)
    fn = Attr(c.FLAT_SYMBOL_REF)
    interface = Attr(SYMBOL_REFS)


class ExecutionModeOp(Operation):
    fn = Attr(c.FLAT_SYMBOL_REF)
    execution_mode = Attr(enums.EXECUTION_MODE)
    values = Attr(c.I32_ARRAY)


ENTRY_POINT = define("spirv.EntryPoint", EntryPointOp, "", s.IN_MODULE)
EXECUTION_MODE = define("spirv.ExecutionMode", ExecutionModeOp, "", s.IN_MODULE)


@ENTRY_POINT.parser
def parse_entry_point(p: Parser, state: OpState) -> None:
    state.attrs["execution_model"] = parse_case(p, enums.EXECUTION_MODEL)
    function, *interface = map(SymbolRefAttr.get, p.comma_separated(p.symbol_name))
    state.attrs |= {"fn": function, "interface": ArrayAttr.get(interface)}


@ENTRY_POINT.printer
def print_entry_point(op: EntryPointOp, p: Printer) -> str:
    return f' "{op.execution_model.keyword}" {", ".join(map(str, [op.fn, *op.interface.items]))}'


@ENTRY_POINT.symbol_verifier
def verify_entry_point(op: EntryPointOp, symbols: SymbolTables) -> None:
    if not isinstance(op.parent_op, ModuleOp):
        return  # only a SPIR-V module must be whole
    if not isinstance(symbols.lookup(op, op.fn), FuncOp):
        raise error(op.loc, f"function '{op.fn.value}' not found in 'spirv.module'")
    for name in references_in(op.interface):
        if not isinstance(symbols.lookup(op, name), GlobalVariableOp):
            raise error(
                op.loc, f"expected spirv.GlobalVariable symbol reference instead of'{name}'"
            )


@EXECUTION_MODE.parser
def parse_execution_mode(p: Parser, state: OpState) -> None:
    state.attrs["fn"] = SymbolRefAttr.get(p.symbol_name())
    state.attrs["execution_mode"] = parse_case(p, enums.EXECUTION_MODE)
    values = p.comma_separated(lambda: p.attribute(I32)) if p.accept(",") else []
    state.attrs["values"] = ArrayAttr.get(values)


@EXECUTION_MODE.printer
def print_execution_mode(op: ExecutionModeOp, p: Printer) -> str:
    values = "".join([f", {value}" for value in c.integers_in(op.values)])
    return f' {op.fn} "{op.execution_mode.keyword}"{values}'
