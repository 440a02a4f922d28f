"""The passes that make loops parallel."""

from __future__ import annotations

from pyopt.dialects import affine
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.ir.core import Operation
from pyopt.ir.effects import own_effects
from pyopt.ir.fields import ALLOCATE
from pyopt.passes.reordering.versions import attempt, outermost
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.reordering.parallelize import parallelize


def parallelize_affine_loops(
    op: Operation,
    context: Context,
    *,
    max_nested: int = -1,
    parallel_reductions: bool = False,
    version: bool = False,
) -> None:
    """Turn each `affine.for` whose iterations are independent into an `affine.parallel`.

    max-nested: the most parallel loops inside one another, or -1 for any number
    parallel-reductions: also loops that carry reductions, of floats only with `fastmath<reassoc>`
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _parallelize_in(op, context, affine.ForOp, max_nested, parallel_reductions, version)


def parallelize_loops(
    op: Operation,
    context: Context,
    *,
    max_nested: int = -1,
    parallel_reductions: bool = True,
    version: bool = False,
) -> None:
    """Turn each scf or affine loop whose iterations are independent into a parallel one.

    max-nested: the most parallel loops inside one another, or -1 for any number
    parallel-reductions: also loops that carry reductions, of floats only with `fastmath<reassoc>`
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _parallelize_in(op, context, SequentialLoop, max_nested, parallel_reductions, version)


def _parallelize_in(
    root: Operation,
    context: Context,
    kind: type[SequentialLoop],
    max_nested: int,
    reductions: bool,
    version: bool,
) -> None:
    def transform(loop: SequentialLoop, rewriter: Rewriter) -> None:
        if kind is affine.ForOp:
            _require_affine_accesses(loop)
        parallel = parallelize(loop, rewriter, reductions)
        _parallelize_in(parallel, rewriter.context, kind, max_nested, reductions, version)

    for loop in outermost(root, kind):
        around = [op for op in loop.ancestors() if isinstance(op, BoundedLoop)]
        if 0 <= max_nested <= sum(not isinstance(op, SequentialLoop) for op in around):
            continue
        if not attempt(loop, context, "parallelized", transform, version):
            _parallelize_in(loop, context, kind, max_nested, reductions, version)


def _require_affine_accesses(loop: Operation) -> None:
    """mlir-opt leaves a loop alone if any other op in it reads, writes or frees memory."""
    for op in loop.walk():
        touches = any(kind != ALLOCATE for kind, _ in own_effects(op) or ())
        if touches and not isinstance(op, (affine.LoadOp, affine.StoreOp)):
            raise NotApplicable(f"'{op.name}' is not affine; --parallelize-loops would look at it")
