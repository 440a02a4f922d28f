"""The slice of a source nest that each iteration of a destination's outer loops needs.

for %i = 0 to 32 { store %a[%i] }            for %t = 0 to 2 {
for %t = 0 to 2 {                              for %i = %t * 16 to %t * 16 + 16 { store %a[%i] }
  for %j = 0 to 16 { load %a[%t * 16 + %j] }  ->   for %j = 0 to 16 { load %a[%t * 16 + %j] }
}                                            }

In isl, the destination's outer induction variables are the parameters `t0`, `t1` and so on.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple

import islpy as isl

from pyopt.analysis.bounds import Linear, Quantity
from pyopt.analysis.bounds.linear import Quotient, to_affine
from pyopt.analysis.polyhedral import Access, Model, Statement
from pyopt.analysis.polyhedral.expressions import Constraints
from pyopt.dialects import affine
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.compose import composed, joined
from pyopt.dialects.affine.memory import AccessOp
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.optimize.isl_forms import IslNames, constant_range, set_of, without_parameter


class Host(IslNames):
    """The outer loops of the destination, in whose body a slice runs."""

    def __init__(self, model: Model, loops: Sequence[affine.ForOp]) -> None:
        super().__init__(model)
        self.loops = loops
        self.scope = {loop.induction_var: f"t{k}" for k, loop in enumerate(loops)}
        body = model.statement(loops[-1].body.terminator)
        if not body.is_exact:
            raise NotApplicable("the bounds of the destination are not affine")
        self.iterations = self.present(body).params().intersect(model.context)
        self._operands = self._usable_operands()
        self._written: dict[Linear, ValueMap] = {}
        self._written_ends: dict[Linear, ValueMap] = {}

    def form(self, name: str) -> Linear:
        known = next((value for value, own in self.scope.items() if own == name), None)
        return super().form(name) if known is None else Linear.of(known)

    def text(self, form: Linear) -> str | None:
        return self.model.expressions.of(form, self.scope)

    def holds(self, statement: Statement) -> bool:
        return statement.depth_of(self.loops[-1]) is not None

    def present(self, statement: Statement) -> isl.Set:
        """The iterations of a statement of the destination that belong to iteration `t`."""
        fixed = " and ".join(f"i{k} = t{k}" for k in range(len(self.loops)))
        return statement.domain.intersect(set_of(f"{statement.space} : {fixed}"))

    def for_all_iterations(self, relation: isl.Map) -> isl.Map:
        return reduce(without_parameter, self.scope.values(), relation.wrap()).unwrap()

    def bounds_of(self, values: isl.Set, is_upper: bool) -> list[Linear]:
        """Inclusive bounds of a set of one dimension: the exact one, or else several."""
        values = values.intersect_params(self.iterations).detect_equalities().coalesce()
        has_bound = values.dim_has_upper_bound if is_upper else values.dim_has_lower_bound
        if values.is_empty() or not has_bound(isl.dim_type.set, 0):
            return []
        extreme = (values.dim_max if is_upper else values.dim_min)(0).coalesce()
        pieces = [self.of_aff(aff.gist(where)) for where, aff in extreme.get_pieces()]
        lower, upper = self.bounds(values.simple_hull())
        hull = [form - 1 for form in upper] if is_upper else lower

        def holding(points: isl.Set, relation: str, forms: list[Linear]) -> Iterator[Linear]:
            for form in filter(self._can_emit, dict.fromkeys(forms)):
                if points.is_subset(set_of(f"[x] : x {relation} {self.text(form)}")):
                    yield form

        for exact in holding(isl.Set.from_pw_aff(extreme), "=", [*self._written, *pieces, *hull]):
            return [exact]
        relation = "<=" if is_upper else ">="
        return [*holding(values, relation, pieces)] or [*islice(holding(values, relation, hull), 1)]

    def prefer_subscripts_of(self, access: AccessOp) -> None:
        """Where a bound equals a subscript that divides, write it as the program does."""
        for result in access.map.results:
            applied = composed(access.subscripts.with_results([result]))
            (form,) = self.model.expressions.forms.of_map(applied)
            is_in_scope = set(applied.operands) <= set(self._operands.values())
            if is_in_scope and any(isinstance(term, Quotient) for term in form.terms):
                self._written[form] = applied
                self._written_ends[form + 1] = applied.with_results([applied.map.results[0] + 1])

    def _can_emit(self, form: Linear) -> bool:
        return form.is_affine and self._operands.keys() >= set(form.quantities())

    def is_point(self, values: isl.Set, lower: Linear, upper: Linear) -> bool:
        equal = set_of(f"[x] : {self.text(lower)} = {self.text(upper)}")
        return bool(values.intersect_params(self.iterations).is_subset(equal))

    def window(self, values: isl.Set) -> tuple[Linear, int] | None:
        """The start and the constant size of a range that holds a set of one dimension."""
        values, windows = values.intersect_params(self.iterations), []
        for start in [*self.bounds_of(values, is_upper=False), Linear.of(0)]:
            shift = set_of(f"[[x] -> [y]] : y = x - {self.text(start)}").unwrap()
            if (offsets := constant_range(values.apply(shift))) is not None:
                windows.append((start + offsets.start, offsets.stop - offsets.start))
        return min(windows, key=lambda window: window[1], default=None)

    def applied(self, forms: Sequence[Linear]) -> ValueMap:
        if len(forms) == 1 and (known := (self._written | self._written_ends).get(forms[0])):
            return known
        quantities = list({q: None for form in forms for q in form.quantities()})
        map = AffineMap.get(0, len(quantities), [to_affine(form, quantities) for form in forms])
        return composed(ValueMap(map, [self._operands[q] for q in quantities]))

    def _usable_operands(self) -> dict[Quantity, Value]:
        """What the maps of the two nests take from outside is valid in a new map too."""
        expressions = self.model.expressions
        found: dict[Quantity, Value] = {value: value for value in self.scope}
        maps = [m for op in self.model.positions if isinstance(op, MappedOp) for m in op.maps]
        for value in {value: None for applied in maps for value in composed(applied).operands}:
            if not expressions.is_inside(value):
                form = expressions.forms.exact(value)
                found.update({q: value for q in form.quantities() if form == Linear.of(q)})
        return found


class Narrowed(NamedTuple):
    """A source loop's new bounds, both inclusive. If `is_clamped`, the old ones hold too."""

    lower: list[Linear]
    upper: list[Linear]
    is_clamped: bool


class Slice:
    """Of the nest `source`, for the pairs of accesses to one memref in `anchors`.

    The loops in `whole` keep their ranges.
    """

    def __init__(
        self,
        source: affine.ForOp,
        host: Host,
        anchors: Sequence[tuple[Access, Access]],
        whole: Collection[Operation],
    ) -> None:
        self.source = source
        self.host = host
        self.model = host.model
        self.narrowed: dict[Operation, Narrowed] = {}
        for _, theirs in anchors:
            if isinstance(theirs.statement.op, AccessOp):
                host.prefer_subscripts_of(theirs.statement.op)
        needed = [
            (mine.statement, mine.relation.intersect_range(cells).domain())
            for mine, theirs in anchors
            if host.holds(theirs.statement)
            for cells in [host.present(theirs.statement).apply(theirs.relation)]
        ]
        if all(iterations.is_empty() for _, iterations in needed):
            raise NotApplicable("the two nests touch different elements")
        for loop in source.find(affine.ForOp):
            values = [
                iterations.apply(statement.map_to(f"[i{depth}]"))
                for statement, iterations in needed
                if (depth := statement.depth_of(loop)) is not None
            ]
            if values and loop not in whole:
                self._narrow(loop, reduce(isl.Set.union, values))

    def _narrow(self, loop: affine.ForOp, values: isl.Set) -> None:
        host, step = self.host, loop.step.value
        lower, upper = host.bounds_of(values, False), host.bounds_of(values, True)
        if len(lower) == len(upper) == 1 and host.is_point(values, lower[0], upper[0]):
            lower = upper = [min(*lower, *upper, key=_size)]  # isl rounds the two differently
        body = self.model.statement(loop.body.terminator)
        self.narrowed[loop] = Narrowed(lower, upper, is_clamped=False)
        reached = self.model.statement(loop).place.constraints & self._constraints(body)
        if step != 1 and lower:
            aligned = f"(i{body.depth - 1} - {host.text(lower[0])}) mod {step} = 0"
            reached &= Constraints((aligned,), is_exact=len(lower) == 1)
        run = set_of(f"{body.space} : {reached}").intersect_params(host.iterations)
        if lower and upper and body.is_exact and reached.is_exact and run.is_subset(body.domain):
            return
        is_triangular = any(map(self.source.defines, loop.loop_range.operands))
        if step != 1:
            del self.narrowed[loop]
        elif is_triangular or not (lower and upper):
            self.narrowed[loop] = Narrowed(lower, upper, is_clamped=True)
        else:
            raise NotApplicable("the destination needs iterations that the source may not have")

    def _constraints(self, statement: Statement) -> Constraints:
        parts = []
        for k, dimension in enumerate(statement.dimensions):
            if narrowed := self.narrowed.get(dimension.loop):
                parts += [f"i{k} >= {self.host.text(form)}" for form in narrowed.lower]
                parts += [f"i{k} <= {self.host.text(form)}" for form in narrowed.upper]
        return Constraints(tuple(parts))

    def present(self, statement: Statement) -> isl.Set:
        """The iterations of a statement of either nest that run in iteration `t`."""
        if self.host.holds(statement):
            return self.host.present(statement)
        inside = set_of(f"{statement.space} : {self._constraints(statement)}")
        return statement.domain.intersect(inside).intersect_params(self.host.iterations)

    def cells(self, accesses: Sequence[Access]) -> isl.Set:
        touched = [self.present(access.statement).apply(access.relation) for access in accesses]
        return reduce(isl.Set.union, touched)

    def box(self, accesses: Sequence[Access]) -> list[tuple[Linear, int]] | None:
        """A window for each dimension of the cells that the accesses touch in iteration `t`."""
        cells, kind = self.cells(accesses), isl.dim_type.set
        rank = cells.dim(kind)
        sides = [
            cells.project_out(kind, k + 1, rank - k - 1).project_out(kind, 0, k)
            for k in range(rank)
        ]
        windows = [self.host.window(side.reset_tuple_id()) for side in sides]
        return None if None in windows else [*filter(None, windows)]

    def emit(self, rewriter: Rewriter) -> None:
        """At the insertion point. A loop that is left with one iteration is inlined."""
        copy = rewriter.clone(self.source)
        loops = copy.find(affine.ForOp)
        for original, loop in zip(self.source.find(affine.ForOp), loops):
            if narrowed := self.narrowed.get(original):
                ends = [form + 1 for form in narrowed.upper]
                maps = [self.host.applied(narrowed.lower), self.host.applied(ends)]
                if narrowed.is_clamped:
                    maps = [composed(joined(old, new)) for old, new in zip(loop.maps, maps)]
                loop.set_maps([m.with_results(list(dict.fromkeys(m.map.results))) for m in maps])
                rewriter.notify_modified(loop)
        for original, loop in zip(self.source.find(affine.ForOp), loops):
            ranges = range_builder(loop, rewriter)
            if original in self.narrowed and ranges.trip_count() == 1:
                ranges.inline_first_iteration()


def _size(form: Linear) -> int:
    return sum(map(abs, [form.constant, *form.terms.values()]))
