"""Runs the ops of a script that rewrite one structured op, and names the patterns for tensors."""

from __future__ import annotations

from contextlib import suppress

from pyopt.dialects import affine, bufferization, linalg, memref, scf, tensor
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.dialects.transform import structured as ops
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.constraints import integers_in
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import Type
from pyopt.passes.transform.interpreter import (
    Entities,
    Interpreter,
    Payload,
    action,
    each,
    pattern_set,
    refusal_as,
    silenceable,
)
from pyopt.passes.transform.sizes import numbers_for
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.greedy import PatternResult, Patterns
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.lexer import Source
from pyopt.syntax.parser import Parser
from pyopt.transforms.conversion.expansion.canonical import canonical_patterns
from pyopt.transforms.conversion.expansion.to_generic import generalize
from pyopt.transforms.structured import slice_patterns
from pyopt.transforms.structured.fusion.operands import ERASE_UNUSED_OPERANDS
from pyopt.transforms.structured.hoist_subsets import hoist_subsets
from pyopt.transforms.structured.interchange import interchange
from pyopt.transforms.structured.pad import DECOMPOSE_PAD, pad_operands


@action(ops.GENERALIZE)
def generalize_each(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    return [
        [generalize(one, interpreter.rewriter) for one in each(op, targets, linalg.StructuredOp)]
    ]


@action(ops.INTERCHANGE)
def interchange_each(
    op: ops.InterchangeOp, interpreter: Interpreter, targets: Payload
) -> list[Payload]:
    order = op.iterator_interchange.values
    for target in each(op, targets, linalg.GenericOp) if order else ():
        if len(order) != target.num_loops():
            raise silenceable(
                op,
                f'"iterator_interchange" has length ({len(order)}) different from '
                f"the number of loops in the target operation ({target.num_loops()})",
            )
        with refusal_as(op, "failed to interchange"):
            interchange(target, order, interpreter.rewriter)
    return [targets]


@action(ops.PAD)
def pad_each(
    op: ops.PadOp, interpreter: Interpreter, targets: Payload, *dynamic: Entities
) -> list[Payload]:
    loops = integers_in(op.padding_dimensions)
    multiples = numbers_for(op, op.static_pad_to_multiple_of, dynamic) or [1] * len(loops)
    handles: list[Payload] = [[], [], []]
    b = interpreter.rewriter
    for target in targets:
        if not isinstance(target, linalg.StructuredOp):
            raise silenceable(op, "expected LinalgOp target").note(target.loc, "target op")
        values = [
            _padding(op, attr, scalar_type(v), target)
            for attr, v in zip(op.padding_values.items, target.operands)
        ]
        try:
            padded = pad_operands(
                target,
                dict(zip(loops, multiples)),
                values,
                integers_in(op.nofold_flags),
                b,
                not op.use_prescribed_tensor_shapes,
            )
        except NotApplicable as reason:
            raise silenceable(op, f"failed to pad op: {reason}").note(
                target.loc, "target op"
            ) from None
        results = [
            _copy_back(op.copy_back_op.value, *pair, b)
            for pair in zip(padded.results, target.destinations)
        ]
        b.replace(target, results)
        handles[0].append(padded.op)
        handles[1] += padded.pads
        handles[2] += [
            new.op for new, old in zip(results, padded.results) if new is not old and new.op
        ]
    return handles


def _padding(op: Operation, attr: Attribute, element: Type, target: Operation) -> Attribute:
    """A string holds the text of the value."""
    value, wanted = attr, "a padding value of type"
    if isinstance(attr, StringAttr):
        wanted = "a padding that parses to"
        with suppress(DiagnosticError):
            value = Parser(Source(attr.value), False).attribute(element)
    is_number = isinstance(value, (IntegerAttr, FloatAttr)) and value.type is element
    if not is_number and str(value) != "#ub.poison":
        message = f"expects {wanted} '{element}', got {attr}"
        raise op.error(message).note(target.loc, "when applied to this op")
    return value


def _copy_back(how: str, result: Value, dest: Value, b: Rewriter) -> Value:
    if how == "none":
        return result
    if how == linalg.COPY.name:
        body = bodies.build_body(bodies.CONVERT, [result, dest], {}, b.loc)
        return b.value(linalg.COPY, [result], [dest], result_tensors=[dest.type], region=body)
    return b.value(bufferization.MATERIALIZE_IN_DESTINATION, result, dest, materialized=dest.type)


@action(ops.HOIST_SUBSETS)
def hoist_each(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for loop in each(op, targets, LoopLike):
        if isinstance(loop, SequentialLoop):
            hoist_subsets(loop, interpreter.rewriter)


@pattern_set(ops.TILING_CANONICALIZATION)
def tiling_canonicalization(op: Operation) -> Patterns:
    indices = canonical_patterns(affine.APPLY, affine.MIN, affine.MAX)
    loops = canonical_patterns(affine.FOR, scf.FOR, scf.PARALLEL)
    parts = canonical_patterns(
        memref.SUBVIEW, memref.VIEW, tensor.EXTRACT_SLICE, tensor.INSERT_SLICE
    )
    wholes = canonical_patterns(tensor.CAST, tensor.EMPTY, tensor.PAD, *linalg.STRUCTURED_OPS)
    return indices + loops + parts + wholes


@pattern_set(ops.FOLD_TENSOR_EMPTY)
def fold_tensor_empty(op: ops.FoldEmptyOp) -> Patterns:
    def of_unshared_empty(user: Operation, b: Rewriter) -> PatternResult:
        return user.operands[0].has_one_use() and slice_patterns.part_of_empty(user, b)

    if not op.fold_single_use_only.value:
        return slice_patterns.FOLD_EMPTY
    return {kind: [of_unshared_empty] for kind in slice_patterns.FOLD_EMPTY}


pattern_set(ops.ERASE_UNNECESSARY_INPUTS)(lambda op: ERASE_UNUSED_OPERANDS)
pattern_set(ops.DECOMPOSE_PAD)(lambda op: DECOMPOSE_PAD)
pattern_set(ops.MERGE_SLICES)(lambda op: slice_patterns.MERGE_SLICES)
pattern_set(ops.BUBBLE_UP_SLICES)(lambda op: slice_patterns.BUBBLE_UP_SLICES)
