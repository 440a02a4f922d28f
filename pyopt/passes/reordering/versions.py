"""Tries a transform on a loop, with the `version` option that these passes share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.versioning import with_overlap_test

Loop = TypeVar("Loop", bound=Operation)


def attempt(
    loop: Loop,
    context: Context,
    done: str,
    transform: Callable[[Loop, Rewriter], object],
    version: bool,
) -> bool:
    """Whether it was done. With `version`, `transform` may be given a copy of the loop."""

    def run(ops: list[Operation], rewriter: Rewriter) -> bool:
        transform(cast(Loop, ops[0]), rewriter)
        return True

    rewriter = Rewriter(context)
    if version:
        return bool(context.attempt(loop, done, partial(with_overlap_test, [loop], rewriter, run)))
    return bool(context.attempt(loop, done, partial(run, [loop], rewriter)))


def outermost(root: Operation, kind: type[Loop]) -> list[Loop]:
    """The loops in `root` that are in no other loop of their kind in it."""
    found: list[Loop] = []
    for child in root.children():
        found += [child] if isinstance(child, kind) else outermost(child, kind)
    return found
