"""Passes that lower vector ops to simpler ones."""

from __future__ import annotations

from typing import Literal

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.vector import scf_lowerings
from pyopt.transforms.conversion.expansion.vector.masks import LOWER_MASKED_ACCESSES
from pyopt.transforms.conversion.expansion.vector.reductions import multi_reduction_lowerings
from pyopt.transforms.conversion.expansion.vector.transfer_loops import (
    LOWER_SCALABLE_TRANSPOSES,
    TransferOptions,
)


def convert_to_scf(
    op: Operation,
    context: Context,
    *,
    full_unroll: bool = False,
    target_rank: int = 1,
    lower_tensors: bool = False,
    lower_scalable: bool = False,
) -> None:
    """Lower n-D and strided transfers, and the printing of vectors, to loops and branches.

    full-unroll: one transfer for each row, and no loop or buffer
    target-rank: the rank of the transfers that are left
    lower-tensors: also lower transfers on tensors
    lower-scalable: also lower the write of a transposed scalable vector, to a loop
    """
    patterns = scf_lowerings(TransferOptions(target_rank, full_unroll, lower_tensors))
    rewrite_greedily(
        op, context, patterns + LOWER_SCALABLE_TRANSPOSES if lower_scalable else patterns
    )


def lower_mask(op: Operation, context: Context) -> None:
    """Move each vector.mask around a transfer or a gather into that op."""
    rewrite_greedily(op, context, LOWER_MASKED_ACCESSES)


def lower_multi_reduction(
    op: Operation,
    context: Context,
    *,
    lowering_strategy: Literal["inner-parallel", "inner-reduction"] = "inner-parallel",
) -> None:
    """Lower vector.multi_reduction.

    lowering-strategy: to elementwise ops on whole rows, or to a vector.reduction of each row
    """
    rewrite_greedily(op, context, multi_reduction_lowerings(lowering_strategy == "inner-reduction"))
