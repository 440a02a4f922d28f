"""Whether a value may be poison, for rewrites that would make control depend on it sooner.

The function's arguments, and the memory that it is given, are taken as sound. Any other value may
be poison unless its op declares otherwise.
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects.common.region_flow import RegionBranch
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, may_make_poison, own_effects
from pyopt.ir.fields import WRITE
from pyopt.ir.interfaces import CallLike, FunctionLike, LoopLike
from pyopt.ir.traits import NoPoisonIf
from pyopt.ir.types import MemRefType, bit_width, element_type

_SEARCH_LIMIT: Final = 256  # values; what lies further back is assumed to be poison


def _shifts_within_width(op: Operation) -> bool:
    amount = uniform_int(op.operands[1])
    return amount is not None and 0 <= amount < bit_width(op.result.type)


POISON_BY_SHIFT: Final = NoPoisonIf(_shifts_within_width)


def may_be_poison(*values: Value, stop_at_unknown: bool = False) -> bool:
    """`stop_at_unknown` leaves out the results of unregistered ops and of calls. It is for asking
    whether facts about the values may fail to hold, since there are none about those."""
    pending = [(value, False) for value in values]
    seen: set[tuple[Value, bool]] = set()
    while pending:
        value, is_read = pending.pop()
        if (value, is_read) in seen:
            continue
        seen.add((value, is_read))
        op = value.op
        if stop_at_unknown and op and (isinstance(op, CallLike) or not op.definition.is_registered):
            continue
        sources = _sources(value)
        written = _written_to(value) if is_read else []
        if sources is None or written is None or len(seen) > _SEARCH_LIMIT:
            return True
        # What a memref holds matters once something has been read through it.
        is_read = is_read or (op is not None and not op.definition.has_no_effects)
        pending += [(v, is_read and isinstance(v.type, MemRefType)) for v in sources + written]
    return False


def _sources(value: Value) -> list[Value] | None:
    """The values from which poison could reach `value`; None if it may start here."""
    op = value.op
    if op is None and not value.block.is_entry:
        return None
    owner = op or value.block.parent_op
    if isinstance(owner, LoopLike) and value in owner.induction_vars:
        return []
    if isinstance(owner, RegionBranch):
        ends = [block.terminator for region in owner.regions for block in region.blocks]
        if not all(end.definition.is_registered for end in ends):
            return None
        pairs = [pair for edge in owner.edges() for pair in zip(edge.operands, edge.inputs)]
        return [operand for operand, input in pairs if input is value] or None
    if op is None:
        return [] if isinstance(owner, FunctionLike) else None
    return None if may_make_poison(op) else op.operands


def _written_to(memref: Value) -> list[Value] | None:
    """What is stored in `memref`, and its aliases, through which more may be. None if unknown."""
    if len(memref.users) > _SEARCH_LIMIT or (memref.op and not memref.op.operands):
        return None  # the latter is a global, say, to which any function may store
    found: list[Value] = []
    if memref.op is None:
        element = element_type(memref.type)
        arguments = [arg for arg in memref.block.args if isinstance(arg.type, MemRefType)]
        found += [arg for arg in arguments if element_type(arg.type) is element]
    for user in memref.users:
        effects = own_effects(user)
        if effects is None:
            return None
        if Effect(WRITE, memref) in effects:
            if user.regions:
                return None
            found += user.operands
        found += [result for result in user.results if isinstance(result.type, MemRefType)]
    return found
