"""What the ops of each dialect do with a stack slot."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import Interface
from pyopt.ir.types import Type


class Slot(NamedTuple):
    """Stack memory that holds one value of `type`. `default` makes what it holds at first."""

    pointer: Value
    type: Type
    default: OpDef[Any]


class Access(NamedTuple):
    """A load of the whole slot, a store to it, or neither: an op that only marks it."""

    loaded: Value | None = None
    stored: Value | None = None


# For every op that allocates on the stack; None if the memory is more than one slot.
STACK_SLOT: Final[Interface[Callable[[Any], Slot | None]]] = Interface(
    "pyopt.transforms.cleanup.mem2reg.ops.{}"
)
# `(op, slot)`, for a user of the slot's pointer; None if it needs the memory.
SLOT_ACCESS: Final[Interface[Callable[[Any, Slot], Access | None]]] = Interface(STACK_SLOT.template)


def access_of(user: Operation, slot: Slot) -> Access | None:
    describe = SLOT_ACCESS.of(user)
    return describe(user, slot) if describe else None
