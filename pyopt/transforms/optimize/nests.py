"""Finds each loop nest, and puts a faster one in its place if it has one.

                            if no memrefs overlap and no size is huge {
for ... { ... }      ->       the new nest
                            } else {
                              for ... { ... }
                            }
"""

from __future__ import annotations

from math import prod
from typing import Final

from pyopt.analysis.polyhedral import Dependences, Model, isl_budget
from pyopt.dialects import builtin, func, linalg
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.effects import is_dead
from pyopt.rewrite.context import Context, NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.cse import eliminate_common_subexpressions
from pyopt.transforms.conversion.expansion.linalg_loops import lower_structured
from pyopt.transforms.loops.versioning import Version, all_of, emit_apart, pairs_to_test
from pyopt.transforms.optimize import prepare
from pyopt.transforms.optimize.emit import Emitter
from pyopt.transforms.optimize.emit_index import IndexEmitter
from pyopt.transforms.optimize.isl_forms import constant_range
from pyopt.transforms.optimize.scalars import ScalarExpansion
from pyopt.transforms.optimize.scheduler import Scheduler
from pyopt.transforms.optimize.statements import ScopStatement, find_statements
from pyopt.transforms.optimize.target import Target

# Below this, the tests and the buffers cost more than the new order gains.
_FEWEST_ITERATIONS: Final = 512
_MOST_STATEMENTS: Final = 40


def optimize_loops(root: Operation, context: Context, target: Target) -> None:
    if any(op.results for op in root.find(linalg.StructuredOp)):
        _bufferize(root, context)
    for function in root.find(func.FuncOp):
        _optimize_inside(function, Rewriter(context), target)


def _bufferize(root: Operation, context: Context) -> None:
    """Functions change their types, so this takes the whole module, and all of it or none."""
    from pyopt.transforms.bufferization.pipeline import bufferize_module

    if root.definition is not builtin.MODULE:
        context.remark(root.loc, "tensors not bufferized: the pass must run on the whole module")
        return
    try:
        bufferize_module(root.clone(), Context(context.assumptions))
    except DiagnosticError as failure:
        context.remark(root.loc, f"tensors not bufferized: {failure.diagnostics[0].message}")
        return
    bufferize_module(root, context)
    context.remark(root.loc, "tensors bufferized, as by --bufferize")


def _optimize_inside(parent: Operation, rewriter: Rewriter, target: Target) -> None:
    """If a nest cannot be modelled as a whole, one inside it still may be."""
    context = rewriter.context
    for op in parent.children():
        if isinstance(op, (BoundedLoop, linalg.StructuredOp)):
            try:
                context.remark(
                    op.loc, f"loop nest optimized: {optimize_nest(op, rewriter, target)}"
                )
                continue
            except NotApplicable as reason:
                context.remark(op.loc, f"loop nest not optimized: {reason}", reason.notes)
                if isinstance(reason, NothingToDo):
                    continue
        if op.has(traits.SAME_THREAD) or isinstance(op, BoundedLoop):
            _optimize_inside(op, rewriter, target)


def optimize_nest(nest: Operation, rewriter: Rewriter, target: Target) -> str:
    """Returns what was done, in words."""
    if isinstance(nest, BoundedLoop):
        if len(nest.induction_vars) < 2 and len(nest.find(BoundedLoop)) < 2:
            raise NothingToDo("it is a single loop, which LLVM vectorizes where it can")
        prepare.require_supported(nest)
    first = nest.prev
    version = Version([nest], rewriter)
    try:
        with isl_budget():
            return _optimize_copy(version, rewriter, target)
    except NotApplicable:
        version.discard()
        while nest.prev is not first and nest.prev is not None:  # parameters made for the copy
            rewriter.erase(nest.prev)
        raise


def _optimize_copy(version: Version, rewriter: Rewriter, target: Target) -> str:
    context, indices = rewriter.context, IndexEmitter(rewriter, version.branch)
    nest = _as_loops(version.copies[0], rewriter)
    pairs = pairs_to_test(Dependences([nest], context))
    private_scalars = _prepare(nest, version, indices)
    model = Model([nest], context)
    statements = find_statements(model)
    _require_worth_trying(statements)
    was_parallel = not isinstance(nest, SequentialLoop)
    marks_parallel = target.marks_parallel or was_parallel
    scheduler = Scheduler(model, statements, target._replace(marks_parallel=marks_parallel))
    plan = scheduler.schedule()
    if not scheduler.applied and (was_parallel or not scheduler.builder.has_marked_parallel):
        raise NothingToDo("its loops are in their best order already")

    rewriter.before(nest)
    Emitter(indices, model.positions).emit_with_buffers(plan)
    rewriter.erase(nest)
    for op in reversed(version.branch.then_region.walk()):
        if op.parent is not None and not op.regions and is_dead(op):
            rewriter.erase(op)
    eliminate_common_subexpressions(version.branch, rewriter)

    rewriter.before(version.branch)
    version.keep_if(
        all_of([emit_apart(pairs, rewriter), indices.emit_no_overflow_check()], rewriter)
    )
    done = [*scheduler.applied, *scheduler.details]
    if private_scalars:
        done.append("private scalars")
    if scheduler.builder.has_marked_parallel:
        done.append("parallel loops")
    test = "; a test at run time keeps the original for memrefs that overlap" if pairs else ""
    return ", ".join(done) + test


def _as_loops(op: Operation, rewriter: Rewriter) -> Operation:
    if not isinstance(op, linalg.StructuredOp):
        return op
    block = op.block
    if not rewriter.apply(lambda op, b: lower_structured(op, b, "scf"), op):
        raise NothingToDo("it does not work on ranked memrefs")
    nests = [inner for inner in block.ops if isinstance(inner, BoundedLoop)]
    if not nests:
        raise NothingToDo("it has no loop")
    prepare.require_supported(nests[0])
    return nests[0]


def _prepare(nest: Operation, version: Version, indices: IndexEmitter) -> int:
    """Returns how many scalars it has made private."""
    rewriter = indices.rewriter
    cells, expansion = (
        prepare.RegToMem(nest, rewriter),
        ScalarExpansion(nest, version.inside, indices),
    )
    prepare.use_plain_accesses(nest, rewriter)
    cells.take_temporaries()
    prepare.use_unit_steps(nest, rewriter)
    expansion.forward_stores()
    cells.take_carried_values()
    cells.take_values_used_in_other_segments(Model([nest], rewriter.context))
    expansion.expand()
    cells.free()
    return expansion.count


def _require_worth_trying(statements: list[ScopStatement]) -> None:
    if len(statements) > _MOST_STATEMENTS:
        raise NotApplicable(f"it has more than {_MOST_STATEMENTS} stores")
    if all(_most_iterations(each) < _FEWEST_ITERATIONS for each in statements):
        raise NothingToDo("it has too few iterations to benefit")


def _most_iterations(statement: ScopStatement) -> float:
    if statement.domain.is_empty():
        return 0
    axes = range(len(statement.induction_vars))
    ranges = [constant_range(statement.last.map_to(f"[i{k}]").range()) for k in axes]
    return prod(float("inf") if r is None else r.stop - r.start for r in ranges)
