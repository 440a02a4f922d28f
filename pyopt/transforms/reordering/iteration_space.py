"""The iterations of a nest as a polyhedron, and a band that visits them in another order."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Final

from pyopt.analysis.accesses import IndexForms
from pyopt.analysis.accesses.index_forms import ANY_INDEX, ENDLESS
from pyopt.analysis.bounds import Linear
from pyopt.analysis.bounds.linear import Quotient, from_affine, quantities_in, value_of
from pyopt.analysis.iterations import compares_as_signed
from pyopt.dialects import affine, arith
from pyopt.dialects.affine.compose import sole_operand
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band, invariant_ops
from pyopt.transforms.loops.hints import copy_hints
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.magnitudes import Magnitudes, if_small, require_no_poison
from pyopt.transforms.reordering.scan import Level, as_map, create_loops, new_variables, scan

_ARITHMETIC: Final[dict[object, Callable[..., Linear]]] = {
    arith.ADDI: operator.add,
    arith.SUBI: operator.sub,
    arith.MULI: operator.mul,
    arith.INDEX_CAST: lambda form: form,
}
_NOT_AFFINE: Final = "its bounds are not affine"


class Forms:
    """Reads the integers in `root` in terms of its loops' variables and of parameters.

    Parameters are the values from outside, and the results of the `invariant` ops.
    """

    def __init__(
        self, root: Operation, context: Context, invariant: frozenset[Operation] = frozenset()
    ) -> None:
        self.root = root
        self.invariant = invariant
        self.index_forms = IndexForms(context.assumptions)
        self.variables: list[Value] = []
        self.known: dict[Value, Linear] = {}

    def add_loop(self, induction_var: Value, range: LoopRange) -> list[Linear]:
        """Give it a variable, which counts steps unless they are 1, and return its facts."""
        step = range.constant_step
        if step is None or step <= 0:
            raise NotApplicable("its step is not a positive constant")
        if not compares_as_signed(range, self.index_forms.bounds):
            raise NotApplicable("its unsigned bounds may have their top bit set")
        lower, upper = self._options(range.lower, False), self._options(range.upper, True)
        (variable,) = new_variables(1)
        value = Linear.of(variable)
        if step != 1:
            if lower[1:]:
                raise NotApplicable("a loop with a step starts at the greatest of several bounds")
            value = lower[0] + value * step
        self.variables.append(variable)
        self.known[induction_var] = value
        facts = [*[value >= low for low in lower], *[value < high for high in upper]]
        return [self.plain(fact) for fact in facts]

    def of_map(self, applied: ValueMap) -> list[Linear]:
        inputs, count = [self.of(value) for value in applied.operands], applied.map.num_dims
        return [from_affine(expr, inputs[:count], inputs[count:]) for expr in applied.map.results]

    def of(self, value: Value) -> Linear:
        if value not in self.known:
            self.known[value] = self._read(value)
        return self.known[value]

    def plain(self, fact: Linear) -> Linear:
        """The same fact with no variable in a quotient: x <= y floordiv 4  ->  4 * x <= y"""
        if not fact.is_affine:
            raise NotApplicable(_NOT_AFFINE)
        quotients = [
            (unknown, factor)
            for unknown, factor in fact.terms.items()
            if isinstance(unknown, Quotient)
            if any(quantity in self.variables for quantity in quantities_in(unknown))
        ]
        if not quotients:
            return fact
        (quotient, sign), *others = quotients
        if others or abs(sign) != 1:
            raise NotApplicable("its bounds are not convex")
        rest, divisor = fact - Linear.of(quotient) * sign, quotient.divisor
        return self.plain(rest * divisor + quotient.dividend * sign + (divisor - 1) * (sign < 0))

    def _is_parameter(self, value: Value) -> bool:
        return value.op in self.invariant or not self.root.defines(value)

    def _read(self, value: Value) -> Linear:
        op = value.op
        if (number := constant_int(value)) is not None:
            return Linear.of(number)
        if self._is_parameter(value):
            return Linear.of(value)
        if isinstance(op, affine.ApplyOp):
            return self.of_map(op.applied)[0]
        if op is None or op.definition not in _ARITHMETIC:
            raise NotApplicable(_NOT_AFFINE)
        if value in self.index_forms.exact(value).terms:
            raise NotApplicable("the arithmetic in its bounds may wrap")
        return _ARITHMETIC[op.definition](*map(self.of, op.operands))

    def _options(self, bound: ValueMap, is_min: bool) -> list[Linear]:
        """What a bound is the least or the greatest of."""
        value = sole_operand(bound)
        op = None if value is None or self._is_parameter(value) else value.op
        if isinstance(op, affine.MinOp if is_min else affine.MaxOp):
            return self.of_map(op.applied)
        if op is not None and op.definition is (arith.MINSI if is_min else arith.MAXSI):
            return [form for v in op.operands for form in self._options(ValueMap.of(v), is_min)]
        return self.of_map(bound)


class IterationSpace:
    """`values` are the band's induction variables in terms of `variables`, which meet `facts`."""

    def __init__(self, band: Band, context: Context) -> None:
        forms = Forms(band.root, context, frozenset(invariant_ops(band.root)))
        self.band = band
        self.facts = [
            f for loop in band for f in forms.add_loop(loop.induction_var, loop.loop_range)
        ]
        self.variables = forms.variables
        self.values = [forms.of(value) for value in band.induction_vars]
        self._first_range = [forms.of_map(bound) for bound in band.root.loop_range[:2]]
        # Otherwise the order of the variables would say nothing about that of the iterations.
        if any(sum(q in self.variables for q in form.quantities()) > 1 for form in self.values):
            raise NotApplicable("a loop with a step starts at a bound that depends on another loop")

    def shift(self, variable: Value, offset: Linear) -> None:
        """Let `variable` stand for what it did plus `offset`."""
        for forms in self.facts, self.values:
            forms[:] = [form - offset * form.terms.get(variable, 0) for form in forms]

    def rebuild(self, order: Sequence[Value], rewriter: Rewriter) -> Band:
        """Replace the band by a loop for each of these variables."""
        levels, magnitudes = scan(self.facts, order), Magnitudes(rewriter.context)
        used = {value_of(q): None for form in self.facts + self.values for q in form.quantities()}
        parameters = [value for value in used if value not in order]
        require_no_poison(self.band, parameters)
        is_guarded = self._limit_by_first_loop(magnitudes)

        def all_fit() -> bool:
            # A huge bound of a loop that was never reached must not become an endless loop.
            is_finite = all(magnitudes.of_value(value) < ANY_INDEX // 2 for value in parameters)
            fits = magnitudes.fit_levels(levels) and all(map(magnitudes.fits, self.values))
            return fits and (is_finite or magnitudes.is_promised)

        def replace(band: Band) -> Band:
            if is_guarded:
                range_builder(band.root, rewriter).guard()
            return self._replace(band, levels, rewriter)

        return if_small(magnitudes.to_test(parameters, all_fit), self.band, rewriter, replace)

    def _limit_by_first_loop(self, magnitudes: Magnitudes) -> bool:
        """Limit `%n` by the fact that `0 to %n` is not endless.

        That holds only if the loop runs, so True says that the new nest needs a guard.
        """
        lower, (end, *others) = self._first_range
        start = max(map(magnitudes.of, lower))
        size = next(iter(end.terms), None)
        if others or len(end.terms) != 1 or not isinstance(size, Value) or magnitudes.is_promised:
            return False
        limit = start + abs(end.constant) + ENDLESS * magnitudes.of_step(self.band.root.loop_range)
        if not limit < ANY_INDEX // 2 <= magnitudes.of_value(size):
            return False
        magnitudes.known[size] = limit
        return True

    def _replace(self, band: Band, levels: list[Level], rewriter: Rewriter) -> Band:
        ranges = range_builder(band.root, rewriter.before(band.root)).in_index()
        new = create_loops(levels, ranges, {})
        loops = Band([_loop_of(value) for value in new.values()])
        for old, form in zip(band.induction_vars, self.values):
            applied = as_map([form], new)
            value = sole_operand(applied) or ranges.evaluate(applied)
            if old.type is not INDEX:
                value = rewriter.value(arith.INDEX_CAST, value, result=old.type)
            rewriter.replace_uses(old, value)
        between = band.between
        band.move_body(loops.body, rewriter)
        copy_hints(band[-1], loops[-1])
        rewriter.erase(band.root)
        for op in reversed(between):
            if not op.is_used():
                rewriter.erase(op)
        return loops


def _loop_of(induction_var: Value) -> SequentialLoop:
    loop = induction_var.block.parent_op
    assert isinstance(loop, SequentialLoop)
    return loop
