"""Runs the loop transforms of a script."""

from __future__ import annotations

from pyopt.dialects import scf
from pyopt.dialects.transform import loops as ops
from pyopt.ir.core import Operation
from pyopt.passes.transform.interpreter import Interpreter, Payload, action, each, refusal_as
from pyopt.rewrite.context import IN_BOUNDS, NO_ALIAS, NO_OVERFLOW, NON_EMPTY
from pyopt.transforms.loops.hoist_broadcasts import hoist_broadcasts
from pyopt.transforms.loops.hoist_transfers import hoist_transfers
from pyopt.transforms.loops.peel import peel_back, peel_front
from pyopt.transforms.loops.zero_trip import ZeroTrip


@action(ops.PEEL)
def peel(op: ops.PeelOp, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    mains: Payload = []
    parts: Payload = []
    which = "first" if op.peel_front.value else "last"
    for loop in each(op, targets, scf.ForOp):
        with refusal_as(op, f"failed to peel the {which} iteration"):
            if op.peel_front.value:
                part, main = peel_front(loop, interpreter.rewriter)
            else:
                part, main = peel_back(loop, interpreter.rewriter), loop
        mains.append(main)
        parts.append(part)
    return [mains, parts]


# Upstream defines the next two by assumptions that pyopt's own flags do not make.


@action(ops.HOIST_TRANSFERS)
def transfers(
    op: ops.HoistTransfersOp, interpreter: Interpreter, targets: Payload
) -> list[Payload]:
    context = interpreter.context.assuming(NO_ALIAS, IN_BOUNDS, NO_OVERFLOW)
    zero_trip = ZeroTrip.SKIP if op.verify_non_zero_trip else ZeroTrip.IGNORE_FOR_PAIRS
    for target in targets:
        hoist_transfers(target, context, zero_trip)
    return [targets]


@action(ops.HOIST_BROADCASTS)
def broadcasts(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    for target in targets:
        hoist_broadcasts(target, interpreter.context.assuming(NON_EMPTY), ZeroTrip.SKIP)
    return [targets]
