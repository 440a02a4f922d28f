"""Whether the body of a function may take the place of a call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.analysis.components import components
from pyopt.dialects import affine, scf
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.scope import Roles, is_top_level
from pyopt.dialects.common.shapes import DimLike
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import Interface
from pyopt.ir.effects import is_effect_free, is_pure
from pyopt.ir.interfaces import CallLike, FunctionLike, LoopLike
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.cleanup.mem2reg.slots import STACK_SLOT

# `(call, callee)`: the branch that takes the place of a return. It may raise `NotApplicable`.
INLINABLE: Final[Interface[Callable[[Any, Any], OpDef[Any]]]] = Interface(
    "pyopt.transforms.cleanup.inlining.ops.{}"
)

_PATIENCE: Final = 64  # values looked at for each op of the callee


def require_inlinable(call: CallLike, callee: FunctionLike, may_repeat: bool) -> OpDef[Any]:
    """Returns the dialect's branch. `may_repeat` is whether the call is in a loop."""
    rule, parent = INLINABLE.of(call), call.block.region.op
    if rule is None:
        raise NotApplicable(f"pyopt cannot inline '{call.name}'")
    branch = rule(call, callee)
    ops = callee.body.walk()
    for op in [parent, *ops]:
        if not op.definition.is_registered:
            raise NotApplicable(f"'{op.name}' is unknown")
    if not is_straight(callee.body) and not isinstance(parent, (FunctionLike, scf.ExecuteRegionOp)):
        raise NotApplicable(f"the callee needs several blocks, and '{parent.name}' takes one")
    if may_repeat and any(_lives_until_return(op, callee) for op in ops):
        raise NotApplicable("the callee allocates on the stack, which would grow in each iteration")
    if not parent.has(traits.AFFINE_SCOPE):
        _require_affine_rules(call, callee, ops)
    return branch


def is_straight(body: Region) -> bool:
    return len(body.blocks) == 1 and body.entry.terminator.has(traits.RETURN_LIKE)


def calls_in_loops(function: FunctionLike) -> set[Operation]:
    """The calls that may run more than once in one run of `function`."""
    repeated: set[Block] = set()
    ops = function.walk()
    for op in ops:
        runs_once = op is function or (op.has(traits.SAME_THREAD) and not isinstance(op, LoopLike))
        for region in op.regions:
            if not runs_once or (op is not function and op.block in repeated):
                repeated.update(region.blocks)
            elif len(region.blocks) > 1:
                for blocks in components({block: block.successors for block in region.blocks}):
                    if len(blocks) > 1 or blocks[0] in blocks[0].successors:
                        repeated.update(blocks)
    return {op for op in ops[1:] if isinstance(op, CallLike) and op.block in repeated}


def _lives_until_return(op: Operation, callee: FunctionLike) -> bool:
    """A loop counts as a scope, but not every lowering frees the stack after an iteration."""
    if STACK_SLOT.of(op) is None:
        return False
    scopes = (outer for outer in op.ancestors() if outer.has(traits.ALLOCATION_SCOPE))
    return next(outer for outer in scopes if not isinstance(outer, LoopLike)) is callee


def _require_affine_rules(call: CallLike, callee: FunctionLike, ops: list[Operation]) -> None:
    """Below the top level, the callee's arguments and values are no longer all symbols."""
    parent = call.block.region.op
    mapped = [op for op in ops if isinstance(op, MappedOp)]
    if not isinstance(parent, MappedOp):
        if mapped:
            raise NotApplicable(f"'{mapped[0].name}' would be inside '{parent.name}'")
        return
    for op in callee.children():
        is_plain = is_effect_free(op) and not op.definition.has_recursive_effects
        if not is_plain and not isinstance(op, affine.AccessOp):
            raise NotApplicable(f"'{op.name}' would be inside '{parent.name}'")
    roles = _RolesAfterInlining(call, callee, _PATIENCE * len(ops))
    for op in mapped:
        for applied in op.maps:
            if not all(map(roles.is_dim, applied.dims)):
                raise NotApplicable(f"an operand of '{op.name}' would be no affine dimension")
            if not all(map(roles.is_symbol, applied.symbols)):
                raise NotApplicable(f"an operand of '{op.name}' would be no affine symbol")


class _RolesAfterInlining(Roles):
    def __init__(self, call: CallLike, callee: FunctionLike, patience: int) -> None:
        super().__init__(patience)
        self.callee = callee
        self.passed = dict(zip(callee.body.entry.args, call.arguments))

    def _symbol_rule(self, value: Value) -> bool | list[Value]:
        op = value.op
        if value in self.passed:
            return [self.passed[value]]
        if not self.callee.defines(value):
            return super()._symbol_rule(value)
        if isinstance(op, DimLike):
            return op.source in self.passed and is_top_level(self.passed[op.source])
        if op is None:
            return False
        return (op.has(traits.KEEPS_AFFINE_SYMBOLS) or is_pure(op)) and op.operands

    def _dim_rule(self, value: Value) -> bool | list[Value]:
        return [self.passed[value]] if value in self.passed else super()._dim_rule(value)
