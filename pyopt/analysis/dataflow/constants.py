"""Finds the values that are one constant on every path that can run, by the ops' own folds."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.dataflow.forward import ForwardAnalysis
from pyopt.ir.constants import constant_int, constant_of
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.equivalence import kind_key
from pyopt.rewrite.folding import Folded, fold, load_rules, materialize

# A constant op outside the IR that gives the value; None if it may vary.
Constant = Operation | None


class ConstantAnalysis(ForwardAnalysis[Constant]):
    def __init__(self, root: Operation) -> None:
        super().__init__(root)
        self._scratch = Block()  # a fold may ask where its operands are

    def unknown(self, value: Value) -> Constant:
        return None

    def join(self, a: Constant, b: Constant) -> Constant:
        if a is None or b is None:
            return None
        attr = constant_of(a.results[0])
        if attr is None:
            return a if kind_key(a) == kind_key(b) else None
        return a if attr is constant_of(b.results[0]) else None

    def number(self, value: Value) -> int | None:
        constant = self.states[value]
        return None if constant is None else constant_int(constant.results[0])

    def results_of(self, op: Operation, operands: list[Constant]) -> Sequence[Constant]:
        if op.definition.is_constant:
            constant = op.clone()
            for name in constant.discardable_attrs():
                constant.set_attr(name, None)
            return [self._kept(constant)]
        load_rules(op.definition)
        can_fold = op.definition.folds and not op.regions and not op.successors
        folded = _fold_copy(op, operands) if can_fold else None
        if folded is None:
            return [None] * len(op.results)
        return [self._state(op, item, result) for item, result in zip(folded, op.results)]

    def _state(self, op: Operation, item: Folded, result: Value) -> Constant:
        if not isinstance(item, Value):
            return self._kept(materialize(op.definition.dialect, item, result.type, op.loc))
        if item.op is not None and item.op.parent is self._scratch:
            return item.op
        return self.read(item, op)

    def _kept(self, constant: Constant) -> Constant:
        if constant is not None:
            self._scratch.insert(constant)
        return constant


def _fold_copy(op: Operation, constants: list[Constant]) -> Sequence[Folded] | None:
    """The constants are guesses so far, so a fold that works in place must not get `op` itself."""
    copy = op.clone({old: new.results[0] for old, new in zip(op.operands, constants) if new})
    op.block.insert(copy, op)
    folded = fold(copy)
    while folded is not None and not folded:
        folded = fold(copy)
    copy.erase()
    return folded
