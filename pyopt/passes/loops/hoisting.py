"""The passes that hoist vector ops out of loops."""

from __future__ import annotations

from typing import Literal

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.loops.hoist_broadcasts import hoist_broadcasts
from pyopt.transforms.loops.hoist_transfers import hoist_transfers
from pyopt.transforms.loops.zero_trip import ZeroTrip


def hoist_vector_transfers(
    op: Operation, context: Context, *, zero_trip: Literal["guard", "skip"] = "guard"
) -> None:
    """Move reads and writes of an invariant slice out of loops, and carry the slice instead.

    zero-trip: wrap a loop that may be empty in an scf.if, or leave it
    """
    hoist_transfers(op, context, ZeroTrip(zero_trip))


def hoist_vector_broadcasts(
    op: Operation, context: Context, *, zero_trip: Literal["guard", "skip"] = "guard"
) -> None:
    """Move an extract and a broadcast of a carried vector out of the loop.

    zero-trip: wrap a loop that may be empty in an scf.if, or leave it
    """
    hoist_broadcasts(op, context, ZeroTrip(zero_trip))
