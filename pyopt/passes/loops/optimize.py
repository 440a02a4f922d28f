"""The pass that schedules loop nests for speed."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.rewrite.context import Context
from pyopt.transforms.optimize import nests
from pyopt.transforms.optimize.target import Target

_DEFAULT = Target()


def optimize_loops(
    op: Operation,
    context: Context,
    *,
    l1_size: int = _DEFAULT.l1_bytes // 1024,
    l2_size: int = _DEFAULT.l2_bytes // 1024,
    vector_bits: int = _DEFAULT.vector_bits,
    parallel: bool = False,
) -> None:
    """Tile, reorder, unroll and vectorize each affine, scf or linalg nest, with identical results.

    l1-size: the first-level data cache, in KiB
    l2-size: the second-level cache, in KiB
    vector-bits: the width of a vector register, a power of two from 64 to 2048
    parallel: make the outermost loop whose iterations are independent an scf.parallel
    """
    if not (1 <= l1_size <= 2**20 and 1 <= l2_size <= 2**20):
        raise error(op.loc, "the cache sizes of --optimize-loops must be from 1 KiB to 1 GiB")
    if vector_bits.bit_count() != 1 or not 64 <= vector_bits <= 2048:
        raise error(
            op.loc, f"vector-bits must be a power of two from 64 to 2048, not {vector_bits}"
        )
    nests.optimize_loops(op, context, Target(l1_size * 1024, l2_size * 1024, vector_bits, parallel))
