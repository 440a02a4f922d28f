"""Builds loops and branches whose bodies are Python functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import scf
from pyopt.dialects.scf.build import end_with, make_for, make_if
from pyopt.ir.core import Value, types_of
from pyopt.rewrite.builder import Builder
from pyopt.syntax.index_lists import Index

# Builds a loop body: (induction variables, iter_args) -> the values to yield.
Step = Callable[[list[Value], list[Value]], list[Value]]


def loop_nest(
    b: Builder, extents: Sequence[Index], carried: list[Value], step: Step
) -> list[Value]:
    """One `scf.for` from 0 to each extent, with `step` for the innermost body."""
    if not extents:
        return step([], carried)
    loop = make_for(b, scf.Range(0, extents[0], 1), carried)
    with b.insertion_guard():
        i, *inner = loop.body.args
        b.at_end(loop.body)
        b.create(scf.YIELD, loop_nest(b, extents[1:], inner, lambda at, xs: step([i, *at], xs)))
    return loop.results


def guarded(
    b: Builder, condition: Value | None, action: Callable[[], list[Value]], otherwise: list[Value]
) -> list[Value]:
    """The results of `action`, built inside an `scf.if` unless `condition` is None."""
    if condition is None:
        return action()
    branch = make_if(b, condition, types_of(otherwise))
    with b.insertion_guard():
        b.at_end(branch.then_block).create(scf.YIELD, action())
    if otherwise:
        end_with(b, branch.else_region.entry, otherwise)
    return branch.results
