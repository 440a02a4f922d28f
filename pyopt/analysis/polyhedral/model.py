"""The polyhedral model of some ops: when each op in them runs, and which cells it touches.

    affine.for %i = 0 to %n {                  domain  [n] -> { S2[i] : 0 <= i < n }
      %x = affine.load %a[%i + 1]       ->     read    { S2[i] -> M0[i + 1] }
    }                                          time    { S2[i] -> [1, i, 2] }

The model over-approximates. A bound or condition that is not affine is left out of the domain, and
a subscript that is not affine may take any value. `is_exact` is false in those cases.

Only a `BoundedLoop` has dimensions. The model does not order the runs of an `scf.while` or of any
other region that may repeat, so a transform must keep such an op in one piece.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import islpy as isl

from pyopt.analysis.accesses import Box, IndexForms, box_of, whole
from pyopt.analysis.bounds.linear import Unknown
from pyopt.analysis.iterations import compares_as_signed
from pyopt.analysis.polyhedral.expressions import Constraints, Expressions, Scope
from pyopt.analysis.polyhedral.isl_context import parse_map, parse_set
from pyopt.dialects.common.loops import BoundedLoop
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, is_effect_free, is_speculatable, own_effects
from pyopt.ir.fields import ALLOCATE, READ
from pyopt.ir.types import MemRefType
from pyopt.rewrite.context import Context, NotApplicable

# isl's budget counts operations, but each takes longer with every dimension.
DEEPEST = 16


class Dimension(NamedTuple):
    """One range of a loop."""

    loop: BoundedLoop
    induction_var: Value


class Place(NamedTuple):
    """The loop dimensions around a block, and the constraints on them when it runs."""

    dimensions: tuple[Dimension, ...] = ()
    constraints: Constraints = Constraints()

    @property
    def scope(self) -> Scope:
        return {d.induction_var: f"i{depth}" for depth, d in enumerate(self.dimensions)}


class Access(NamedTuple):
    """`relation` takes each iteration of `statement` to cells of `base`.

    For a buffer allocated in a loop, the leading coordinates are the iteration that allocated it.
    If `is_exact`, an iteration that runs touches all of its cells.
    """

    statement: Statement
    base: Value
    is_write: bool
    relation: isl.Map
    is_exact: bool


class Statement:
    """An op, and the iterations in which it runs. Their coordinates are the induction variables."""

    def __init__(self, model: Model, op: Operation, place: Place) -> None:
        self.model = model
        self.op = op
        self.place = place
        self.dimensions = place.dimensions
        self.depth = len(place.dimensions)
        self.name = f"S{model.positions[op]}"
        self.is_exact = place.constraints.is_exact
        self.space = f"{self.name}[{', '.join(place.scope.values())}]"

    def __repr__(self) -> str:
        return f"<{self.space}: {self.op.name}>"

    @cached_property
    def domain(self) -> isl.Set:
        return self.model.parse_set(f"{self.space} : {self.place.constraints}").coalesce()

    @cached_property
    def time(self) -> isl.Map:
        """The original schedule: iterations run in the lexicographic order of these vectors."""
        positions = self.model.positions
        coordinates = [
            str(part)
            for dimension, name in zip(self.dimensions, self.place.scope.values())
            for part in (positions[dimension.loop], name)
        ]
        coordinates += [str(positions[self.op]), *"00" * (self.model.depth - self.depth)]
        return self.map_to(f"[{', '.join(coordinates)}]")

    def map_to(self, target: str) -> isl.Map:
        """A map from the domain. `target` is isl text, where `i0` is the outermost coordinate."""
        return self.model.parse_map(f"{self.space} -> {target}").intersect_domain(self.domain)

    def value(self, value: Value) -> isl.Map | None:
        """An integer in scope as a function of the iteration, if it is affine."""
        expressions = self.model.expressions
        text = expressions.of(expressions.forms.exact(value), self.place.scope)
        return None if text is None else self.map_to(f"[v] : v = {text}")

    def depth_of(self, loop: Operation) -> int | None:
        """The position of the loop's first coordinate, if the statement is in it."""
        return next((k for k, d in enumerate(self.dimensions) if d.loop is loop), None)

    def common_depth(self, other: Statement) -> int:
        pairs = zip(self.dimensions, other.dimensions)
        return sum(mine == theirs for mine, theirs in pairs)

    @cached_property
    def is_opaque(self) -> bool:
        """Whether it may do more than access its operands: call out, abort or synchronize."""
        effects = own_effects(self.op)
        if effects is None or self.op.has(traits.SYNCHRONIZES):
            return True
        return any(on is None or not isinstance(on.type, MemRefType) for _, on in effects)

    @cached_property
    def accesses(self) -> list[Access]:
        """Freeing counts as writing."""
        forms = self.model.expressions.forms
        touched = {
            (on, kind != READ): None
            for kind, on in own_effects(self.op) or ()
            if kind != ALLOCATE and on is not None and isinstance(on.type, MemRefType)
        }
        box = box_of(self.op, forms) if touched else None
        return [self._access(box or whole(on, forms), is_write) for on, is_write in touched]

    def _access(self, box: Box, is_write: bool) -> Access:
        model, scope = self.model, self.place.scope
        base, name = model.array(box.base)
        cells = [f"c{k}" for k in range(len(box.sides))]
        parts: list[str | None] = []
        for cell, (start, extent) in zip(cells, box.sides):
            first = model.expressions.of(start, scope)
            end = f" < {first} + {extent}" if extent else ""
            parts.append(
                first and (f"{cell} = {first}" if extent == 1 else f"{first} <= {cell}{end}")
            )
        if not model.expressions.is_invariant(base):
            if base.op is not None and Effect(ALLOCATE, base) in (own_effects(base.op) or ()):
                cells = [*model.statement(base.op).place.scope.values(), *cells]
            else:  # it may be any view of any buffer, and another in each iteration
                parts = [None]
        constraints = Constraints.of(parts)
        relation = self.map_to(f"{name}[{', '.join(cells)}] : {constraints}")
        return Access(self, base, is_write, relation, constraints.is_exact and not box.is_partial)


class Model:
    """For `ops`, which follow one another in a block. Make a new one after a rewrite.

    `name_parameter` gives the name in isl of each invariant, so that two models can share them.
    """

    def __init__(
        self,
        ops: Sequence[Operation],
        context: Context,
        name_parameter: Callable[[Unknown], str] | None = None,
    ) -> None:
        self.ops = ops
        self.positions = {op: k for k, op in enumerate(o for root in ops for o in root.walk())}
        self.expressions = Expressions(
            self.positions, IndexForms(context.assumptions), name_parameter
        )
        self.depth = 0
        self._statements: dict[Operation, Statement] = {}
        self._arrays: dict[object, tuple[Value, str]] = {}
        for op in ops:
            self._add(op, Place())

    @property
    def parameters(self) -> dict[Unknown, str]:
        """The parameters that have been used so far."""
        return self.expressions.parameters

    @cached_property
    def statements(self) -> list[Statement]:
        """The ops that have effects of their own or may be undefined, in the order of the text."""
        return [
            statement
            for op, statement in self._statements.items()
            if own_effects(op) != [] or not (op.regions or _is_harmless(op))
        ]

    def has(self, op: Operation) -> bool:
        """Each op is a statement, unless it is inside an op that has effects of its own."""
        return op in self._statements

    def statement(self, op: Operation) -> Statement:
        return self._statements[op]

    def counts_upward(self, loop: BoundedLoop) -> bool:
        """Whether the loop runs in the order of its coordinates, which are signed.

        An unsigned loop may go on from the greatest of them to the least.
        """
        bounds = self.expressions.forms.bounds
        return all(compares_as_signed(range, bounds) for range in loop.loop_ranges)

    def array(self, base: Value) -> tuple[Value, str]:
        """A representative of the values that must be the same memref, and its name in isl."""
        op = base.op
        key: object = base
        if op is not None and not op.operands and not op.regions and is_effect_free(op):
            key = op.definition, base.index, frozenset(op.attrs.items())  # e.g. `memref.get_global`
        return self._arrays.setdefault(key, (base, f"M{len(self._arrays)}"))

    def parse_set(self, body: str) -> isl.Set:
        return parse_set(self.expressions.with_parameters(body))

    def parse_map(self, body: str) -> isl.Map:
        return parse_map(self.expressions.with_parameters(body))

    @cached_property
    def context(self) -> isl.Set:
        """The constraints that the enclosing loops and conditions put on the parameters."""
        known, inner = Constraints(), self.ops[0]
        for outer in islice(inner.ancestors(), DEEPEST):
            if outer.definition.is_isolated:
                break
            if isinstance(outer, BoundedLoop):
                for induction_var, range in zip(outer.induction_vars, outer.loop_ranges):
                    known &= self.expressions.in_range(induction_var, range, {})
            else:
                region = outer.regions.index(inner.block.region)
                known &= self.expressions.to_enter(outer, region, {})
            inner = outer
        return self.parse_set(f": {known}").params()

    def _add(self, op: Operation, place: Place) -> None:
        self._statements[op] = Statement(self, op, place)
        self.depth = max(self.depth, len(place.dimensions))
        if not op.regions or not op.definition.has_recursive_effects:
            return
        for position, region in enumerate(op.regions):
            inside = self._inside(op, position, place)
            for block in region.blocks:
                for inner in block.ops:
                    self._add(inner, inside)

    def _inside(self, op: Operation, region: int, place: Place) -> Place:
        dimensions, constraints = place
        if not isinstance(op, BoundedLoop):
            return Place(
                dimensions, constraints & self.expressions.to_enter(op, region, place.scope)
            )
        dimensions += tuple(Dimension(op, value) for value in op.induction_vars)
        if len(dimensions) > DEEPEST:
            raise NotApplicable(f"it is more than {DEEPEST} loops deep")
        scope = Place(dimensions).scope
        for induction_var, range in zip(op.induction_vars, op.loop_ranges):
            constraints &= self.expressions.in_range(induction_var, range, scope)
        return Place(dimensions, constraints)


def _is_harmless(op: Operation) -> bool:
    return op.definition.is_terminator or is_speculatable(op)
