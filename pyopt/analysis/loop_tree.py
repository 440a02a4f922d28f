"""Describes the loop nests of a program, with how often each loop runs.

@matmul
└─ scf.for (line 7): 16 iterations
   └─ scf.for (line 9): 1 to 4 iterations
"""

from __future__ import annotations

from collections.abc import Collection

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.analysis.iterations import range_spans, spans_of
from pyopt.dialects.common.loops import BoundedLoop, LoopRange, SequentialLoop
from pyopt.dialects.common.trip_count import trip_count
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike, LoopLike

# The fewest and the most iterations; None is no known limit.
TripCountRange = tuple[int, int | None]


def describe_loops(root: Operation, assumptions: Collection[str] = ()) -> list[str]:
    lines: list[str] = []
    for function in root.find(FunctionLike):
        if nests := _tree_lines(function, Bounds(assumptions), ""):
            lines += [format_symbol(function.sym_name.value), *nests]
    return lines


def _tree_lines(parent: Operation, bounds: Bounds, indent: str) -> list[str]:
    lines: list[str] = []
    loops = _outermost_loops(parent)
    for loop in loops:
        at = loop.loc.position()
        title = f"{loop.name} (line {at.line})" if at else loop.name
        counts = " x ".join([_format_trips(trips) for trips in _trips_of(loop, bounds)])
        noun = "iteration" if counts in ("1", "at most 1", "at least 1") else "iterations"
        joint, rail = ("└─ ", "   ") if loop is loops[-1] else ("├─ ", "│  ")
        lines.append(f"{indent}{joint}{title}: {counts} {noun}")
        lines += _tree_lines(loop, bounds, indent + rail)
    return lines


def _outermost_loops(parent: Operation) -> list[Operation]:
    ops = parent.children()
    loops: list[Operation] = []
    for op in ops:
        loops += [op] if isinstance(op, LoopLike) else _outermost_loops(op)
    return loops


def _format_trips(trips: TripCountRange) -> str:
    fewest, most = trips
    if most is None:
        return f"at least {fewest}" if fewest else "any number of"
    if fewest == most:
        return str(most)
    return f"{fewest} to {most}" if fewest else f"at most {most}"


def _trips_of(loop: Operation, bounds: Bounds) -> list[TripCountRange]:
    """For each dimension of the loop."""
    if isinstance(loop, SequentialLoop):
        return [_trips(spans_of(loop, bounds), loop.loop_range, bounds)]
    if isinstance(loop, BoundedLoop):
        return [_trips(range_spans(range, bounds), range, bounds) for range in loop.loop_ranges]
    return [(0, None)]


def _trips(spans: list[Linear], range: LoopRange, bounds: Bounds) -> TripCountRange:
    if not spans:
        return 0, None
    step = bounds.of(range.step if range.constant_step is None else range.constant_step)
    shortest = min([bounds.least(span) or 0 for span in spans])
    longest = min([n for span in spans if (n := bounds.greatest(span)) is not None], default=None)
    small_step, large_step = max(bounds.least(step) or 1, 1), bounds.greatest(step)
    if large_step is not None and large_step > 0:
        fewest = trip_count(0, shortest, large_step)
    else:
        fewest = 1 if shortest > 0 else 0
    return fewest, None if longest is None else trip_count(0, longest, small_step)
