"""Which structured ops can be vectorized, and what the vector code must then guard against."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import Final

from pyopt.dialects import affine, arith, linalg, tensor
from pyopt.dialects.linalg.structured import shape_of
from pyopt.dialects.vector.common import Dim
from pyopt.dialects.vector.lanes import lane_of
from pyopt.ir import traits
from pyopt.ir.affine_expr import constant_value
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_effect_free, is_speculatable
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, IntegralType, ShapedType
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.structured import order
from pyopt.transforms.structured.vectorization.space import (
    Options,
    require_vector_elements,
)

# A window (a subscript like `i + k`) is read by a shuffle with a mask entry per iteration.
_MOST_SHUFFLED_LANES: Final = 4096


def has_plain_subscripts(map: AffineMap) -> bool:
    """Whether each result is a distinct dimension or 0."""
    loops = [loop for loop in map.dim_positions() if loop is not None]
    zeros = [result for result in map.results if constant_value(result) == 0]
    return len({*loops}) + len(zeros) == len(map.results)


def require_maps(op: linalg.StructuredOp, dims: list[Dim]) -> None:
    extents = op.loop_sizes()
    for position, (operand, map) in enumerate(zip(op.operands, op.maps())):
        if has_plain_subscripts(map):
            continue
        if position >= len(op.ins):
            raise NotApplicable(f"output {map.format_body()} is not indexed by distinct loops")
        if dims != [(extent, False) for extent in extents] or DYNAMIC in shape_of(operand):
            raise NotApplicable(f"the window {map.format_body()} needs static sizes and no mask")
        if max(prod(extents), prod(shape_of(operand))) > _MOST_SHUFFLED_LANES:
            raise NotApplicable(
                f"a window of more than {_MOST_SHUFFLED_LANES} lanes must be tiled first"
            )
        if window_lanes(map, extents, shape_of(operand)) is None:
            raise NotApplicable(f"the window {map.format_body()} goes out of bounds")
    for output, map in enumerate(op.maps()[len(op.ins) :]):
        is_reduced = not {*map.dim_positions()} >= {*range(len(dims))}
        if is_reduced and order.reduction_into(op, output) is None:
            raise NotApplicable(
                f"output #{output} is not combined by one op that a vector can reduce with"
            )


def window_lanes(map: AffineMap, extents: list[int], shape: tuple[int, ...]) -> list[int] | None:
    """For each iteration, the position in row-major order of the element that it reads."""
    lanes: list[int] = []
    for point in product(*[range(extent) for extent in extents]):
        at = [
            index
            for index, size in zip(map.evaluate(point), shape)
            if index is not None and 0 <= index < size
        ]
        if len(at) < len(shape):
            return None
        lanes.append(lane_of(at, shape))
    return lanes


def varying_ops(op: linalg.StructuredOp) -> set[Operation]:
    """The ops of the body whose results may differ from one iteration to another."""
    varying = {
        arg
        for arg, value in zip(op.region.entry.args, op.operands)
        if isinstance(value.type, ShapedType)
    }
    found: set[Operation] = set()
    for inner in op.region.entry.ops[:-1]:
        if (
            isinstance(inner, linalg.IndexOp)
            or inner.regions
            or varying.intersection(inner.operands)
        ):
            found.add(inner)
            varying.update(inner.results)
    return found


def require_body(op: linalg.StructuredOp, options: Options, is_masked: bool) -> None:
    varying = varying_ops(op)
    for inner in op.region.entry.ops[:-1]:
        if not is_effect_free(inner):
            raise NotApplicable(f"'{inner.name}' has effects")
        if (
            inner not in varying
            or isinstance(inner, linalg.IndexOp)
            or inner.definition is affine.APPLY
        ):
            continue
        require_vector_elements(inner.result_types)
        if isinstance(inner, tensor.ExtractOp):
            if len(inner.indices) > 1 and not options.gathers:
                raise NotApplicable(
                    "a 'tensor.extract' with several indices needs vectorize_nd_extract"
                )
            if inner.tensor.op in varying:
                raise NotApplicable("each iteration extracts from another tensor")
            continue
        if not inner.has(traits.ELEMENTWISE):
            raise NotApplicable(f"'{inner.name}' does not work on vectors")
        require_vector_elements(inner.operand_types)
        if is_masked and not is_speculatable(inner) and not _is_safe_with_divisor_one(inner):
            raise NotApplicable(f"'{inner.name}' may be undefined in the lanes that are masked off")


def _is_safe_with_divisor_one(op: Operation) -> bool:
    """Whether, like a division, it cannot fail if its last operand is 1."""
    type = op.operands[-1].type
    if not isinstance(type, IntegralType):
        return False
    one = arith.CONSTANT.build(op.loc, value=IntegerAttr.get(1, type), result=type)
    trial = op.clone({op.operands[-1]: one.result})
    is_defined = is_speculatable(trial)
    trial.erase()
    return is_defined


def faults_when_empty(op: linalg.StructuredOp) -> bool:
    """Whether the vector code may be undefined on an empty iteration space, despite its masks."""
    varying = varying_ops(op)
    for inner in op.region.entry.ops[:-1]:
        if not is_speculatable(inner) and (
            inner not in varying or isinstance(inner, tensor.ExtractOp)
        ):
            return True
    return any(
        loop is None and size in (0, DYNAMIC)
        for operand, map in zip(op.operands, op.maps())
        for loop, size in zip(map.dim_positions(), shape_of(operand))
    )
