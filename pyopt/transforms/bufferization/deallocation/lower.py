"""Lowers `bufferization.dealloc` and `bufferization.clone` to the memref dialect.

                                                    %p = memref.extract_aligned_pointer_as_index %a
                                                    %q = memref.extract_aligned_pointer_as_index %b
%r = dealloc (%a) if (%x) retain (%b)    ->         scf.if (%x and %p != %q) { memref.dealloc %a }
                                                    %r = %x and %p == %q
"""

from __future__ import annotations

from functools import cache, partial, reduce

from pyopt.dialects import arith, bufferization, memref
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import I1
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.conversion import ConversionPatterns, apply_conversion
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.allocations import allocate_like, allocate_unranked


def lower_deallocations(root: Operation, context: Context) -> None:
    apply_conversion(root, context, {bufferization.DEALLOC: [_lower_dealloc]})


def convert_bufferization_to_memref(root: Operation, context: Context) -> None:
    patterns: ConversionPatterns = {
        bufferization.DEALLOC: [_lower_dealloc],
        bufferization.CLONE: [_lower_clone],
    }
    apply_conversion(root, context, patterns, is_illegal=lambda op: True)


def _lower_dealloc(op: bufferization.DeallocOp, rewriter: Rewriter) -> list[Value]:
    @cache
    def pointer(value: Value) -> Value:
        return rewriter.value(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX, value)

    def compare(predicate: str, a: Value, b: Value) -> Value:
        return rewriter.value(arith.CMPI, pointer(a), pointer(b), predicate=predicate)

    both, either = partial(rewriter.folded, arith.ANDI), partial(rewriter.folded, arith.ORI)
    entries = list(zip(op.memrefs, op.conditions))
    frees: list[Value] = []
    for position, (value, condition) in enumerate(entries):
        tests = [compare("ne", value, retained) for retained in op.retained]
        # Of several entries for one allocation, the first whose condition holds frees it.
        for earlier, is_owned in entries[:position]:
            is_unowned = rewriter.folded(arith.XORI, is_owned, rewriter.constant(1, I1))
            tests.append(either(is_unowned, compare("ne", value, earlier)))
        frees.append(reduce(both, [*tests, condition]))
    flags: list[Value] = []
    for retained in op.retained:
        tests = [both(compare("eq", value, retained), condition) for value, condition in entries]
        flags.append(reduce(either, tests) if tests else rewriter.constant(0, I1))
    for value, condition in zip(op.memrefs, frees):
        block = make_if(rewriter.before(op), condition).then_block
        rewriter.at_end(block).create(memref.DEALLOC, value)
        end_with(rewriter, block)
    return flags


def _lower_clone(op: bufferization.CloneOp, rewriter: Rewriter) -> Value:
    type = memref_type(op.output)
    copy = (
        allocate_like(rewriter, op.input, type)
        if type.has_rank
        else allocate_unranked(rewriter, op.input)
    )
    if copy is None:
        raise NotApplicable(f"no allocation is sure to have the layout of '{type}'")
    copy = cast_to(rewriter, copy, type)
    rewriter.create(memref.COPY, op.input, copy)
    return copy
