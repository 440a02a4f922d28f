"""The accesses of single elements, and the views whose subscripts are affine in their source's."""

from __future__ import annotations

from math import prod

from pyopt.analysis.accesses.box import ACCESS, VIEW, Box, Side
from pyopt.analysis.accesses.index_forms import IndexForms
from pyopt.analysis.bounds import Linear
from pyopt.dialects import memref
from pyopt.dialects.common.reassociation import Reassociating
from pyopt.dialects.common.shapes import shaped_type
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.types import DYNAMIC


@ACCESS.register(memref.LOAD, memref.STORE, memref.ATOMIC_RMW, memref.GENERIC_ATOMIC_RMW)
def element(op: memref.LoadOp, forms: IndexForms) -> Box:
    return Box(op.memref, tuple(Side(forms.subscript(index)) for index in op.indices))


@VIEW.register(memref.CAST, memref.ASSUME_ALIGNMENT)
def same_subscripts(op: Operation, box: Box, forms: IndexForms) -> Box | None:
    is_ranked = shaped_type(op.operands[0]).has_rank and shaped_type(op.result).has_rank
    return box._replace(base=op.operands[0]) if is_ranked else None


@VIEW.register(memref.SUBVIEW)
def subview(op: memref.SubViewOp, box: Box, forms: IndexForms) -> Box | None:
    inner, dropped = iter(box.sides), op.dropped_dims
    sides: list[Side] = []
    is_partial = box.is_partial
    for dimension, (offset, stride) in enumerate(zip(op.mixed_offsets, op.mixed_strides)):
        start, extent = Side(Linear.of(0)) if dimension in dropped else next(inner)
        step = constant_int(stride)
        if step is None or step <= 0:
            return None
        is_partial |= step > 1 and extent != 1
        reach = None if extent is None else (extent - 1) * step + 1
        sides.append(Side(forms.exact(offset) + start * step, reach))
    return Box(op.source, tuple(sides), is_partial)


@VIEW.register(memref.TRANSPOSE)
def transpose(op: memref.TransposeOp, box: Box, forms: IndexForms) -> Box:
    sides = dict(zip(op.source_dims, box.sides))
    return Box(op.source, tuple(sides[k] for k in sorted(sides)), box.is_partial)


@VIEW.register(memref.EXPAND_SHAPE)
def expand_shape(op: Reassociating, box: Box, forms: IndexForms) -> Box | None:
    strides = _strides_in_groups(op)
    if strides is None or not box.is_one_element:
        return None
    starts = [
        sum((box.sides[k].start * strides[k] for k in group), Linear.of(0)) for group in op.groups
    ]
    return Box(op.src, tuple(map(Side, starts)), box.is_partial)


@VIEW.register(memref.COLLAPSE_SHAPE)
def collapse_shape(op: Reassociating, box: Box, forms: IndexForms) -> Box | None:
    strides, shape = _strides_in_groups(op), op.expanded_type.shape
    if strides is None or not box.is_one_element:
        return None
    starts = [Linear.of(0)] * len(shape)
    for group, (linear, _) in zip(op.groups, box.sides):
        for k in group:
            starts[k] = linear // strides[k] if k == group[0] else linear // strides[k] % shape[k]
    return Box(op.src, tuple(map(Side, starts)), box.is_partial)


def _strides_in_groups(op: Reassociating) -> dict[int, int] | None:
    """For each expanded dimension, its stride within its reassociation group."""
    shape = op.expanded_type.shape
    if any(shape[k] in (DYNAMIC, 0) for group in op.groups for k in group[1:]):
        return None
    return {k: prod(shape[k + 1 : group[-1] + 1]) for group in op.groups for k in group}
