"""Lets the innermost loops of a plan take several iterations at a time, or sum in a register."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from pyopt.analysis.bounds import Linear
from pyopt.ir.core import Value
from pyopt.transforms.optimize.plan import (
    Branch,
    Copy,
    InRegisters,
    Loop,
    Node,
    Run,
    extremum,
    substitute,
)
from pyopt.transforms.optimize.statements import Reference
from pyopt.transforms.optimize.target import SHORT_VECTOR


def vectorized(plan: list[Node], width: int) -> list[Node]:
    """Each parallel loop of one run becomes loops of whole vectors, short ones, and scalars."""

    def body(loop: Loop, lanes: int) -> list[Node]:
        return [
            replace(run, lanes=loop.variable, width=lanes)
            for run in loop.body
            if isinstance(run, Run)
        ]

    return _in_steps(plan, sorted({width, min(width, SHORT_VECTOR), 1}, reverse=True), body)


def in_registers(plan: list[Node], accumulators: Collection[Reference]) -> list[Node]:
    """Keeps these cells in registers across each loop of one unguarded statement.

    The branch around such a loop skips it when it is empty, so no other cell is touched.
    """
    result: list[Node] = []
    for node in plan:
        match node:
            case Branch():
                node = replace(node, then=in_registers(node.then, accumulators))
            case Loop(body=[Run() as run]) if accumulators:
                node = InRegisters([(run, write) for write in accumulators], [node])
        result.append(node)
    return result


def with_transposes(plan: list[Node], width: int, reads: Collection[Reference]) -> list[Node]:
    """`reads` have their lanes in different rows, and move along those from one iteration to the
    next. `width` iterations then read whole rows and transpose them, which beats a gather."""

    def body(loop: Loop, count: int) -> list[Node]:
        if count == 1:
            return loop.body
        return [
            _in_column(node, loop, k, frozenset(reads)) for k in range(count) for node in loop.body
        ]

    return _in_steps(plan, [width, 1], body) if reads and width > 1 else plan


def _in_column(node: Node, loop: Loop, column: int, reads: frozenset[Reference]) -> Node:
    later: dict[Value, Linear] = {loop.variable: Linear.of(loop.variable) + column}

    def moved(run: Run) -> Run:
        shift = {**later, **{v: substitute(form, later) for v, form in run.shift.items()}}
        return replace(run, shift=shift, transposed=reads, column=column)

    if isinstance(node, Copy):
        subscripts = tuple(substitute(form, later) for form in node.target.subscripts)
        return Copy(moved(node.run), node.reference, node.target._replace(subscripts=subscripts))
    assert isinstance(node, Run)
    return moved(node)


def _in_steps(
    plan: list[Node], steps: Sequence[int], body: Callable[[Loop, int], list[Node]]
) -> list[Node]:
    """Each loop of straight-line code becomes a loop for each step, which takes what it can."""
    result: list[Node] = []
    for node in plan:
        if isinstance(node, Branch):
            result.append(replace(node, then=_in_steps(node.then, steps, body)))
        elif isinstance(node, Loop) and all(isinstance(inner, (Run, Copy)) for inner in node.body):
            start, count = node.lower, node.upper - node.lower
            if count.value is None:
                count = extremum([count, Linear.of(0)], is_min=False)
            for step in steps:
                end = node.lower + count // step * step
                if end != start:
                    result.append(Loop(node.variable, start, end, step, body(node, step)))
                start = end
        else:
            result.append(node)
    return result
