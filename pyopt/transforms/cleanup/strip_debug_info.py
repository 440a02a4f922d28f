"""Forgets where each op and block argument came from.

%0 = arith.addi %a, %b : i32 loc("sum.c":3:9)     =>     %0 = arith.addi %a, %b : i32 loc(unknown)
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.core import BlockArgument, Operation
from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.rewrite.rewriter import Rewriter


def strip_locations(root: Operation, rewriter: Rewriter) -> None:
    for op in root.walk():
        relocate(op, lambda _: UNKNOWN_LOCATION)
        rewriter.notify_modified(op)


def relocate(op: Operation, change: Callable[[Location], Location]) -> None:
    """Change the location of `op` and those of the arguments of its blocks."""
    op.loc = change(op.loc)
    for region in op.regions:
        for block in region.blocks:
            for argument in block.args:
                assert isinstance(argument, BlockArgument)
                argument.location = change(argument.location)
