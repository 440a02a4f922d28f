"""Specializes a loop that is bounded by an `affine.min` for full tiles, whose size is constant.

                                    scf.if (%n == 16) {
%n = affine.min (16, %rest)           scf.for %i = 0 to 16 { use(16) }
scf.for %i = 0 to %n {          ->  } else {
  use(%n)                             scf.for %i = 0 to %n { use(%n) }
}                                   }
"""

from __future__ import annotations

from pyopt.dialects import affine, arith
from pyopt.dialects.scf import ForOp, IfOp, ParallelOp
from pyopt.dialects.scf.build import fork
from pyopt.ir.affine_expr import AffineConstant
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.convergence import require_convergence


def specialize(loop: ForOp | ParallelOp, rewriter: Rewriter) -> IfOp:
    bounds = [loop.upper_bound] if isinstance(loop, ForOp) else loop.upper_bound
    sizes = [_tile_size(bound) for bound in bounds]
    require_convergence(loop, bounds)
    constants: dict[Value, Value] = {}
    is_full = None
    rewriter.before(loop)
    for bound, size in zip(bounds, sizes):
        constants[bound] = rewriter.constant(size)
        equal = rewriter.value(arith.CMPI, bound, constants[bound], predicate="eq")
        is_full = rewriter.value(arith.ANDI, is_full, equal) if is_full else equal
    assert is_full is not None
    return fork(loop, rewriter, is_full, loop.clone(constants))


def _tile_size(bound: Value) -> int:
    minimum = bound.defined_by(affine.MIN)
    options = minimum.map.results if minimum else ()
    sizes = [option.value for option in options if isinstance(option, AffineConstant)]
    if not sizes:
        raise NotApplicable("an upper bound is not an affine.min with a constant")
    if min(sizes) <= 0:
        raise NotApplicable(f"the tile size is {min(sizes)}, which is not positive")
    return min(sizes)
