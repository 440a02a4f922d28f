"""The elements that an op accesses, as a box (a range per dimension) in the underlying memref."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple

from pyopt.analysis.accesses.index_forms import IndexForms
from pyopt.analysis.bounds import Linear
from pyopt.dialects.common.shapes import shaped_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.dialects import Interface
from pyopt.ir.types import Type, VectorType

_OP_MODULES: Final = "pyopt.analysis.accesses.ops.{}"


class Side(NamedTuple):
    """`extent` consecutive subscripts from `start`. An extent of None has no known end."""

    start: Linear
    extent: int | None = 1


class Box(NamedTuple):
    """A side for each dimension of `base`. If `is_partial`, some elements may be left out."""

    base: Value
    sides: tuple[Side, ...]
    is_partial: bool = False

    @property
    def is_one_element(self) -> bool:
        return all(side.extent == 1 for side in self.sides)


# For an op that accesses one memref.
ACCESS: Final[Interface[Callable[[Any, IndexForms], Box]]] = Interface(_OP_MODULES)
# For a view: a box of its result in the coordinates of its source, or None if that is no box.
VIEW: Final[Interface[Callable[[Any, Box, IndexForms], Box | None]]] = Interface(_OP_MODULES)


def box_of(op: Operation, forms: IndexForms) -> Box | None:
    implementation = ACCESS.of(op)
    return None if implementation is None else _through_views(implementation(op, forms), forms)


def whole(memref: Value, forms: IndexForms) -> Box:
    """The box of an access that may touch any element of `memref`."""
    type = shaped_type(memref)
    if not type.has_rank:
        return Box(memref, (), is_partial=True)
    sides = tuple(Side(Linear.of(0), size if size > 0 else None) for size in type.shape)
    return _through_views(Box(memref, sides, is_partial=True), forms)


def vector_box(memref: Value, starts: Sequence[Linear], moved: Type) -> Box:
    """For a load or store of one element, or of a vector that runs along the last dimensions."""
    extents: list[int | None] = [1] * len(starts)
    if isinstance(moved, VectorType) and moved is not shaped_type(memref).element:
        lanes = [None if is_scalable else n for n, is_scalable in zip(moved.shape, moved.scalable)]
        extents = [*extents, *lanes][len(lanes) :]
    return Box(memref, tuple(map(Side, starts, extents)), is_partial=None in extents)


def _through_views(box: Box, forms: IndexForms) -> Box:
    seen: set[Value] = set()  # in a graph region, views may form a cycle
    while (view := box.base.op) is not None and box.base not in seen:
        seen.add(box.base)
        implementation = VIEW.of(view)
        in_source = implementation(view, box, forms) if implementation else None
        if in_source is None:
            break
        box = in_source
    return box
