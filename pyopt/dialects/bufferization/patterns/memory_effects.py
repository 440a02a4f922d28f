"""How far from an op memory is sure to stay as it is."""

from __future__ import annotations

from typing import Final

from pyopt.ir.core import Operation
from pyopt.ir.effects import effects_of
from pyopt.ir.fields import ALLOCATE, READ

_LONGEST: Final = 64  # or a long block would take quadratic time


def ops_until_write(start: Operation) -> list[Operation]:
    """The ops after `start` in its block, up to and with the first that may write or free."""
    ops: list[Operation] = []
    op = start.next
    while op is not None and len(ops) < _LONGEST:
        ops.append(op)
        effects = effects_of(op)
        if effects is None or any(effect.kind not in (READ, ALLOCATE) for effect in effects):
            break
        op = op.next
    return ops
