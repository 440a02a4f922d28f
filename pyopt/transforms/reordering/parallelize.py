"""Turns a loop whose iterations do not depend on each other into a parallel one.

%r = affine.for %i = 0 to %n iter_args(%s = %init) {      %t = affine.parallel (%i) = (0) to (%n)
  %x = affine.load %a[%i]                                      reduce ("addi") {
  affine.yield %s + %x                               ->     affine.yield (affine.load %a[%i])
}                                                         }
                                                          %r = %init + %t
"""

from __future__ import annotations

from pyopt.analysis.iterations import compares_as_signed
from pyopt.analysis.polyhedral.legality import require_parallel
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Block, Region
from pyopt.ir.enums import EnumAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import INDEX, FloatType, IntegerType
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.hints import copy_hints
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.reductions import admit_any_float, require_reductions
from pyopt.transforms.structured.order import Reduction

# Those that `affine.parallel` has for signless types, under the name of the op.
_AFFINE_COMBINERS = (
    *(arith.ADDF, arith.MULF, arith.MAXIMUMF, arith.MINIMUMF),
    *(arith.ADDI, arith.MULI, arith.ANDI, arith.ORI),
)


def parallelize(loop: SequentialLoop, rewriter: Rewriter, reductions: bool = True) -> BoundedLoop:
    if loop.iter_args and not reductions:
        raise NotApplicable("it carries values; parallel-reductions would allow a reduction")
    found = require_reductions(loop)
    if isinstance(loop, affine.ForOp):
        _require_affine_reductions(loop, found)
    elif not isinstance(loop, scf.ForOp) or loop.induction_var.type is not INDEX:
        raise NotApplicable("a parallel loop counts in 'index'")
    elif not compares_as_signed(loop.loop_range, range_builder(loop, rewriter).bounds()):
        raise NotApplicable("a parallel loop compares its bounds as signed")
    require_parallel(loop, rewriter.context)
    if isinstance(loop, affine.ForOp):
        return _to_affine_parallel(loop, found, rewriter)
    return _to_scf_parallel(loop, found, rewriter)


def _require_affine_reductions(loop: affine.ForOp, reductions: list[Reduction]) -> None:
    for (combiner, term), init in zip(reductions, loop.inits):
        is_scalar = isinstance(term.type, (IntegerType, FloatType))
        if combiner.definition not in _AFFINE_COMBINERS or not is_scalar:
            raise NotApplicable(
                f"'affine.parallel' cannot reduce '{term.type}' with '{combiner.name}'"
            )
        if combiner.definition is arith.ADDF:
            flags, start = combiner.attrs.get("fastmath"), constant_of(init)
            may_be_negative_zero = not isinstance(start, FloatAttr) or str(start.value) == "-0.0"
            if may_be_negative_zero and not (isinstance(flags, EnumAttr) and flags.has("nsz")):
                raise NotApplicable(
                    "a parallel sum starts at 0.0, which would lose a sum of -0.0; "
                    "fastmath<nsz> would allow it"
                )


def _to_affine_parallel(
    loop: affine.ForOp, reductions: list[Reduction], rewriter: Rewriter
) -> BoundedLoop:
    lower, upper = loop.maps
    kinds = [combiner.name.removeprefix("arith.") for combiner, _ in reductions]
    parallel = rewriter.before(loop).create(
        affine.PARALLEL,
        lower.operands + upper.operands,
        reductions=[IntegerAttr.get(arith.ATOMIC_RMW_KIND.get(kind).value) for kind in kinds],
        lower_bounds_map=lower.map,
        lower_bounds_groups=[len(lower.map.results)],
        upper_bounds_map=upper.map,
        upper_bounds_groups=[len(upper.map.results)],
        steps=[loop.step.value],
        values=loop.result_types,
        region=Region(Block([INDEX], loop.loc)),
    )
    for combiner, _ in reductions:
        admit_any_float(combiner)
    results = [
        rewriter.clone(combiner, {running: init, term: total}).result
        for (combiner, term), running, init, total in zip(
            reductions, loop.iter_args, loop.inits, parallel.results
        )
    ]
    _move_body(loop, parallel, reductions, rewriter)
    rewriter.replace(loop, results)
    return parallel


def _to_scf_parallel(
    loop: SequentialLoop, reductions: list[Reduction], rewriter: Rewriter
) -> BoundedLoop:
    lower, upper, step = loop.loop_range.operands
    parallel = rewriter.before(loop).create(
        scf.PARALLEL,
        [lower],
        [upper],
        [step],
        loop.inits,
        values=loop.result_types,
        region=Region(Block([INDEX], loop.loc)),
    )
    regions = []
    for (combiner, term), running in zip(reductions, loop.iter_args):
        block = Block([term.type] * 2, loop.loc)
        combined = rewriter.at_end(block).clone(combiner, dict(zip((running, term), block.args)))
        rewriter.create(scf.REDUCE_RETURN, combined.result)
        regions.append(Region(block))
    _move_body(loop, parallel, reductions, rewriter)
    end = parallel.body.terminator
    rewriter.replace(end, rewriter.before(end).create(scf.REDUCE, end.operands, reductions=regions))
    rewriter.replace(loop, parallel)
    return parallel


def _move_body(
    loop: SequentialLoop, parallel: BoundedLoop, reductions: list[Reduction], rewriter: Rewriter
) -> None:
    """It then yields the terms of the reductions."""
    copy_hints(loop, parallel)
    parallel.induction_vars[0].name = loop.induction_var.name
    for combiner, term in reductions:
        rewriter.replace(combiner, term)
    rewriter.at_end(parallel.body).inline_block(loop.body, [*parallel.induction_vars, *loop.inits])
