"""Which values of a loop differ between the iterations that are to share a vector, and how."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.analysis.accesses import IndexForms
from pyopt.analysis.bounds import Linear
from pyopt.analysis.bounds.linear import quantities_in, value_of
from pyopt.dialects import affine, memref, scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_speculatable, own_effects
from pyopt.ir.fields import READ
from pyopt.ir.types import INDEX, FloatType, IntegralType, bit_width
from pyopt.rewrite.context import Context, NotApplicable

LOADS: Final = (affine.LOAD, memref.LOAD)
STORES: Final = (affine.STORE, memref.STORE)


class Access:
    """A load or a store of one element, in either dialect."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.is_store = op.definition in STORES
        self.value = op.operands[0] if self.is_store else op.result
        self.memref, *indices = op.operands[self.is_store :]
        map = op.map if isinstance(op, affine.AccessOp) else AffineMap.identity(len(indices))
        self.subscripts = ValueMap(map, indices)
        # For each dimension of the vector, the one of the memref along which it runs, if any.
        self.along: list[int | None] = []

    def forms(self, forms: IndexForms) -> list[Linear]:
        if isinstance(self.op, affine.AccessOp):
            return forms.of_map(self.subscripts)
        return [forms.subscript(index) for index in self.subscripts.operands]


class Lanes:
    """`axes` gives the loops to vectorize, the outermost first, their dimensions of the vector.

    Values that differ are `varying`. Of those, `data` come from memory or are carried, and are
    replaced by vectors. The others follow from induction variables, and stay for the first lane.
    With `reads_vectors`, all loads are data, and so is unused arithmetic, as in mlir-opt.
    """

    def __init__(
        self, axes: Mapping[SequentialLoop, int], context: Context, reads_vectors: bool
    ) -> None:
        self.axes = axes
        self.root = next(iter(axes))
        self.rank = max(axes.values()) + 1
        self.forms = IndexForms(context.assumptions)
        self.data = set(self.root.iter_args)
        self.varying = self.data | {loop.induction_var for loop in axes}
        self.accesses: dict[Operation, Access] = {}
        self.elementwise: dict[Operation, None] = {}
        self.strides: dict[Value, list[int]] = {}  # of the values that are a first lane plus these
        self.ops = self.root.walk()[1:]
        count = -1
        while count != (count := len(self.data) + len(self.varying)):
            for op in self.ops:
                self._spread(op, reads_vectors)
        for op in self.ops:
            self._check(op)

    @property
    def hazard(self) -> Operation | None:
        """An op that may be undefined in a lane beyond the last iteration."""
        return next((op for op in self.elementwise if not is_speculatable(op)), None)

    def _spread(self, op: Operation, reads_vectors: bool) -> None:
        new: list[Value] = []
        if isinstance(op, SequentialLoop):
            for init, last, argument, result in zip(op.inits, op.yielded, op.iter_args, op.results):
                new += [argument, result] * (init in self.varying or last in self.varying)
        elif not self.varying.isdisjoint(op.operands):
            self.varying.update(op.results)
            new += op.results * (op.definition in LOADS or not self.data.isdisjoint(op.operands))
        elif reads_vectors and (op.definition in LOADS or _is_unused_arithmetic(op)):
            new += op.results
        self.data.update(new)
        self.varying.update(new)

    def _check(self, op: Operation) -> None:
        is_varying = not self.varying.isdisjoint(op.operands)
        if op.definition in STORES or (op.definition in LOADS and op.result in self.data):
            self._add_access(Access(op))
        elif isinstance(op, SequentialLoop):
            if not self.varying.isdisjoint(op.loop_range.operands):
                raise NotApplicable("the bounds of an inner loop differ between the lanes")
            for argument, init, last in zip(op.iter_args, op.inits, op.yielded):
                if argument in self.data:
                    self._demand(init)
                    self._demand(last)
        elif op.definition.is_terminator and isinstance(op.parent_op, SequentialLoop):
            pass
        elif op.regions or op.definition.is_terminator:
            if is_varying or (op.regions and not isinstance(op, (affine.IfOp, scf.IfOp))):
                raise NotApplicable(f"its lanes may take different paths through '{op.name}'")
        elif not self.data.isdisjoint([*op.operands, *op.results]):
            self._add_elementwise(op)
        else:
            effects = own_effects(op)
            if effects is None or any(is_varying or kind != READ for kind, _ in effects):
                raise NotApplicable(f"'{op.name}' has no vector form")

    def _add_elementwise(self, op: Operation) -> None:
        if not op.has(traits.ELEMENTWISE) or op.regions or own_effects(op) != []:
            raise NotApplicable(f"'{op.name}' has no vector form")
        if op not in self.elementwise:
            self.elementwise[op] = None
            for value in [*op.operands, *op.results]:
                self._demand(value)

    def _demand(self, value: Value) -> None:
        """Refuse unless `value` can be had as a vector."""
        if not isinstance(value.type, (IntegralType, FloatType)):
            raise NotApplicable(f"a vector cannot hold '{value.type}'")
        if value in self.data or value not in self.varying or value in self.strides:
            return
        strides = None
        if value.op is None or value.type is INDEX:
            strides = self._strides_of(
                self.forms.subscript(value) if value.op else Linear.of(value)
            )
        if strides is not None:
            self.strides[value] = strides
        else:
            assert value.op is not None
            self._add_elementwise(value.op)

    def _strides_of(self, form: Linear) -> list[int] | None:
        """By how much it grows from one lane to the next, along each dimension."""
        strides, terms = [0] * self.rank, dict(form.terms)
        for loop, axis in self.axes.items():
            strides[axis] += terms.pop(loop.induction_var, 0) * (loop.loop_range.constant_step or 0)
        others = [value_of(quantity) for unknown in terms for quantity in quantities_in(unknown)]
        return strides if self.varying.isdisjoint(others) else None

    def _add_access(self, access: Access) -> None:
        name, type = access.op.name, access.value.type
        self._demand(access.value)
        if bit_width(type) not in (8, 16, 32, 64):
            raise NotApplicable(f"a vector of '{type}' is packed more tightly than a memref")
        scattered = NotApplicable(f"its '{name}' does not touch consecutive cells")
        if access.memref in self.varying or not self.data.isdisjoint(access.subscripts.operands):
            raise scattered
        access.along = [None] * self.rank
        for dimension, form in enumerate(access.forms(self.forms)):
            strides = self._strides_of(form)
            if strides is None or {*strides} - {0, 1} or sum(strides) > 1:
                raise scattered
            if any(strides):
                if access.along[strides.index(1)] is not None:
                    raise scattered
                access.along[strides.index(1)] = dimension
        if access.is_store and None in access.along:
            raise NotApplicable(f"several lanes of its '{name}' would write one cell")
        self.accesses[access.op] = access


def _is_unused_arithmetic(op: Operation) -> bool:
    return op.has(traits.ELEMENTWISE) and not op.is_used()
