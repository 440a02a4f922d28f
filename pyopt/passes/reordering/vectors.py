"""The passes that vectorize loops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Final, Literal

from pyopt.dialects import affine
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.passes.reordering.versions import attempt, outermost
from pyopt.rewrite.context import Context
from pyopt.transforms.reordering.vectorize import Style, vectorize

_MAX_LANES: Final = 2**22


def super_vectorize(
    op: Operation,
    context: Context,
    *,
    virtual_vector_size: tuple[int, ...] = (),
    test_fastest_varying: tuple[int, ...] = (),
    vectorize_reductions: bool = False,
    tail: Literal["mask", "peel"] = "mask",
    version: bool = False,
) -> None:
    """Vectorize the innermost parallel affine loops that allow it.

    virtual-vector-size: the shape of the vectors, with a dimension for each of as many loops
    test-fastest-varying: for each loop, the memref dimension that it must walk, from the last
    vectorize-reductions: also loops that carry reductions, of floats only with `fastmath<reassoc>`
    tail: what to prefer for the iterations that do not fill a vector
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    shape = virtual_vector_size
    if test_fastest_varying and len(test_fastest_varying) != len(shape):
        raise error(
            op.loc, "Fastest varying pattern specified with different size than the vector size."
        )
    if vectorize_reductions and len(shape) != 1:
        raise error(op.loc, "Vectorizing reductions is supported only for 1-D vectors.")
    if shape:
        style = Style(tail, test_fastest_varying, vectorize_reductions, like_upstream=True)
        _vectorize_in(op, context, affine.ForOp, shape, style, version)


def vectorize_loops(
    op: Operation,
    context: Context,
    *,
    width: int = 8,
    tail: Literal["peel", "mask"] = "peel",
    version: bool = False,
) -> None:
    """Vectorize the innermost scf and affine loops that walk along rows and allow it.

    width: the number of lanes
    tail: what to prefer for the iterations that do not fill a vector
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _vectorize_in(op, context, SequentialLoop, [width], Style(tail, [0]), version)


def _vectorize_in(
    root: Operation,
    context: Context,
    kind: type[SequentialLoop],
    shape: Sequence[int],
    style: Style,
    version: bool,
) -> None:
    if min(shape) < 1:
        raise error(root.loc, "Vectorization factor must be greater than zero.")
    if prod(shape) > _MAX_LANES:
        raise error(root.loc, f"a vector may have at most {_MAX_LANES} lanes")
    transform = partial(vectorize, shape=shape, style=style)

    def visit(loop: SequentialLoop) -> bool:
        inner = [visit(each) for each in outermost(loop, kind)]
        return any(inner) or attempt(loop, context, "vectorized", transform, version)

    for loop in outermost(root, kind):
        visit(loop)
