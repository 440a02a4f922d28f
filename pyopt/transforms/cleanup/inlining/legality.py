"""Whether the body of a function may take the place of a call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import affine, scf
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.scope import Roles, is_top_level
from pyopt.dialects.common.shapes import DimLike
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import Interface
from pyopt.ir.effects import is_effect_free, is_pure
from pyopt.ir.interfaces import CallLike, FunctionLike, LoopLike
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.cleanup.inlining.callee import Callee
from pyopt.transforms.cleanup.mem2reg.slots import STACK_SLOT

# `(call, callee)`: the branch that takes the place of a return. It may raise `NotApplicable`.
INLINABLE: Final[Interface[Callable[[Any, Callee], OpDef[Any]]]] = Interface(
    "pyopt.transforms.cleanup.inlining.ops.{}"
)

_PATIENCE: Final = 64  # values looked at for each op of the callee


def require_inlinable(call: CallLike, callee: Callee, may_repeat: bool) -> OpDef[Any]:
    """Returns the dialect's branch. `may_repeat` is whether the call is in a loop."""
    rule, parent = INLINABLE.of(call), call.block.region.op
    if rule is None:
        raise NotApplicable(f"pyopt cannot inline '{call.name}'")
    branch = rule(call, callee)
    if unknown := [parent] if _is_unknown(parent) else callee.ops_where(_is_unknown):
        raise NotApplicable(f"'{unknown[0].name}' is unknown")
    if not callee.is_straight and not isinstance(parent, (FunctionLike, scf.ExecuteRegionOp)):
        raise NotApplicable(f"the callee needs several blocks, and '{parent.name}' takes one")
    if may_repeat and callee.ops_where(_allocates_until_return):
        raise NotApplicable("the callee allocates on the stack, which would grow in each iteration")
    if not parent.has(traits.AFFINE_SCOPE):
        _require_affine_rules(call, callee)
    return branch


def _is_unknown(op: Operation) -> bool:
    return not op.definition.is_registered


def _allocates_until_return(op: Operation) -> bool:
    """A loop counts as a scope, but not every lowering frees the stack after an iteration."""
    if STACK_SLOT.of(op) is None:
        return False
    scopes = (outer for outer in op.ancestors() if outer.has(traits.ALLOCATION_SCOPE))
    return isinstance(next(s for s in scopes if not isinstance(s, LoopLike)), FunctionLike)


def _has_affine_maps(op: Operation) -> bool:
    return isinstance(op, MappedOp)


def _is_opaque_to_affine_analysis(op: Operation) -> bool:
    """Like MLIR, the inliner brings no such op into an affine loop."""
    is_plain = not op.definition.has_recursive_effects and is_effect_free(op)
    is_outermost = isinstance(op.parent_op, FunctionLike)
    return is_outermost and not is_plain and not isinstance(op, affine.AccessOp)


def _require_affine_rules(call: CallLike, callee: Callee) -> None:
    """Below the top level, the callee's arguments and values are no longer all symbols."""
    parent = call.block.region.op
    is_misplaced = _is_opaque_to_affine_analysis if _has_affine_maps(parent) else _has_affine_maps
    if misplaced := callee.ops_where(is_misplaced):
        raise NotApplicable(f"'{misplaced[0].name}' would be inside '{parent.name}'")
    roles = _RolesAfterInlining(call, callee.function, _PATIENCE * len(callee.ops))
    for op in callee.ops_where(_has_affine_maps):
        assert isinstance(op, MappedOp)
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
