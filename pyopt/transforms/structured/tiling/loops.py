"""Tiles an op with a nest of `scf.for`, or with one `scf.forall`.

    %r = linalg.exp ins(%a) outs(%b)
->
    %r = scf.for %i = %c0 to %n step %c8 iter_args(%out = %b) {
      %size = affine.min (%n - %i, 8)
      %tile = linalg.exp ins(%a[%i] [%size]) outs(%out[%i] [%size])
      %next = tensor.insert_slice %tile into %out[%i] [%size]
      scf.yield %next
    }
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import affine, arith, scf, tensor, vector
from pyopt.dialects.affine.compose import bind, emit_folded
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import as_number, static_of, tensor_type
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.scf.build import end_with, make_for
from pyopt.dialects.scf.forall import empty_in_parallel
from pyopt.ir.affine_expr import dim, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Block, Operation, Region, Value, types_of
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.dominance import Dominance
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.tiling.interface import Tile, Tileable, tileable


class Tiled(NamedTuple):
    """`disjoint[k]` says that the tiles write each element of result `k` exactly once."""

    op: Operation
    loops: list[scf.CountedLoop]
    disjoint: list[bool]


def tile_using_for(
    op: Operation,
    sizes: Sequence[Index],
    rewriter: Rewriter,
    order: Sequence[int] = (),
    scalable: Sequence[int] = (),
) -> Tiled:
    """A size of 0 leaves its loop untiled. `order` permutes the loops over tiles.

    The sizes of the loops in `scalable` are multiples of `vector.vscale`.
    """
    target = tileable(op, rewriter.context)
    given = _size_per_loop(target, sizes)
    loops = [loop for loop in _full_permutation(order, len(given)) if given[loop] != 0]
    if not loops:
        return Tiled(op, [], [])
    split = _split_loops(target, loops, given)
    target.require_tiles(split)
    within = [loop for loop, size in enumerate(given) if size != 1 or loop in scalable]
    target.require_order([*split, *within])

    b = rewriter.before(op)
    extents = target.extents(b)
    for loop in scalable:
        given[loop] = b.value(arith.MULI, b.index(given[loop]), b.value(vector.VSCALE))
    carried = target.destinations(b)
    bounds = [
        [b.constant(0) for _ in loops],
        *[[b.index(of[k]) for k in loops] for of in (extents, given)],
    ]
    nest: list[scf.ForOp] = []
    for lower, upper, step in zip(*bounds):
        nest.append(make_for(b, scf.Range(lower, upper, step), carried if op.results else ()))
        carried = nest[-1].iter_args or carried
        b.at_end(nest[-1].body)
    starts = {loop: level.induction_var for loop, level in zip(loops, nest)}
    tile = target.build_tile(b, _box(b, starts, given, extents), carried)
    yielded = [
        b.value(tensor.INSERT_SLICE, part, whole, **place.fields())
        for part, whole, place in _insertions(b, tile, carried)
    ]
    for level in reversed(nest):
        end_with(b, level.body, yielded)
        yielded = level.results
    rewriter.replace(op, yielded)
    return Tiled(tile.op, list(nest), _disjoint(target, split))


def tile_using_forall(
    op: Operation,
    sizes: Sequence[Index],
    rewriter: Rewriter,
    counts_threads: bool = False,
    order: Sequence[int] = (),
    mapping: ArrayAttr | None = None,
) -> Tiled:
    """`sizes` are tile sizes or, with `counts_threads`, numbers of threads.

    A loop along which threads would race gets one thread, and a warning.
    """
    target = tileable(op, rewriter.context)
    given = _size_per_loop(target, sizes)
    loops = [loop for loop in _full_permutation(order, len(given)) if given[loop] != 0]
    if not loops:
        return Tiled(op, [], [])
    if mapping is not None and len(mapping.items) not in (0, len(loops)):
        raise NotApplicable(f"the mapping has {len(mapping.items)} entries for {len(loops)} loops")
    if counts_threads:
        split = [k for k in loops if given[k] != 1]
    else:
        split = _split_loops(target, loops, given)
    racing = _racing_loops(target, split)
    split = [loop for loop in split if loop not in racing]
    target.require_tiles(split)
    target.require_independent()
    _warn_of_races(target, racing)

    b = rewriter.before(op)
    extents = target.extents(b)
    if counts_threads:
        tile_sizes = {
            k: slices.apply(b, lambda n, by: n.ceildiv(by), [], extents[k], given[k])
            for k in loops
            if k not in racing
        }
    outputs = target.destinations(b)

    def range_of(loop: int) -> scf.Range:
        if loop in racing:
            return scf.Range(0, 1, 1)
        if counts_threads:
            return scf.Range(0, given[loop], 1)
        return scf.Range(0, extents[loop], given[loop])

    ranges = [range_of(loop) for loop in loops]
    forall = _make_forall(b, ranges, outputs if op.results else [], mapping)
    b.before(forall.in_parallel)
    threads = {k: thread for k, thread in zip(loops, forall.induction_vars) if k not in racing}
    if counts_threads:
        box = _box_of_thread(b, threads, given, tile_sizes, extents)
    else:
        box = _box(b, threads, given, extents)
    tile = target.build_tile(b, box, forall.shared_outs or outputs)
    for part, whole, place in _insertions(b, tile, forall.shared_outs):
        b.at_end(forall.in_parallel.region.entry)
        b.create(tensor.PARALLEL_INSERT_SLICE, part, whole, **place.fields())
    rewriter.replace(op, forall.results)
    return Tiled(tile.op, [forall], _disjoint(target, split))


def _racing_loops(target: Tileable, loops: list[int]) -> list[int]:
    """Those of `loops` along which two threads could write the same element of a result."""
    count = len(getattr(target.op, "destinations", target.op.results))
    written = [target.result_loops(result) for result in range(count)]
    return [loop for loop in loops if not all(loop in own for own in written)]


def _warn_of_races(target: Tileable, racing: list[int]) -> None:
    unsplit = ", ".join([f"#{loop}" for loop in racing])
    for loop in [*filter(target.is_reduction, racing)] or racing:
        message = f"tiling is not thread safe at axis #{loop}; one thread runs all of {unsplit}"
        target.context.emit(Diagnostic("warning", target.op.loc, message))


def normalize_forall(forall: scf.CountedLoop, rewriter: Rewriter) -> None:
    """forall %i = 0 to %n step 8 -> forall %t in %n ceildiv 8, with %i = %t * 8"""
    assert isinstance(forall, scf.ForallOp)
    ranges, b = forall.ranges, rewriter.before(forall)
    counts = [slices.apply(b, lambda n, by: n.ceildiv(by), [], r.upper, r.step) for r in ranges]
    b.at_start(forall.body)
    for thread, old in zip(forall.induction_vars, ranges):
        users = set(thread.users)
        start = b.index(slices.apply(b, lambda thread, step: thread * step, [thread], old.step))
        b.replace_uses(thread, start, users.__contains__)
    forall.set_ranges([scf.Range(0, count, 1) for count in counts])
    rewriter.notify_modified(forall)


def _size_per_loop(target: Tileable, sizes: Sequence[Index]) -> list[Index]:
    count, dominance = len(target.static_extents), Dominance()
    given = [as_number(size) if as_number(size) != 0 else size for size in sizes]
    if any(size != 0 for size in given[count:]):
        raise NotApplicable(f"too many tiles provided, expected at most {count} found {len(given)}")
    for size in given:
        if size != 0 and (number := constant_int(size)) is not None and number <= 0:
            raise NotApplicable("a size is not positive")
        if isinstance(size, Value) and not dominance.reaches(size, target.op):
            raise NotApplicable("a size is computed after the op")
    return [*given, *[0] * count][:count]


def _full_permutation(order: Sequence[int], count: int) -> list[int]:
    whole = [*order, *range(len(order), count)][:count]
    if sorted(whole) != list(range(count)):
        raise NotApplicable(f"{list(order)} is not a permutation of its {count} loops")
    return whole


def _split_loops(target: Tileable, loops: list[int], sizes: Sequence[Index]) -> list[int]:
    """The loops that may have more than one tile."""
    extents, static = target.static_extents, static_of(sizes)
    return [loop for loop in loops if not 0 < extents[loop] <= static[loop]]


def _disjoint(target: Tileable, split: list[int]) -> list[bool]:
    def is_disjoint(own: Sequence[int | None]) -> bool:
        return None not in own and len({*own}) == len(own) and all(loop in own for loop in split)

    return [is_disjoint(target.result_loops(k)) for k in range(len(target.op.results))]


def _box(b: Rewriter, starts: dict[int, Value], sizes: list[Index], extents: list[Index]) -> Slice:
    box = slices.box([starts.get(loop, 0) for loop in range(len(extents))], extents)
    rest = AffineMap.get(1, 2, [symbol(0) - dim(0), symbol(1)])
    for loop, start in starts.items():
        size, extent = sizes[loop], extents[loop]
        if size != 1 and not (
            isinstance(size, int) and isinstance(extent, int) and extent % size == 0
        ):
            size = emit_folded(b, bind(rest, [start, extent, size]), affine.MIN)
        box.sizes[loop] = size
    return box


def _box_of_thread(
    b: Rewriter,
    threads: dict[int, Value],
    counts: list[Index],
    tile_sizes: dict[int, Index],
    extents: list[Index],
) -> Slice:
    box = slices.box([0] * len(extents), extents)
    for loop, thread in threads.items():
        count, size, extent = counts[loop], tile_sizes[loop], extents[loop]
        start = box.offsets[loop] = slices.apply(b, lambda t, n: t * n, [thread], size)
        is_static = isinstance(count, int) and isinstance(size, int) and isinstance(extent, int)
        n, share, whole = static_of([count, size, extent])
        if count != 1 and not (is_static and n * share == whole):
            size = slices.least(b, slices.apply(b, lambda at, n: n - at, [start], extent), size)
        if not (is_static and (n - 1) * share < whole):  # the last threads may have nothing to do
            size = slices.greatest(b, 0, size)
        box.sizes[loop] = size
    return box


def _insertions(
    b: Rewriter, tile: Tile, wholes: Sequence[Value]
) -> list[tuple[Value, Value, Slice]]:
    return [
        (
            cast_to(b, part, tensor_type(part).with_shape(static_of(place.sizes))),
            whole,
            slices.verifiable(b, place, whole),
        )
        for part, whole, place in zip(tile.values, wholes, tile.places)
    ]


def _make_forall(
    b: Rewriter, ranges: list[scf.Range], outputs: list[Value], mapping: ArrayAttr | None
) -> scf.ForallOp:
    body = Block([*[INDEX] * len(ranges), *types_of(outputs)], b.loc)
    body.insert(empty_in_parallel(b.loc))
    forall = scf.FORALL.build(
        b.loc, outputs=outputs, mapping=mapping, values=types_of(outputs), region=Region(body)
    )
    forall.set_ranges(ranges)
    return b.insert(forall)
