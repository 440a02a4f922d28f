"""Permutes the loops of a `linalg.generic`.

indexing_maps = [(i, j) -> (i, j), (i, j) -> (i)]    ->    [(j, i) -> (i, j), (j, i) -> (i)]
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import linalg
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured.order import require_order


def interchange(op: linalg.GenericOp, order: Sequence[int], rewriter: Rewriter) -> None:
    """Loop `order[k]` becomes loop `k`."""
    count = op.num_loops()
    if sorted(order) != list(range(count)):
        raise NotApplicable(f"{list(order)} is not a permutation of its {count} loops")
    require_order(op, order, rewriter.context)
    renumbered = AffineMap.selecting(count, [order.index(loop) for loop in range(count)])
    rewriter.update(
        op,
        indexing_maps=ArrayAttr.get([map.compose(renumbered) for map in op.maps()]),
        iterator_types=ArrayAttr.get([op.iterator_types.items[loop] for loop in order]),
    )
    for index in op.region.entry.ops:
        if isinstance(index, linalg.IndexOp):
            rewriter.update(index, dim=order.index(index.dim.value))
