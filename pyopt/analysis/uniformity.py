"""Whether all threads of a workgroup have the same value, and so take the same branch on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from pyopt.dialects import gpu
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import FunctionLike, LoopLike

_SEARCH_LIMIT: Final = 256  # values; what lies further back is assumed to vary
_LAUNCH_IDS_AND_SIZES: Final = 12  # the leading arguments of the body of a `gpu.launch`


def are_uniform(values: Iterable[Value], user: Operation) -> bool:
    """Whether each of `values` is the same in all threads that run `user`."""
    launch = user.enclosing(gpu.LaunchOp)
    pending = list(values)
    seen = set(pending)
    while pending:
        value = pending.pop()
        if launch is not None and not launch.defines(value):
            continue
        sources = _sources(value)
        if sources is None or len(seen) > _SEARCH_LIMIT:
            return False
        pending += set(sources) - seen
        seen.update(sources)
    return True


def _sources(value: Value) -> list[Value] | None:
    """What `value` is a function of; None if it may depend on the thread too."""
    op = value.op
    if op is not None:
        is_function = op.definition.has_no_effects and not op.regions
        may_read_thread_id = (
            not op.operands and not op.definition.is_constant and not op.has(gpu.UNIFORM)
        )
        return op.operands if is_function and not may_read_thread_id else None
    owner = value.block.parent_op
    if not value.block.is_entry:
        return None
    if isinstance(owner, gpu.LaunchOp):
        is_thread_id = value in owner.levels["threads"][0]
        return None if is_thread_id or value.index >= _LAUNCH_IDS_AND_SIZES else []
    if isinstance(owner, LoopLike) and owner.has(traits.SAME_THREAD):
        return owner.operands if value in owner.induction_vars else None
    return [] if isinstance(owner, FunctionLike) and gpu.KERNEL in owner.attrs else None
