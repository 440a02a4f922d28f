"""Whether a value may be poison, for rewrites that would make control depend on it sooner.

Only poison that the function makes itself counts: its arguments, the memory that it is given and
the results of calls are taken as sound.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import arith
from pyopt.dialects.common.region_flow import RegionBranch
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, own_effects
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import ALLOCATE, WRITE
from pyopt.ir.types import INDEX, MemRefType, TensorType, bit_width

_SEARCH_LIMIT: Final = 256  # values; what lies further back is assumed to be poison
_PROMISES: Final = {arith.OVERFLOW: ("nsw", "nuw"), arith.FASTMATH: ("nnan", "ninf")}


def may_be_poison(*values: Value) -> bool:
    """A memref counts as poison if what it holds may be."""
    pending, seen = list(values), set(values)
    while pending:
        value = pending.pop()
        is_suspect = _makes_poison(value.op) if value.op else not value.block.is_entry
        if is_suspect or len(seen) > _SEARCH_LIMIT:
            return True
        is_memory = isinstance(value.type, MemRefType)
        if is_memory and len(value.users) > _SEARCH_LIMIT:
            return True
        unseen = {*_sources(value), *(_written_to(value) if is_memory else ())} - seen
        seen |= unseen
        pending += unseen
    return False


def _sources(value: Value) -> list[Value]:
    owner = value.op or value.block.parent_op
    if isinstance(owner, RegionBranch):
        pairs = [pair for edge in owner.edges() for pair in zip(edge.operands, edge.inputs)]
        return [operand for operand, input in pairs if input is value]
    return value.op.operands if value.op else []


def _written_to(memref: Value) -> list[Value]:
    """What the function stores in `memref`, and the views through which it may store more."""
    found: list[Value] = []
    for user in memref.users:
        if Effect(WRITE, memref) in (own_effects(user) or ()):
            found += user.operands
        found += [result for result in user.results if isinstance(result.type, MemRefType)]
    return found


def _makes_poison(op: Operation) -> bool:
    if op.name in _WITHOUT_A_VALUE and _WITHOUT_A_VALUE[op.name](op):
        return True
    if isinstance(op, arith.DividingOp) and op.is_exact:
        return True
    if any(kind == ALLOCATE for kind, _ in own_effects(op) or ()):
        return True
    flags = [attr for attr in op.attrs.values() if isinstance(attr, EnumAttr)]
    return any(attr.has(promise) for attr in flags for promise in _PROMISES.get(attr.enum, ()))


def _always(op: Operation) -> bool:
    return True


def _may_shift_too_far(op: Operation) -> bool:
    amount = uniform_int(op.operands[1])
    return amount is None or not 0 <= amount < bit_width(op.result.type)


def _may_miss_the_vector(op: Any) -> bool:
    return any(position < 0 for position in op.static_position.values)


def _skips_a_lane(op: Any) -> bool:
    return any(position < 0 for position in op.mask.values)


def _has_dynamic_sizes(op: Operation) -> bool:
    types = [*op.operand_types, *op.result_types]
    return any(
        type is INDEX or (isinstance(type, TensorType) and not type.is_static) for type in types
    )


# By name, so that asking imports no dialect.
_TESTS: Final[dict[Callable[[Any], bool], str]] = {
    _always: """ub.poison llvm.mlir.undef arith.fptosi arith.fptoui affine.delinearize_index
        affine.linearize_index tensor.empty tensor.reshape""",
    _may_shift_too_far: "arith.shli arith.shrsi arith.shrui index.shl index.shrs index.shru",
    _may_miss_the_vector: "vector.extract vector.insert",
    _skips_a_lane: "vector.shuffle",
    _has_dynamic_sizes: "tensor.expand_shape tensor.collapse_shape",
}
_WITHOUT_A_VALUE: Final = {name: test for test, names in _TESTS.items() for name in names.split()}
