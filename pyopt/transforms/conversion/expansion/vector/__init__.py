"""Lowers the vector dialect to the ops that LLVM has: 1-D ones, and extracts and inserts of rows.

Each module offers sets of patterns for the greedy driver. This one joins them.
"""

from __future__ import annotations

from typing import Final, Literal

from pyopt.ir.patterns import PatternSet
from pyopt.transforms.conversion.expansion.vector import (
    contractions,
    masks,
    printing,
    reductions,
    rows,
    shapes,
    slices,
    transfer_loops,
    transfers,
)
from pyopt.transforms.conversion.expansion.vector.contractions import ContractionStrategy
from pyopt.transforms.conversion.expansion.vector.transfer_loops import TransferOptions

TransposeStrategy = Literal["eltwise", "llvmintr", "shuffle_1d", "shuffle_16x16"]


def transpose_lowerings(strategy: str) -> PatternSet:
    """All but `eltwise` make one shuffle, for which LLVM picks the instructions."""
    return shapes.LOWER_TRANSPOSES if strategy == "eltwise" else shapes.SHUFFLE_TRANSPOSES


def scf_lowerings(options: TransferOptions) -> PatternSet:
    """The lowerings that create loops or branches."""
    loops = transfer_loops.loop_lowerings(options)
    return masks.LOWER_MASKED_ACCESSES + loops + printing.LOWER_PRINTS


def vector_lowerings(
    contraction: ContractionStrategy = "dot",
    transpose: TransposeStrategy = "eltwise",
    narrow_masks: bool = True,
) -> PatternSet:
    """All vector lowerings. Only ops that `--convert-vector-to-scf` handles yield scf ops."""
    sets = [
        contractions.contraction_lowerings(contraction),
        contractions.LOWER_OUTER_PRODUCTS,
        reductions.multi_reduction_lowerings(inner_reduction=False),
        reductions.LOWER_MASKED_REDUCTIONS,
        reductions.LOWER_SCANS,
        scf_lowerings(TransferOptions(full_unroll=True)),
        transfer_loops.LOWER_SCALABLE_TRANSPOSES,
        transfers.MATERIALIZE_MASKS,
        transfers.transfer_lowerings(None),
        masks.UNROLL_MASKS,
        masks.masks_by_comparison(narrow_masks),
        transpose_lowerings(transpose),
        shapes.LOWER_BROADCASTS,
        shapes.LOWER_SPLATS,
        shapes.LOWER_SHAPE_CASTS,
        slices.LOWER_SLICES,
        slices.LOWER_DYNAMIC_POSITIONS,
        rows.UNROLL_ACCESSES,
        rows.UNROLL_BITCASTS,
        rows.UNROLL_FMAS,
        rows.UNROLL_GATHERS,
        rows.UNROLL_INTERLEAVES,
        rows.UNROLL_FROM_ELEMENTS,
        rows.UNROLL_TO_ELEMENTS,
        rows.LOWER_STEPS,
    ]
    return sum(sets, PatternSet())


LOWER_VECTORS: Final = vector_lowerings()
