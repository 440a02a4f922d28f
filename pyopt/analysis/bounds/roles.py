"""What follows from an op's role, whichever dialect it is in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.analysis.bounds.linear import Dim, Linear, Quantity, value_of
from pyopt.dialects.common.reassociation import Collapsing
from pyopt.dialects.common.shapes import DimLike, Sized
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import DestinationStyle

if TYPE_CHECKING:
    from pyopt.analysis.bounds.analysis import Bounds, Knowledge


def facts_by_role(op: Operation, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if value_of(quantity).op is not op:
        return None
    if isinstance(op, DimLike):
        position = op.dimension
        return [Linear.of(quantity) >= 0] if position is None else bounds.dim(op.source, position)
    if not isinstance(quantity, Dim):
        return None
    if isinstance(op, Sized):
        return bounds.of(op.result_sizes[quantity.position])
    if isinstance(op, DestinationStyle):
        destinations = op.destinations  # without a name, mypyc frees the list before it indexes it
        return bounds.dim(destinations[quantity.value.index], quantity.position)
    if isinstance(op, Collapsing):
        size = Linear.of(1)
        for position in op.groups[quantity.position]:
            size *= bounds.dim(op.operands[0], position)
        return size
    return None
