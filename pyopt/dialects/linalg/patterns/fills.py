"""A tensor that is filled with one value stays so, however it is rearranged."""

from __future__ import annotations

from typing import Final

from pyopt.dialects import linalg, tensor
from pyopt.dialects.affine.compose import folded_apply
from pyopt.dialects.common.reassociation import Reassociating
from pyopt.dialects.common.shape_casts import rebuild, size_of
from pyopt.dialects.common.shapes import static_of, tensor_type
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.ir.affine_expr import dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.patterns import benefit
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

_MOST_INSERTS_PASSED: Final = 64  # or a long chain of them would take quadratic time


def _filled(rewriter: Rewriter, value: Value, dest: Value) -> Value:
    body = bodies.build_body(bodies.FORWARD, [value, dest], {}, rewriter.loc)
    return rewriter.value(linalg.FILL, [value], [dest], result_tensors=[dest.type], region=body)


@tensor.EXTRACT.pattern
@benefit(2)
def extract_from_fill(op: tensor.ExtractOp, rewriter: Rewriter) -> PatternResult:
    """extract fill(x)[i] -> x"""
    fill = op.tensor.defined_by(linalg.FILL)
    return fill.value if fill else None


@linalg.COPY.pattern
@linalg.TRANSPOSE.pattern
def move_of_fill(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """copy(fill(x)) into t -> fill(x) into t, unless the copy converts; and so for transpose"""
    fill, dest = op.operands[0].defined_by(linalg.FILL), op.operands[-1]
    if fill is None or len(op.operands) != 2 or scalar_type(dest) is not fill.value.type:
        return None
    return _filled(rewriter, fill.value, dest)


@linalg.COPY.pattern
def copy_over_fill(op: linalg.CopyOp, rewriter: Rewriter) -> PatternResult:
    """copy(a) into (fill(x) into t) -> copy(a) into t"""
    fill = op.operands[-1].defined_by(linalg.FILL)
    return fill is not None and rewriter.set_operands(op, [*op.operands[:-1], fill.dest])


@linalg.PACK.pattern
def pack_of_fill(op: linalg.PackOp, rewriter: Rewriter) -> PatternResult:
    """pack(fill(x)) into t -> fill(x) into t, if any padding is x too"""
    fill = op.source.defined_by(linalg.FILL)
    if fill is None or op.padding_value not in (None, fill.value) or not op.dest.has_one_use():
        return None
    return _filled(rewriter, fill.value, op.dest)


@tensor.EXPAND_SHAPE.pattern
@tensor.COLLAPSE_SHAPE.pattern
@benefit(2)
def reshape_of_fill(op: Reassociating, rewriter: Rewriter) -> PatternResult:
    """collapse(fill(x) into t) -> fill(x) into collapse(t), and so for expand"""
    fill = op.src.defined_by(linalg.FILL)
    if fill is None:
        return None
    return _filled(
        rewriter, fill.value, rebuild(rewriter, op, op.result_types, src=fill.dest).result
    )


@tensor.CONCAT.pattern
@benefit(2)
def concat_of_fills(op: tensor.ConcatOp, rewriter: Rewriter) -> PatternResult:
    """concat(fill(x) into a, fill(x) into b) -> fill(x) into concat(a, b)"""
    fills = [fill for part in op.inputs if (fill := part.defined_by(linalg.FILL))]
    if len(fills) != len(op.inputs) or len({fill.value for fill in fills}) != 1:
        return None
    joined = rebuild(rewriter, op, op.result_types, inputs=[fill.dest for fill in fills])
    return _filled(rewriter, fills[0].value, joined.result)


@tensor.PAD.pattern
@benefit(2)
def pad_of_fill(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """pad(fill(x)) with x -> fill(x) into empty"""
    fill, type = op.source.defined_by(linalg.FILL), tensor_type(op.result)
    if fill is None or op.uniform_padding is not fill.value:
        return None
    total, sizes = AffineMap.get(3, 0, [dim(0) + dim(1) + dim(2)]), []
    for axis, (low, high) in enumerate(zip(op.mixed_low, op.mixed_high)):
        if type.shape[axis] == DYNAMIC:
            parts = [size_of(rewriter, op.source, axis), low, high]
            sizes.append(rewriter.index(folded_apply(rewriter, total, parts)))
    return _filled(rewriter, fill.value, rewriter.value(tensor.EMPTY, sizes, result=type))


@tensor.INSERT_SLICE.pattern
@benefit(2)
def insert_pad_into_fill(op: tensor.InsertSliceOp, rewriter: Rewriter) -> PatternResult:
    """insert_slice (pad(t) with x) into fill(x) -> insert_slice t into fill(x), further in"""
    pad = op.source.defined_by(tensor.PAD)
    fill = _fill_beneath(op) if pad and not op.dropped_dims else None
    if pad is None or fill is None or pad.uniform_padding is not fill.value:
        return None
    amounts = [constant_int(amount) or 0 for amount in pad.mixed_low + pad.mixed_high]
    strides = static_of(op.mixed_strides)
    if min(amounts, default=0) < 0 or min(strides, default=1) < 1:
        return None
    offsets = [
        folded_apply(rewriter, AffineMap.get(2, 0, [dim(0) * stride + dim(1)]), [low, offset])
        for low, offset, stride in zip(pad.mixed_low, op.mixed_offsets, strides)
    ]
    sizes = [size_of(rewriter, pad.source, axis) for axis in range(len(offsets))]
    # As a number, the offset of an empty `t` might lie past the end, which does not verify.
    slice = Slice(list(map(rewriter.index, offsets)), sizes, op.mixed_strides)
    return rebuild(rewriter, op, op.result_types, source=pad.source, **slice.fields())


def _fill_beneath(op: tensor.InsertSliceOp) -> linalg.FillOp | None:
    """The fill whose elements `op` overwrites, if earlier inserts provably leave those alone."""
    dest = op.dest
    for _ in range(_MOST_INSERTS_PASSED):
        earlier = dest.defined_by(tensor.INSERT_SLICE)
        if earlier is None or not any(map(_are_apart, _spans(op.slice), _spans(earlier.slice))):
            break
        dest = earlier.dest
    return dest.defined_by(linalg.FILL)


def _spans(slice: Slice) -> list[tuple[int, int] | None]:
    """For each dimension, the least and the greatest index, if they are known."""
    spans: list[tuple[int, int] | None] = []
    for offset, size, stride in zip(*map(static_of, slice)):
        last = offset + (size - 1) * stride
        is_known = DYNAMIC not in (offset, size, stride)
        spans.append((min(offset, last), max(offset, last)) if is_known else None)
    return spans


def _are_apart(a: tuple[int, int] | None, b: tuple[int, int] | None) -> bool:
    return a is not None and b is not None and (a[1] < b[0] or b[1] < a[0])
