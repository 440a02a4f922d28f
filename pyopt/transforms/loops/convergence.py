"""Refuses to duplicate a barrier if threads could then wait at different copies of it:

    for i = thread_id to 8 step 4 { barrier }   // two iterations in each of four threads

Peeled, thread 0 would run both in the main loop, and the others their second in the partial one.
"""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.rewrite.context import NotApplicable


def require_convergence(op: Operation, conditions: Iterable[Value]) -> None:
    """Call this before duplicating `op`. `conditions` will decide which copy a thread runs."""
    barriers = [inner for inner in op.walk() if traits.CONVERGENT in inner.definition.traits]
    if not barriers:
        return
    barrier = barriers[0]
    from pyopt.analysis.uniformity import are_uniform  # it imports the gpu dialect

    if not are_uniform(conditions, barrier):
        raise NotApplicable(f"threads might then reach different copies of its '{barrier.name}'")
