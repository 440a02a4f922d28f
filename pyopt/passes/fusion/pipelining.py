"""Software pipelining, by a schedule that the input gives in attributes."""

from __future__ import annotations

from functools import partial
from typing import Final

from pyopt.dialects import scf
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I32
from pyopt.passes.loops.each_loop import inner_first
from pyopt.passes.reordering.versions import attempt
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.pipelining import BadSchedule, Schedule, pipeline

_LOOP: Final = "__test_pipelining_loop__"
_STAGE: Final = "__test_pipelining_stage__"
_ORDER: Final = "__test_pipelining_op_order__"


def pipeline_loops(
    op: Operation,
    context: Context,
    *,
    annotate: bool = False,
    no_epilogue_peeling: bool = False,
    version: bool = False,
) -> None:
    """Pipeline each `scf.for` whose attributes give a stage and an order to its ops.

    annotate: mark each new op with its part and its step in that part
    no-epilogue-peeling: skip the stages that run past the end, instead of adding an epilogue
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """

    def run(loop: scf.ForOp, rewriter: Rewriter) -> None:
        try:
            mark = partial(_mark, annotate)
            pipeline(loop, _written_schedule(loop), rewriter, not no_epilogue_peeling, mark)
        except BadSchedule as reason:
            context.emit(Diagnostic("error", reason.op.loc, str(reason)))
            raise

    for loop in inner_first(op, scf.ForOp):
        if _LOOP in loop.attrs:
            attempt(loop, context, "pipelined", run, version)
    rewrite_greedily(op, context, {})


def _written_schedule(loop: scf.ForOp) -> Schedule:
    marked = []
    for op in loop.body.ops:
        stage, order = op.attrs.get(_STAGE), op.attrs.get(_ORDER)
        if isinstance(stage, IntegerAttr) and isinstance(order, IntegerAttr):
            marked.append((order.value, op, stage.value))
    return {op: stage for _, op, stage in sorted(marked, key=lambda entry: entry[0])}


def _mark(annotate: bool, op: Operation, part: str, step: int) -> None:
    for inner in op.walk():
        inner.set_attr(_STAGE, None)
        inner.set_attr(_ORDER, None)
    if annotate:
        op.set_attr("__test_pipelining_part", StringAttr.get(part))
        op.set_attr("__test_pipelining_iteration", IntegerAttr.get(step, I32))
