"""Reading and writing the slices that a tensor of coordinates names."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.common.slices import without
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Flag, Operand, Result
from pyopt.ir.types import TensorType

_COORDINATES: Final = c.shaped(
    TensorType, "ranked tensor", c.SIGNLESS_INTEGER_OR_INDEX, lambda type: type.has_rank
)


class GatherOp(Operation):
    source = Operand(c.RANKED_TENSOR)
    indices = Operand(_COORDINATES)
    gather_dims = Attr(c.DENSE_I64_ARRAY)
    unique = Flag()
    result = Result(c.RANKED_TENSOR)


class ScatterOp(Operation):
    source = Operand(c.RANKED_TENSOR)
    dest = Operand(c.RANKED_TENSOR)
    indices = Operand(_COORDINATES)
    scatter_dims = Attr(c.DENSE_I64_ARRAY)
    unique = Flag()
    result = Result(c.RANKED_TENSOR)


_ENDING: Final = " (`unique` $unique^)? attr-dict `:` functional-type(operands, results)"
GATHER = define(
    "tensor.gather",
    GatherOp,
    "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)`" + _ENDING,
    traits.NO_EFFECTS,
    traits.Named("gather"),
)
SCATTER = define(
    "tensor.scatter",
    ScatterOp,
    "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)`" + _ENDING,
    traits.NO_EFFECTS,
    traits.Named("scatter"),
)


@GATHER.type_verifier
def verify_gather(op: GatherOp) -> None:
    source, dims = tensor_type(op.source), op.gather_dims.values
    _check_dims(op, dims, source.rank, "gather_dims", "source")
    _check_slices(op, dims, source, tensor_type(op.result), "result")


@SCATTER.type_verifier
def verify_scatter(op: ScatterOp) -> None:
    dest, dims = tensor_type(op.dest), op.scatter_dims.values
    _check_dims(op, dims, dest.rank, "scatter_dims", "dest")
    if not op.unique:
        raise op.error("requires 'unique' attribute to be set")
    _check_slices(op, dims, dest, tensor_type(op.source), "source")


def _check_dims(
    op: GatherOp | ScatterOp, dims: Sequence[int], rank: int, name: str, role: str
) -> None:
    if not dims:
        raise op.error(f"{name} must be non-empty")
    if len(dims) > rank:
        raise op.error(f"{name} overflow {role} rank")
    if tensor_type(op.indices).shape[-1:] != (len(dims),):
        raise op.error(f"{name} length must match the size of last dimension of indices")
    for dim in dims:
        if dim < 0:
            raise op.error(f"{name} value must be non-negative")
        if dim >= rank:
            raise op.error(f"{name} value must be smaller than {role} rank")
    if any(a >= b for a, b in pairwise(dims)):
        raise op.error(f"{name} values must be strictly increasing")


def _check_slices(
    op: GatherOp | ScatterOp, dims: Sequence[int], whole: TensorType, slices: TensorType, role: str
) -> None:
    batch = tensor_type(op.indices).shape[:-1]
    one_slice = [1 if dim in dims else size for dim, size in enumerate(whole.shape)]
    full = whole.with_shape([*batch, *one_slice])
    reduced = whole.with_shape([*batch, *without(one_slice, dims)])
    if slices not in (full, reduced):
        raise op.error(
            f"{role} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' "
            f"(got: '{slices}')"
        )
