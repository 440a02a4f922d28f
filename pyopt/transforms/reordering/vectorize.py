"""Runs consecutive iterations of a loop in the lanes of vectors.

for %i = 0 to %n {                    for %i = 0 to %n step 8 {
  %x = load %a[%i]            ->        %mask = vector.create_mask %n - %i
  store %x * %k, %b[%i]                 %x = vector.transfer_read %a[%i]
}                                       vector.transfer_write %x * broadcast(%k), %b[%i], %mask
                                      }

The iterations that do not fill a vector are masked, as here, or peeled into a scalar loop.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pyopt.analysis.iterations import compares_as_signed
from pyopt.analysis.polyhedral.legality import (
    require_interleavable,
    require_no_carried_values,
    require_parallel,
)
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.loops.zero_trip import keep_non_empty
from pyopt.transforms.reordering.lanes import Lanes
from pyopt.transforms.reordering.magnitudes import Magnitudes
from pyopt.transforms.reordering.reductions import require_reductions
from pyopt.transforms.reordering.widen import Widener

Tail = Literal["peel", "mask"]


class Style(NamedTuple):
    """`tail` is a preference. `like_upstream` gives the ops that mlir-opt does, where it is right.

    `dimensions` say along which dimension of a memref, counted from the last, each dimension of the
    vector must run. -1 is any.
    """

    tail: Tail = "peel"
    dimensions: Sequence[int] = ()
    reductions: bool = True
    like_upstream: bool = False


def vectorize(loop: SequentialLoop, rewriter: Rewriter, shape: Sequence[int], style: Style) -> None:
    """Each further dimension of `shape` is for the loops one level further in."""
    axes = _axes(loop, len(shape))
    if shape[1:]:
        require_no_carried_values(axes)
    elif loop.iter_args and not style.reductions:
        raise NotApplicable("it carries values; vectorize-reductions would allow a reduction")
    reductions = require_reductions(loop)
    lanes = Lanes(axes, rewriter.context, reads_vectors=style.like_upstream)
    if not (lanes.accesses or reductions or style.like_upstream):
        raise NothingToDo("it neither loads nor stores anything that differs between iterations")
    _require_dimensions(lanes, style.dimensions)
    _require_consecutive_lanes(lanes)
    if shape[1:] or style.like_upstream:
        for each in axes:
            require_parallel(each, rewriter.context)
    else:
        require_interleavable(loop, rewriter.context, shape[0], loop.find(SequentialLoop))

    counts = {each: range_builder(each, rewriter).trip_count() for each in axes}
    partial = [each for each, n in counts.items() if n is None or n % shape[axes[each]]]
    rest = None
    if partial and _should_peel(lanes, partial, shape, style.tail, rewriter):
        try:
            rest, _ = range_builder(loop, rewriter).split_groups(shape[0])
            partial = []
        except NotApplicable:
            if _obstacle_to_masks(lanes, partial, shape, rewriter):
                raise
    Widener(lanes, shape, partial, not style.like_upstream, rewriter).widen(reductions)
    for each, axis in axes.items():
        range_builder(each, rewriter).set_step((each.loop_range.constant_step or 0) * shape[axis])
    if rest is not None and counts[loop] is None:
        keep_non_empty([loop, rest], rewriter)


def _axes(root: SequentialLoop, rank: int) -> dict[SequentialLoop, int]:
    axes = {root: 0}
    for loop in root.find(SequentialLoop):
        outer = loop.enclosing(SequentialLoop)
        if outer is not None and axes.get(outer, rank) < rank - 1:
            axes[loop] = axes[outer] + 1
    if rank - 1 not in axes.values():
        raise NothingToDo(f"it is not {rank} loops deep")
    if any((loop.loop_range.constant_step or 0) <= 0 for loop in axes):
        raise NotApplicable("its step is not a positive constant")
    return axes


def _require_dimensions(lanes: Lanes, wanted: Sequence[int]) -> None:
    for access in lanes.accesses.values():
        last = len(access.subscripts.map.results) - 1
        for dimension, from_end in zip(access.along, wanted):
            if dimension is not None and from_end >= 0 and dimension != last - from_end:
                raise NotApplicable(
                    f"its '{access.op.name}' runs along dimension {dimension} of the memref, not "
                    + (f"{last - from_end}" if from_end <= last else f"{from_end} before the last")
                )


def _require_consecutive_lanes(lanes: Lanes) -> None:
    """Cast to `index`, the i8 that follows 127 is -128."""
    for loop in lanes.axes:
        is_narrow = loop.induction_var.type is not INDEX
        if is_narrow and not compares_as_signed(loop.loop_range, lanes.forms.bounds):
            raise NotApplicable("its unsigned bounds may have their top bit set")


def _should_peel(
    lanes: Lanes,
    partial: Sequence[SequentialLoop],
    shape: Sequence[int],
    tail: Tail,
    rewriter: Rewriter,
) -> bool:
    """Refuses if the last vector can be neither masked nor peeled."""
    count = range_builder(lanes.root, rewriter).trip_count()
    can_peel = not shape[1:] and (count is None or count >= shape[0])
    obstacle = _obstacle_to_masks(lanes, partial, shape, rewriter)
    if obstacle and not can_peel:
        raise obstacle
    return can_peel and (tail == "peel" or obstacle is not None)


def _obstacle_to_masks(
    lanes: Lanes, partial: Sequence[SequentialLoop], shape: Sequence[int], rewriter: Rewriter
) -> NotApplicable | None:
    if lanes.hazard:
        return NotApplicable(f"its '{lanes.hazard.name}' may be undefined in the spare lanes")
    magnitudes = Magnitudes(rewriter.context)
    bounds = magnitudes.forms.bounds
    for loop in partial:
        range = loop.loop_range
        if loop.induction_var.type is not INDEX or not compares_as_signed(range, bounds):
            return NotApplicable("only a loop that counts in signed 'index' can be masked")
        # The mask subtracts from each upper bound, of which the loop reaches only the least.
        is_near = magnitudes.is_promised or not range.upper.map.results[1:]
        is_near = is_near or bounds.proves(bounds.of(loop.induction_var) >= 0)
        if not (is_near and magnitudes.has_room(range, shape[lanes.axes[loop]])):
            return magnitudes.overflow()
    return None
