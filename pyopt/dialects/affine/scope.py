"""Which values may be the symbols and dimensions of an affine map.

A symbol does not change while its function runs. A dimension may also depend on the induction
variables of affine loops.
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.common.shapes import DimLike, ShapeCast, Sized
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import traits, verifier
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_pure
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.types import INDEX, MemRefType

# A verdict on a value, or the values that must all pass for it to pass.
_Rule = Callable[[Value], bool | list[Value]]


class Roles:
    """Remembers its verdicts, so it must not outlive a change to the IR.

    After looking at `patience` values it answers no, which keeps a rewrite's cost constant.
    Given a `scope`, it also takes whatever is defined outside that as a symbol.
    """

    def __init__(self, patience: int = 2**63, scope: Operation | None = None) -> None:
        self.patience = patience
        self.scope = scope
        self.symbols: dict[Value, bool] = {}
        self.dims: dict[Value, bool] = {}

    def is_symbol(self, value: Value) -> bool:
        return self._decide(value, self._symbol_rule, self.symbols)

    def is_dim(self, value: Value) -> bool:
        return self._decide(value, self._dim_rule, self.dims)

    def is_only_dim(self, value: Value) -> bool:
        return not self.is_symbol(value) and self.is_dim(value)

    def _symbol_rule(self, value: Value) -> bool | list[Value]:
        op = value.op
        if is_top_level(value) or (self.scope is not None and not self.scope.defines(value)):
            return True
        if op is None:
            return False
        if isinstance(op, DimLike):
            return is_top_level(op.operands[0]) or _size_rule(op.operands[0], op.operands[1])
        return (op.has(traits.KEEPS_AFFINE_SYMBOLS) or is_pure(op)) and op.operands

    def _dim_rule(self, value: Value) -> bool | list[Value]:
        if self.is_symbol(value):
            return True
        if value.op is not None:
            return value.op.has(traits.KEEPS_AFFINE_DIMS) and value.op.operands
        return affine_loop_of(value) is not None

    def _decide(self, root: Value, rule: _Rule, verdicts: dict[Value, bool]) -> bool:
        pending: list[tuple[Value, list[Value] | None]] = [(root, None)]
        while pending:
            value, needed = pending.pop()
            if needed is not None:
                verdicts[value] = all(verdicts[other] for other in needed)
            elif value not in verdicts:
                self.patience -= 1
                verdict = self.patience >= 0 and value.type is INDEX and rule(value)
                verdicts[value] = verdict is True
                if isinstance(verdict, list):
                    pending += [(value, verdict), *[(other, None) for other in verdict]]
        return verdicts[root]


def affine_loop_of(value: Value) -> LoopLike | None:
    """The `affine.for` or `affine.parallel` of which `value` is an induction variable."""
    loop = value.block.parent_op if value.op is None else None
    if isinstance(loop, LoopLike) and isinstance(loop, MappedOp):
        return loop if value in loop.induction_vars else None
    return None


def is_top_level(value: Value) -> bool:
    owner = value.block.parent_op
    return owner is not None and owner.has(traits.AFFINE_SCOPE)


def _size_rule(shaped: Value, dimension: Value) -> bool | list[Value]:
    """A size of a local memref is a symbol if the size that it was made with is."""
    source, index = shaped.op, constant_int(dimension)
    if isinstance(source, ShapeCast) and isinstance(shaped.type, MemRefType):
        return _size_rule(source.source, dimension)
    if not isinstance(source, Sized) or not source.has(traits.HAS_AFFINE_SIZES):
        return False
    if index is None or not 0 <= index < len(source.result_sizes):
        return False
    size = source.result_sizes[index]
    return isinstance(size, int) or [size]


class _RolesByScope(dict[Operation | None, Roles]):
    def __missing__(self, scope: Operation | None) -> Roles:
        return self.setdefault(scope, Roles(scope=scope))


def verified_roles(user: Operation) -> Roles:
    """The roles in the scope of `user`, which all checks of the running verification share."""
    scope = user.parent_op
    while scope is not None and not scope.has(traits.AFFINE_SCOPE):
        scope = scope.parent_op
    return verifier.shared(_RolesByScope)[scope]


def verify_roles(op: Operation, applied: ValueMap) -> None:
    roles = verified_roles(op)
    if not all(roles.is_dim(value) for value in applied.dims):
        raise op.error("operand cannot be used as a dimension id")
    if not all(roles.is_symbol(value) for value in applied.symbols):
        raise op.error("operand cannot be used as a symbol")
