"""Whether a loop may read more cells of a memref than it did, as a vector or a copy of a box does.

Their values are not used, but the read itself must not race with a write, or follow a free.
"""

from __future__ import annotations

from itertools import takewhile

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects.common.loops import BoundedLoop
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import own_effects
from pyopt.ir.fields import FREE


def may_race(loop: Operation, memref: Value, aliasing: Aliasing) -> bool:
    """Whether another thread may write `memref` while `loop` runs."""
    return any(
        not isinstance(outer, BoundedLoop) or aliasing.may_write(outer, memref)
        for outer in _ops_around(loop)
        if not outer.has(traits.SAME_THREAD)
    )


def may_be_freed(loop: Operation, memref: Value, aliasing: Aliasing) -> bool:
    """Whether `memref` may have been freed when `loop` starts."""
    outermost = [loop, *_ops_around(loop)][-1]
    others = [block for block in outermost.block.region.blocks if block is not outermost.block]
    earlier = [op for block in others for op in block.ops]
    # With several blocks, a branch may lead back to the start of this one.
    earlier += [op for op in outermost.block.ops if others or not outermost.is_before(op)]
    return any(
        _may_free(op) and aliasing.may_write(op, memref) for root in earlier for op in root.walk()
    )


def _ops_around(op: Operation) -> list[Operation]:
    """Within its function, innermost first."""
    return list(takewhile(lambda outer: not outer.definition.is_isolated, op.ancestors()))


def _may_free(op: Operation) -> bool:
    effects = own_effects(op)
    return effects is None or any(kind == FREE for kind, _ in effects)
