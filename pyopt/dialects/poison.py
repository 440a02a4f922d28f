"""Whether a value may be poison, for rewrites that would make control depend on it sooner.

Only poison that the function makes itself counts: arguments, memory and calls are taken as sound.
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import arith, ub
from pyopt.dialects.region_flow import RegionBranch
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.enums import EnumAttr
from pyopt.ir.types import bit_width

_SEARCH_LIMIT: Final = 256  # values; what lies further back is assumed to be poison
_PROMISES: Final = {arith.OVERFLOW: ("nsw", "nuw"), arith.FASTMATH: ("nnan", "ninf")}
_BY_BASIS: Final = ("affine.delinearize_index", "affine.linearize_index")
_SHIFTS: Final = (
    "arith.shli",
    "arith.shrsi",
    "arith.shrui",
    "index.shl",
    "index.shrs",
    "index.shru",
)


def may_be_poison(*values: Value) -> bool:
    pending, seen = list(values), set(values)
    while pending:
        value = pending.pop()
        is_suspect = _makes_poison(value.op) if value.op else not value.block.is_entry
        if is_suspect or len(seen) > _SEARCH_LIMIT:
            return True
        unseen = set(_sources(value)) - seen
        seen |= unseen
        pending += unseen
    return False


def _sources(value: Value) -> list[Value]:
    owner = value.op or value.block.parent_op
    if isinstance(owner, RegionBranch):
        pairs = [pair for edge in owner.edges() for pair in zip(edge.operands, edge.inputs)]
        return [operand for operand, input in pairs if input is value]
    return value.op.operands if value.op else []


def _makes_poison(op: Operation) -> bool:
    if op.definition in (ub.POISON, arith.FPTOSI, arith.FPTOUI) or op.name in _BY_BASIS:
        return True
    if isinstance(op, arith.DividingOp) and op.is_exact:
        return True
    if op.name in _SHIFTS:
        amount = uniform_int(op.operands[1])
        if amount is None or not 0 <= amount < bit_width(op.result.type):
            return True
    flags = [attr for attr in op.attrs.values() if isinstance(attr, EnumAttr)]
    return any(attr.has(promise) for attr in flags for promise in _PROMISES.get(attr.enum, ()))
