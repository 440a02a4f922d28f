"""Makes `index` values of `Linear` forms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from pyopt.analysis.bounds import Dim, Linear, Quantity
from pyopt.analysis.bounds.linear import Nonlinear, Quotient, Unknown, to_affine
from pyopt.dialects import affine, arith, memref
from pyopt.dialects.affine.compose import emit, sole_operand
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.effects import is_pure
from pyopt.ir.types import INDEX, MemRefType, bit_width
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.versioning import all_of, may_be_poison_itself
from pyopt.transforms.optimize.plan import Variable

# A test holds the parameters to this, which leaves the new bounds room.
_PARAMETER_BITS: Final = 40


def apply(b: Builder, applied: ValueMap, definition: OpDef[Any] = affine.APPLY) -> Value:
    """With all operands as dimensions, which any value may be outside affine loops."""
    return sole_operand(applied) or emit(b, applied.with_dims_only(), definition)


class IndexEmitter:
    """Parameters are made in front of `branch`, which holds the new nest."""

    def __init__(self, rewriter: Rewriter, branch: Operation) -> None:
        self.rewriter = rewriter
        self.branch = branch
        self.values: dict[object, Value] = {}  # of variables and forms, in the present scope
        self._parameters: dict[Quantity, Value] = {}
        self._used_in_bounds: dict[Quantity, None] = {}

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer, self.values = self.values, dict(self.values)
        yield
        self.values = outer

    def bound(self, form: Linear) -> Value:
        """For control flow, which now looks at parameters even where the original did not."""
        if self.magnitude(form) >= 2**62:
            raise NotApplicable("its bounds are so large that those of a tile could overflow")
        return self.local(form)

    def local(self, form: Linear) -> Value:
        if form not in self.values:
            is_constant = form.value is not None
            made = self.rewriter.constant(form.constant) if is_constant else self._emit([form])
            self.values[form] = made
        return self.values[form]

    def emit_no_overflow_check(self) -> Value | None:
        """An `i1` at the insertion point that says that no bound can overflow."""
        b, limit = self.rewriter, 1 << _PARAMETER_BITS
        tests = []
        for quantity in self._used_in_bounds:
            if isinstance(quantity, Dim) or bit_width(quantity.type) > _PARAMETER_BITS:
                value = self._parameter(quantity)
                tests.append(b.value(arith.CMPI, value, b.constant(limit), predicate="sle"))
                if not isinstance(quantity, Dim):
                    tests.append(b.value(arith.CMPI, value, b.constant(-limit), predicate="sge"))
        return all_of(tests, b)

    def magnitude(self, form: Linear) -> int:
        """How far from zero a bound, or any part of it, may be once the sizes have been tested."""
        terms = [abs(n) * self._magnitude_of(unknown) for unknown, n in form.terms.items()]
        return sum(terms) + abs(form.constant)

    def _magnitude_of(self, unknown: Unknown) -> int:
        if isinstance(unknown, Quotient):
            return self.magnitude(unknown.dividend)
        if isinstance(unknown, Nonlinear):
            raise NotApplicable("a bound in it multiplies or divides by a variable")
        if isinstance(unknown, Variable):
            return max(map(self.magnitude, unknown.options), default=unknown.magnitude)
        if unknown not in self._used_in_bounds:
            if isinstance(unknown, Dim):
                is_poison = may_be_poison_itself(unknown.value)
            elif bit_width(unknown.type) > bit_width(INDEX):
                raise NotApplicable("a bound in it is wider than an index")
            else:
                is_poison = may_be_poison(unknown)
            if is_poison:
                raise NotApplicable("a bound in it may be poison where a loop is empty")
            self._used_in_bounds[unknown] = None
        return 1 << _PARAMETER_BITS

    def _emit(self, forms: list[Linear], definition: OpDef[Any] = affine.APPLY) -> Value:
        quantities = list({q: None for form in forms for q in form.quantities()})
        map = AffineMap.get(0, len(quantities), [to_affine(form, quantities) for form in forms])
        return apply(self.rewriter, ValueMap(map, [self._value(q) for q in quantities]), definition)

    def _value(self, quantity: Quantity) -> Value:
        if quantity in self.values:
            return self.values[quantity]
        if isinstance(quantity, Variable):
            pick = affine.MIN if quantity.is_min else affine.MAX
            self.values[quantity] = self._emit(list(quantity.options), pick)
            return self.values[quantity]
        if isinstance(quantity, Value) and quantity.op is None and self.branch.defines(quantity):
            return _as_index(self.rewriter, quantity)  # an induction variable of the copy
        return self._parameter(quantity)

    def _parameter(self, quantity: Quantity) -> Value:
        if quantity not in self._parameters:
            with self.rewriter.insertion_guard():
                b = self.rewriter.before(self.branch)
                if not isinstance(quantity, Dim):
                    value = _as_index(b, self._hoisted(quantity))
                elif isinstance(quantity.value.type, MemRefType):
                    source = self._hoisted(quantity.value)
                    value = b.value(memref.DIM, source, b.constant(quantity.position))
                else:
                    raise NotApplicable("a bound in it is the size of a tensor")
            self._parameters[quantity] = value
        return self._parameters[quantity]

    def _hoisted(self, value: Value) -> Value:
        op = value.op
        if not self.branch.defines(value):
            return value
        if op is None or not is_pure(op):
            raise NotApplicable("a bound in it cannot be computed before it")
        mapping = {operand: self._hoisted(operand) for operand in op.operands}
        return self.rewriter.clone(op, mapping).results[value.index]


def _as_index(b: Builder, value: Value) -> Value:
    return value if value.type is INDEX else b.value(arith.INDEX_CAST, value, result=INDEX)
