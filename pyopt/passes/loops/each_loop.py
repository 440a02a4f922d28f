"""What the loop passes share: choosing loops, and trying a transform on each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter

Loop = TypeVar("Loop", bound=Operation)


def inner_first(root: Operation, kind: type[Loop]) -> list[Loop]:
    return [op for op in root.walk_post_order() if isinstance(op, kind)]


def innermost(loops: Sequence[Loop]) -> list[Loop]:
    """Those of `loops` that hold none of the others."""
    outer = {around for loop in loops for around in loop.ancestors()}
    return [loop for loop in loops if loop not in outer]


def apply_each(
    loops: Iterable[Loop],
    context: Context,
    done: str,
    transform: Callable[[Loop, Rewriter], object],
) -> None:
    """Try `transform` on each loop, with a remark on how that went."""
    rewriter = Rewriter(context)
    for loop in loops:
        context.attempt(loop, done, partial(transform, loop, rewriter))
