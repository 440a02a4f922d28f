"""Plans one register tile.

Its micro-kernel is unrolled, and runs those iterations of the stream in which the tile is full and
holds no other statement. Those before and after run as plain loops. A tile without a micro-kernel
is tried again with short vectors.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import NamedTuple

import islpy as isl

from pyopt.analysis.bounds import Linear
from pyopt.ir.core import Value
from pyopt.transforms.optimize.innermost import with_transposes
from pyopt.transforms.optimize.isl_forms import (
    DIV,
    SET,
    map_of,
    set_of,
)
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder, Member, Piece
from pyopt.transforms.optimize.plan import InRegisters, Node, Run
from pyopt.transforms.optimize.statements import Reference, ScopStatement, Stride
from pyopt.transforms.optimize.target import SHORT_VECTOR

PlainLoops = Callable[[Group, list[Member]], list[Node]]


class Axis(NamedTuple):
    """A member along which the tile is unrolled, in steps of `width` lanes."""

    member: Member
    size: int
    width: int = 1


class TileShape(NamedTuple):
    """The *stream* is the loops that stay inside the tile, as those of a reduction do.

    Only the last axis may have lanes."""

    stream: list[Member]
    axes: list[Axis]

    @property
    def members(self) -> list[Member]:
        return [*self.stream, *[axis.member for axis in self.axes]]


@dataclass
class MicroKernel:
    """`variables` name the stream's loops and then the tile's origin."""

    group: Group
    shape: TileShape
    runs: list[Run]
    variables: list[str]


class MicroKernels:
    def __init__(self, builder: LoopBuilder, plain_loops: PlainLoops) -> None:
        self.builder = builder
        self.plain_loops = plain_loops

    def tile(
        self,
        group: Group,
        shape: TileShape,
        origin: list[str],
        found: list[MicroKernel],
        tried: frozenset[ScopStatement] = frozenset(),
    ) -> list[Node]:
        """`origin` names the tile's first point. `tried` statements are skipped."""
        if not group.pieces:
            return []
        for kind in _pieces_by_domain(group, shape):
            if kind[0].statement in tried:
                continue
            tried |= {kind[0].statement}
            values = _full_tile_interval(group, kind, shape, origin)
            if values is None:
                continue
            condition, first = values.params().gist(group.context), shape.stream[0]
            inside = group.given(condition)
            kernel = inside._replace(pieces=kind).where(first, values)
            if not self._may_unroll(kernel, shape):
                continue
            before = inside.where(first, values.lexmin().apply(map_of("[x] -> [y] : y < x")))
            after = inside.where(first, values.lexmax().apply(map_of("[x] -> [y] : y > x")))
            then = [
                *self.plain_loops(before, shape.members),
                *self._unrolled(kernel, shape, origin, found),
                *self.plain_loops(after, shape.members),
            ]
            outside = group.given(condition.complement())
            otherwise = self.tile(outside, shape, origin, found, tried)
            return self.builder.branch(condition, then, otherwise)
        return self._narrower(group, shape, origin)

    def _narrower(self, group: Group, shape: TileShape, origin: list[str]) -> list[Node]:
        *others, lanes = shape.axes
        if lanes.width == 1 or lanes.size <= SHORT_VECTOR:
            return self.plain_loops(group, shape.members)
        short = Axis(lanes.member, SHORT_VECTOR, min(lanes.width, SHORT_VECTOR))
        narrow = TileShape(shape.stream, [*others, short])
        return self.builder.loop(
            group,
            lanes.member,
            lambda g, at: self.tile(g, narrow, [*origin[:-1], at], []),
            short.size,
        )

    def _may_unroll(self, kernel: Group, shape: TileShape) -> bool:
        """Points keep their order, but the lanes of a vector run at once."""
        members, builder = shape.members, self.builder
        if any(p.direction(member, members) is None for p in kernel.pieces for member in members):
            return False
        *others, last = [f"d{k}" for k in range(len(members))]
        between_lanes = f"{' and '.join(f'{d} = 0' for d in others)} and {last} != 0"
        if shape.axes[-1].width > 1 and builder.has_distance(kernel, members, between_lanes):
            return False
        # At one point, the statements run in the order of the text.
        places = [piece.map_to(members) for piece in kernel.pieces]
        return all(
            relation.is_disjoint(places[source].apply_range(places[sink].reverse()))
            for (source, sink), relation in builder.dependences(kernel).items()
            if source > sink
        )

    def _unrolled(
        self, kernel: Group, shape: TileShape, origin: list[str], found: list[MicroKernel]
    ) -> list[Node]:
        names = self.builder.names
        runs: list[Run] = []

        def body(group: Group, stream: list[str]) -> list[Node]:
            pieces = group.pieces
            for axis, name in zip(shape.axes, origin):
                pieces = [piece.at(axis.member, name) for piece in pieces]
            variables = [names.variables[name] for name in origin]
            firsts = [
                Run(p.statement, self.builder.point(p), variables[-1], shape.axes[-1].width)
                for p in pieces
            ]
            for offsets in product(*[range(0, axis.size, axis.width) for axis in shape.axes]):
                shift: dict[Value, Linear] = {
                    v: Linear.of(v) + n for v, n in zip(variables, offsets)
                }
                runs.extend(replace(first, shift=shift) for first in firsts)
            found.append(MicroKernel(kernel, shape, runs, [*stream, *origin]))
            return self.builder.branch(self.builder.guard_of(pieces[0], group.context), [*runs])

        sequential = kernel._replace(is_in_parallel_loop=True)
        loops = self.builder.loops(sequential, [(member, 1) for member in shape.stream], body)
        if len(shape.axes) == 1:
            reads = [
                r
                for p in kernel.pieces
                for r in transposable(p, shape)
                if is_unwritten(r, p, kernel)
            ]
            loops = with_transposes(loops, shape.axes[0].width, reads)
        own = accumulators(kernel, shape)
        held = [(run, r) for run in runs for r in run.statement.writes if r in own]
        return [InRegisters(held, loops)] if held else loops


def accumulators(kernel: Group, shape: TileShape) -> list[Reference]:
    """The writes that stay on one element along the stream, which no other point accesses."""
    members, depth = shape.members, len(shape.stream)
    references = [(p, r) for p in kernel.pieces for r in p.statement.references]

    def cells(piece: Piece, reference: Reference) -> isl.Set:
        return piece.domain.apply(reference.relation).intersect_params(kernel.context)

    def is_own(piece: Piece, write: Reference) -> bool:
        strides = [write.stride(piece.direction(member, members) or {}) for member in members]
        if any(stride is not Stride.ZERO for stride in strides[:depth]):
            return False
        owners = piece.map_to(members[depth:]).intersect_domain(piece.domain)
        if not write.relation.reverse().apply_range(owners).is_single_valued():
            return False
        return all(
            (r.is_same_cell(write) and _is_aligned(p, piece, members))
            or cells(p, r).is_disjoint(cells(piece, write))
            for p, r in references
            if r.base is write.base
        )

    return [r for piece, r in references if r.is_write and is_own(piece, r)]


def transposable(piece: Piece, shape: TileShape) -> list[Reference]:
    """The reads that are far apart along the lanes, and consecutive along the stream."""
    lanes, stream = [
        piece.direction(member, shape.members) or {}
        for member in (shape.axes[-1].member, shape.stream[-1])
    ]
    return [
        read
        for read in piece.statement.references
        if read.stride(lanes) is Stride.NON_UNIT and read.stride(stream) is Stride.UNIT
    ]


def is_unwritten(read: Reference, reader: Piece, group: Group) -> bool:
    cells = reader.domain.apply(read.relation).intersect_params(group.context)
    return all(
        cells.is_disjoint(piece.domain.apply(write.relation))
        for piece in group.pieces
        for write in piece.statement.writes
        if write.base is read.base
    )


def _full_tile_interval(
    group: Group, kind: list[Piece], shape: TileShape, origin: list[str]
) -> isl.Set | None:
    """An interval of the stream's first loop in which `kind` fills the tile, and runs alone."""
    depth, count = len(shape.stream), len(shape.axes)
    points = kind[0].image(*shape.members).intersect_params(group.context)
    sides = [f"[x] : {at} <= x < {at} + {axis.size}" for at, axis in zip(origin, shape.axes)]
    full = reduce(isl.Set.flat_product, map(set_of, sides), points.project_out(SET, depth, count))
    values, with_gaps = [s.project_out(SET, 1, depth + count - 1) for s in (points, full - points)]
    values -= with_gaps
    for piece in group.pieces:
        if not any(piece is own for own in kind):
            values -= piece.image(shape.stream[0])
    parts = [p for p in values.coalesce().get_basic_sets() if not (p.is_empty() or p.dim(DIV))]
    # A part with equalities is only a corner of the domain, so prefer one without.
    parts.sort(key=lambda part: sum(c.is_equality() for c in part.get_constraints()))
    return isl.Set.from_basic_set(parts[0]) if parts else None


def _pieces_by_domain(group: Group, shape: TileShape) -> list[list[Piece]]:
    """The deepest pieces, with those together that run at the same points."""
    kinds: list[tuple[isl.Set, list[Piece]]] = []
    for piece in group.deepest:
        if piece.remaining_dims < len(shape.members):
            continue
        points = piece.image(*shape.members).intersect_params(group.context)
        same = next((kind for known, kind in kinds if known.is_equal(points)), None)
        if same is None:
            kinds.append((points, [piece]))
        else:
            same.append(piece)
    return [kind for _, kind in kinds]


def _is_aligned(a: Piece, b: Piece, members: list[Member]) -> bool:
    """Whether the two have the same induction variables at each point."""
    is_same_nest = a.statement.induction_vars == b.statement.induction_vars
    return is_same_nest and all(m[a.statement] == m[b.statement] for m in members)
