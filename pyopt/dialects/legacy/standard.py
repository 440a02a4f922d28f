"""The ops of the standard dialect whose syntax has changed, each with its upgrade."""

from __future__ import annotations

from pyopt.dialects import arith, bufferization, func, memref, tensor, vector
from pyopt.dialects.common.functions import parse_signature
from pyopt.dialects.legacy.names import define_old, upgrades
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import StringAttr, SymbolRefAttr
from pyopt.ir.core import Operation, Region
from pyopt.ir.fields import (
    Attr,
    Body,
    Operand,
    OptionalAttr,
    OptionalOperand,
    Result,
)
from pyopt.ir.symbols import visibility
from pyopt.ir.types import (
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    element_type,
)
from pyopt.rewrite.builder import Builder
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser

# Functions and constants


class FuncOp(Operation):
    type = Attr(c.FUNCTION_TYPE_ATTR)
    body = Body()


FUNC = define_old("func", FuncOp)


@FUNC.parser
def parse_func(p: Parser, state: OpState) -> None:
    if p.peek() in ("public", "private", "nested"):
        state.attrs["sym_visibility"] = StringAttr.get(p.take())
    arguments = parse_signature(p, state)
    state.attrs["type"] = state.attrs.pop("function_type")
    state.attrs |= p.keyword_attr_dict()
    state.regions = (p.region(arguments) if p.peek() == "{" else Region(),)


@upgrades(FUNC)
def upgrade_func(op: FuncOp, builder: Builder) -> Operation:
    """A declaration could be public."""
    if not op.body.blocks and visibility(op) == "public":
        op.set_attr("sym_visibility", StringAttr.get("private"))
    return builder.create(func.FUNC, function_type=op.type, body=op.body.take())


MODULE_TERMINATOR = define_old("module_terminator", Operation, "attr-dict", traits.TERMINATOR)


@upgrades(MODULE_TERMINATOR)
def upgrade_module_terminator(op: Operation, builder: Builder) -> None:
    """A module's body now simply ends."""


class ConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result()


CONSTANT = define_old("std.constant", ConstantOp)


@CONSTANT.parser
def parse_constant(p: Parser, state: OpState) -> None:
    state.attrs = p.attr_dict()
    value = state.attrs["value"] = p.attribute()
    type = getattr(value, "type", None)
    state.types = [type if isinstance(type, Type) else p.colon_type()]


@upgrades(CONSTANT)
def upgrade_constant(op: ConstantOp, builder: Builder) -> Operation:
    definition = func.CONSTANT if isinstance(op.value, SymbolRefAttr) else arith.CONSTANT
    return builder.insert(definition.create(op.loc, (), op.result_types, {"value": op.value}))


# Ops that took memrefs and tensors alike


class DimOp(Operation):
    source = Operand(c.SHAPED)
    index = OptionalOperand(c.INDEX)
    number = OptionalAttr(c.INDEX_ATTR)
    result = Result(c.INDEX)


DIM = define_old(
    "std.dim memref.dim", DimOp, "$source `,` ($index^) : ($number)? attr-dict `:` type($source)"
)


@upgrades(DIM)
def upgrade_dim(op: DimOp, builder: Builder) -> Operation:
    index = builder.constant(op.number) if op.number else op.index
    if index is None:
        raise op.error("requires an index")
    if isinstance(op.source.type, MemRefType):
        return builder.create(memref.DIM, op.source, index)
    return builder.create(tensor.DIM, op.source, index)


class UnaryOp(Operation):
    source = Operand()
    result = Result()


class RankOp(UnaryOp):
    result = Result(c.INDEX)


RANK = define_old("std.rank", RankOp, "$source attr-dict `:` type($source)")


@upgrades(RANK)
def upgrade_rank(op: UnaryOp, builder: Builder) -> Operation:
    if isinstance(op.source.type, MemRefType):
        return builder.create(memref.RANK, op.source)
    return builder.create(tensor.RANK, op.source)


SPLAT = define_old(
    "std.splat vector.splat",
    UnaryOp,
    "$source attr-dict `:` type($result)",
    traits.type_follows("source", "result", element_type, "operand type matches element type"),
)


@upgrades(SPLAT)
def upgrade_splat(op: UnaryOp, builder: Builder) -> Operation:
    definition = vector.BROADCAST if isinstance(op.result.type, VectorType) else tensor.SPLAT
    return builder.insert(definition.create(op.loc, op.operands, op.result_types))


# Between memrefs and tensors


def _as_tensor(type: Type) -> Type:
    if not isinstance(type, ShapedType):
        return type
    return TensorType.get(type.shape if type.has_rank else None, type.element)


def _tensor_of(target: str, source: str) -> traits.Trait:
    return traits.type_follows(target, source, _as_tensor, "the tensor matches the memref")


TENSOR_LOAD = define_old(
    "std.tensor_load memref.tensor_load",
    UnaryOp,
    "$source attr-dict `:` type($source)",
    _tensor_of("result", "source"),
)


@upgrades(TENSOR_LOAD)
def upgrade_tensor_load(op: UnaryOp, builder: Builder) -> Operation:
    return builder.create(bufferization.TO_TENSOR, op.source, result=op.result.type)


TENSOR_TO_MEMREF = define_old(
    "std.tensor_to_memref memref.buffer_cast",
    UnaryOp,
    "$source attr-dict `:` type($result)",
    _tensor_of("source", "result"),
)


@upgrades(TENSOR_TO_MEMREF)
def upgrade_tensor_to_memref(op: UnaryOp, builder: Builder) -> Operation:
    return builder.create(bufferization.TO_BUFFER, op.source, buffer=op.result.type)


class TensorStoreOp(Operation):
    source = Operand(c.TENSOR)
    dest = Operand(c.RANKED_OR_UNRANKED_MEMREF)


TENSOR_STORE = define_old(
    "std.tensor_store memref.tensor_store",
    TensorStoreOp,
    "$source `,` $dest attr-dict `:` type($dest)",
    _tensor_of("source", "dest"),
)


@upgrades(TENSOR_STORE)
def upgrade_tensor_store(op: TensorStoreOp, builder: Builder) -> Operation:
    return builder.create(
        bufferization.MATERIALIZE_IN_DESTINATION, op.source, op.dest, writable=True
    )
