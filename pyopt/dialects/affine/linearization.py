"""The folds and patterns of `affine.delinearize_index` and `affine.linearize_index`.

In the equations `x into (a, b)` is a delinearization and `[i, j] by (a, b)` a linearization. An
outermost size on the first, and `disjoint` on the second, promise that each component is in range,
except that the first may be negative.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import prod
from typing import NamedTuple

from pyopt.dialects.affine.arithmetic import (
    DELINEARIZE_INDEX,
    LINEARIZE_INDEX,
    DelinearizeIndexOp,
    LinearizeIndexOp,
)
from pyopt.dialects.affine.compose import folded_apply
from pyopt.dialects.affine.scope import Roles
from pyopt.ir.affine_expr import constant, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import assign
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices

# A size for each component, as in `padded_basis`.
Basis = Sequence[Index | None]


def delinearize(builder: Builder, index: Value, basis: Basis) -> list[Value]:
    dynamic, static = split_indices([size for size in basis if size is not None])
    types = [INDEX] * len(basis)
    op = builder.create(DELINEARIZE_INDEX, index, dynamic, static_basis=static, multi_index=types)
    return op.results


def linearize(builder: Builder, components: Sequence[Value], basis: Basis, disjoint: bool) -> Value:
    dynamic, static = split_indices([size for size in basis if size is not None])
    return builder.value(
        LINEARIZE_INDEX, components, dynamic, static_basis=static, disjoint=disjoint
    )


@DELINEARIZE_INDEX.fold
@LINEARIZE_INDEX.fold
def fold_constant_sizes(op: DelinearizeIndexOp | LinearizeIndexOp) -> FoldResult:
    numbers = [constant_int(size) or 0 for size in op.basis]
    dynamic, static = split_indices([n if n > 0 else size for n, size in zip(numbers, op.basis)])
    if dynamic == op.dynamic_basis:
        return None
    assign(op, dynamic_basis=dynamic, static_basis=static)
    return op


@DELINEARIZE_INDEX.fold
def fold_delinearize(op: DelinearizeIndexOp) -> FoldResult:
    if len(op.results) == 1:
        return op.linear_index
    rest = constant_int(op.linear_index)
    if rest is None or op.dynamic_basis or not op.results:
        return None
    components: list[int] = []
    for size in reversed(op.static_basis.values[op.has_outer_bound :]):
        rest, component = divmod(rest, size)
        components.append(component)
    return [IntegerAttr.get(component, INDEX) for component in [rest, *reversed(components)]]


@LINEARIZE_INDEX.fold
def fold_linearize(op: LinearizeIndexOp) -> FoldResult:
    if len(op.multi_index) == 1:
        return op.multi_index[0]
    if op.dynamic_basis:
        return None
    total = 0
    for value, size in zip(op.multi_index, op.padded_basis):
        component = constant_int(value)
        if component is None:
            return None
        total = (total * size if isinstance(size, int) else 0) + component
    return IntegerAttr.get(total, INDEX)


def _disjoint_source(op: DelinearizeIndexOp) -> LinearizeIndexOp | None:
    source = op.linear_index.defined_by(LINEARIZE_INDEX)
    return source if source and source.disjoint and source.basis else None


def _leading_components(
    op: DelinearizeIndexOp, source: LinearizeIndexOp, builder: Builder, ours: int, theirs: int
) -> list[Value]:
    """The same two ops without that many of their last components."""
    index = linearize(builder, source.multi_index[:-theirs], source.padded_basis[:-theirs], True)
    return delinearize(builder, index, op.padded_basis[:-ours])


@DELINEARIZE_INDEX.pattern
def cancel_last_components(op: DelinearizeIndexOp, rewriter: Rewriter) -> PatternResult:
    """([i, j] by (a, c)) into (b, c) -> ([i] by (a)) into (b), j"""
    source = _disjoint_source(op)
    if source is None:
        return None
    pairs = zip(reversed(source.basis), reversed(op.basis))
    count = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    if len(source.multi_index) != len(op.results):
        count = min(
            count, len(source.multi_index) - 1, len(op.results) - 1
        )  # a first may be negative
    if count == 0:
        return None
    return _leading_components(op, source, rewriter, count, count) + source.multi_index[-count:]


@DELINEARIZE_INDEX.pattern
def drop_unit_results(op: DelinearizeIndexOp, rewriter: Rewriter) -> PatternResult:
    """x into (a, 1, b) -> x into (a, b), with 0 between"""
    basis = op.padded_basis
    if 1 not in basis:
        return None
    zero = rewriter.constant(0)
    components = iter(delinearize(rewriter, op.linear_index, [size for size in basis if size != 1]))
    return [zero if size == 1 else next(components) for size in basis]


@DELINEARIZE_INDEX.pattern
def split_last_component(op: DelinearizeIndexOp, rewriter: Rewriter) -> PatternResult:
    """([i, j] by (a, 64)) into (b, 8, 8) -> ([i] by (a)) into (b), j into (8, 8)"""
    source = _disjoint_source(op)
    if source is None:
        return None
    for count in range(2, len(op.results)):  # never the first result, which may be negative
        sizes = [size for size in op.basis[-count:] if isinstance(size, int)]
        if len(sizes) == count and prod(sizes) == source.basis[-1]:
            leading = _leading_components(op, source, rewriter, count, 1)
            return leading + delinearize(rewriter, source.multi_index[-1], sizes)
    return None


class _Run(NamedTuple):
    """Components of a linearization, from `start`, that are results of `source`, from `first`."""

    source: DelinearizeIndexOp
    start: int
    first: int
    length: int

    @property
    def is_whole(self) -> bool:
        return self.length == len(self.source.results)


@LINEARIZE_INDEX.pattern
def merge_delinearized_run(op: LinearizeIndexOp, rewriter: Rewriter) -> PatternResult:
    """i, j, k = x into (a, 4, 8):  [y, j, k] by (b, 4, 8) -> [y, x into (a, 32)#1] by (b, 32)"""
    run = next(filter(None, (_run_at(op, start) for start in range(len(op.multi_index)))), None)
    if run is None:
        return None
    place = slice(run.start, run.start + run.length)
    sizes = op.padded_basis[place]
    size = _product(rewriter.before(op if run.is_whole else run.source), sizes)
    merged = run.source.linear_index if run.is_whole else _merge(run, sizes, size, rewriter)
    components, basis = (
        op.multi_index,
        op.padded_basis,
    )  # only now: the merge may replace any of them
    components[place], basis[place] = [merged], [size]
    return linearize(rewriter.before(op), components, basis, op.disjoint)


def _run_at(op: LinearizeIndexOp, start: int) -> _Run | None:
    components, sizes = op.multi_index[start:], op.padded_basis[start:]
    source, first = components[0].defined_by(DELINEARIZE_INDEX), components[0].index
    if source is None:
        return None
    source_sizes = source.padded_basis[first:]
    pairs = zip(zip(components[1:], sizes[1:]), zip(source.results[first + 1 :], source_sizes[1:]))
    length = 1 + len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    run = _Run(source, start, first, length)
    if sizes[0] != source_sizes[0]:
        is_outermost = first == 0 and (start == 0 or (op.disjoint and source_sizes[0] is None))
        # The merged size is computed at `source`, where a size of `op` alone may not exist yet.
        if not is_outermost or (isinstance(sizes[0], Value) and not run.is_whole):
            return None
    factors = [size for size in sizes[:length] if isinstance(size, Value)]
    return run if length > 1 and not any(map(Roles().is_only_dim, factors)) else None


def _product(builder: Builder, sizes: Basis) -> Index | None:
    known = [size for size in sizes if size is not None]
    if len(known) < len(sizes):
        return None
    product = constant(1)
    for position in range(len(known)):
        product *= symbol(position)
    return folded_apply(builder, AffineMap.get(0, len(known), [product]), known)


def _merge(run: _Run, sizes: Basis, size: Index | None, rewriter: Rewriter) -> Value:
    """Make the run one component of its source, which is split again for its other users."""
    place, basis = slice(run.first, run.first + run.length), run.source.padded_basis
    basis[place] = [size]
    components = delinearize(rewriter, run.source.linear_index, basis)
    merged = components[run.first]
    parts = delinearize(rewriter, merged, sizes)
    rewriter.replace(run.source, components[: run.first] + parts + components[run.first + 1 :])
    return merged


@LINEARIZE_INDEX.pattern
def drop_leading_zero(op: LinearizeIndexOp, rewriter: Rewriter) -> PatternResult:
    """[0, i, j] by (a, b, c) -> [i, j] by (b, c)"""
    components = op.multi_index
    if not components or constant_int(components[0]) != 0:
        return None
    return linearize(rewriter, components[1:], op.radices, op.disjoint)


@LINEARIZE_INDEX.pattern
def drop_unit_components(op: LinearizeIndexOp, rewriter: Rewriter) -> PatternResult:
    """[i, 0, j] by (a, 1, b) -> [i, j] by (a, b)"""
    kept = [
        (component, size)
        for position, (component, size) in enumerate(zip(op.multi_index, op.padded_basis))
        if size != 1 or not ((op.disjoint and position) or constant_int(component) == 0)
    ]
    if len(kept) == len(op.multi_index):
        return None
    return linearize(rewriter, [pair[0] for pair in kept], [pair[1] for pair in kept], op.disjoint)
