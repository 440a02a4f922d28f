"""Device code apart from the host's: modules, their functions, and compiled binaries."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.common.functions import (
    parse_signature,
    print_signature,
    verify_signature_attrs,
)
from pyopt.dialects.gpu.attributes import ADDRESS_SPACE
from pyopt.dialects.gpu.attributions import (
    SPACES,
    WORKGROUP_COUNT,
    parse_attributions,
    print_attributions,
    split_attributions,
    verify_attributions,
    workgroup_count,
)
from pyopt.dialects.gpu.objects import FIRST_OBJECT, TARGET, ObjectAttr, SelectObjectAttr
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DictionaryAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.effects import Effect
from pyopt.ir.fields import ONE_BLOCK, WRITE, Attr, Body, Operands, OptionalAttr, Result
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import SYMBOL, SYMBOL_TABLE
from pyopt.ir.types import I32, MemRefType
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

KERNEL = "gpu.kernel"

_HANDLER = c.instance(
    SelectObjectAttr, "any attribute with the `OffloadingTranslationAttrTrait` trait."
)
_KNOWN_SIZES = c.DenseArrayOf(
    I32, "i32 dense array attribute with 3 elements (if present)", lambda sizes: len(sizes) == 3
)


def _some(item: c.Constraint[Any], summary: str) -> c.Constraint[ArrayAttr]:
    return c.instance(
        ArrayAttr,
        f"{summary} with at least 1 elements",
        lambda array: bool(array.items) and all(map(item.admits, array.items)),
        ArrayAttr.get,
    )


class ModuleOp(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    targets = OptionalAttr(_some(TARGET, "array of GPU target attributes"))
    handler = OptionalAttr(_HANDLER, "offloadingHandler")
    body = Body(ONE_BLOCK, label="bodyRegion")


# An attribute in a format would take the `{` of the body for the start of a dictionary.
DIRECTIVES["Targets"] = Directive(
    lambda p: p.attribute(), lambda op, p, targets: p.show(targets), lambda p: p.peek()[:1] in "[#"
)
MODULE = define(
    "gpu.module",
    ModuleOp,
    "$sym_name (`<` $handler^ `>`)? (custom<Targets>($targets)^)? attr-dict-with-keyword $body",
    t.ISOLATED,
    t.NO_REGION_ARGUMENTS,
    t.NO_TERMINATOR,
    t.SINGLE_BLOCK,
    t.GRAPH_REGIONS,
    SYMBOL,
    SYMBOL_TABLE,
)


class BinaryOp(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    handler = OptionalAttr(_HANDLER, "offloadingHandler")
    objects = Attr(_some(c.instance(ObjectAttr, ""), "an array of GPU object attributes"))


def _parse_handler(p: Parser) -> Attribute:
    if not p.accept("<"):
        return FIRST_OBJECT
    handler = p.attribute()
    p.expect(">")
    return handler


def _print_handler(op: BinaryOp, p: Printer, handler: Attribute | None) -> str:
    return "" if handler is None or handler is FIRST_OBJECT else f"<{p.show(handler)}>"


DIRECTIVES["OffloadingHandler"] = Directive(_parse_handler, _print_handler)
BINARY = define(
    "gpu.binary",
    BinaryOp,
    "$sym_name custom<OffloadingHandler>($handler) attr-dict $objects",
    SYMBOL,
)


class FuncOp(FunctionLike):
    """The body has an argument for each input, and then one for each attribution."""

    workgroup_attrib_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    private_attrib_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    known_block_size = OptionalAttr(_KNOWN_SIZES)
    known_grid_size = OptionalAttr(_KNOWN_SIZES)
    known_cluster_size = OptionalAttr(_KNOWN_SIZES)

    @property
    def is_kernel(self) -> bool:
        return self.attrs.get(KERNEL) is UNIT

    def attrs_of_argument(self, index: int) -> dict[str, Attribute]:
        return super().attrs_of_argument(index) if index < len(self.function_type.inputs) else {}


FUNC = define(
    "gpu.func",
    FuncOp,
    "",
    t.has_parent("gpu.module"),
    t.ISOLATED,
    t.AFFINE_SCOPE,
    t.ALLOCATION_SCOPE,
    SYMBOL,
)
FUNC.schema.inherent.remove("sym_name")  # MLIR keeps it among the discardable attributes
_ATTRIBUTION_ATTRS = tuple(f"{space}_attrib_attrs" for space in SPACES)
_ELIDED = ("sym_name", "function_type", "arg_attrs", "res_attrs", KERNEL, WORKGROUP_COUNT)


@FUNC.parser
def parse_func(p: Parser, state: OpState) -> None:
    at, arguments = p.pos + 1, parse_signature(p, state)
    if len(arguments) < len(state.attrs["function_type"].inputs):  # type: ignore[attr-defined]
        raise p.error("gpu.func requires named arguments", at)
    declared = [parse_attributions(p, space, allow_attrs=True) for space in SPACES]
    for key, attributions in zip(_ATTRIBUTION_ATTRS, declared):
        arguments += attributions
        if any(argument.attrs for argument in attributions):
            state.attrs[key] = ArrayAttr.get([DictionaryAttr.get(a.attrs) for a in attributions])
    state.attrs[WORKGROUP_COUNT] = IntegerAttr.get(len(declared[0]))
    if p.accept("kernel"):
        state.attrs[KERNEL] = UNIT
    state.attrs = p.keyword_attr_dict() | state.attrs
    state.regions = (p.region(arguments),)


@FUNC.printer
def print_func(op: FuncOp, p: Printer) -> str:
    text = f" {print_signature(op, p)}"
    attributions = split_attributions(op, len(op.function_type.inputs))
    attrs = op.workgroup_attrib_attrs, op.private_attrib_attrs
    text += "".join([print_attributions(p, *each) for each in zip(SPACES, attributions, attrs)])
    text += " kernel" * op.is_kernel + p.keyword_attr_dict(op.attrs, _ELIDED + _ATTRIBUTION_ATTRS)
    return f"{text} {p.region(op.body, args=False)}"


@FUNC.verifier
def verify_func(op: FuncOp) -> None:
    verify_signature_attrs(op)
    inputs = op.function_type.inputs
    if op.is_kernel and op.function_type.results:
        raise op.error("expected void return type for kernel function")
    if op.is_external:
        raise op.error("expected body with at least one block")
    types, needed = op.body.entry.arg_types, len(inputs) + workgroup_count(op)
    if not len(inputs) <= needed <= len(types):
        raise op.error(f"expected at least {needed} arguments to body region")
    for index, (input, type) in enumerate(zip(inputs, types)):
        if input is not type:
            raise op.error(
                f"expected body region argument #{index} to be of type '{input}', got '{type}'"
            )
    verify_attributions(op, len(inputs))


class ReturnOp(Operation):
    values = Operands()


RETURN = define(
    "gpu.return",
    ReturnOp,
    "attr-dict ($values^ `:` type($values))?",
    t.has_parent("gpu.func"),
    t.PURE,
    t.TERMINATOR,
)


@RETURN.verifier
def verify_return(op: ReturnOp) -> None:
    function = op.parent_op
    assert isinstance(function, FuncOp)
    results = function.function_type.results
    if len(results) != len(op.values):
        raise op.error(f"expected {len(results)} result operands").note(
            function.loc, "return type declared here"
        )
    for index, (value, type) in enumerate(zip(op.values, results)):
        if value.type is not type:
            raise op.error(f"unexpected type `'{value.type}'' for operand #{index}")


class DynamicSharedMemoryOp(Operation):
    result = Result(c.shaped(MemRefType, "1D memref", c.I8, lambda m: m.has_rank and m.rank == 1))


DYNAMIC_SHARED_MEMORY = define(
    "gpu.dynamic_shared_memory", DynamicSharedMemoryOp, "attr-dict `:` type($result)", t.PURE
)


@DYNAMIC_SHARED_MEMORY.verifier
def verify_dynamic_shared_memory(op: DynamicSharedMemoryOp) -> None:
    type = op.result.type
    assert isinstance(type, MemRefType)
    if not any(around.has(SYMBOL_TABLE) for around in op.ancestors()):
        raise op.error("must be inside an op with symbol table")
    if type.space is not ADDRESS_SPACE.get("workgroup"):
        raise op.error("address space must be address_space<workgroup>")
    if type.is_static:
        raise op.error("result memref type must be memref<?xi8, #gpu.address_space<workgroup>>")


class PrintfOp(Operation):
    format = Attr(c.STRING_ATTR)
    args = Operands(c.any_of(c.INTEGER, c.INDEX, c.FLOAT))


PRINTF = define("gpu.printf", PrintfOp, "$format attr-dict (`,` $args^ `:` type($args))?")
PRINTF.effects(lambda op: [Effect(WRITE)])
