"""Scalar expansion: each iteration gets its own copy of a scalar, which then orders none.

    for %i {                              for %i {
      store %zero, %sum[]                   store %zero, %y[%i]
      for %k { %sum[] += ... }     ->       for %k { %y[%i] += ... }
      store %sum[], %y[%i]                  store %y[%i], %y[%i]
    }                                     }

The scalar borrows the cell that is stored to next if that is free, and else becomes an array.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Final

import islpy as isl

from pyopt.analysis.accesses import Box, box_of
from pyopt.analysis.bounds import Linear
from pyopt.analysis.polyhedral import Model, Statement
from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import affine, memref
from pyopt.dialects.common.loops import BoundedLoop
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.optimize.emit_index import IndexEmitter
from pyopt.transforms.optimize.isl_forms import IslNames
from pyopt.transforms.optimize.plan import extremum
from pyopt.transforms.optimize.prepare import Dataflow

ScalarAccess = memref.LoadOp | memref.StoreOp
_LOADS: Final = (affine.LOAD, memref.LOAD)
_STORES: Final = (affine.STORE, memref.STORE)
_PLAIN_USES: Final = (*_LOADS, *_STORES, memref.DEALLOC)


class ScalarExpansion:
    """`original` holds the ops of the nest that this one is a copy of."""

    def __init__(
        self, nest: Operation, original: Collection[Operation], indices: IndexEmitter
    ) -> None:
        self.nest = nest
        self.original = original
        self.indices = indices
        self.rewriter: Rewriter = indices.rewriter
        self.count = 0

    def forward_stores(self) -> None:
        """A scalar that lives within straight-line code becomes a value."""
        for scalar, block, accesses in self._private_uses():
            if all(op.block is block for op in accesses):
                for op in accesses + self._write_back(scalar, accesses, after=accesses[-1]):
                    if isinstance(op, memref.StoreOp):
                        value = op.value
                    self.rewriter.replace(op, [value] * len(op.results))

    def expand(self) -> None:
        for scalar, block, accesses in self._private_uses():
            model = Model([self.nest], self.rewriter.context)
            first, last = accesses[0], ancestor_in(block, accesses[-1])
            assert last is not None
            place = None
            if not self._is_read_later(scalar, accesses):
                place = self._reuse_next_stored_element(scalar, first, last, model)
            place = place or self._allocate(scalar, first, model)
            if place is not None:
                copy = self._write_back(scalar, accesses, after=last)
                for op in [*accesses, *copy]:
                    self.rewriter.update(op, memref=place[0], indices=place[1])
                self.count += 1

    def _private_uses(self) -> Iterator[tuple[Value, Block, list[ScalarAccess]]]:
        """Each outermost block that stores to a scalar before it does anything else with it."""
        by_scalar: dict[Value, list[ScalarAccess]] = {}
        for op in self.nest.walk():
            if isinstance(op, ScalarAccess) and not op.indices:
                by_scalar.setdefault(op.memref, []).append(op)
        for scalar, accesses in by_scalar.items():
            if not _is_local_scalar(scalar):
                continue
            while accesses:
                first, block = accesses[0], accesses[0].block
                inside = [op for op in accesses if block.region.contains(op.block)]
                accesses = accesses[len(inside) :]
                is_in_loop = isinstance(block.parent_op, BoundedLoop)
                is_all = inside == [op for op in block.region.walk() if op in scalar.users]
                if isinstance(first, memref.StoreOp) and is_in_loop and is_all:
                    yield scalar, block, inside

    def _write_back(
        self, scalar: Value, accesses: list[ScalarAccess], after: Operation
    ) -> list[ScalarAccess]:
        """Keep the scalar up to date if it is read elsewhere. Returns the load that this adds."""
        if not self._is_read_later(scalar, accesses):
            return []
        load = self.rewriter.after(after).create(memref.LOAD, scalar)
        self.rewriter.create(memref.STORE, load.result, scalar)
        return [load]

    def _is_read_later(self, scalar: Value, accesses: list[ScalarAccess]) -> bool:
        readers = {op for op in scalar.users if op.definition in _LOADS}
        others = readers.difference(accesses, self.original)
        return not all(_follows_a_store(load, scalar, accesses[0]) for load in others)

    def _reuse_next_stored_element(
        self, scalar: Value, first: Operation, last: Operation, model: Model
    ) -> tuple[Value, list[Value]] | None:
        """The cell of the next store, if nothing touches that between `first` and then."""
        ops = first.block.ops
        store = next((op for op in ops[ops.index(last) + 1 :] if _is_array_store(op)), None)
        if not isinstance(store, memref.StoreOp):
            return None
        flow, statement = Dataflow([self.nest]), model.statement(store)
        (own,) = statement.accesses
        is_alike = store.value.type is memref_type(scalar).element
        if not (is_alike and own.is_exact) or any(map(flow.is_loaded, store.operands[1:])):
            return None
        between = ops[ops.index(first) : ops.index(store)]
        for op in [inner for outer in between for inner in outer.walk()]:
            for access in model.statement(op).accesses:
                if access.base is own.base:
                    pairs = own.relation.apply_range(access.relation.reverse())
                    for k in range(statement.depth):
                        pairs = pairs.equate(isl.dim_type.in_, k, isl.dim_type.out, k)
                    if not pairs.is_empty():
                        return None
        self.rewriter.before(first)
        copies: dict[Value, Value] = {}
        base, *indices = [self._recomputed(value, first, copies) for value in store.operands[1:]]
        return base, indices

    def _recomputed(self, value: Value, before: Operation, copies: dict[Value, Value]) -> Value:
        op = value.op
        if op is None or op.block is not before.block or op.is_before(before):
            return value
        if value not in copies:
            mapping = {used: self._recomputed(used, before, copies) for used in op.operands}
            copies.update(zip(op.results, self.rewriter.clone(op, mapping).results))
        return copies[value]

    def _allocate(
        self, scalar: Value, first: Operation, model: Model
    ) -> tuple[Value, list[Value]] | None:
        """An array over the loops that one store in its block runs along, and so no larger."""
        statement, forms = model.statement(first), model.expressions.forms
        stores = [op for op in first.block.region.walk() if _is_array_store(op)]
        boxes = [box for op in stores if (box := box_of(op, forms))]
        axes = max([_axes_of(box, statement) for box in boxes], key=len, default=[])
        if not axes or not statement.is_exact:
            return None
        names, starts, sizes = IslNames(model), [], []
        for axis in axes:
            values = statement.domain.apply(statement.map_to(f"[i{axis}]"))
            lower, upper = names.bounds(values.simple_hull())
            if not lower or not upper:
                return None
            starts.append(lower[0])
            spans = [end - lower[0] for end in upper]
            size = extremum(spans, is_min=True)
            sizes.append(size if size.value else extremum([size, Linear.of(0)], is_min=False))

        b, outer = self.rewriter, self.nest.block
        b.before(self.nest)
        shape = [DYNAMIC if size.value is None else size.value for size in sizes]
        with self.indices.scope():
            dynamic = [self.indices.bound(size) for size in sizes if size.value is None]
        type = MemRefType.get(shape, memref_type(scalar).element)
        array = b.value(memref.ALLOC, dynamic, memref=type)
        b.before(outer.terminator).create(memref.DEALLOC, array)
        b.before(first)
        induction_vars = [Linear.of(statement.dimensions[axis].induction_var) for axis in axes]
        with self.indices.scope():
            return array, [
                self.indices.local(i - start) for i, start in zip(induction_vars, starts)
            ]


def _axes_of(box: Box, statement: Statement) -> list[int]:
    """The depth of the innermost loop in each subscript: `y[i + j]` has no cell for each pair."""
    depths = {d.induction_var: depth for depth, d in enumerate(statement.dimensions)}
    used = [[k for v, k in depths.items() if v in side.start.terms] for side in box.sides]
    return sorted({max(loops) for loops in used if loops})


def _is_local_scalar(value: Value) -> bool:
    if value.op is None or value.op.definition not in (memref.ALLOC, memref.ALLOCA):
        return False
    return all(user.definition in _PLAIN_USES and not _stores(user, value) for user in value.users)


def _stores(op: Operation, value: Value) -> bool:
    return op.definition in _STORES and op.operands[0] is value


def _follows_a_store(load: Operation, scalar: Value, writer: Operation) -> bool:
    """Whether a store is sure to come between any run of `writer` and `load`."""
    for op in [load, *load.ancestors()]:
        earlier: Operation | None = op
        while earlier is not None:
            if earlier.contains(writer):
                return False
            if earlier in scalar.users and earlier.definition in _STORES:
                return True
            earlier = earlier.prev
    return False


def _is_array_store(op: Operation) -> bool:
    return isinstance(op, memref.StoreOp) and bool(op.indices)
