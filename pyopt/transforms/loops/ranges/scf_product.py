"""One `scf.for` range for a nest: the product of the trip counts, and each loop's share of it.

Unless the product is known to fit, a test at run time falls back on the nest as it was.
"""

from __future__ import annotations

from functools import reduce
from math import prod

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import RangeFacts
from pyopt.dialects import affine, arith
from pyopt.dialects.affine.compose import folded_apply
from pyopt.dialects.scf import ForOp, Range
from pyopt.dialects.scf.build import fork
from pyopt.dialects.scf.ranges import (
    build_induction_value,
    build_trip_count,
    constant_trip_count,
)
from pyopt.ir.affine_expr import dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_OVERFLOW
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices
from pyopt.transforms.loops.ranges.builder import Coalesced


def coalesce(band: list[ForOp], rewriter: Rewriter) -> Coalesced:
    outer = band[0]
    bounds = Bounds(rewriter.context.assumptions)
    all_facts = [RangeFacts(loop.range, bounds) for loop in band]
    always_fits = _product_fits(all_facts, rewriter)
    maps = list(map(_induction_map, all_facts))
    rewriter.before(outer)
    normalized = [_normalized(loop, loop is not outer, rewriter) for loop in band]
    counts = [rewriter.index(range.upper) for range in normalized]
    if always_fits:
        total = _product(counts, rewriter)
    else:
        total, overflows = _checked_product(counts, rewriter)
        fork(outer, rewriter, overflows, outer.clone())

    numbers = _delinearize(outer.induction_var, counts, rewriter.before(outer).at_start(outer.body))
    values = [
        build_induction_value(loop.range, number, rewriter)
        if map is None
        else rewriter.index(folded_apply(rewriter, map, [number]))
        for loop, number, map in reversed(list(zip(band, numbers, maps)))
    ]
    rewriter.update(
        outer, lower_bound=normalized[0].lower, upper_bound=total, step=normalized[0].step
    )
    return Coalesced(numbers, values[::-1])


def _product_fits(all_facts: list[RangeFacts], rewriter: Rewriter) -> bool:
    signed = all_facts[0].range._replace(is_unsigned=False)
    if signed.type is INDEX and rewriter.context.assumes(NO_OVERFLOW):
        return True
    return prod(facts.most_iterations() for facts in all_facts) <= signed.limit


def _induction_map(facts: RangeFacts) -> AffineMap | None:
    """From an iteration's number to its induction variable, if affine and free of overflow."""
    range = facts.range
    lower, step = range.number(range.lower), range.number(range.step)
    if range.type is not INDEX or range.is_unsigned or lower is None or step is None:
        return None
    assert facts.upper is not None
    is_exact = lower >= 0 or facts.fits(facts.upper - lower)
    return AffineMap.get(1, 0, [dim(0) * step + lower]) if is_exact else None


def _normalized(loop: ForOp, may_be_skipped: bool, rewriter: Rewriter) -> Range:
    """From 0 to the loop's trip count."""
    range, type = loop.range, loop.range.type
    known = constant_trip_count(range)
    if known is not None:
        count = rewriter.constant(known, type)
    else:
        if may_be_skipped and range.number(loop.step) is None:
            # A step of 0 is harmless in a loop that is never reached, but not as a divisor.
            range = range._replace(
                step=rewriter.value(arith.MAXUI, loop.step, rewriter.constant(1, type))
            )
        count = build_trip_count(range, rewriter)
    return Range(rewriter.constant(0, type), count, rewriter.constant(1, type))


def _product(counts: list[Value], rewriter: Rewriter) -> Value:
    numbers = [constant_int(count) for count in counts]
    if counts[0].type is INDEX and None not in numbers:
        return rewriter.constant(prod(number or 0 for number in numbers))
    return reduce(lambda a, b: rewriter.value(arith.MULI, a, b), counts)


def _checked_product(counts: list[Value], rewriter: Rewriter) -> tuple[Value, Value]:
    """The product of unsigned counts, and whether it exceeds the signed range."""
    total, zero = counts[0], rewriter.constant(0, counts[0].type)
    faults = []
    for count in counts[1:]:
        total, high = rewriter.create(arith.MULUI_EXTENDED, total, count).results
        faults.append(rewriter.value(arith.CMPI, high, zero, predicate="ne"))
    faults.append(rewriter.value(arith.CMPI, total, zero, predicate="slt"))
    return total, reduce(lambda a, b: rewriter.value(arith.ORI, a, b), faults)


def _delinearize(linear: Value, counts: list[Value], rewriter: Rewriter) -> list[Value]:
    """Each loop's iteration number."""
    if linear.type is INDEX:
        values, static = split_indices([_as_size(count) for count in counts])
        return rewriter.create(
            affine.DELINEARIZE_INDEX,
            linear,
            values,
            static_basis=static,
            multi_index=[INDEX] * len(counts),
        ).results
    numbers = []
    for count in reversed(counts[1:]):
        numbers.append(rewriter.value(arith.REMSI, linear, count))
        linear = rewriter.value(arith.DIVSI, linear, count)
    return [linear, *reversed(numbers)]


def _as_size(count: Value) -> Index:
    """A basis holds only positive numbers."""
    number = constant_int(count) or 0
    return number if number > 0 else count
