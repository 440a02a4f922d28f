"""The vector, linalg and reshaping ops whose syntax has changed, each with its upgrade."""

from __future__ import annotations

from math import prod
from typing import Any

from pyopt.dialects import arith, linalg, memref, tensor, vector
from pyopt.dialects.common.reassociation import COLLAPSE_FORMAT, Reassociating
from pyopt.dialects.common.shapes import shaped_type
from pyopt.dialects.legacy.names import define_old, upgrades
from pyopt.dialects.linalg.bodies import CONVERT, FORWARD, Formula, build_body
from pyopt.dialects.vector.positions import part_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.fields import (
    Attr,
    Operand,
    Operands,
    OptionalOperand,
    OptionalResult,
    Result,
)
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import (
    DYNAMIC,
    INDEX,
    FloatType,
    MemRefType,
    TensorType,
    Type,
    VectorType,
    element_type,
)
from pyopt.rewrite.builder import Builder, O

# Vectors


class ExtractOp(Operation):
    source = Operand(c.VECTOR)
    position = Attr(c.array_of(c.instance(IntegerAttr, "integer"), "integer array attribute"))
    result = Result()


EXTRACT = define_old("vector.extract", ExtractOp, "$source $position attr-dict `:` type($source)")


@EXTRACT.result_types
def infer_part(op: ExtractOp) -> list[Type]:
    assert isinstance(op.source.type, VectorType)
    return [part_type(op.source.type, len(op.position.items))]


@upgrades(EXTRACT)
def upgrade_extract(op: ExtractOp, builder: Builder) -> Operation:
    position = c.integers_in(op.position)
    return builder.create(
        vector.EXTRACT, op.source, static_position=position, result=op.result.type
    )


class ElementOp(Operation):
    source = Operand(c.VECTOR)
    position = Operand(c.SIGNLESS_INTEGER_OR_INDEX)
    result = Result()


class InsertElementOp(ElementOp):
    scalar = Operand()


_ELEMENT = "$source `[` $position `:` type($position) `]` attr-dict `:` type($source)"
_HOLDS = "the scalar is an element of the vector"
EXTRACT_ELEMENT = define_old(
    "vector.extractelement",
    ElementOp,
    _ELEMENT,
    traits.type_follows("result", "source", element_type, _HOLDS),
)
INSERT_ELEMENT = define_old(
    "vector.insertelement",
    InsertElementOp,
    f"$scalar `,` {_ELEMENT}",
    traits.type_follows("scalar", "source", element_type, _HOLDS),
    traits.all_types_match("source", "result"),
)


@upgrades(EXTRACT_ELEMENT, INSERT_ELEMENT)
def upgrade_element(op: ElementOp, builder: Builder) -> Operation:
    index = op.position
    if index.type is not INDEX:
        index = builder.value(arith.INDEX_CAST, index, result=INDEX)
    fields = {"dynamic_position": index, "static_position": [DYNAMIC], "result": op.result.type}
    if isinstance(op, InsertElementOp):
        return builder.create(vector.INSERT, op.scalar, op.source, **fields)
    return builder.create(vector.EXTRACT, op.source, **fields)


class ReductionOp(Operation):
    kind = Attr(c.STRING_ATTR)
    source = Operand(c.VECTOR)
    acc = OptionalOperand()
    result = Result()


REDUCTION = define_old(
    "vector.reduction",
    ReductionOp,
    "$kind `,` $source (`,` $acc^)? attr-dict `:` type($source) `into` type($result)",
    traits.all_types_match("acc", "result"),
)


@upgrades(REDUCTION)
def upgrade_reduction(op: ReductionOp, builder: Builder) -> Operation:
    kind = op.kind.value
    if kind in ("min", "max", "minf", "maxf"):
        kind = kind[:3] + ("numf" if isinstance(op.result.type, FloatType) else "si")
    if kind not in vector.COMBINING_KIND.keywords.numbers:
        raise op.error(f"unknown reduction kind: {kind}")
    return builder.create(vector.REDUCTION, op.source, op.acc, kind=kind, dest=op.result.type)


# Linalg before `ins` and `outs`


class PairOp(Operation):
    first = Operand()
    second = Operand()
    updated = OptionalResult(c.RANKED_TENSOR)


_PAIR = (
    "`(` $first `,` $second `)` attr-dict `:` type($first) `,` type($second) "
    "(`->` type($updated)^)?"
)
FILL = define_old("linalg.fill", PairOp, _PAIR)
COPY = define_old("linalg.copy", PairOp, _PAIR)


@upgrades(FILL)
def upgrade_fill(op: PairOp, builder: Builder) -> Operation:
    """The value came second at first, and first later."""
    is_value_first = isinstance(op.second.type, (MemRefType, TensorType))
    operands = op.operands if is_value_first else op.operands[::-1]
    return _structured(op, builder, linalg.FILL, FORWARD, operands)


@upgrades(COPY)
def upgrade_copy(op: PairOp, builder: Builder) -> Operation:
    if op.attrs.keys() & {"inputPermutation", "outputPermutation"}:
        raise op.error("with a permutation cannot be upgraded; write it as a linalg.generic")
    return _structured(op, builder, linalg.COPY, CONVERT, op.operands)


def _structured(
    op: PairOp, builder: Builder, today: OpDef[O], formula: Formula, operands: list[Value]
) -> O:
    body = build_body(formula, operands, {}, op.loc)
    return builder.create(today, *operands, result_tensors=op.result_types, region=body)


class InitTensorOp(Operation):
    sizes = Operands(c.INDEX)
    static_sizes = Attr(c.ANY_ATTR)
    result = Result(c.RANKED_TENSOR)


INIT_TENSOR = define_old(
    "linalg.init_tensor",
    InitTensorOp,
    "custom<DynamicIndexList>($sizes, $static_sizes) attr-dict `:` type($result)",
)


@upgrades(INIT_TENSOR)
def upgrade_init_tensor(op: InitTensorOp, builder: Builder) -> Operation:
    return builder.create(tensor.EMPTY, op.sizes, result=op.result.type)


# Reshapes


EXPAND_SHAPE = define_old(
    "memref.expand_shape tensor.expand_shape linalg.tensor_expand_shape",
    Reassociating,
    COLLAPSE_FORMAT,
    src=c.SHAPED,
    result=c.SHAPED,
)


@upgrades(EXPAND_SHAPE)
def upgrade_expand_shape(op: Reassociating, builder: Builder) -> Operation:
    """A group had at most one dynamic size, which is what its static sizes leave."""
    shape = shaped_type(op.result).shape
    is_memref = isinstance(op.src.type, MemRefType)
    sizes: list[Value] = []
    for axis, group in enumerate(op.groups):
        parts = [size for position, size in enumerate(shape) if position in group]
        if parts.count(DYNAMIC) > 1:
            raise op.error(f"invalid to expand dimension {axis} into multiple dynamic dims")
        if DYNAMIC in parts:
            parts.remove(DYNAMIC)
            dim: OpDef[Any] = memref.DIM if is_memref else tensor.DIM
            whole = builder.value(dim, op.src, builder.constant(axis))
            sizes.append(builder.value(arith.DIVUI, whole, builder.constant(prod(parts))))
    fields = {"reassociation": op.reassociation, "static_output_shape": shape}
    if is_memref:
        return builder.create(memref.EXPAND_SHAPE, op.src, sizes, result=op.result.type, **fields)
    return builder.create(tensor.EXPAND_SHAPE, op.src, sizes, result=op.result.type, **fields)
