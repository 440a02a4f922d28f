"""A tensor's type and shape: asking for them, casting and reshaping."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.common.reassociation import (
    COLLAPSE_FORMAT,
    EXPAND_FORMAT,
    Collapsing,
    Expanding,
    Reassociating,
    check_output_shape,
    collapse_shape,
    has_static_shapes,
)
from pyopt.dialects.common.shapes import (
    CAST_FORMAT,
    DIM_FORMAT,
    RESHAPE_FORMAT,
    SHAPE_ELEMENT,
    DimLike,
    ShapeCast,
    check_shape_operand,
    has_dimension,
    has_dimensions,
    tensor_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Operand, Result
from pyopt.ir.types import DYNAMIC, FloatType, IntegerType, TensorType, bit_width, compatible_shapes


class DimOp(DimLike):
    source = Operand(c.instance(TensorType, "non-0-ranked or unranked tensor", has_dimensions))


DIM = define(
    "tensor.dim", DimOp, DIM_FORMAT, traits.NO_EFFECTS, traits.Named("dim"), traits.NO_POISON
)
DIM.speculatable(has_dimension)


class RankOp(Operation):
    tensor = Operand(c.TENSOR)
    result = Result(c.INDEX)


RANK = define(
    "tensor.rank", RankOp, "$tensor attr-dict `:` type($tensor)", traits.TOTAL, traits.Named("rank")
)


class CastOp(ShapeCast):
    source = Operand(c.TENSOR)
    dest = Result(c.TENSOR)


def can_cast(a: TensorType, b: TensorType) -> bool:
    return a.element is b.element and compatible_shapes(a, b)


CAST = define(
    "tensor.cast",
    CastOp,
    CAST_FORMAT,
    traits.NO_EFFECTS,
    traits.casts(can_cast),
    traits.Named("cast"),
    traits.NO_POISON,
)


@CAST.speculatable
def cannot_fail(op: CastOp) -> bool:
    """A size that a cast adds is a promise, on which patterns rely."""
    source, dest = tensor_type(op.source), tensor_type(op.dest)
    if not source.has_rank:
        return not dest.has_rank
    return all(stated in (known, DYNAMIC) for known, stated in zip(source.shape, dest.shape))


_OF_NUMBERS: Final = c.instance(
    TensorType,
    "tensor of signless integer or unsigned integer or signed integer or floating-point values",
    lambda type: isinstance(type.element, (IntegerType, FloatType)),
)


class BitcastOp(Operation):
    source = Operand(_OF_NUMBERS)
    dest = Result(_OF_NUMBERS)


BITCAST = define(
    "tensor.bitcast",
    BitcastOp,
    CAST_FORMAT,
    traits.TOTAL,
    traits.casts(lambda a, b: bit_width(a) == bit_width(b) and compatible_shapes(a, b)),
)


class ReshapeOp(Operation):
    source = Operand(c.TENSOR)
    shape = Operand(c.shaped(TensorType, "1D tensor", SHAPE_ELEMENT, lambda type: type.rank == 1))
    result = Result(c.TENSOR)


RESHAPE = define("tensor.reshape", ReshapeOp, RESHAPE_FORMAT, traits.PURE, traits.Named("reshape"))


@RESHAPE.type_verifier
def verify_reshape(op: ReshapeOp) -> None:
    source, result = tensor_type(op.source), tensor_type(op.result)
    if source.element is not result.element:
        raise op.error("element types of source and destination tensor types should be the same")
    if source.is_static and result.is_static and source.size != result.size:
        raise op.error("source and destination tensor should have the same number of elements")
    check_shape_operand(op, op.shape, "tensor")


class ExpandShapeOp(Expanding):
    src = Operand(c.TENSOR)
    result = Result(c.TENSOR)


class CollapseShapeOp(Collapsing):
    src = Operand(c.TENSOR)
    result = Result(c.TENSOR)


EXPAND_SHAPE = define(
    "tensor.expand_shape",
    ExpandShapeOp,
    EXPAND_FORMAT,
    traits.PURE,
    traits.Named("expanded"),
    traits.NoPoisonIf(has_static_shapes),
)
COLLAPSE_SHAPE = define(
    "tensor.collapse_shape",
    CollapseShapeOp,
    COLLAPSE_FORMAT,
    traits.PURE,
    traits.Named("collapsed"),
    traits.NoPoisonIf(has_static_shapes),
)


@EXPAND_SHAPE.type_verifier
def verify_output_shape(op: ExpandShapeOp) -> None:
    check_output_shape(op, "dims")


@EXPAND_SHAPE.type_verifier
@COLLAPSE_SHAPE.type_verifier
def verify_reassociation(op: Reassociating) -> None:
    collapsed, expanded = op.collapsed_type, op.expanded_type
    if not all(op.groups):
        raise op.error("reassociation indices must not be empty")
    if expanded.rank < collapsed.rank or not (expanded.has_rank and collapsed.has_rank):
        raise op.error(
            f"expected the expanded type, '{expanded}' to have a higher (or same) rank "
            f"than the collapsed type, '{collapsed}'."
        )
    _check_groups(op)
    if not collapsed.rank and any(size not in (1, DYNAMIC) for size in expanded.shape):
        raise op.error("rank 0 tensors can only be extended/collapsed with/from ones")
    shape = collapse_shape(expanded.shape, op.groups)
    for dim, (size, expected) in enumerate(zip(collapsed.shape, shape)):
        if size != expected:
            reason = (
                "dynamic since one or more of the corresponding dimensions "
                "in the expanded type is dynamic"
                if expected == DYNAMIC
                else f"static value of {expected}"
            )
            raise op.error(f"expected dimension {dim} of collapsed type to be {reason}")
    if collapsed.element is not expanded.element:
        expected_type = TensorType.get(shape, expanded.element)
        raise op.error(f"expected collapsed type to be '{expected_type}', but got '{collapsed}'")


def _check_groups(op: Reassociating) -> None:
    groups, rank = op.groups, op.expanded_type.rank
    if len(groups) != op.collapsed_type.rank:
        raise op.error(
            f"expected collapsed rank ({op.collapsed_type.rank}) to equal "
            f"the number of reassociation maps ({len(groups)})."
        )
    spanned = max([dim + 1 for group in groups for dim in group], default=rank)
    if spanned != rank:
        raise op.error(
            f"expected reassociation map #0 to have size equal to the expanded rank ({rank}), "
            f"but it is  {spanned}."
        )
    start = 0
    for position, group in enumerate(groups):
        if group != list(range(start, start + len(group))):
            raise op.error(f"expected reassociation map #{position} to be valid and contiguous.")
        start += len(group)
