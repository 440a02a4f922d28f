"""What folds and patterns can tell about a vector from the ops that define it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.dialects import ub
from pyopt.dialects.vector.common import dims_of, vector_type
from pyopt.dialects.vector.lanes import MAX_LISTED_LANES
from pyopt.dialects.vector.masks import CONSTANT_MASK, CREATE_MASK
from pyopt.dialects.vector.positions import ExtractOp, InsertOp, part_type
from pyopt.dialects.vector.shapes import BROADCAST, SHAPE_CAST
from pyopt.ir.attributes import Attribute
from pyopt.ir.constants import constant_int, constant_of, uniform_int
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr, raw_scalar
from pyopt.ir.types import VectorType
from pyopt.syntax.index_lists import Index, split_indices

# A constant larger than this is not copied if the original may stay as well.
MAX_COPIED_LANES: Final = 256


# Constants


def dense_of(value: Value) -> DenseElementsAttr | None:
    attr = constant_of(value)
    return attr if isinstance(attr, DenseElementsAttr) else None


def splat_or_poison(value: Value, type: VectorType) -> Attribute | None:
    """`value` in another shape, if it is a constant whose elements are all alike."""
    attr = constant_of(value)
    if isinstance(attr, (IntegerAttr, FloatAttr)):
        return DenseElementsAttr.splat(type, attr)
    if isinstance(attr, DenseElementsAttr) and attr.is_splat:
        return attr.reshaped(type)
    return attr if ub.is_poison(value) else None


def scalars_of(value: Value) -> list[int] | None:
    """Each raw element of a constant scalar or fixed-length vector."""
    attr = constant_of(value)
    if isinstance(attr, (IntegerAttr, FloatAttr)):
        return [raw_scalar(attr)]
    if not isinstance(attr, DenseElementsAttr) or vector_type(value).is_scalable:
        return None
    if not attr.is_splat:
        return attr.scalars()
    return attr.scalars() * attr.type.size if attr.type.size <= MAX_LISTED_LANES else None


def overwritten(dest: Value, lanes: Sequence[int], value: Value) -> DenseElementsAttr | None:
    """The constant `dest` with the constant `value` in these lanes."""
    new = scalars_of(value)
    scalars = scalars_of(dest) if new is not None else None
    if scalars is None or new is None:
        return None
    for lane, scalar in zip(lanes, new):
        scalars[lane] = scalar
    return DenseElementsAttr.of_scalars(dest.type, scalars)


def uniform_mask(mask: Value) -> bool | None:
    """True if every lane is known to be set, False if none is."""
    if (bit := uniform_int(mask)) is not None:
        return bit != 0
    if constant := mask.defined_by(CONSTANT_MASK):
        sizes = constant.mask_dim_sizes.values
        if 0 in sizes:
            return False
        return all(size == whole for size, whole in zip(sizes, vector_type(mask).shape)) or None
    if created := mask.defined_by(CREATE_MASK):
        bounds = [constant_int(size) for size in created.sizes]
        if any(bound is not None and bound <= 0 for bound in bounds):
            return False
    return None


# Broadcasts


def broadcast_source(value: Value) -> Value | None:
    """What `value` is a broadcast of, counting a shape cast that only adds leading dimensions."""
    if broadcast := value.defined_by(BROADCAST):
        return broadcast.source
    if cast := value.defined_by(SHAPE_CAST):
        added = vector_type(value).rank - vector_type(cast.source).rank
        if added >= 0 and dims_of(value.type)[added:] == dims_of(cast.source.type):
            return cast.source
    return None


def splatted_scalar(*values: Value) -> Value | None:
    """The scalar that each value is, or is a broadcast of."""
    first, *others = [broadcast_source(value) or value for value in values]
    is_shared = all(other is first for other in others)
    return first if is_shared and not isinstance(first.type, VectorType) else None


# Positions


def fits_position(op: ExtractOp | InsertOp) -> bool:
    """Whether the part has the very type that the position selects; the verifier asks less."""
    if isinstance(op, ExtractOp):
        whole, part = op.source, op.result
    else:
        whole, part = op.dest, op.value_to_store
    return part.type is part_type(vector_type(whole), len(op.static_position.values))


def known_position(op: ExtractOp | InsertOp) -> list[int] | None:
    """The position, if no index is dynamic or poison."""
    position = op.static_position.values
    return list(position) if min(position, default=0) >= 0 and fits_position(op) else None


def position_fields(position: Sequence[Index]) -> dict[str, Any]:
    """The fields of an `extract` or `insert` at that position."""
    dynamic, static = split_indices(position)
    return {"dynamic_position": dynamic, "static_position": static}
