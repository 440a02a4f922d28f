"""Ops that combine elements along dimensions: `reduction`, `multi_reduction` and `scan`."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.vector.common import (
    COMBINING_KIND,
    ND_VECTOR,
    MaskableOp,
    can_combine,
    dims_of,
    mask_type_of,
    same_element,
    vector_or_scalar,
    vector_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand, OptionalOperand, Result
from pyopt.ir.types import VectorType


class ReductionOp(MaskableOp):
    kind = Attr(COMBINING_KIND)
    vector = Operand(c.VECTOR)
    acc = OptionalOperand()
    fastmath = Attr(arith.FASTMATH, default=arith.FASTMATH.get("none"))
    dest = Result()

    def expected_mask_type(self) -> VectorType:
        return mask_type_of(self.vector)


class MultiDimReductionOp(MaskableOp):
    kind = Attr(COMBINING_KIND)
    source = Operand(ND_VECTOR)
    acc = Operand()
    reduction_dims = Attr(c.DENSE_I64_ARRAY)
    dest = Result()

    def expected_mask_type(self) -> VectorType:
        return mask_type_of(self.source)


class ScanOp(Operation):
    kind = Attr(COMBINING_KIND)
    source = Operand(ND_VECTOR)
    initial_value = Operand(c.VECTOR)
    reduction_dim = Attr(c.I64_ATTR)
    inclusive = Attr(c.BOOL_ATTR)
    dest = Result(ND_VECTOR)
    accumulated_value = Result(c.VECTOR)


REDUCTION = define(
    "vector.reduction",
    ReductionOp,
    "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict "
    "`:` type($vector) `into` type($dest)",
    traits.PURE,
    same_element("vector", "dest", "source operand and result"),
    traits.type_follows("acc", "dest", traits.same_type, "dest and acc have the same type"),
)
MULTI_REDUCTION = define(
    "vector.multi_reduction",
    MultiDimReductionOp,
    "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
    traits.TOTAL,
    traits.all_types_match("dest", "acc"),
    same_element("source", "dest", "source operand and result"),
)
SCAN = define(
    "vector.scan",
    ScanOp,
    "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
    traits.TOTAL,
    traits.Named("dest", "accumulated_value"),
    traits.all_types_match("source", "dest"),
    traits.all_types_match("initial_value", "accumulated_value"),
)


@REDUCTION.type_verifier
def verify_reduction(op: ReductionOp) -> None:
    rank = vector_type(op.vector).rank
    if rank > 1:
        raise op.error(f"unsupported reduction rank: {rank}")
    if not can_combine(op.kind, op.dest.type):
        raise op.error(
            f"unsupported reduction type ''{op.dest.type}'' for kind '{op.kind.keyword}'"
        )


@MULTI_REDUCTION.type_verifier
def verify_multi_reduction(op: MultiDimReductionOp) -> None:
    source, reduced = vector_type(op.source), op.reduction_dims.values
    kept = [dim for index, dim in enumerate(dims_of(source)) if index not in reduced]
    if op.dest.type is not vector_or_scalar(kept, source.element):
        raise op.error(
            f"destination type '{op.dest.type}' is incompatible with source type '{source}'"
        )


@SCAN.type_verifier
def verify_scan(op: ScanOp) -> None:
    source, initial = vector_type(op.source), vector_type(op.initial_value)
    scanned = op.reduction_dim.value
    if scanned >= source.rank:
        raise op.error(f"reduction dimension {scanned} has to be less than {source.rank}")
    if initial.rank != source.rank - 1:
        raise op.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
    kept = tuple(size for index, size in enumerate(source.shape) if index != scanned)
    if initial.shape != kept:
        raise op.error("incompatible input/initial value shapes")
    if not can_combine(op.kind, source.element):
        raise op.error(
            f"unsupported reduction type '{source.element}' for kind '{op.kind.keyword}'"
        )
