"""The tensor ops on slices. A slice that is extracted, updated and inserted again is not copied:

%s = tensor.extract_slice %t[%i] [4] [1]            %s = memref.subview %t[%i] [4] [1]
%u = linalg.fill ins(%x) outs(%s)             ->    linalg.fill ins(%x) outs(%s)
%r = tensor.insert_slice %u into %t[%i] [4] [1]

The insertion leaves a `memref.copy` of the slice onto itself, which `--cse --canonicalize` drops.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from pyopt.dialects import memref, scf, tensor
from pyopt.dialects.common.shapes import memref_type, tensor_type
from pyopt.dialects.common.slices import Slice, dropped_dims, same_index
from pyopt.dialects.memref.view_types import subview_type
from pyopt.dialects.tensor.slicing import TensorSlice
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import MemRefType
from pyopt.rewrite.builder import Builder
from pyopt.syntax.index_lists import Index
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Alias, Use
from pyopt.transforms.bufferization.ops.common import Updating, View, only
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.use_def import UseDefChains


def make_subview(
    source: Value, slice: Slice, builder: Builder, dropped: Sequence[int] = ()
) -> Value:
    type = subview_type(memref_type(source), slice, dropped)
    return builder.value(memref.SUBVIEW, source, result=type, **slice.fields())


def _dropped_dims(op: TensorSlice) -> list[int]:
    """Given a choice of unit dimensions, MLIR's subview drops the last."""
    sizes = op.static_sizes.values[::-1]
    dropped = dropped_dims(sizes, sizes, op.part_type.shape[::-1]) or []
    return [len(sizes) - 1 - dim for dim in reversed(dropped)]


@BUFFERIZABLE.register(tensor.EXTRACT_SLICE)
class ExtractSlice(View[tensor.ExtractSliceOp]):
    def aliases(self, position: int) -> list[Alias]:
        return [Alias(self.op.result, is_equivalent=False)]

    def view_type(self, source: MemRefType) -> MemRefType:
        return subview_type(source, self.op.slice, _dropped_dims(self.op))

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        return make_subview(source, self.op.slice, rewriter, _dropped_dims(self.op))


@BUFFERIZABLE.register(tensor.INSERT_SLICE)
class InsertSlice(Updating[tensor.SliceInsertion]):
    def destinations(self) -> range:
        return only(1)

    def reads(self, position: int) -> bool:
        return position == 0 or not self.op.slice.is_whole(self.op.whole_type.shape)

    def is_not_conflicting(
        self, read: Use, write: Use, chains: UseDefChains, same_iteration: bool
    ) -> bool:
        dest = Use(self.op, 1)
        if read == dest and same_iteration and self.writes_only_slice(write, chains):
            return True
        # If the source is the slice itself, the insertion changes nothing.
        return (
            write == dest
            and read.value is self.op.source
            and self.is_within_slice(read.value, chains)
        )

    def writes_only_slice(self, write: Use, chains: UseDefChains) -> bool:
        """Whether `write` stays within the part of the destination that is replaced anyway."""
        return self.is_within_slice(write.value, chains)

    def is_within_slice(self, value: Value, chains: UseDefChains) -> bool:
        """Whether `value`, if it aliases the destination, is within the slice."""
        while slice := chains.root(value).defined_by(tensor.EXTRACT_SLICE):
            if slice.source is self.op.dest and self._is_same(slice.slice):
                return True
            value = slice.source
        return False

    def _is_same(self, other: Slice) -> bool:
        pairs = zip(chain(*self.op.slice), chain(*other))
        form = self.state.bounds.of
        return all(same_index(a, b) or (form(a) - form(b)).value == 0 for a, b in pairs)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        op = self.op
        dest, source = rewriter.buffer(op.dest), rewriter.buffer(op.source)
        rewriter.copy(source, make_subview(dest, op.slice, rewriter, _dropped_dims(op)))
        rewriter.replace_by_buffers(op, [dest] * len(op.results))


@BUFFERIZABLE.register(tensor.PARALLEL_INSERT_SLICE)
class ParallelInsertSlice(InsertSlice):
    """Its destination is a shared output. The elements outside all slices must be preserved."""

    def must_be_in_place(self, position: int) -> bool:
        return True

    def can_be_copied(self, position: int) -> bool:
        return False

    def reads(self, position: int) -> bool:
        return position == 0 or not self._is_whole()

    def writes_only_slice(self, write: Use, chains: UseDefChains) -> bool:
        if write.op.parent is self.op.parent:
            return True
        models = [self.state.model(op) for op in self.op.block.ops]
        siblings = [m for m in models if isinstance(m, InsertSlice) and m.op.dest is self.op.dest]
        return any(sibling.is_within_slice(write.value, chains) for sibling in siblings)

    def is_within_slice(self, value: Value, chains: UseDefChains) -> bool:
        if chains.root(value) is self.op.dest:
            return self._is_whole() or value is self.op.source
        return super().is_within_slice(value, chains)

    def _is_whole(self) -> bool:
        slice = self.op.slice
        if not (slice.starts_at_origin() and slice.has_unit_strides()):
            return False
        return all(self._is_full_size(size, axis) for axis, size in enumerate(slice.sizes))

    def _is_full_size(self, size: Index, axis: int) -> bool:
        dest = self.op.dest
        dim = size.defined_by(tensor.DIM) if isinstance(size, Value) else None
        if dim is None:
            return constant_int(size) == tensor_type(dest).shape[axis]
        loop = dest.block.parent_op
        inits = dict(zip(loop.shared_outs, loop.outputs)) if isinstance(loop, scf.ForallOp) else {}
        return dim.dimension == axis and dim.source in (dest, inits.get(dest))
