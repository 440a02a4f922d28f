"""Runs the ops of a script that lower vector, memref and linalg ops."""

from __future__ import annotations

from typing import Final, cast

from pyopt.dialects import linalg
from pyopt.dialects.transform import lowering as ops
from pyopt.ir.core import Operation
from pyopt.passes.transform.interpreter import (
    Interpreter,
    Payload,
    action,
    each,
    pattern_set,
    refusal_as,
)
from pyopt.rewrite.greedy import Patterns
from pyopt.transforms.conversion.expansion.fold_aliases import FOLD_ALIASES
from pyopt.transforms.conversion.expansion.linalg_loops import replace_by_loops
from pyopt.transforms.conversion.expansion.memref_ops import EXPAND_MEMREF_OPS
from pyopt.transforms.conversion.expansion.result_dims import RESOLVE_RESULT_DIMS
from pyopt.transforms.conversion.expansion.strided_metadata import EXPAND_METADATA
from pyopt.transforms.conversion.expansion.vector import (
    contractions,
    masks,
    permutations,
    reductions,
    rows,
    scf_lowerings,
    shapes,
    transfers,
    transpose_lowerings,
    unit_dims,
)
from pyopt.transforms.conversion.expansion.vector.transfer_loops import TransferOptions


@action(ops.CONVERT_TO_LOOPS)
def convert_to_loops(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    loops: Payload = []
    for target in each(op, targets, linalg.StructuredOp):
        with refusal_as(op, "failed to convert to loops"):
            loops += replace_by_loops(target, interpreter.rewriter, "scf")
    return [loops]


_PLAIN_SETS: Final[dict[str, Patterns]] = {
    "memref.expand_ops": EXPAND_MEMREF_OPS,
    "memref.expand_strided_metadata": EXPAND_METADATA,
    "memref.fold_memref_alias_ops": FOLD_ALIASES,
    "memref.resolve_ranked_shaped_type_result_dims": RESOLVE_RESULT_DIMS,
    "vector.cast_away_vector_leading_one_dim": unit_dims.DROP_LEADING_UNIT_DIMS,
    "vector.drop_inner_most_unit_dims_from_xfer_ops": unit_dims.DROP_INNER_UNIT_DIMS,
    "vector.drop_unit_dims_with_shape_cast": unit_dims.DROP_UNIT_DIMS,
    "vector.fold_arith_extension": contractions.FOLD_EXTENSIONS,
    "vector.interleave_to_shuffle": rows.INTERLEAVE_BY_SHUFFLE,
    "vector.lower_bitcast": rows.UNROLL_BITCASTS,
    "vector.lower_broadcast": shapes.LOWER_BROADCASTS,
    "vector.lower_create_mask": masks.UNROLL_MASKS,
    "vector.lower_gather": rows.UNROLL_GATHERS + rows.GATHER_BY_LOADS,
    "vector.lower_interleave": rows.UNROLL_INTERLEAVES,
    "vector.lower_masked_transfers": masks.LOWER_MASKED_ACCESSES,
    "vector.lower_masks": masks.UNROLL_MASKS,
    "vector.lower_outerproduct": contractions.LOWER_OUTER_PRODUCTS,
    "vector.lower_scan": reductions.LOWER_SCANS,
    "vector.lower_shape_cast": shapes.LOWER_SHAPE_CASTS,
    "vector.materialize_masks": transfers.MATERIALIZE_MASKS
    + masks.masks_by_comparison(narrow=False),
    "vector.rank_reducing_subview_patterns": unit_dims.REDUCE_MEMREF_RANKS,
    "vector.transfer_permutation_patterns": permutations.LOWER_PERMUTATIONS,
    "vector.unroll_from_elements": rows.UNROLL_FROM_ELEMENTS,
    "vector.unroll_to_elements": rows.UNROLL_TO_ELEMENTS,
}


def plain_set(op: Operation) -> Patterns:
    return _PLAIN_SETS[op.name.removeprefix("transform.apply_patterns.")]


for _definition in ops.PLAIN_SETS.values():
    pattern_set(_definition)(plain_set)


@pattern_set(ops.LOWER_CONTRACTION)
def lower_contraction(op: ops.LowerContractionOp) -> Patterns:
    strategy = ops.CONTRACTION_STRATEGY.keyword(op.lowering_strategy)
    return contractions.contraction_lowerings(cast("contractions.ContractionStrategy", strategy))


@pattern_set(ops.LOWER_MULTI_REDUCTION)
def lower_multi_reduction(op: ops.LowerMultiReductionOp) -> Patterns:
    strategy = ops.REDUCTION_STRATEGY.keyword(op.lowering_strategy)
    return reductions.multi_reduction_lowerings(inner_reduction=strategy == "innerreduction")


@pattern_set(ops.LOWER_TRANSPOSE)
def lower_transpose(op: ops.LowerTransposeOp) -> Patterns:
    strategy = ops.TRANSPOSE_STRATEGY.keyword(op.lowering_strategy)
    return transpose_lowerings("shuffle_1d" if op.avx2_lowering_strategy.value else strategy)


@pattern_set(ops.SPLIT_TRANSFER)
def split_transfers(op: ops.SplitTransferOp) -> Patterns:
    strategy = ops.SPLIT_STRATEGY.keyword(op.split_transfer_strategy)
    if strategy == "none":
        return {}
    return transfers.FORCE_IN_BOUNDS if strategy == "force-in-bounds" else transfers.SPLIT_TRANSFERS


@pattern_set(ops.LOWER_TRANSFER)
def lower_transfer(op: ops.LowerTransferOp) -> Patterns:
    return transfers.transfer_lowerings(op.max_transfer_rank.value)


@pattern_set(ops.TRANSFER_TO_SCF)
def transfer_to_scf(op: ops.TransferToScfOp) -> Patterns:
    return scf_lowerings(TransferOptions(op.max_transfer_rank.value, bool(op.full_unroll.value)))
