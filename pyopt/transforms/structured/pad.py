"""Pads the operands of a structured op to static sizes, and slices each result back.

    %r = linalg.add ins(%a, %b : tensor<?xf32>, ...) outs(%c)        // at most 8 elements
->
    %p = linalg.add ins(pad %a, pad %b : tensor<8xf32>, ...) outs(pad %c)
    %r = tensor.extract_slice %p[0] [dim %c] [1]

The extra iterations must not change the result: along a reduction, the padding must be neutral.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import linalg, tensor
from pyopt.dialects.common.shape_casts import cast_to, size_of
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Operation, Region, Value, types_of
from pyopt.ir.effects import is_pure
from pyopt.ir.numbers import FloatAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.folding import fold, materialize
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.tiling.linalg import is_window, loops_in
from pyopt.transforms.structured.tiling.tensor import TileablePad


class Padded(NamedTuple):
    op: linalg.StructuredOp
    pads: list[Operation]
    results: list[Value]  # in the old sizes


def pad_operands(
    op: linalg.StructuredOp,
    multiples: Mapping[int, int],
    values: Sequence[Attribute],
    nofold: Sequence[int],
    rewriter: Rewriter,
    to_bounds: bool = True,
) -> Padded:
    """Pads each loop in `multiples` to its bound, rounded up to that multiple. `op` stays.

    `values` has the padding of each operand, and `nofold` says which are always padded.
    Without `to_bounds`, a dynamic loop is only rounded up.
    """
    if not op.results or not all(tensor_type(v).has_rank for v in op.destinations):
        raise NotApplicable("it does not work on tensors")
    if not all(0 <= loop < op.num_loops() and n > 0 for loop, n in multiples.items()):
        raise NotApplicable(
            "a padding dimension is not one of its loops, or a multiple is not positive"
        )
    bounds = Bounds(rewriter.context.assumptions)
    extents = _padded_extents(op, multiples, bounds, to_bounds)
    grown = {
        loop
        for loop, size in extents.items()
        if size == DYNAMIC or size not in _static_sizes(op, loop)
    }
    shapes = [_padded_shape(op, position, extents, bounds) for position in range(len(op.operands))]
    for position, shape in enumerate(shapes):
        is_padded = any(size is not None for size in shape) or (
            position < len(nofold) and nofold[position]
        )
        if is_padded and shape_of(op.operands[position]) and position >= len(values):
            raise NotApplicable(f"there is no padding value for operand #{position}")
    for value, operand in zip(values, op.operands):
        if materialize("tensor", value, scalar_type(operand), op.loc) is None:
            raise NotApplicable(f"no constant op can make the padding value {value}")
    if grown:
        values = _neutral_values(op, grown, list(values))

    b = rewriter.before(op)
    operands = list(op.operands)
    for position, (operand, shape) in enumerate(zip(op.operands, shapes)):
        is_forced = position < len(nofold) and bool(nofold[position]) and bool(shape)
        is_changed = any(
            new is not None and (new == DYNAMIC or new != old)
            for new, old in zip(shape, shape_of(operand))
        )
        if is_forced or is_changed:
            loops = op.maps()[position].dim_positions()
            steps = [1 if loop is None else multiples.get(loop, 1) for loop in loops]
            operands[position] = _pad(b, operand, shape, steps, values[position], is_forced)
    sizes = [slices.sizes_of(b, init) for init in op.destinations]
    types = types_of(operands[len(op.ins) :])
    padded: linalg.StructuredOp = b.insert(
        op.definition.create(op.loc, operands, types, op.attrs, [op.region.clone()])
    )
    results = [
        cast_to(b, slices.take_slice(b, result, slices.box([0] * len(n), n)), type)
        for result, n, type in zip(padded.results, sizes, op.result_types)
    ]
    pads = [new.op for new, old in zip(operands, op.operands) if new is not old and new.op]
    return Padded(padded, pads, results)


def _static_sizes(op: linalg.StructuredOp, loop: int) -> list[int]:
    return op.sizes_by_loop([shape_of(operand) for operand in op.operands])[loop]


def _padded_extents(
    op: linalg.StructuredOp, multiples: Mapping[int, int], bounds: Bounds, to_bounds: bool
) -> dict[int, int]:
    """`DYNAMIC` for a loop without a bound, which is only rounded up to its multiple."""
    sizes = op.sizes_by_loop(
        [[bounds.dim(v, k) for k in range(len(shape_of(v)))] for v in op.operands]
    )
    extents: dict[int, int] = {}
    for loop, multiple in multiples.items():
        known = [bound for size in sizes[loop] if (bound := bounds.greatest(size)) is not None]
        if not to_bounds:
            known = [size for size in _static_sizes(op, loop) if size != DYNAMIC]
        elif not known and multiple == 1:
            raise NotApplicable(f"loop {loop} has no static bound")
        extents[loop] = -(-min(known) // multiple) * multiple if known else DYNAMIC
    return extents


def _padded_shape(
    op: linalg.StructuredOp, position: int, extents: dict[int, int], bounds: Bounds
) -> list[int | None]:
    """None for a dimension that is left as it is."""
    shape: list[int | None] = []
    for axis, subscript in enumerate(op.maps()[position].results):
        loops = loops_in(subscript)
        if not loops & extents.keys():
            shape.append(None)
        elif op.maps()[position].dim_positions()[axis] is not None:
            shape.append(extents[loops.pop()])
        else:
            sizes = [
                extents.get(loop, max(_static_sizes(op, loop))) for loop in range(op.num_loops())
            ]
            bound = bounds.greatest(bounds.dim(op.operands[position], axis))
            is_static = all(sizes[loop] != DYNAMIC for loop in loops)
            if (
                bound is None
                or not is_static
                or position >= len(op.ins)
                or not is_window(subscript, len(sizes))
            ):
                raise NotApplicable(f"the subscript {subscript} has no static bound")
            shape.append(max(bound, (subscript.evaluate([n - 1 for n in sizes], ()) or 0) + 1))
    return shape


def _pad(
    b: Builder,
    source: Value,
    shape: list[int | None],
    multiples: list[int],
    value: Attribute,
    nofold: bool,
) -> Value:
    constant = materialize("tensor", value, scalar_type(source), b.loc)
    assert constant is not None
    padding = b.insert(constant).result
    highs: list[Index] = []
    for axis, (size, multiple) in enumerate(zip(shape, multiples)):
        old = 0 if size is None else slices.folded_size(b, source, axis)
        new = (
            slices.apply(b, lambda n, by: n.ceildiv(by) * by, [], old, multiple)
            if size == DYNAMIC
            else size
        )
        highs.append(0 if new is None else slices.subtract(b, new, old))
    body = Block([INDEX] * len(shape), b.loc)
    body.insert(tensor.YIELD.build(b.loc, padding))
    sizes = [old if new is None else new for old, new in zip(shape_of(source), shape)]
    high, static_high = split_indices(
        [b.index(n) if size == DYNAMIC else n for n, size in zip(highs, shape)]
    )
    return b.value(
        tensor.PAD,
        source,
        [],
        high,
        static_low=[0] * len(shape),
        static_high=static_high,
        nofold=nofold,
        region=Region(body),
        result=tensor_type(source).with_shape(sizes),
    )


# What the new iterations do


def _neutral_values(
    op: linalg.StructuredOp, grown: set[int], values: list[Attribute]
) -> list[Attribute]:
    """`values`, or those with one 0.0 made -0.0: adding +0.0 would change a sum of -0.0."""
    for inner in op.region.entry.ops:
        if not is_pure(inner):
            raise NotApplicable(f"'{inner.name}' may be undefined, or have effects, on the padding")
    candidates = [values]
    for position, value in reversed(list(enumerate(values[: len(op.ins)]))):
        if isinstance(value, FloatAttr) and value is FloatAttr.get(0.0, value.type):
            candidates.append(
                [*values[:position], FloatAttr.get(-0.0, value.type), *values[position + 1 :]]
            )
    reducing = [
        (loop, output)
        for output in range(op.num_inits)
        for loop in sorted(grown)
        if loop not in op.maps()[len(op.ins) + output].dim_positions()
    ]
    for candidate in candidates:
        if all(_is_neutral(op, loop, output, candidate) for loop, output in reducing):
            return candidate
    raise NotApplicable("the padding values would change the result of a reduction")


def _is_neutral(op: linalg.StructuredOp, loop: int, output: int, values: list[Attribute]) -> bool:
    """Folds the body for an iteration past the end of `loop`, to see that it yields its init."""
    body = op.region.clone().entry
    b = Rewriter()
    for argument, map, value in zip(body.args, op.maps()[: len(op.ins)], values):
        if loop in map.dim_positions() and (
            constant := materialize("tensor", value, argument.type, op.loc)
        ):
            b.replace_uses(argument, b.at_start(body).insert(constant).result)
    for inner in body.ops[:-1]:
        if isinstance(inner, linalg.IndexOp) or inner.definition.is_constant:
            continue
        while (folded := fold(inner)) == []:
            pass  # it has changed in place
        if folded:
            b.replace_by_fold(inner, folded)
    result = body.terminator.operands[output]
    is_kept = result is body.args[len(op.ins) + output]
    body.clear()
    return is_kept


# Patterns


def outside_padding(op: tensor.PadOp, b: Builder) -> Value:
    """The `uniform_padding` of `op`, as a value at the insertion point."""
    value = op.uniform_padding
    assert value is not None
    return b.clone(value.op).result if value.op and op.defines(value) else value


DECOMPOSE_PAD: Final = PatternSet()


@DECOMPOSE_PAD.add(tensor.PAD)
def fill_and_insert(op: tensor.PadOp, b: Rewriter) -> PatternResult:
    """pad(t) with x -> insert_slice t into fill(x)"""
    if op.uniform_padding is None:
        return None
    value, (empty,) = outside_padding(op, b), TileablePad(op, b.context).destinations(b)
    body = bodies.build_body(bodies.FORWARD, [value, empty], {}, op.loc)
    filled = b.value(linalg.FILL, [value], [empty], result_tensors=[empty.type], region=body)
    sizes = [size_of(b, op.source, axis) for axis in range(len(op.mixed_low))]
    place = slices.verifiable(b, slices.box(op.mixed_low, sizes), filled)
    return b.value(tensor.INSERT_SLICE, op.source, filled, **place.fields())
