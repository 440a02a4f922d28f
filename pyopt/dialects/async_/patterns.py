"""Canonicalization patterns of the async dialect."""

from __future__ import annotations

from pyopt.dialects import async_
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@async_.CREATE_GROUP.pattern
def drop_empty_group(op: async_.CreateGroupOp, rewriter: Rewriter) -> PatternResult:
    """A group that is only awaited has no members to wait for."""
    users = list(op.result.users)
    if any(user.definition is not async_.AWAIT_ALL for user in users):
        return None
    for doomed in [*users, op]:
        rewriter.erase(doomed)
    return True
