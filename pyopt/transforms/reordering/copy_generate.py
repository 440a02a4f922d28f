"""Copies what a loop touches of a memref into a small buffer in fast memory, and back.

                                        %fast = memref.alloc() : memref<32xf32, 1>
                                        for %c = %ii to %ii + 32 { %fast[%c - %ii] = %a[%c] }
for %i = %ii to %ii + 32 {              for %i = %ii to %ii + 32 {
  %a[%i] = %a[%i] * %k          ->        %fast[%i - %ii] = %fast[%i - %ii] * %k
}                                       }
                                        for %c = %ii to %ii + 32 { %a[%c] = %fast[%c - %ii] }
                                        memref.dealloc %fast

More cells may be copied in than the loop reads, but exactly those that it writes are copied back.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from pyopt.analysis.accesses.index_forms import ANY_INDEX
from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Linear
from pyopt.analysis.iterations import surely_runs
from pyopt.analysis.polyhedral import Dependence, Dependences, isl_budget
from pyopt.analysis.polyhedral.legality import require_none
from pyopt.dialects import affine, memref
from pyopt.dialects.affine.compose import composed, joined
from pyopt.dialects.affine.scope import is_top_level
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.dialects.common.poison import may_be_poison
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, I32, MemRefType
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.iteration_space import Forms
from pyopt.transforms.reordering.magnitudes import Magnitudes
from pyopt.transforms.reordering.regions import MemoryRegion, hull, regions_of
from pyopt.transforms.reordering.scan import (
    Level,
    as_map,
    create_loops,
    implies,
    new_variables,
    scan,
)
from pyopt.transforms.reordering.spare_reads import may_be_freed, may_race

_MOST_COMPARED: Final = 16  # accesses before each one; to copy a cell twice is harmless


class Memories(NamedTuple):
    """Memory spaces by their numbers. With `use_dma`, rows of a constant length go by DMA."""

    slow: int = 0
    fast: int = 1
    tag: int = 0
    use_dma: bool = False


class _Nest(NamedTuple):
    """Loops over cells, which run if all `conditions` hold."""

    levels: list[Level]
    conditions: list[Linear]


def generate_copies(loop: affine.ForOp, rewriter: Rewriter, memories: Memories) -> None:
    """For each memref in slow memory that allows it. Refuses only if none does."""
    copies: list[_Copy] = []
    reasons: list[NotApplicable] = []
    context, slow = rewriter.context, _space(memories.slow)
    regions = [region for region in regions_of(loop, context) if region.type.space is slow]
    if not regions:
        raise NothingToDo("it loads and stores nothing in slow memory")
    with isl_budget():
        dependences = Dependences([loop], context)
        crossing = _with_other_ops(regions, dependences)
    for region, in_the_way in zip(regions, crossing):
        try:
            copy = _Copy(loop, region, memories, rewriter)
            with isl_budget():
                require_none(in_the_way, dependences)
            copies.append(copy)
        except NotApplicable as reason:
            reasons.append(reason)
    if not copies:
        raise reasons[0]
    for left in reasons:
        context.remark(loop.loc, f"a memref is not copied: {left}", left.notes)
    for copy in copies:
        copy.emit()


def _with_other_ops(
    regions: Sequence[MemoryRegion], dependences: Dependences
) -> list[list[Dependence]]:
    """For each region, the dependences between its accesses and other ops.

    Those ops keep using the original memref, so any such dependence forbids the copy.
    """
    number: dict[Operation, int] = {
        op: k for k, region in enumerate(regions) for op in region.cells
    }
    crossing: list[list[Dependence]] = [[] for _ in regions]
    statements = dependences.model.statements
    for source, sink in dependences.pairs(statements, statements):
        ends = {number.get(source.op), number.get(sink.op)}
        if len(ends) > 1:
            found = list(dependences.between(source, sink))
            for k in ends:
                if k is not None:
                    crossing[k] += found
    return crossing


def _space(number: int) -> IntegerAttr | None:
    return IntegerAttr.get(number) if number else None


class _Copy:
    """The copies of one memref. The constructor plans them or refuses; `emit` changes the IR."""

    def __init__(
        self, loop: affine.ForOp, region: MemoryRegion, memories: Memories, rewriter: Rewriter
    ) -> None:
        if region.box is None:
            raise NotApplicable(f"what it touches of a '{region.type}' has no constant size")
        self.loop, self.region, self.box = loop, region, region.box
        self.memories, self.rewriter = memories, rewriter
        self.given = self._facts_around()
        self.sizes = new_variables(region.type.rank)  # stand-ins for the dynamic ones
        self.magnitudes = Magnitudes(rewriter.context)
        self.magnitudes.known.update(dict.fromkeys(self.sizes, ANY_INDEX))
        reads, writes = self._distinct(affine.LoadOp), self._distinct(affine.StoreOp)
        inexact = [op for op, cells in region.cells.items() if not cells.is_exact]
        if any(isinstance(op, affine.StoreOp) for op in inexact):
            raise NotApplicable("the cells that it writes have gaps, or are not known")
        if inexact or reads[1:]:
            obstacle = self._obstacle_to_spare_reads()
            if not obstacle:
                reads = [hull(reads) + self._inside()]
            elif inexact:
                raise NotApplicable(f"the copy would read more cells than the loop, and {obstacle}")
        self.ins, self.outs = [*map(self._nest, reads)], [*map(self._nest, writes)]

    def _obstacle_to_spare_reads(self) -> str:
        """Empty if the copy may read cells that the loop does not."""
        loop, memref, aliasing = self.loop, self.region.memref, Aliasing(self.rewriter.context)
        if may_race(loop, memref, aliasing):
            return "another thread may write them"
        if any(map(self._is_sure_to_run, self.region.cells)):
            return ""
        return "the memref may have been freed" if may_be_freed(loop, memref, aliasing) else ""

    def _is_sure_to_run(self, access: Operation) -> bool:
        return all(
            isinstance(op, SequentialLoop) and surely_runs(op, self.magnitudes.forms.bounds)
            for op in filter(self.loop.contains, access.ancestors())
        )

    def _facts_around(self) -> list[Linear]:
        forms, facts = Forms(self.loop, self.rewriter.context), []
        for outer in self.loop.ancestors():
            if isinstance(outer, BoundedLoop) and isinstance(outer, affine.MappedOp):
                for value, range in zip(outer.induction_vars, outer.loop_ranges):
                    with suppress(NotApplicable):
                        facts += [Linear.of(value) >= low for low in forms.of_map(range.lower)]
                        facts += [Linear.of(value) < high for high in forms.of_map(range.upper)]
        return facts

    def _distinct(self, kind: type[affine.AccessOp]) -> list[list[Linear]]:
        """The cells of these accesses, without those that are among another's."""

        def is_within(inner: Sequence[Linear], outer: Sequence[Linear]) -> bool:
            return all(implies([*self.given, *inner], fact) for fact in outer)

        kept: list[list[Linear]] = []
        for op, (facts, _) in self.region.cells.items():
            recent = kept[-_MOST_COMPARED:]
            if isinstance(op, kind) and not any(is_within(facts, other) for other in recent):
                kept[-_MOST_COMPARED:] = [*[o for o in recent if not is_within(o, facts)], facts]
        return kept

    def _inside(self) -> list[Linear]:
        """The facts of a cell that is in both the memref and the buffer."""
        region, facts = self.region, []
        if DYNAMIC in region.type.shape and not is_top_level(region.memref):
            raise NotApplicable(f"the size of a '{region.type}' is not an affine symbol")
        for subscript, size, unknown in zip(region.subscripts, region.type.shape, self.sizes):
            cell, end = Linear.of(subscript), Linear.of(unknown if size == DYNAMIC else size)
            facts += [cell >= 0, cell < end]
        return facts + self._in_buffer()

    def _in_buffer(self) -> list[Linear]:
        return [
            fact
            for cell, (start, size) in zip(map(Linear.of, self.region.subscripts), self.box)
            for fact in (cell >= start, cell < start + size)
        ]

    def _nest(self, facts: list[Linear]) -> _Nest:
        subscripts, magnitudes = self.region.subscripts, self.magnitudes
        if not magnitudes.is_promised:  # a huge bound that the loop never reaches must not count
            facts = facts + self._in_buffer()
        bounding = [fact for fact in facts if any(value in fact.terms for value in subscripts)]
        conditions = [fact for fact in facts if not implies([*self.given, *bounding], fact)]
        levels = scan(bounding, subscripts, self.given)
        starts = [side.start for side in self.box]
        if not (magnitudes.fit_levels(levels) and all(map(magnitudes.fits, conditions + starts))):
            raise magnitudes.overflow()
        used = as_map(facts + starts, {}).operands
        if may_be_poison(*[value for value in used if value not in subscripts + self.sizes]):
            raise NotApplicable("a bound or a subscript may be poison where a loop is empty")
        return _Nest(levels, conditions)

    def emit(self) -> None:
        b, region, loop = self.rewriter, self.region, self.loop
        shape, space = [side.size for side in self.box], _space(self.memories.fast)
        type = MemRefType.get(shape, region.type.element, None, space)
        fast = b.before(loop).value(memref.ALLOC, [], memref=type)
        for nest in self.ins:
            self._emit_nest(nest, fast, b.before(loop), is_out=False)
        free = b.after(loop).create(memref.DEALLOC, fast)
        for nest in self.outs:
            self._emit_nest(nest, fast, b.before(free), is_out=True)
        starts = as_map([side.start for side in self.box], {})
        for op in region.cells:
            both = joined(op.subscripts, starts)
            results = both.map.results
            op.set_maps(
                [
                    composed(
                        both.with_results([x - s for x, s in zip(results, results[len(shape) :])])
                    )
                ]
            )
            b.update(op, memref=fast)

    def _emit_nest(self, nest: _Nest, fast: Value, b: Rewriter, is_out: bool) -> None:
        region, ranges = self.region, range_builder(self.loop, b)
        bounds = [form for level in nest.levels for form in level.lower + level.upper]
        used = as_map(bounds + nest.conditions, {}).operands
        values = {
            unknown: b.value(memref.DIM, region.memref, b.constant(position))
            for position, unknown in enumerate(self.sizes)
            if unknown in used
        }
        if nest.conditions:
            branch = ranges.create_branch(as_map(nest.conditions, values))
            b.before(branch.regions[0].entry.terminator)
        row = self._dma_length(nest.levels)
        values = create_loops(nest.levels[: -1 if row else None], ranges, values)
        cell = [Linear.of(subscript) for subscript in region.subscripts]
        if row:
            cell[-1] = nest.levels[-1].lower[0]
        offsets = [form - side.start for form, side in zip(cell, self.box)]
        places = [
            (region.memref, composed(as_map(cell, values))),
            (fast, composed(as_map(offsets, values))),
        ]
        (source, read), (target, written) = places[::-1] if is_out else places
        if row:
            self._emit_dma(
                [source, *read.operands, target, *written.operands], read.map, written.map, row
            )
        else:
            value = b.value(
                affine.LOAD, source, read.operands, map=read.map, result=region.type.element
            )
            b.create(affine.STORE, value, target, written.operands, map=written.map)

    def _dma_length(self, levels: Sequence[Level]) -> int:
        """The length of a row if DMA is to copy the rows, and else 0."""
        if not (self.memories.use_dma and levels) or self.region.type.layout is not None:
            return 0
        _, (start, *lower), (end, *upper) = levels[-1]
        return 0 if lower or upper else max((end - start).value or 0, 0)

    def _emit_dma(self, places: list[Value], src: AffineMap, dst: AffineMap, length: int) -> None:
        b, first = self.rewriter, AffineMap.get(0, 0, [0])
        type = MemRefType.get([1], I32, None, _space(self.memories.tag))
        tag, count = b.value(memref.ALLOC, [], memref=type), b.constant(length)
        maps = {"src_map": src, "dst_map": dst, "tag_map": first}
        b.insert(affine.DMA_START.create(b.loc, [*places, tag, count], (), maps))
        b.insert(affine.DMA_WAIT.create(b.loc, [tag, count], (), {"tag_map": first}))
        b.create(memref.DEALLOC, tag)
