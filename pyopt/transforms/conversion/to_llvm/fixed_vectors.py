"""Gives scalable vectors a fixed length, for a processor that has no such vectors.

%v = vector.broadcast %x : f32 to vector<[4]xf32>    ->    ... to vector<8xf32>
%n = vector.vscale                                          %n = arith.constant 2 : index
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import integers_in
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import FunctionType, MemRefType, TensorType, Type, VectorType
from pyopt.rewrite.rewriter import Rewriter


def fix_vector_lengths(root: Operation, vscale: int) -> None:
    ops = root.walk()
    values = [value for op in ops for value in _values_of(op)]
    fixed = {type: _fixed(type, vscale) for type in {value.type for value in values}}
    if all(old is new for old, new in fixed.items()) and not any(
        op.name == "vector.vscale" for op in ops
    ):
        return
    for op in ops:
        _fix_op(op, vscale)
    for value in [value for op in root.walk() for value in _values_of(op)]:
        value.type = fixed.get(value.type, value.type)


def _values_of(op: Operation) -> list[Value]:
    return op.results + [a for region in op.regions for block in region.blocks for a in block.args]


def _fixed(type: Type, vscale: int) -> Type:
    if isinstance(type, VectorType):
        return VectorType.get(_scaled(type.shape, type, vscale), type.element)
    if isinstance(type, (MemRefType, TensorType)):
        return type.with_element(_fixed(type.element, vscale))
    if isinstance(type, FunctionType):
        parts = [[_fixed(part, vscale) for part in side] for side in (type.inputs, type.results)]
        return FunctionType.get(*parts)
    return type


def _scaled(sizes: Sequence[int], type: Type, vscale: int) -> list[int]:
    assert isinstance(type, VectorType)
    return [size * vscale if scales else size for size, scales in zip(sizes, type.scalable)]


def _fix_attribute(attr: Attribute, vscale: int) -> Attribute:
    if isinstance(attr, DenseElementsAttr) and attr.is_splat:
        return attr.reshaped(_fixed(attr.type, vscale))
    return _fixed(attr, vscale) if isinstance(attr, Type) else attr


def _fix_op(op: Operation, vscale: int) -> None:
    """Fixes its attributes, while its operands and results still have their scalable types."""
    from pyopt.dialects import vector

    b = Rewriter().before(op)
    op.attrs = {name: _fix_attribute(attr, vscale) for name, attr in op.attrs.items()}
    if op.definition is vector.VSCALE:
        b.replace(op, b.constant(vscale))
    elif isinstance(op, vector.ConstantMaskOp) and op.result.type is not _fixed(
        op.result.type, vscale
    ):
        b.update(op, mask_dim_sizes=_scaled(op.mask_dim_sizes.values, op.result.type, vscale))
    elif isinstance(op, vector.ExtractStridedSliceOp):
        b.update(op, sizes=_scaled(integers_in(op.sizes), op.source.type, vscale))
    elif isinstance(op, (vector.ScalableExtractOp, vector.ScalableInsertOp)):
        is_insert = isinstance(op, vector.ScalableInsertOp)
        part = op.operands[0].type if is_insert else op.result.type
        assert isinstance(part, VectorType)
        fields = {"offsets": _scaled([op.pos.value], part, vscale), "strides": [1]}
        if not is_insert:
            fields["sizes"] = _scaled(part.shape, part, vscale)
        kind: OpDef[Any] = (
            vector.INSERT_STRIDED_SLICE if is_insert else vector.EXTRACT_STRIDED_SLICE
        )
        b.replace(op, b.value(kind, *op.operands, result=op.result.type, **fields))
