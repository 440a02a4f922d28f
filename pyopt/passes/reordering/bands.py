"""The passes that tile, interchange and skew bands, and that unroll and jam loops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pyopt.dialects import affine
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.passes.reordering.versions import attempt, outermost
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band, maximal_bands
from pyopt.transforms.reordering.interchange import interchange, order_for_locality
from pyopt.transforms.reordering.skew import factors_for_tiling, skew
from pyopt.transforms.reordering.tile import tile
from pyopt.transforms.reordering.tile_sizes import DEFAULT_SIZE, sizes_for_cache
from pyopt.transforms.reordering.unroll_and_jam import unroll_and_jam


def tile_affine_loops(
    op: Operation,
    context: Context,
    *,
    cache_size: int = 512,
    separate: bool = False,
    tile_size: int = 0,
    tile_sizes: tuple[int, ...] = (),
    version: bool = False,
) -> None:
    """Tile the outermost band of each affine nest.

    cache-size: without sizes, choose them for a cache of this many KiB
    separate: give full tiles loops of their own
    tile-size: the size along every loop
    tile-sizes: the size along each loop from the outermost, and 4 along the others
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    if tile_size or tile_sizes:
        _require_positive(
            op, [tile_size] if tile_size else tile_sizes, "the sizes of --affine-loop-tile"
        )

    def transform(band: Band, rewriter: Rewriter) -> None:
        if tile_size or tile_sizes:
            given = [tile_size] * len(band) if tile_size else tile_sizes
            sizes = [*given, *[DEFAULT_SIZE] * len(band)][: len(band)]
        else:
            sizes = sizes_for_cache(band, cache_size * 1024, rewriter)
        tile(band, sizes, rewriter, separate)

    bands = [Band.starting_at(root) for root in outermost(op, affine.ForOp)]
    _apply(bands, context, "tiled", transform, version)


def tile_loops(
    op: Operation,
    context: Context,
    *,
    sizes: tuple[int, ...] = (32,),
    separate: bool = False,
    version: bool = False,
) -> None:
    """Tile each band of scf or affine loops, and each loop that is a nest by itself.

    sizes: the size along each loop from the outermost, or one size for all loops
    separate: give full tiles loops of their own
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _require_positive(op, sizes, "the sizes of --tile-loops")

    def transform(band: Band, rewriter: Rewriter) -> None:
        tile(band, (sizes * len(band))[: len(band)], rewriter, separate)

    def is_whole_nest(loop: SequentialLoop) -> bool:
        return loop.enclosing(SequentialLoop) is None and not loop.find(SequentialLoop)[1:]

    bands = [band for band in _bands(op) if band[1:] or is_whole_nest(band.root)]
    limit = len(sizes) if sizes[1:] else None
    _apply([Band(band[:limit]) for band in bands], context, "tiled", transform, version)


def permute_affine_loops(
    op: Operation,
    context: Context,
    *,
    permutation_map: tuple[int, ...] = (),
    check_validity: bool = False,
    version: bool = False,
) -> None:
    """Permute the innermost loops of each affine band.

    permutation-map: the new depth of each of them
    check-validity: without it, unregistered ops are trusted to allow any order
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _require_permutation(op, permutation_map, "the permutation-map of --test-loop-permutation")
    order = [permutation_map.index(depth) for depth in range(len(permutation_map))]

    def transform(band: Band, rewriter: Rewriter) -> None:
        interchange(band, order, rewriter, trusts_unregistered=not check_validity)

    bands = _innermost_loops(reversed([*maximal_bands(op.find(affine.ForOp))]), len(order))
    _apply(bands if order else [], context, "interchanged", transform, version)


def interchange_loops(
    op: Operation, context: Context, *, order: tuple[int, ...] = (), version: bool = False
) -> None:
    """Put the loops of each scf or affine band in another order.

    order: its innermost loops, the new outermost first; by default, rows are walked innermost
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _require_permutation(op, order, "the order of --interchange-loops")

    def transform(band: Band, rewriter: Rewriter) -> None:
        interchange(band, order or order_for_locality(band, context), rewriter)

    _apply(_innermost_loops(_bands(op), len(order)), context, "interchanged", transform, version)


def skew_loops(op: Operation, context: Context, *, factor: int = 0, version: bool = False) -> None:
    """Skew each scf or affine band so that it can be tiled and interchanged.

    factor: instead, shift each loop by this multiple of the one around it
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """

    def transform(band: Band, rewriter: Rewriter) -> None:
        given = [
            [factor * (outer == depth - 1) for outer in range(depth)] for depth in range(len(band))
        ]
        skew(band, given if factor else factors_for_tiling(band, rewriter.context), rewriter)

    _apply(_innermost_loops(_bands(op), 0), context, "skewed", transform, version)


def jam_affine_loops(
    op: Operation, context: Context, *, unroll_jam_factor: int = 4, version: bool = False
) -> None:
    """Unroll and jam the outermost affine loops.

    unroll-jam-factor: the number of copies of the body
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _require_positive(op, [unroll_jam_factor], "the factor of --affine-loop-unroll-jam")
    transform = partial(unroll_and_jam, factor=unroll_jam_factor)
    for loop in outermost(op, affine.ForOp):
        attempt(loop, context, "unrolled and jammed", transform, version)


def jam_loops(op: Operation, context: Context, *, factor: int = 4, version: bool = False) -> None:
    """Unroll and jam the scf and affine loops that hold only innermost ones.

    factor: the number of copies of the body
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _require_positive(op, [factor], "the factor of --unroll-and-jam-loops")
    loops = op.find(SequentialLoop)
    parents = {loop.enclosing(SequentialLoop) for loop in loops}
    grandparents = {loop.enclosing(SequentialLoop) for loop in parents if loop}
    transform = partial(unroll_and_jam, factor=factor)
    for loop in loops:
        if loop in parents and loop not in grandparents:
            attempt(loop, context, "unrolled and jammed", transform, version)


def _bands(root: Operation) -> list[Band]:
    """Inner ones first, so that a copy of an outer one has them as they end up."""
    return [*maximal_bands(root.find(SequentialLoop), loose=True)][::-1]


def _innermost_loops(bands: Iterable[Band], count: int) -> list[Band]:
    """Of each band that has so many, and at least two. A count of 0 is all."""
    return [Band(band[-count:]) for band in bands if len(band) >= max(count, 2)]


def _apply(
    bands: Iterable[Band],
    context: Context,
    done: str,
    transform: Callable[[Band, Rewriter], None],
    version: bool,
) -> None:
    def at_root(depth: int, root: SequentialLoop, rewriter: Rewriter) -> None:
        transform(Band.starting_at(root, depth, loose=True), rewriter)

    for band in bands:
        attempt(band.root, context, done, partial(at_root, len(band)), version)


def _require_positive(op: Operation, numbers: Sequence[int], noun: str) -> None:
    if min(numbers, default=0) < 1:
        raise error(op.loc, f"{noun} must be positive")


def _require_permutation(op: Operation, numbers: Sequence[int], noun: str) -> None:
    if sorted(numbers) != list(range(len(numbers))):
        raise error(op.loc, f"{noun} must hold each number from 0 to {len(numbers) - 1} once")
