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
from pyopt.dialects.scf.build import make_for, make_parallel
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Operation, Region, Value, remap
from pyopt.ir.definition import OpDef
from pyopt.ir.types import DYNAMIC, INDEX, FloatType, MemRefType, TensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.greedy import PatternResult, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.canonical import canonical_patterns
from pyopt.transforms.conversion.expansion.control import loop_nest
from pyopt.transforms.structured.order import loops_onto_one_element

LoopKind = Literal["scf", "affine", "parallel"]


def convert_linalg_to_loops(root: Operation, context: Context, kind: LoopKind = "scf") -> None:
    patterns = canonical_patterns(memref.DIM, tensor.DIM, affine.APPLY)
    patterns.add(*linalg.STRUCTURED_OPS)(partial(lower_structured, kind=kind))
    patterns.add(linalg.SOFTMAX)(lower_softmax)
    rewrite_greedily(root, context, patterns)
    for op in root.find(linalg.DestinationOp):
        context.remark(op.loc, f"'{op.name}' not lowered to loops: {_obstacle(op)}")


def _obstacle(op: linalg.DestinationOp) -> str:
    """Why `op` cannot be lowered to loops; empty if it can."""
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
    replace_by_loops(op, b, kind)
    return True


def replace_by_loops(op: linalg.StructuredOp, b: Rewriter, kind: LoopKind) -> list[Operation]:
    """Returns the loops, outermost first."""
    if obstacle := _obstacle(op):
        raise NotApplicable(obstacle)
    b.before(op)
    shapes = [_sizes(b, operand) for operand in op.operands]
    extents = [sizes[0] for sizes in op.sizes_by_loop(shapes)]
    if kind == "affine" and not all(map(Roles().is_dim, values_in(extents))):
        reason = "a size is not a valid bound of an affine loop here"
        b.context.remark(op.loc, f"'{op.name}' lowered to scf loops: {reason}")
        kind = "scf"
    if kind == "affine":
        point = [_enter_affine_loop(b, extent) for extent in extents]
    else:
        is_parallel = (
            _parallel_loops(op, b.context) if kind == "parallel" else [False] * len(extents)
        )
        point = _enter_scf_loops(b, extents, is_parallel)
    _emit_iteration(op, b, point, is_affine=kind == "affine")
    b.erase(op)
    return list(dict.fromkeys(index.block.region.op for index in point))


def _parallel_loops(op: linalg.StructuredOp, context: Context) -> list[bool]:
    """A `parallel` iterator is trusted, unless two of its iterations may write one element."""
    racing = {loop for k in range(len(op.destinations)) for loop in loops_onto_one_element(op, k)}
    labelled = [iterator == "parallel" for iterator in op.iterators()]
    for loop in sorted(racing):
        if labelled[loop]:
            reason = "two of its iterations may write one element"
            context.remark(op.loc, f"loop #{loop} of '{op.name}' stays sequential: {reason}")
    return [is_parallel and loop not in racing for loop, is_parallel in enumerate(labelled)]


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
    """Create a nest and insert in its body. Adjacent parallel loops become one `scf.parallel`."""
    ranges = [scf.Range(b.constant(0), b.index(extent), b.constant(1)) for extent in extents]
    point: list[Value] = []
    for parallel, run in groupby(zip(is_parallel, ranges), key=lambda pair: pair[0]):
        band = [bounds for _, bounds in run]
        if parallel:
            body = make_parallel(b, band).body
            b.before(b.at_end(body).create(scf.REDUCE))
            point += body.args
            continue
        for bounds in band:
            body = make_for(b, bounds).body
            b.before(b.at_end(body).create(scf.YIELD))
            point += body.args
    return point


def _emit_iteration(
    op: linalg.StructuredOp, b: Builder, point: list[Value], is_affine: bool
) -> None:
    def place(operand: int) -> dict[str, Any]:
        indices = _subscripts(b, op.maps()[operand], point)
        fields: dict[str, Any] = {"memref": op.operands[operand], "indices": indices}
        return fields | {"map": AffineMap.identity(len(indices))} if is_affine else fields

    load: OpDef[Any] = affine.LOAD if is_affine else memref.LOAD
    store: OpDef[Any] = affine.STORE if is_affine else memref.STORE
    body = op.region.entry
    mapping = dict(zip(body.args, op.operands))
    for argument, operand in zip(body.args, op.operands):
        if isinstance(operand.type, MemRefType):
            mapping[argument] = b.value(load, result=argument.type, **place(argument.index))
    for inner in body.ops[:-1]:
        if isinstance(inner, linalg.IndexOp):
            mapping[inner.result] = point[inner.dim.value]
        else:
            b.clone(inner, mapping)
    for output, value in enumerate(remap(body.terminator.operands, mapping), len(op.ins)):
        b.create(store, value, **place(output))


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
        def visit(point: list[Value], carried: list[Value]) -> list[Value]:
            at = [*line[:axis], *point, *line[axis:]]
            return step(b.value(memref.LOAD, op.input, at), at, *carried)

        return loop_nest(b, [sizes[axis]], [b.constant(number, type) for number in initial], visit)

    def power(x: Value) -> Value:
        return b.value(math.FLOAT_UNARY["exp"], b.value(arith.SUBF, x, greatest))

    def store_share(x: Value, at: list[Value]) -> list[Value]:
        b.create(memref.STORE, b.value(arith.DIVF, power(x), total), op.output, at)
        return []

    [greatest] = sweep(lambda x, at, most: [b.value(arith.MAXNUMF, most, x)], -inf)
    [total] = sweep(lambda x, at, partial: [b.value(arith.ADDF, partial, power(x))], 0)
    sweep(store_share)
    return []
