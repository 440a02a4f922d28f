"""Memory dependences: pairs of iterations that access the same element, where one of them writes.

They are memory-based: all such pairs, not only each read with its last writer. A loop's
`iter_args` order its iterations too; `legality` checks those.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, cached_property
from itertools import product
from typing import Final, NamedTuple

import islpy as isl

from pyopt.analysis.aliasing import Aliasing, Place, PlaceIndex
from pyopt.analysis.polyhedral.model import Access, Model, Statement
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CallLike
from pyopt.rewrite.context import Context

# Assumed behind a run-time alias check: the pairs in `Dependences.overlapping` are disjoint.
TESTED_APART: Final = "tested-apart"

# The least and the greatest distance along one dimension; None is no limit.
Interval = tuple[int | None, int | None]


class Cause(Enum):
    EXACT = auto()  # they touch the same cell
    NOT_AFFINE = auto()  # they may: a bound, condition or subscript is not affine
    OVERLAP = auto()  # their memrefs may overlap
    OPAQUE = auto()  # one of them has effects that are not known


class Dependence(NamedTuple):
    """`relation` takes iterations of `source` to the later ones of `sink` that must wait.

    It has no accesses if its cause is `OPAQUE`.
    """

    source: Statement
    sink: Statement
    relation: isl.Map
    cause: Cause
    accesses: tuple[Access, ...] = ()

    @property
    def kind(self) -> str:
        writes = tuple(access.is_write for access in self.accesses)
        names: dict[tuple[bool, ...], str] = {
            (True, False): "flow",
            (False, True): "anti",
            (True, True): "output",
        }
        return names.get(writes, "order")

    @property
    def common_depth(self) -> int:
        return self.source.common_depth(self.sink)

    def where(self, condition: str) -> Dependence | None:
        """The part that satisfies an isl condition.

        Along the outermost loop, `i0` is the source, `j0` the sink and `d0` the distance.
        """
        depth = self.common_depth
        distances = [f"d{k}" for k in range(depth)]
        definitions = [f"d{k} = j{k} - i{k}" for k in range(depth)]
        body = " and ".join([*definitions, f"({condition})"])
        sink = f"{self.sink.name}[{', '.join(f'j{k}' for k in range(self.sink.depth))}]"
        if distances:
            body = f"exists ({', '.join(distances)} : {body})"
        part = self.source.model.parse_map(f"{self.source.space} -> {sink} : {body}")
        return self.restricted(part)

    def across_sign_bit(self, depth: int) -> list[str]:
        """Conditions on the `depth` outermost loops under which the sink may really run first."""
        return [
            f"{negative}{k} < 0 <= {other}{k}"
            for k, dimension in enumerate(self.source.dimensions[:depth])
            if not self.source.model.counts_upward(dimension.loop)
            for negative, other in (("i", "j"), ("j", "i"))
        ]

    def where_any(self, conditions: Sequence[str]) -> Dependence | None:
        return self.where(" or ".join(f"({c})" for c in conditions)) if conditions else None

    def restricted(self, pairs: isl.Map) -> Dependence | None:
        relation = self.relation.intersect(pairs)
        return None if relation.is_empty() else self._replace(relation=relation)

    def within(self, depth: int) -> Dependence | None:
        """The part whose iterations agree along the `depth` outermost loops."""
        return self.where(" and ".join(f"d{k} = 0" for k in range(depth)) or "0 = 0")

    def carried_at(self, depth: int) -> Dependence | None:
        """The part whose iterations first differ along the loop at `depth`."""
        if depth >= self.common_depth:
            return None
        return self.where(" and ".join([*[f"d{k} = 0" for k in range(depth)], f"d{depth} > 0"]))

    @property
    def distances(self) -> isl.Set:
        """The sink's coordinates minus the source's, along their common loops, for any sizes."""
        depth, relation = self.common_depth, self.relation
        for side in (isl.dim_type.in_, isl.dim_type.out):
            relation = relation.project_out(side, depth, relation.dim(side) - depth)
            relation = relation.reset_tuple_id(side)
        deltas = relation.deltas()
        return deltas.project_out(isl.dim_type.param, 0, deltas.dim(isl.dim_type.param))

    @property
    def distance_vector(self) -> list[Interval]:
        distances = self.distances
        return [
            (_number(distances.dim_min_val(k)), _number(distances.dim_max_val(k)))
            for k in range(self.common_depth)
        ]


class Dependences:
    """The dependences among `ops` and their nested ops. Use it inside an `isl_budget`."""

    def __init__(self, ops: Sequence[Operation], context: Context) -> None:
        self.model = Model(ops, context)
        self.context = context
        self.aliasing = Aliasing(context, self.model.expressions.is_invariant)
        self._may_alias: dict[tuple[Value, Value], bool] = {}

    @cached_property
    def all(self) -> list[Dependence]:
        statements = self.model.statements
        return [
            found for pair in self.pairs(statements, statements) for found in self.between(*pair)
        ]

    def pairs(
        self, sources: Sequence[Statement], sinks: Sequence[Statement]
    ) -> Iterator[tuple[Statement, Statement]]:
        """In order, without those that only read, or access different buffers."""
        aliasing, opaque = self.aliasing, [k for k, sink in enumerate(sinks) if sink.is_opaque]
        memrefs: dict[Place, Value] = {}
        users: dict[tuple[Place, bool], list[int]] = {}  # also by whether they write
        for k, sink in enumerate(sinks):
            for access in sink.accesses:
                memrefs[place := aliasing.place(access.base)] = access.base
                users.setdefault((place, access.is_write), []).append(k)
        index = PlaceIndex(memrefs)

        @cache
        def conflicting(own: Place, is_write: bool) -> list[int]:
            places = {own, *[p for p in index.near(own) if aliasing.overlaps([own], memrefs[p])]}
            keys = product(places, {True, not is_write})
            return [k for key in keys for k in users.get(key, ())]

        for source in sources:
            near = set(range(len(sinks)) if source.is_opaque else opaque)
            for access in source.accesses:
                near.update(conflicting(aliasing.place(access.base), access.is_write))
            yield from [(source, sinks[k]) for k in sorted(near)]

    def between(self, source: Statement, sink: Statement) -> Iterator[Dependence]:
        order = None
        for cause, accesses, pairs in self.conflicts(source, sink):
            if order is None:
                order = source.time.lex_lt_map(sink.time).intersect_params(self.model.context)
            relation = order if pairs is None else order.intersect(pairs)
            if not relation.is_empty():
                yield Dependence(source, sink, relation.coalesce(), cause, accesses)

    def conflicts(
        self, a: Statement, b: Statement
    ) -> Iterator[tuple[Cause, tuple[Access, ...], isl.Map | None]]:
        """The pairs of iterations that do not commute, in either order. None is all pairs."""
        if self._is_barrier(a) or self._is_barrier(b):
            yield Cause.OPAQUE, (), None
            return
        for x, y in product(a.accesses, b.accesses):
            if not (x.is_write or y.is_write):
                continue
            if x.base is y.base:
                is_exact = a.is_exact and b.is_exact and x.is_exact and y.is_exact
                pairs = x.relation.apply_range(y.relation.reverse())
                yield Cause.EXACT if is_exact else Cause.NOT_AFFINE, (x, y), pairs
            elif self.may_overlap(x.base, y.base):
                yield Cause.OVERLAP, (x, y), None

    def may_overlap(self, a: Value, b: Value) -> bool:
        if (a, b) not in self._may_alias:
            is_tested = self.context.assumes(TESTED_APART) and self.can_test(a, b)
            self._may_alias[a, b] = not is_tested and self.aliasing.may_alias(a, b)
        return self._may_alias[a, b]

    def can_test(self, *memrefs: Value) -> bool:
        """Whether these memrefs are available before the ops, for a run-time alias check."""
        expressions = self.model.expressions
        return all(
            not expressions.is_inside(memref)
            or (memref.op is not None and _is_rematerializable(memref.op))
            for memref in memrefs
        )

    @cached_property
    def overlapping(self) -> list[tuple[Value, Value]]:
        """The pairs of memrefs that may overlap, of which the ops write at least one."""
        is_written: dict[Value, bool] = {}
        for statement in self.model.statements:
            for access in statement.accesses:
                is_written[access.base] = is_written.get(access.base, False) or access.is_write
        bases = list(is_written)
        return [
            (a, b)
            for position, a in enumerate(bases)
            for b in bases[position + 1 :]
            if (is_written[a] or is_written[b]) and self.may_overlap(a, b)
        ]

    def _is_barrier(self, statement: Statement) -> bool:
        """Whether nothing may be reordered with it: it is opaque, and not a pure call."""
        if statement.is_opaque and isinstance(statement.op, CallLike):
            return any(self.aliasing.footprint(statement.op))
        return statement.is_opaque


def _is_rematerializable(op: Operation) -> bool:
    return not op.operands and not op.regions and op.definition.has_no_effects


def _number(value: isl.Val) -> int | None:
    return int(value.to_python()) if value.is_int() else None
