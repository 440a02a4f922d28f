"""Whether the slices that a nest of loops takes of a tensor are disjoint, and cover all of it.

    scf.forall (%t) in (%n ceildiv 8) { ... %whole[%t * 8] [min(%n - %t * 8, 8)] ... }

Each loop must step through a dimension of its own, by at least the slice's size.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.analysis.bounds.linear import value_of
from pyopt.dialects import affine, scf
from pyopt.dialects.affine.compose import composed
from pyopt.dialects.common.slices import Slice
from pyopt.ir.core import Value
from pyopt.rewrite.context import Context
from pyopt.syntax.index_lists import Index
from pyopt.transforms.structured.slices import exact_form


class Coverage(NamedTuple):
    is_disjoint: bool
    is_exact: bool  # disjoint, and no element is left out


def coverage(
    loops: Sequence[scf.CountedLoop], slice: Slice, whole: Value, context: Context
) -> Coverage:
    bounds, outermost = Bounds(context.assumptions), loops[0]
    unused = {iv: range for loop in loops for iv, range in zip(loop.induction_vars, loop.ranges)}
    if not slice.has_unit_strides():
        return Coverage(False, False)

    def is_invariant(form: Linear) -> bool:
        return not any(outermost.defines(value_of(quantity)) for quantity in form.quantities())

    if not all(is_invariant(bounds.of(bound)) for range in unused.values() for bound in range[:3]):
        return Coverage(False, False)
    is_exact = True
    for axis, (given_offset, given_size) in enumerate(zip(slice.offsets, slice.sizes)):
        offset, limits = exact_form(given_offset, bounds), _least_of(given_size, bounds)
        extent = bounds.dim(whole, axis)
        # The loops that advance this offset by one slice in each iteration.
        stepping = [
            (iv, size, scale)
            for iv, range in unused.items()
            for size in filter(is_invariant, limits)
            for scale in (Linear.of(1), size)
            if offset == Linear.of(iv) * scale and bounds.of(range.step) * scale == size
        ]
        if not stepping:
            is_exact &= offset.value == 0 and limits == [extent]
            continue
        iv, size, scale = stepping[0]
        range = unused.pop(iv)
        upper = exact_form(range.upper, bounds)
        reaches_end = upper == extent.ceildiv(scale) or bounds.proves(upper * scale >= extent)
        is_exact &= bounds.of(range.lower).value == 0 and not range.is_unsigned and reaches_end
        is_exact &= all(limit in (size, extent - offset) for limit in limits)
    runs_once = all(
        bounds.of(r.upper) - bounds.of(r.lower) == bounds.of(r.step) for r in unused.values()
    )
    return Coverage(runs_once, runs_once and is_exact)


def _least_of(size: Index, bounds: Bounds) -> list[Linear]:
    """The results of the `affine.min` that defines `size`, or else `size` itself."""
    op = size.defined_by(affine.MIN) if isinstance(size, Value) else None
    return bounds.of_map(*composed(op.applied)) if op else [exact_form(size, bounds)]
