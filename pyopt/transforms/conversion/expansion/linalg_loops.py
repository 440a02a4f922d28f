"""Writes a linalg op on memrefs out as its nest of loops.

linalg.dot ins(%x, %y) outs(%sum)   ->   scf.for %i = %c0 to %n step %c1 {
                                           load %x[%i], %y[%i] and %sum[]
                                           store %sum + %x * %y, %sum[]
                                         }
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from math import inf
from typing import Any, Literal

from pyopt.dialects import affine, arith, linalg, math, memref, scf, tensor
from pyopt.dialects.affine.compose import canonicalized, emit
from pyopt.dialects.affine.scope import Roles
from pyopt.dialects.common.shapes import memref_type, values_in
from pyopt.dialects.common.slices import without
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.dialects.scf.build import end_with, make_for, make_parallel
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Operation, Region, Value, remap
from pyopt.ir.definition import OpDef
from pyopt.ir.types import DYNAMIC, INDEX, FloatType, MemRefType, TensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import PatternResult, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.canonical import canonical_patterns
from pyopt.transforms.conversion.expansion.to_generic import iterators_of

LoopKind = Literal["scf", "affine", "parallel"]


def convert_linalg_to_loops(root: Operation, context: Context, kind: LoopKind = "scf") -> None:
    patterns = canonical_patterns(memref.DIM, tensor.DIM, affine.APPLY)
    patterns.add(*linalg.STRUCTURED_OPS)(partial(lower_structured, kind=kind))
    patterns.add(linalg.SOFTMAX)(lower_softmax)
    rewrite_greedily(root, context, patterns)
    for op in root.find(linalg.DestinationOp):
        context.remark(op.loc, f"'{op.name}' not lowered to loops: {_obstacle(op)}")


def _obstacle(op: linalg.DestinationOp) -> str:
    """Why `op` has no loops, if it has none."""
    if any(isinstance(type, TensorType) for type in op.operand_types):
        return "it works on tensors; --one-shot-bufferize turns those into memrefs"
    if any(isinstance(type, MemRefType) and not type.has_rank for type in op.operand_types):
        return "an operand has no rank"
    if op.definition is linalg.SOFTMAX and not isinstance(scalar_type(op.operands[0]), FloatType):
        return "its elements are not floats"
    return ""


def lower_structured(op: linalg.StructuredOp, b: Rewriter, kind: LoopKind) -> PatternResult:
    if _obstacle(op):
        return None
    shapes = [_sizes(b, operand) for operand in op.operands]
    extents = [sizes[0] for sizes in op.sizes_by_loop(shapes)]
    if kind == "affine" and not all(map(Roles().is_dim, values_in(extents))):
        reason = "a size is not a valid bound of an affine loop here"
        b.context.remark(op.loc, f"'{op.name}' lowered to scf loops: {reason}")
        kind = "scf"
    if kind == "affine":
        point = [_enter_affine_loop(b, extent) for extent in extents]
    else:
        is_parallel = [kind == "parallel" and it == "parallel" for it in iterators_of(op)]
        point = _enter_scf_loops(b, extents, is_parallel)
    _emit_iteration(op, b, point, is_affine=kind == "affine")
    return []


def _sizes(b: Builder, value: Value) -> list[Index]:
    """Folded at once, since a size that folds may be a valid affine bound where a `dim` is not."""
    return [
        b.folded(memref.DIM, value, b.constant(axis)) if size == DYNAMIC else size
        for axis, size in enumerate(shape_of(value))
    ]


def _enter_affine_loop(b: Builder, extent: Index) -> Value:
    upper = canonicalized(affine.ValueMap.of(extent))
    body = Block([INDEX], b.loc)
    b.create(
        affine.FOR,
        upper_bound_operands=upper.operands,
        lower_bound_map=affine.ValueMap.of(0).map,
        upper_bound_map=upper.map,
        step=1,
        region=Region(body),
    )
    b.before(b.at_end(body).create(affine.YIELD))
    return body.args[0]


def _enter_scf_loops(b: Builder, extents: Sequence[Index], is_parallel: list[bool]) -> list[Value]:
    """Move into a new nest, in which neighbouring parallel loops are one `scf.parallel`."""
    ranges = [scf.Range(b.constant(0), b.index(extent), b.constant(1)) for extent in extents]
    point: list[Value] = []
    for parallel, run in groupby(zip(is_parallel, ranges), key=lambda pair: pair[0]):
        band = [bounds for _, bounds in run]
        for loop_ranges in [band] if parallel else [[bounds] for bounds in band]:
            loop = make_parallel(b, loop_ranges) if parallel else make_for(b, *loop_ranges)
            b.before(b.at_end(loop.body).create(scf.REDUCE if parallel else scf.YIELD))
            point += loop.induction_vars
    return point


def _emit_iteration(
    op: linalg.StructuredOp, b: Builder, point: list[Value], is_affine: bool
) -> None:
    def access(plain: OpDef[Any], mapped: OpDef[Any], at: int, *stored: Value) -> Operation:
        map = op.maps()[at]
        operands = [*stored, op.operands[at], _subscripts(b, map, point)]
        new: Operation
        if is_affine:
            element = {} if stored else {"result": scalar_type(op.operands[at])}
            new = b.create(mapped, *operands, map=AffineMap.identity(len(map.results)), **element)
        else:
            new = b.create(plain, *operands)
        return new

    body, mapping = op.region.entry, {}
    for argument, operand in zip(body.args, op.operands):
        is_memref = isinstance(operand.type, MemRefType)
        mapping[argument] = (
            access(memref.LOAD, affine.LOAD, argument.index).result if is_memref else operand
        )
    for inner in body.ops[:-1]:
        if isinstance(inner, linalg.IndexOp):
            mapping[inner.result] = point[inner.dim.value]
        else:
            b.clone(inner, mapping)
    for at, value in enumerate(remap(body.terminator.operands, mapping), len(op.ins)):
        access(memref.STORE, affine.STORE, at, value)


def _subscripts(b: Builder, map: AffineMap, point: list[Value]) -> list[Value]:
    whole = affine.ValueMap(map, point)
    return [
        emit(b, canonicalized(whole.with_results([result]))) if loop is None else point[loop]
        for loop, result in zip(map.dim_positions(), map.results)
    ]


def lower_softmax(op: linalg.SoftmaxOp, b: Rewriter) -> PatternResult:
    """exp(x - max) / sum(exp(x - max)), in three loops along each line"""
    if _obstacle(op):
        return None
    axis, type, sizes = op.dimension.value, memref_type(op.input).element, _sizes(b, op.input)
    line = _enter_scf_loops(b, without(sizes, [axis]), [False] * (len(sizes) - 1))

    def sweep(step: Callable[..., list[Value]], *initial: float) -> list[Value]:
        inits = [b.constant(number, type) for number in initial]
        loop = make_for(b, scf.Range(0, sizes[axis], 1), inits)
        with b.insertion_guard():
            at = [*line[:axis], loop.body.args[0], *line[axis:]]
            x = b.at_end(loop.body).value(memref.LOAD, op.input, at)
            end_with(b, loop.body, step(x, at, *loop.body.args[1:]))
        return loop.results

    def power(x: Value) -> Value:
        return b.value(math.FLOAT_UNARY["exp"], b.value(arith.SUBF, x, greatest))

    def store_share(x: Value, at: list[Value]) -> list[Value]:
        b.create(memref.STORE, b.value(arith.DIVF, power(x), total), op.output, at)
        return []

    [greatest] = sweep(lambda x, at, most: [b.value(arith.MAXNUMF, most, x)], -inf)
    [total] = sweep(lambda x, at, partial: [b.value(arith.ADDF, partial, power(x))], 0)
    sweep(store_share)
    return []
