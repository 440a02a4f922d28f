"""Coalesces a perfect nest of `scf.for` into one loop.

    scf.for %i = 0 to %m step 1 {         scf.for %k = 0 to %m * %n step 1 {
      scf.for %j = 0 to %n step 1 {   ->    use(%k / %n, %k % %n)
        use(%i, %j)                       }
      }
    }

Unless the product is known to fit, a test at run time falls back on the nest as it was.
"""

from __future__ import annotations

from functools import reduce
from itertools import pairwise
from math import prod

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import Counting
from pyopt.dialects import affine, arith
from pyopt.dialects.affine.compose import folded_apply
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.scf import ForOp, Range
from pyopt.dialects.scf.build import add_iter_arg, fork, inline_only_iteration
from pyopt.dialects.scf.ranges import build_counter, build_trip_count, constant_trip_count
from pyopt.ir.affine_expr import dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_OVERFLOW, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices


def coalesce(root: ForOp, rewriter: Rewriter) -> ForOp:
    """Coalesce each run of loops in the nest that can be, and return the outermost loop left."""
    nest = perfect_nest(root)
    bands = _bands(nest)
    if not bands:
        raise NotApplicable(_obstacle(nest) or "its body is not just another loop")
    for band in bands:
        merged = _merge(_without_single_iterations(band, rewriter), rewriter)
    return merged if band[0] is root else root


def perfect_nest(root: ForOp) -> list[ForOp]:
    nest = [root]
    while isinstance(inner := nest[-1].body.first, ForOp) and inner.next is inner.block.last:
        nest.append(inner)
    return nest


def _bands(nest: list[ForOp]) -> list[list[ForOp]]:
    """The longest runs of several loops that can be merged, innermost first."""
    bands = []
    end = len(nest)
    while end > 1:
        start = next(start for start in range(end) if not _obstacle(nest[start:end]))
        if end - start > 1:
            bands.append(nest[start:end])
        end = start
    return bands


def _obstacle(band: list[ForOp]) -> str:
    for outer, inner in pairwise(band):
        bounds = [inner.lower_bound, inner.upper_bound, inner.step]
        if any(map(band[0].defines, bounds)):
            return "the bounds of an inner loop depend on an outer one"
        if inner.init_args != outer.iter_args or outer.yielded != inner.results:
            return "the carried values do not pass straight through the nest"
        if inner.range.type is not outer.range.type:
            return "the counters have different types"
        if constant_trip_count(inner.range) is None and may_be_poison(*bounds):
            return "the bounds of an inner loop may be poison when an outer one is empty"
    return ""


def _without_single_iterations(band: list[ForOp], rewriter: Rewriter) -> list[ForOp]:
    kept = [loop for loop in band if constant_trip_count(loop.range) != 1] or band[:1]
    for loop in band:
        if loop not in kept:
            inline_only_iteration(loop, rewriter)
    return kept


def _merge(band: list[ForOp], rewriter: Rewriter) -> ForOp:
    outer = band[0]
    if len(band) == 1:
        return outer
    bounds = Bounds(rewriter.context.assumptions)
    countings = [Counting(loop.range, bounds) for loop in band]
    always_fits = _product_fits(countings, rewriter)
    counter_maps = list(map(_counter_map, countings))
    rewriter.before(outer)
    normalized = [_normalized(loop, loop is not outer, rewriter) for loop in band]
    counts = [rewriter.index(range.upper) for range in normalized]
    if always_fits:
        total = _product(counts, rewriter)
    else:
        total, overflows = _checked_product(counts, rewriter)
        fork(outer, rewriter, overflows, outer.clone())

    carried = outer.iter_args
    linear = outer.body.add_argument(total.type, outer.induction_var.loc)
    digits = _digits(linear, counts, rewriter.before(outer).at_start(outer.body))
    for loop, digit, counter_map in reversed(list(zip(band, digits, counter_maps))):
        if counter_map is None:
            counter = build_counter(loop.range, digit, rewriter)
        else:
            counter = rewriter.index(folded_apply(rewriter, counter_map, [digit]))
        rewriter.replace_uses(loop.induction_var, counter)
    unused_counters = [loop.induction_var for loop in band]
    outer.body.set_arguments([linear, *carried])
    for depth in range(len(band) - 1):
        _hold_outer_values(band, depth, digits[depth + 1 :], rewriter)
    for inner, counter in zip(band[1:], unused_counters[1:]):
        yielded = rewriter.before(inner).inline_body(inner.region, [counter, *carried])
        rewriter.replace(inner, yielded)
    rewriter.update(
        outer, lower_bound=normalized[0].lower, upper_bound=total, step=normalized[0].step
    )
    return outer


def _product_fits(countings: list[Counting], rewriter: Rewriter) -> bool:
    signed = countings[0].range._replace(is_unsigned=False)
    if signed.type is INDEX and rewriter.context.assumes(NO_OVERFLOW):
        return True
    return prod(counting.most_iterations() for counting in countings) <= signed.limit


def _counter_map(counting: Counting) -> AffineMap | None:
    """From the number of an iteration to its counter, if that is affine and cannot overflow."""
    range = counting.range
    lower, step = range.number(range.lower), range.number(range.step)
    if range.type is not INDEX or range.is_unsigned or lower is None or step is None:
        return None
    assert counting.upper is not None
    is_exact = lower >= 0 or counting.fits(counting.upper - lower)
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


def _digits(linear: Value, counts: list[Value], rewriter: Rewriter) -> list[Value]:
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
    digits = []
    for count in reversed(counts[1:]):
        digits.append(rewriter.value(arith.REMSI, linear, count))
        linear = rewriter.value(arith.DIVSI, linear, count)
    return [linear, *reversed(digits)]


def _as_size(count: Value) -> Index:
    """A basis holds only positive numbers."""
    number = constant_int(count) or 0
    return number if number > 0 else count


def _hold_outer_values(
    band: list[ForOp], depth: int, inner_digits: list[Value], rewriter: Rewriter
) -> None:
    """The body may read an outer loop's carried value, which changes only when that loop steps.

    Carry a copy of it, refreshed whenever all the loops inside start again.
    """
    outer, next_loop = band[0], band[depth + 1]
    for position, arg in enumerate(band[depth].iter_args[: len(next_loop.init_args)]):
        readers = set(arg.users) - {next_loop}
        if not readers:
            continue
        zero = rewriter.constant(0, inner_digits[0].type)
        progress = reduce(lambda a, b: rewriter.value(arith.ORI, a, b), inner_digits)
        restarts = rewriter.value(arith.CMPI, progress, zero, predicate="eq")
        current = outer.iter_args[position]
        copy = add_iter_arg(outer, rewriter, outer.init_args[position], current)
        held = rewriter.value(arith.SELECT, restarts, current, copy)
        rewriter.set_operands(outer.body.terminator, [*outer.yielded[:-1], held])
        rewriter.replace_uses(arg, held, readers.__contains__)
