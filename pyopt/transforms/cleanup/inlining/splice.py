"""Puts a copy of a function's body in the place of a call.

func.func @twice(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}
%r = call @twice(%x)                  =>     %r = arith.addi %x, %x : i32
"""

from __future__ import annotations

from typing import Any

from pyopt.dialects.common.region_flow import exits
from pyopt.ir.core import BlockArgument, Operation, Region
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.locations import CallSiteLocation, Location
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.inlining.callee import Callee
from pyopt.transforms.cleanup.inlining.legality import require_inlinable
from pyopt.transforms.cleanup.strip_debug_info import relocate


def inline_call(
    call: CallLike, callee: Callee, may_repeat: bool, rewriter: Rewriter
) -> list[Operation]:
    """Returns the copied ops, at any depth. `may_repeat` is whether the call is in a loop."""
    branch = require_inlinable(call, callee, may_repeat)
    body = _copy_for(call, callee.function)
    entry, returns = body.entry, exits(body)
    copies = body.walk()
    for argument, passed in zip(entry.args, call.arguments):
        argument.replace_uses(passed)
    if callee.is_straight:
        results = returns[0].operands
        returns[0].erase()
        _adopt(entry.ops, rewriter.before(call))
        rewriter.replace(call, results)
    else:
        _splice_blocks(call, body, branch, rewriter)
    return [op for op in copies if op.parent is not None]


def _copy_for(call: CallLike, callee: FunctionLike) -> Region:
    extended: dict[Location, Location] = {}  # the ops of one earlier call share their callers

    def at_call(location: Location) -> Location:
        """`a at b` becomes `a at (b at call)`."""
        stack: list[CallSiteLocation] = []
        while isinstance(location, CallSiteLocation) and location not in extended:
            stack.append(location)
            location = location.caller
        result = extended.get(location) or CallSiteLocation.get(location, call.loc)
        for site in reversed(stack):
            result = extended[site] = CallSiteLocation.get(site.callee, result)
        return result

    body = callee.body.clone()
    for op in body.walk():
        relocate(op, at_call)
    for block in body.blocks:
        for argument in block.args:
            assert isinstance(argument, BlockArgument)
            argument.location = at_call(argument.location)
    return body


def _splice_blocks(call: CallLike, body: Region, branch: OpDef[Any], rewriter: Rewriter) -> None:
    """The call's block is split, and each return becomes a branch to its second half."""
    tail = call.block
    head = rewriter.split_off_head(call)
    for end in exits(body):
        end.block.insert(branch.build(end.loc, end.operands, dest=tail))
        end.erase()
    entry, *others = body.take().blocks
    for block in others:
        tail.region.insert(block, tail)
    _adopt(entry.ops, rewriter.at_end(head))
    for block in others:
        for op in block.ops:
            rewriter.notify_inserted(op)
    rewriter.replace(call, [tail.add_argument(type, call.loc) for type in call.result_types])


def _adopt(ops: list[Operation], rewriter: Rewriter) -> None:
    for op in ops:
        op.detach()
        rewriter.insert(op)
