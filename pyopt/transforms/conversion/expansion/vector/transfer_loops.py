"""Splits a transfer that is not a single load or store into smaller ones, in loops and branches.

    %v = vector.transfer_read %m[%i, %j], %pad : memref<?x?xf32>, vector<2x4xf32>
->
    for %k in 0, 1:
      %row = scf.if %i + %k < dim(%m, 0) { vector.transfer_read %m[%i + %k, %j] } else { %pad }

The loop is unrolled, or else the rows go through a buffer on the stack, since a vector's rows
cannot be indexed at run time. A row that is not contiguous takes a loop over its elements.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Final, NamedTuple

from pyopt.dialects import memref, vector
from pyopt.dialects.common.shape_casts import rebuild, size_of
from pyopt.dialects.vector.common import dims_of, vector_of, vector_type
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I1, MemRefType, TensorType, VectorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.control import guarded, loop_nest
from pyopt.transforms.conversion.expansion.vector.build import (
    both,
    broadcast,
    can_unroll,
    extract,
    insert,
    length,
    positions,
    shifted,
)
from pyopt.transforms.conversion.expansion.vector.permutations import sort_dimensions, with_axes
from pyopt.transforms.conversion.expansion.vector.transfers import (
    contiguous_type,
    out_of_bounds_dims,
)


class TransferOptions(NamedTuple):
    target_rank: int = 1
    full_unroll: bool = False
    lower_tensors: bool = False


def lower_to_loops(op: vector.TransferOp, b: Rewriter, options: TransferOptions) -> PatternResult:
    is_tensor = isinstance(op.base_type, TensorType)
    if op.masking_op or (is_tensor and not options.lower_tensors):
        return None
    type, element = op.vector_type, op.base_type.element
    if isinstance(element, VectorType):
        depth = len(op.permutation_map.results)
        if dims_of(type)[depth:] != dims_of(element) or type.element is not element.element:
            return None
    elif element is not type.element:
        return None
    elif rearranged := sort_dimensions(op, b):
        return rearranged
    else:
        depth = type.rank - max(options.target_rank, 1)
    if depth > 0:
        return can_unroll(type, depth) and _by_rows(op, b, depth, options.full_unroll)
    needs_elements = contiguous_type(op) is None or (type.rank == 0 and op.mask is not None)
    if needs_elements and type.rank <= 1 and element is type.element and not is_tensor:
        return _by_elements(op, b)
    return None


def loop_lowerings(options: TransferOptions) -> PatternSet:
    patterns = PatternSet()
    patterns.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)(
        partial(lower_to_loops, options=options)
    )
    return patterns


def _locate(
    op: vector.TransferOp, b: Builder, at: Sequence[Index]
) -> tuple[list[Value], Value | None]:
    """The indices of the part of the vector at a position, and whether they are inside the base."""
    indices, is_inside = op.indices, None
    for dim, distance in zip(op.permutation_map.dim_positions(), at):
        assert dim is not None
        indices = [*indices[:dim], shifted(b, indices[dim], distance), *indices[dim + 1 :]]
    for axis, dim in out_of_bounds_dims(op).items():
        if axis < len(at):
            size = b.index(size_of(b, op.base, dim))
            is_inside = both(b, compare(b, "slt", indices[dim], size), is_inside)
    return indices, is_inside


def _by_elements(op: vector.TransferOp, b: Rewriter) -> list[Value]:
    def step(at: Sequence[Index], carried: list[Value]) -> list[Value]:
        indices, is_on = _locate(op, b, at)
        if op.mask:
            is_on = both(b, extract(b, op.mask, at or [0]), is_on)

        def access() -> list[Value]:
            if carried:
                return [insert(b, b.value(memref.LOAD, op.base, indices), carried[0], at)]
            return b.create(memref.STORE, extract(b, op.vector, at), op.base, indices).results

        return guarded(b, is_on, access, carried)

    initial = (
        [broadcast(b, op.padding, op.vector_type)] if isinstance(op, vector.TransferReadOp) else []
    )
    return loop_nest(b, [length(b, dim) for dim in dims_of(op.vector_type)], initial, step)


class _Rows:
    """A vector whose rows are taken and put at constant positions."""

    def __init__(self, b: Builder, whole: Value) -> None:
        self.b = b
        self.value = whole

    def get(self, at: Sequence[Index]) -> Value:
        return extract(self.b, self.value, at)

    def put(self, at: Sequence[Index], row: Value) -> None:
        self.value = insert(self.b, row, self.value, at)

    def whole(self) -> Value:
        return self.value


class _BufferedRows(_Rows):
    """The same at any position, through a buffer that is allocated in `frame`."""

    def __init__(self, b: Builder, whole: Value, depth: int, frame: Block) -> None:
        self.b, type = b, vector_type(whole)
        row = vector_of(dims_of(type)[depth:], type.element)
        with b.insertion_guard():
            self.buffer = b.at_start(frame).value(memref.ALLOCA, memref=MemRefType.get([], type))
        b.create(memref.STORE, whole, self.buffer, [])
        rows = MemRefType.get(type.shape[:depth], row)
        self.rows = b.value(vector.TYPE_CAST, self.buffer, result=rows)

    def get(self, at: Sequence[Index]) -> Value:
        return self.b.value(memref.LOAD, self.rows, at)

    def put(self, at: Sequence[Index], row: Value) -> None:
        self.b.create(memref.STORE, row, self.rows, at)

    def whole(self) -> Value:
        return self.b.value(memref.LOAD, self.buffer, [])


def _stack_frame(op: Operation) -> Block | None:
    """The start of the function, where a buffer is allocated once however often `op` runs.

    None if threads might share it, as in a parallel loop.
    """
    scope = next((parent for parent in op.ancestors() if not parent.has(traits.SAME_THREAD)), None)
    if scope is None or not (scope.has(traits.ALLOCATION_SCOPE) and scope.has(traits.ISOLATED)):
        return None
    return scope.regions[0].entry


def _by_rows(op: vector.TransferOp, b: Rewriter, depth: int, full_unroll: bool) -> list[Value]:
    type = op.vector_type
    frame = None if full_unroll else _stack_frame(op)
    row_type = vector_of(dims_of(type)[depth:], type.element)
    fields = with_axes(op, range(depth, len(op.permutation_map.results)))

    def rows_of(whole: Value) -> _Rows:
        return _BufferedRows(b, whole, depth, frame) if frame else _Rows(b, whole)

    padding = op.padding if isinstance(op, vector.TransferReadOp) else None
    data = rows_of(broadcast(b, padding, type) if padding else op.vector)
    masks = rows_of(op.mask) if op.mask else None

    def step(at: Sequence[Index], tensors: list[Value]) -> list[Value]:
        indices, is_inside = _locate(op, b, at)

        def transfer(types: list[Any], **more: Any) -> list[Value]:
            mask = masks.get(at) if masks else None
            return rebuild(b, op, types, indices=indices, mask=mask, **fields, **more).results

        def write() -> list[Value]:
            return transfer(op.result_types, vector=data.get(at), base=[*tensors, op.base][0])

        if padding is None:
            return guarded(b, is_inside, write, tensors)
        otherwise = [broadcast(b, padding, row_type)] if is_inside else []
        data.put(at, *guarded(b, is_inside, lambda: transfer([row_type]), otherwise))
        return []

    tensors = [op.base] if padding is None and op.results else []
    if frame:
        tensors = loop_nest(b, type.shape[:depth], tensors, step)
    else:
        for at in positions(type.shape[:depth]):
            tensors = step(at, tensors)
    return [data.whole()] if padding else tensors


LOWER_SCALABLE_TRANSPOSES: Final = PatternSet()


@LOWER_SCALABLE_TRANSPOSES.add(vector.TRANSFER_WRITE)
def write_columns(op: vector.TransferWriteOp, b: Rewriter) -> PatternResult:
    """write(transpose(v : 4x[4])) -> a loop that writes each column of v"""
    transposed, type = op.vector.defined_by(vector.TRANSPOSE), op.vector_type
    created = op.mask.defined_by(vector.CREATE_MASK) if op.mask else None
    if transposed is None or list(type.scalable) != [True, False] or op.masking_op:
        return None
    if transposed.permutation.values != (1, 0) or not op.permutation_map.is_minor_identity:
        return None
    if op.mask and created is None:
        return None
    rows = [extract(b, transposed.vector, [i]) for i in range(type.shape[1])]
    column_type = VectorType.get(type.shape[1:], type.element)
    mask = created and b.value(
        vector.CREATE_MASK, created.sizes[1:], result=column_type.with_element(I1)
    )

    def step(at: Sequence[Index], tensors: list[Value]) -> list[Value]:
        indices, is_on = _locate(op, b, at)
        if created:
            is_on = both(b, compare(b, "slt", b.index(at[0]), created.sizes[0]), is_on)
        column = b.value(
            vector.FROM_ELEMENTS, [extract(b, row, at) for row in rows], dest=column_type
        )
        fields = {
            "vector": column,
            "base": [*tensors, op.base][0],
            "indices": indices,
            "mask": mask,
        }
        write = partial(rebuild, b, op, op.result_types, **fields, **with_axes(op, [1]))
        return guarded(b, is_on, lambda: write().results, tensors)

    return loop_nest(b, [length(b, dims_of(type)[0])], [op.base][: len(op.results)], step)
