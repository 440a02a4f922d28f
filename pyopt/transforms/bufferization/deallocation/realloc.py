"""Expands `memref.realloc`, so that its allocation can be freed like any other.

%r = memref.realloc %m(%n)    ->    %r = scf.if (size of %m < %n) { alloc, copy, dealloc %m }
                                         else { the first %n elements of %m }
"""

from __future__ import annotations

from functools import partial

from pyopt.dialects import arith, memref
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import memref_type, values_in
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.memref.view_types import subview_type
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.core import Operation, Value
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.rewriter import Rewriter


def expand_reallocs(root: Operation, context: Context, emit_deallocs: bool) -> None:
    apply_conversion(root, context, {memref.REALLOC: [partial(_expand, frees=emit_deallocs)]})


def _expand(op: memref.ReallocOp, rewriter: Rewriter, frees: bool) -> Value:
    type = memref_type(op.result)
    old, new = size_of(rewriter, op.source, 0), op.dynamic_result_size or type.shape[0]
    grows = rewriter.value(arith.CMPI, rewriter.index(old), rewriter.index(new), predicate="ult")
    choice = make_if(rewriter, grows, [type])

    rewriter.at_end(choice.then_block)
    larger = rewriter.value(memref.ALLOC, values_in([new]), alignment=op.alignment, memref=type)
    start = Slice([0], [old], [1])
    part = rewriter.value(
        memref.SUBVIEW, larger, result=subview_type(type, start), **start.fields()
    )
    rewriter.create(memref.COPY, op.source, part)
    if frees:
        rewriter.create(memref.DEALLOC, op.source)
    end_with(rewriter, choice.then_block, [larger])

    rewriter.at_end(choice.else_region.entry)
    fields = Slice([0], [new], [1]).fields()
    smaller = rewriter.value(memref.REINTERPRET_CAST, op.source, result=type, **fields)
    end_with(rewriter, choice.else_region.entry, [smaller])
    return choice.result
