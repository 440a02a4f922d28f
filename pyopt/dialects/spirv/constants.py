"""Constants, undefined values, and the specialization constants that are set at load time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.dialects import ub
from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.types import ArrayType, Composite, member_count, member_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr, SymbolRefAttr, format_symbol
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import define
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Operand, Result
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.symbols import SYMBOL, SymbolTables, references_in
from pyopt.ir.traits import PURE
from pyopt.ir.types import I1, ShapedType, TensorType, Type, VectorType

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer

SYMBOL_REFS = c.array_of(c.SYMBOL_REF, "symbol ref array attribute")


class ConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result(s.ANY)


CONSTANT = define("spirv.Constant", ConstantOp, "", traits.CONSTANT, traits.NO_POISON)


def _own_type(value: Attribute) -> Type | None:
    """The type that a constant has if none is written after it."""
    type = value.type if isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)) else None
    return None if isinstance(type, TensorType) else type


@CONSTANT.parser
def parse_constant(p: Parser, state: OpState) -> None:
    value = state.attrs["value"] = p.attribute()
    state.types = [_own_type(value) or p.colon_type()]


@CONSTANT.printer
def print_constant(op: ConstantOp, p: Printer) -> str:
    type = "" if _own_type(op.value) else f" : {p.show(op.result.type)}"
    return f" {p.show(op.value)}{type}"


@CONSTANT.result_names
def name_constant(op: ConstantOp) -> list[str]:
    value, type = op.value, op.result.type
    if isinstance(value, IntegerAttr):
        return [str(value) if type is I1 else f"cst{value.value}_{type}"]
    if isinstance(type, VectorType):
        return [f"cst_vec_{type.size}x{type.element}"]
    return [f"cst_{type}" if isinstance(value, FloatAttr) else "cst"]


def flattened(type: Type) -> tuple[Type, int]:
    """The scalar of nested arrays and vectors, and how many of it they hold."""
    count = 1
    while isinstance(type, (ArrayType, VectorType)):
        count *= member_count(type) or 0
        type = type.element
    return type, count


def _mismatch(value: Attribute, type: Type) -> str | None:
    """Why `value` is no constant of `type`, if it is none."""
    if isinstance(value, ArrayAttr):
        if not isinstance(type, ArrayType):
            return "must have spirv.array result type for array value"
        if len(value.items) != type.count:
            return f"has {len(value.items)} elements, but its type has {type.count}"
        return next(filter(None, [_mismatch(item, type.element) for item in value.items]), None)
    if not isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)):
        return f"cannot have attribute: {value}"
    if value.type is type:
        return None
    if not isinstance(value.type, ShapedType):
        return f"result type ('{type}') does not match value type ('{value.type}')"
    if not isinstance(type, ArrayType):
        return f"result or element type ('{type}') does not match value type ('{value.type}')"
    scalar, count = flattened(type)
    if scalar is not value.type.element:
        return (
            f"result element type ('{scalar}') does not match "
            f"value element type ('{value.type.element}')"
        )
    if count != value.type.size:
        return (
            f"result number of elements ({count}) does not match "
            f"value number of elements ({value.type.size})"
        )
    return None


@CONSTANT.type_verifier
def verify_constant(op: ConstantOp) -> None:
    if message := _mismatch(op.value, op.result.type):
        raise op.error(message)


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if not s.ANY.admits(type) or _mismatch(attr, type):
        return ub.materialize(attr, type, loc)
    return CONSTANT.build(loc, value=attr, result=type)


MATERIALIZERS["spirv"] = materialize

CONSTANT_REPLICATE = define(
    "spirv.EXT.ConstantCompositeReplicate",
    ConstantOp,
    "` ` `[` $value `]` `:` type($result) attr-dict",
    PURE,
    result=s.COMPOSITE,
)


class UndefOp(Operation):
    result = Result(s.ANY)


UNDEF = define("spirv.Undef", UndefOp, "attr-dict `:` type($result)", PURE)


# Specialization constants


class SpecConstantOp(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    default_value: Attr[IntegerAttr | FloatAttr] = Attr(
        c.Constraint(
            "a bool, integer, or float scalar", lambda a: isinstance(a, (IntegerAttr, FloatAttr))
        )
    )

    @property
    def type(self) -> Type:
        return self.default_value.type


SPEC_CONSTANT = define("spirv.SpecConstant", SpecConstantOp, "", s.IN_MODULE, SYMBOL)


@SPEC_CONSTANT.parser
def parse_spec_constant(p: Parser, state: OpState) -> None:
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    if p.accept("spec_id"):
        p.expect("(")
        state.attrs["spec_id"] = p.attribute()
        p.expect(")")
    p.expect("=")
    state.attrs["default_value"] = p.attribute()


@SPEC_CONSTANT.printer
def print_spec_constant(op: SpecConstantOp, p: Printer) -> str:
    number = op.attrs.get("spec_id")
    spec_id = ""
    if isinstance(number, IntegerAttr):
        spec_id = f" spec_id({number.value})"
        p.mark_printed("spec_id")
    return f" {format_symbol(op.sym_name.value)}{spec_id} = {p.show(op.default_value)}"


@SPEC_CONSTANT.type_verifier
def verify_spec_constant(op: SpecConstantOp) -> None:
    number = op.attrs.get("spec_id")
    if isinstance(number, IntegerAttr) and number.value < 0:
        raise op.error("SpecId cannot be negative")
    if not s.SCALAR.admits(op.type):
        raise op.error("default value bitwidth disallowed")


class SpecConstantCompositeOp(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    constituents = Attr(SYMBOL_REFS)
    type = Attr(s.COMPOSITE)


SPEC_CONSTANT_COMPOSITE = define(
    "spirv.SpecConstantComposite", SpecConstantCompositeOp, "", s.IN_MODULE, SYMBOL
)


@SPEC_CONSTANT_COMPOSITE.parser
def parse_spec_composite(p: Parser, state: OpState) -> None:
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    names = p.delimited("()", p.symbol_name)
    state.attrs["constituents"] = ArrayAttr.get(map(SymbolRefAttr.get, names))
    state.attrs["type"] = p.colon_type()


@SPEC_CONSTANT_COMPOSITE.printer
def print_spec_composite(op: SpecConstantCompositeOp, p: Printer) -> str:
    constituents = ", ".join(map(str, op.constituents.items))
    return f" {format_symbol(op.sym_name.value)} ({constituents}) : {p.show(op.type)}"


def _type_of_spec_constant(op: Operation, name: SymbolRefAttr, symbols: SymbolTables) -> Type:
    constant = symbols.lookup(op, name)
    if not isinstance(constant, (SpecConstantOp, SpecConstantCompositeOp)):
        raise op.error("expected spirv.SpecConstant or spirv.SpecConstantComposite symbol")
    return constant.type


@SPEC_CONSTANT_COMPOSITE.symbol_verifier
def verify_spec_composite(op: SpecConstantCompositeOp, symbols: SymbolTables) -> None:
    type, names = op.type, references_in(op.constituents)
    assert isinstance(type, Composite)
    if len(names) != member_count(type):
        raise op.error(
            f"has incorrect number of operands: expected {member_count(type)}, "
            f"but provided {len(names)}"
        )
    for position, name in enumerate(names):
        expected, found = member_type(type, position), _type_of_spec_constant(op, name, symbols)
        if found is not expected:
            raise op.error(
                f"has incorrect types of operands: expected '{expected}', but provided '{found}'"
            )


class ReferenceOfOp(Operation):
    spec_const = Attr(c.FLAT_SYMBOL_REF)
    result = Result(s.ANY)


REFERENCE_OF = define(
    "spirv.mlir.referenceof", ReferenceOfOp, "$spec_const attr-dict `:` type($result)", PURE
)


@REFERENCE_OF.symbol_verifier
def verify_reference(op: ReferenceOfOp, symbols: SymbolTables) -> None:
    if op.result.type is not _type_of_spec_constant(op, op.spec_const, symbols):
        raise op.error("result type mismatch with the referenced specialization constant's type")


class SpecConstantOperationOp(Operation):
    body = Body(ONE_BLOCK)
    result = Result()


class YieldOp(Operation):
    operand = Operand()


SPEC_CONSTANT_OPERATION = define(
    "spirv.SpecConstantOperation", SpecConstantOperationOp, "", PURE, s.IN_FUNCTION
)
YIELD = define(
    "spirv.mlir.yield",
    YieldOp,
    "attr-dict $operand `:` type($operand)",
    PURE,
    traits.TERMINATOR,
    traits.has_parent(SPEC_CONSTANT_OPERATION.name),
)


@SPEC_CONSTANT_OPERATION.parser
def parse_spec_operation(p: Parser, state: OpState) -> None:
    p.expect("wraps")
    at, wrapped = p.pos, p.operation()
    if len(wrapped.results) != 1:
        raise p.error("expected an op with one result", at)
    block = Block()
    block.insert(wrapped)
    block.insert(YIELD.build(wrapped.loc, wrapped.result))
    state.regions, state.types, state.attrs = (Region(block),), wrapped.result_types, p.attr_dict()


@SPEC_CONSTANT_OPERATION.printer
def print_spec_operation(op: SpecConstantOperationOp, p: Printer) -> str | None:
    if op.body.entry.terminator.attrs:
        return None
    return f" wraps {p.generic_form(op.body.entry.ops[0])}"


@SPEC_CONSTANT_OPERATION.region_verifier
def verify_spec_operation(op: SpecConstantOperationOp) -> None:
    ops = op.body.entry.ops
    if len(ops) != 2 or ops[1].definition is not YIELD:
        raise op.error("expected exactly 2 nested ops")
    for operand in ops[0].operands:
        if not isinstance(operand.op, (ConstantOp, ReferenceOfOp, SpecConstantOperationOp)):
            raise op.error("invalid operand, must be defined by a constant operation")
