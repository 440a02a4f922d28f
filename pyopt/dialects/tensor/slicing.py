"""Taking a slice out of a tensor, and putting one in."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.common.shapes import Sized, tensor_type
from pyopt.dialects.common.slices import (
    SLICE_FORMAT,
    Sliced,
    check_in_bounds,
    check_slice_lists,
    dropped_dims,
    without,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Operand, Result
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import TensorType
from pyopt.syntax.index_lists import Index


class TensorSlice(Sliced):
    @property
    def whole_type(self) -> TensorType:
        raise NotImplementedError

    @property
    def part_type(self) -> TensorType:
        raise NotImplementedError

    @property
    def dropped_dims(self) -> list[int]:
        """The whole's dimensions of size 1 that the part leaves out."""
        sizes = self.static_sizes.values
        dropped = dropped_dims(sizes, sizes, self.part_type.shape)
        assert dropped is not None
        return dropped


class _Source(Operation):
    source = Operand(c.RANKED_TENSOR)


class _SourceAndDest(_Source):
    dest = Operand(c.RANKED_TENSOR)


class ExtractSliceOp(TensorSlice, _Source, Sized):
    result = Result(c.RANKED_TENSOR)

    @property
    def whole_type(self) -> TensorType:
        return tensor_type(self.source)

    @property
    def part_type(self) -> TensorType:
        return tensor_type(self.result)

    @property
    def result_sizes(self) -> list[Index]:
        return without(self.mixed_sizes, self.dropped_dims)


class SliceInsertion(TensorSlice, _SourceAndDest):
    @property
    def whole_type(self) -> TensorType:
        return tensor_type(self.dest)

    @property
    def part_type(self) -> TensorType:
        return tensor_type(self.source)


class InsertSliceOp(SliceInsertion, DestinationStyle):
    result = Result(c.RANKED_TENSOR)

    @property
    def destinations(self) -> list[Value]:
        return [self.dest]


class ParallelInsertSliceOp(SliceInsertion):
    """One iteration's part of the result of a parallel loop."""


_INSERT_FORMAT: Final = (
    f"$source `into` $dest {SLICE_FORMAT} attr-dict `:` type($source) `into` type($dest)"
)

EXTRACT_SLICE = define(
    "tensor.extract_slice",
    ExtractSliceOp,
    f"$source {SLICE_FORMAT} attr-dict `:` type($source) `to` type($result)",
    traits.NO_EFFECTS,
    traits.Named("extracted_slice"),
    traits.NO_POISON,
)
INSERT_SLICE = define(
    "tensor.insert_slice",
    InsertSliceOp,
    _INSERT_FORMAT,
    traits.NO_EFFECTS,
    traits.type_follows(
        "result", "dest", traits.same_type, "expected result type to match dest type"
    ),
    traits.Named("inserted_slice"),
    traits.NO_POISON,
)
PARALLEL_INSERT_SLICE = define(
    "tensor.parallel_insert_slice", ParallelInsertSliceOp, _INSERT_FORMAT
)


@EXTRACT_SLICE.type_verifier
@INSERT_SLICE.type_verifier
@PARALLEL_INSERT_SLICE.type_verifier
def verify_slice(op: TensorSlice) -> None:
    whole, part, sizes = op.whole_type, op.part_type, op.static_sizes.values
    check_slice_lists(op, whole.rank, whole.rank)
    if part.rank > whole.rank:
        raise error(op.loc, "expected rank to be smaller or equal to the other rank. ")
    if dropped_dims(sizes, sizes, part.shape) is None:
        raise error(
            op.loc,
            f"expected type to be '{whole.with_shape(sizes)}' or a rank-reduced version. "
            "(size mismatch) ",
        )
    if part.element is not whole.element:
        raise error(op.loc, f"expected element type to be '{whole.element}'")
    check_in_bounds(op, whole.shape)


@PARALLEL_INSERT_SLICE.verifier
def verify_parallel_parent(op: ParallelInsertSliceOp) -> None:
    parent = op.block.region.op.name
    if parent != "scf.forall.in_parallel":
        raise error(op.loc, f"expected InParallelOpInterface parent, got:{parent}")


@EXTRACT_SLICE.speculatable
@INSERT_SLICE.speculatable
def stays_in_bounds(op: TensorSlice) -> bool:
    return op.slice.is_inside(op.whole_type.shape)
