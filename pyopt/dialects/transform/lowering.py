"""Ops that lower the payload: the vector and memref pattern sets, and linalg to loops."""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects.transform.handles import CONSUMES, MappingOp
from pyopt.dialects.transform.pattern_sets import define_pattern_set
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import Attr
from pyopt.ir.numbers import FALSE, IntegerAttr
from pyopt.ir.types import I32

CONVERT_TO_LOOPS = define(
    "transform.structured.convert_to_loops",
    MappingOp,
    "$target attr-dict `:` functional-type(operands, results)",
    CONSUMES,
)

# The sets without options, by what follows `transform.apply_patterns.`.
PLAIN_SETS: Final[dict[str, OpDef[Any]]] = {
    name: define_pattern_set(name)
    for name in [
        "memref.expand_ops",
        "memref.expand_strided_metadata",
        "memref.fold_memref_alias_ops",
        "memref.resolve_ranked_shaped_type_result_dims",
        "vector.cast_away_vector_leading_one_dim",
        "vector.drop_inner_most_unit_dims_from_xfer_ops",
        "vector.drop_unit_dims_with_shape_cast",
        "vector.fold_arith_extension",
        "vector.interleave_to_shuffle",
        "vector.lower_bitcast",
        "vector.lower_broadcast",
        "vector.lower_create_mask",
        "vector.lower_gather",
        "vector.lower_interleave",
        "vector.lower_masked_transfers",
        "vector.lower_masks",
        "vector.lower_outerproduct",
        "vector.lower_scan",
        "vector.lower_shape_cast",
        "vector.materialize_masks",
        "vector.rank_reducing_subview_patterns",
        "vector.transfer_permutation_patterns",
        "vector.unroll_from_elements",
        "vector.unroll_to_elements",
    ]
}


def _strategies(what: str, cases: str) -> IntegerEnum:
    return IntegerEnum(f"control the {what}", cases, I32)


CONTRACTION_STRATEGY: Final = _strategies(
    "lowering of `vector.contract` operations.", "dot llvmintr outerproduct parallelarith"
)
REDUCTION_STRATEGY: Final = _strategies(
    "lowering of `vector.multi_reduction`.", "innerparallel innerreduction"
)
TRANSPOSE_STRATEGY: Final = _strategies(
    "lowering of `vector.transpose` operations.", "eltwise llvmintr shuffle_1d shuffle_16x16"
)
SPLIT_STRATEGY: Final = _strategies(
    "splitting of `vector.transfer` operations into in-bounds and out-of-bounds variants.",
    "none vector-transfer linalg-copy force-in-bounds",
)


class LowerContractionOp(Operation):
    lowering_strategy = Attr(CONTRACTION_STRATEGY, default=CONTRACTION_STRATEGY.get("outerproduct"))


class LowerMultiReductionOp(Operation):
    lowering_strategy = Attr(REDUCTION_STRATEGY, default=REDUCTION_STRATEGY.get("innerparallel"))


class LowerTransposeOp(Operation):
    lowering_strategy = Attr(TRANSPOSE_STRATEGY, default=TRANSPOSE_STRATEGY.get("eltwise"))
    avx2_lowering_strategy = Attr(c.BOOL_ATTR, default=FALSE)


class SplitTransferOp(Operation):
    split_transfer_strategy = Attr(SPLIT_STRATEGY, default=SPLIT_STRATEGY.get("linalg-copy"))


class LowerTransferOp(Operation):
    max_transfer_rank = Attr(c.I64_ATTR, default=IntegerAttr.get(1))


class TransferToScfOp(LowerTransferOp):
    full_unroll = Attr(c.BOOL_ATTR, default=FALSE)


def _define(name: str, kind: type[Operation], *options: str) -> OpDef[Any]:
    clauses = [f"`{option}` `=` ${option}" for option in options]
    format = f"({clauses[0]}^)?" if len(options) == 1 else f"oilist({' | '.join(clauses)})"
    return define_pattern_set(f"vector.{name}", kind, f"{format} attr-dict")


LOWER_CONTRACTION = _define("lower_contraction", LowerContractionOp, "lowering_strategy")
LOWER_MULTI_REDUCTION = _define("lower_multi_reduction", LowerMultiReductionOp, "lowering_strategy")
LOWER_TRANSPOSE = _define(
    "lower_transpose", LowerTransposeOp, "lowering_strategy", "avx2_lowering_strategy"
)
SPLIT_TRANSFER = _define("split_transfer_full_partial", SplitTransferOp, "split_transfer_strategy")
LOWER_TRANSFER = _define("lower_transfer", LowerTransferOp, "max_transfer_rank")
TRANSFER_TO_SCF = _define("transfer_to_scf", TransferToScfOp, "max_transfer_rank", "full_unroll")
