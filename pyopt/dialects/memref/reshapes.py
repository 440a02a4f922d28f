"""Views that hold the same elements in the same order, in another shape."""

from __future__ import annotations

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
    RESHAPE_FORMAT,
    SHAPE_ELEMENT,
    check_shape_operand,
    has_identity_layout,
    memref_type,
)
from pyopt.dialects.memref.view_types import STRIDED_MEMREF, collapsed_type, expanded_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.definition import define
from pyopt.ir.fields import READ, Operand, Result
from pyopt.ir.interfaces import ViewLike
from pyopt.ir.types import DYNAMIC, MemRefType


class ExpandShapeOp(Expanding, ViewLike):
    src = Operand(STRIDED_MEMREF)
    result = Result(STRIDED_MEMREF)


class CollapseShapeOp(Collapsing, ViewLike):
    src = Operand(STRIDED_MEMREF)
    result = Result(STRIDED_MEMREF)


EXPAND_SHAPE = define(
    "memref.expand_shape",
    ExpandShapeOp,
    EXPAND_FORMAT,
    traits.PURE,
    traits.Named("expand_shape"),
    traits.NoPoisonIf(has_static_shapes),
)
COLLAPSE_SHAPE = define(
    "memref.collapse_shape",
    CollapseShapeOp,
    COLLAPSE_FORMAT,
    traits.PURE,
    traits.Named("collapse_shape"),
    traits.NoPoisonIf(has_static_shapes),
)


@EXPAND_SHAPE.type_verifier
def verify_expand_shape(op: ExpandShapeOp) -> None:
    source, result = memref_type(op.src), memref_type(op.result)
    _check_groups(op, "an expansion", ">")
    expected = expanded_type(source, result.shape, op.groups)
    if expected is not result:
        raise op.error(f"expected expanded type to be '{expected}' but found '{result}'")
    check_output_shape(op, "bounds")
    for dim, (size, given) in enumerate(zip(result.shape, op.static_output_shape.values)):
        if size not in (DYNAMIC, given):
            raise op.error(f"invalid output shape provided at pos {dim}")


@COLLAPSE_SHAPE.type_verifier
def verify_collapse_shape(op: CollapseShapeOp) -> None:
    _check_groups(op, "a collapse", "<")
    expected = collapsed_type(memref_type(op.src), op.groups)
    if expected is None:
        raise op.error("invalid source layout map or collapsing non-contiguous dims")
    if expected is not op.result.type:
        raise op.error(f"expected collapsed type to be '{expected}' but found '{op.result.type}'")


def _check_groups(op: Reassociating, action: str, wrong_order: str) -> None:
    collapsed, expanded, groups = op.collapsed_type.shape, op.expanded_type.shape, op.groups
    if len(collapsed) > len(expanded):
        source, result = memref_type(op.src).rank, memref_type(op.result).rank
        raise op.error(
            f"has source rank {source} and result rank {result}. "
            f"This is not {action} ({source} {wrong_order} {result})."
        )
    if len(groups) != len(collapsed):
        raise op.error(
            f"invalid number of reassociation groups: found {len(groups)}, "
            f"expected {len(collapsed)}"
        )
    covered = 0
    for position, group in enumerate(groups):
        for dim in group:
            if dim != covered:
                raise op.error("reassociation indices must be contiguous")
            if dim >= len(expanded):
                raise op.error(f"reassociation index {dim} is out of bounds")
            covered += 1
        _check_group_size(op, position, group)
    if not collapsed and any(size != 1 for size in expanded):
        raise op.error("rank 0 memrefs can only be extended/collapsed with/from ones")
    if collapsed and covered != len(expanded):
        raise op.error(
            f"expanded rank ({len(expanded)}) inconsistent with "
            f"number of reassociation indices ({covered})"
        )
    if not all(groups):
        raise op.error("reassociation indices must not be empty")


def _check_group_size(op: Reassociating, position: int, group: list[int]) -> None:
    size = op.collapsed_type.shape[position]
    [expected] = collapse_shape(op.expanded_type.shape, [group])
    if (size == DYNAMIC) != (expected == DYNAMIC):
        raise op.error(
            f"collapsed dim ({position}) must be dynamic "
            "if and only if reassociation group is dynamic"
        )
    if size != expected:
        raise op.error(
            f"collapsed dim size ({size}) must equal reassociation group size ({expected})"
        )


class ReshapeOp(ViewLike):
    source = Operand(c.RANKED_OR_UNRANKED_MEMREF)
    shape = Operand(c.shaped(MemRefType, "1D memref", SHAPE_ELEMENT, lambda t: t.rank == 1), READ)
    result = Result(c.RANKED_OR_UNRANKED_MEMREF)


RESHAPE = define("memref.reshape", ReshapeOp, RESHAPE_FORMAT, traits.Named("reshape"))


@RESHAPE.type_verifier
def verify_reshape(op: ReshapeOp) -> None:
    source, result = memref_type(op.source), memref_type(op.result)
    if source.element is not result.element:
        raise op.error("element types of source and destination memref types should be the same")
    for role, type in [("source", source), ("result", result)]:
        if not has_identity_layout(type):
            raise op.error(f"{role} memref type should have identity affine map")
    check_shape_operand(op, op.shape, "memref")
