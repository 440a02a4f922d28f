"""Whether a program computes the same once slices of a source nest run inside a destination.

If each write of the source runs exactly once, it is enough that no dependence is reversed. If some
run twice or never, each read must still get its value from the same write of the original.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, reduce

import islpy as isl

from pyopt.analysis.polyhedral import Access, Dependence, Dependences, Statement
from pyopt.analysis.polyhedral.dependences import Cause
from pyopt.analysis.polyhedral.legality import require_none
from pyopt.analysis.polyhedral.maxima import last_of
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.fusion.affine.slices import Slice
from pyopt.transforms.optimize.isl_forms import map_of


class NewOrder:
    """Times are twice as long as the model's: the destination's, then the source's in a slice.

    `orderings` are the dependences that involve the `sliced` statements, those of the source.
    """

    def __init__(
        self,
        slice: Slice,
        sliced: Sequence[Statement],
        orderings: Sequence[Dependence],
        dependences: Dependences,
    ) -> None:
        self.slice = slice
        self.sliced = sliced
        self.orderings = orderings
        self.dependences = dependences
        self.model = model = dependences.model
        self.length = 2 * model.depth + 1
        old, loops = [f"x{k}" for k in range(self.length)], slice.host.loops
        host = [str(n) for k, loop in enumerate(loops) for n in (model.positions[loop], f"t{k}")]
        host.append("-1" if slice.source is model.ops[0] else str(len(model.positions)))
        host += "0" * (self.length - len(host))
        self._in_place = map_of(f"[{', '.join(old)}] -> [{', '.join(old + ['0'] * len(old))}]")
        in_slice = map_of(f"[{', '.join(old)}] -> [{', '.join(host + old)}]")
        self._slice_times = {
            statement: slice.host.for_all_iterations(
                statement.time.intersect_domain(slice.present(statement)).apply_range(in_slice)
            )
            for statement in sliced
        }

    def covers(self, statements: Iterable[Statement]) -> bool:
        """Whether the slices together run each iteration."""
        return all(
            s.domain.intersect_params(self.model.context).is_subset(self._slice_times[s].domain())
            for s in statements
        )

    @cached_property
    def effects(self) -> list[Statement]:
        return [s for s in self.sliced if s.is_opaque or any(a.is_write for a in s.accesses)]

    @cached_property
    def runs_effects_once(self) -> bool:
        times = [self._slice_times[statement] for statement in self.effects]
        return all(time.is_single_valued() for time in times) and self.covers(self.effects)

    def repeats_nothing(self) -> bool:
        return all(time.is_single_valued() for time in self._slice_times.values())

    def require_same_values(self, keeps_source: bool, live: Collection[Value]) -> None:
        """The `live` memrefs must also hold the same afterwards."""
        if self.runs_effects_once and not keeps_source:
            require_none(map(self._reversed_part, self.orderings), self.dependences)
            return
        if any(statement.is_opaque for statement in self.sliced):
            raise NotApplicable("an op with unknown effects would not run exactly once")
        require_none([d for d in self.orderings if d.cause is not Cause.EXACT], self.dependences)
        for base in {a.base: None for statement in self.sliced for a in statement.accesses}:
            accesses = self.accesses_of(base)
            if not any(access.is_write for access in accesses):
                continue
            if not self._are_exact(accesses):
                raise NotApplicable("not all accesses of the source's buffers are affine")
            if not self._keeps_flow(accesses, keeps_source, base in live):
                raise NotApplicable("the slices would compute other values than the whole source")

    def is_confined(self, base: Value, keeps_source: bool, is_fresh: bool) -> bool:
        """Whether each read in the fused nest follows a write in the same iteration of the host.

        In a buffer that `is_fresh`, a read that follows no write may get anything.
        """
        accesses, host = self.accesses_of(base), self.slice.host
        inside = all(a.statement in self.sliced or host.holds(a.statement) for a in accesses)
        is_sure = all(found.cause is Cause.EXACT for found in self._orderings_of(accesses))
        if not (inside and is_sure and self._are_exact(accesses)):
            return False
        reads = [self._events(a, False) for a in accesses if not a.is_write]
        writes = _union([self._events(a, keeps_source) for a in accesses if a.is_write])
        for events in reads:
            last, times = _last_writes(events, writes), events.domain_map()
            same = isl.Map.universe(times.range().get_space().map_from_set())
            for k in range(2 * len(host.loops)):
                same = same.equate(isl.dim_type.in_, k, isl.dim_type.out, k)
            if not last.is_subset(times.apply_range(same)):
                return False
            if not is_fresh and not events.wrap().is_subset(last.domain()):
                return False
        return True

    def accesses_of(self, base: Value) -> list[Access]:
        return [a for s in self.model.statements for a in s.accesses if a.base is base]

    def _orderings_of(self, accesses: Sequence[Access]) -> list[Dependence]:
        """Those that may be about these accesses."""
        statements = {access.statement for access in accesses}
        return [found for found in self.orderings if statements & {found.source, found.sink}]

    def _are_exact(self, accesses: Sequence[Access]) -> bool:
        return all(access.is_exact and access.statement.is_exact for access in accesses)

    def _time(self, statement: Statement, keeps_source: bool = False) -> isl.Map:
        moved = self._slice_times.get(statement)
        if moved is not None and not keeps_source:
            return moved
        in_place = statement.time.apply_range(self._in_place).intersect_params(self.model.context)
        return in_place if moved is None else in_place.union(moved)

    def _reversed_part(self, found: Dependence) -> Dependence | None:
        return found.restricted(self._time(found.source).lex_gt_map(self._time(found.sink)))

    def _events(self, access: Access, keeps_source: bool) -> isl.Map:
        """From new times to cells."""
        return self._time(access.statement, keeps_source).reverse().apply_range(access.relation)

    def _keeps_flow(self, accesses: Sequence[Access], keeps_source: bool, is_live: bool) -> bool:
        def old_events(access: Access) -> isl.Map:
            return access.statement.time.reverse().apply_range(access.relation)

        def to_old(statement: Statement) -> isl.Map:
            return self._time(statement, keeps_source).reverse().apply_range(statement.time)

        writes = [access for access in accesses if access.is_write]
        old_writes = _union(map(old_events, writes)).intersect_params(self.model.context)
        new_writes = _union(self._events(access, keeps_source) for access in writes)
        writer = _union(to_old(access.statement) for access in writes)
        for read in accesses:
            if not read.is_write:
                cells = isl.Map.identity(read.relation.range().get_space().map_from_set())
                events = self._events(read, keeps_source)
                reader = to_old(read.statement).product(cells).intersect_domain(events.wrap())
                expected = reader.apply_range(_last_writes(old_events(read), old_writes))
                if not _last_writes(events, new_writes).apply_range(writer).is_equal(expected):
                    return False
        if not is_live:
            return True
        final = last_of(new_writes.reverse()).apply_range(writer)
        return bool(final.is_equal(last_of(old_writes.reverse())))


def _last_writes(reads: isl.Map, writes: isl.Map) -> isl.Map:
    """Both take times to cells. For each pair of a time and a cell that is read, a write's time."""
    earlier = reads.domain_map().apply_range(isl.Map.lex_gt(reads.domain().get_space()))
    return last_of(reads.range_map().apply_range(writes.reverse()).intersect(earlier))


def _union(maps: Iterable[isl.Map]) -> isl.Map:
    return reduce(isl.Map.union, maps).coalesce()
