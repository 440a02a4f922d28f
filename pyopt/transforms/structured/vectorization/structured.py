"""Vectorizes a structured op: all its iterations at once, one in each lane.

    linalg.generic ins(%a : tensor<4x8xf32>) outs(%b : tensor<4xf32>) { yield b + a * a }
->
    %v = vector.transfer_read %a : vector<4x8xf32>
    %sum = vector.multi_reduction <add>, %v * %v, (vector.transfer_read %b) [1]
    vector.transfer_write %sum, %b
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Final

from pyopt.dialects import affine, arith, linalg, tensor, vector
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.dialects.vector.common import COMBINING_KIND, Dim
from pyopt.dialects.vector.lanes import lane_of
from pyopt.ir import traits
from pyopt.ir.affine_expr import constant, constant_value, dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value, remap
from pyopt.ir.effects import is_effect_free, is_speculatable
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, INDEX, IntegralType, ShapedType
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_affine import expand_map
from pyopt.transforms.conversion.expansion.vector import build
from pyopt.transforms.structured import order, slices
from pyopt.transforms.structured.vectorization.contractions import contract, is_contraction
from pyopt.transforms.structured.vectorization.extracts import vectorize_extract
from pyopt.transforms.structured.vectorization.space import (
    Options,
    Space,
    masked,
    origin,
    require_vector_elements,
    vector_dims,
)

# A window is read by a shuffle, whose mask has an entry for each iteration.
_MOST_SHUFFLED_LANES: Final = 4096


def vectorize_structured(op: linalg.StructuredOp, b: Rewriter, options: Options) -> None:
    if any(isinstance(type, ShapedType) and not type.has_rank for type in op.operand_types):
        raise NotApplicable("an operand has no rank")
    dims = vector_dims(op.loop_sizes(), options)
    require_vector_elements(op.region.entry.arg_types)
    _require_maps(op, dims)
    _require_body(op, options, is_masked=dims != [(size, False) for size in op.loop_sizes()])
    order.require_private_outputs(op, b.context)

    for apply in op.children():
        if isinstance(apply, affine.EvaluationOp) and apply in _varying_ops(op):
            b.replace(apply, expand_map(b.before(apply), apply.applied))
    b.before(op)
    sources = [[(value, axis) for axis in range(len(shape_of(value)))] for value in op.operands]
    extents: list[Index] = [
        slices.folded_size(b, *first) for first, *_ in op.sizes_by_loop(sources)
    ]
    space = Space(b, dims, extents, options)
    if options.contracts and is_contraction(op):
        space.replace(op, lambda: contract(op, space))
    else:
        space.replace(op, _Vectorizer(op, space).run, must_run=_faults_when_empty(op))


def _has_plain_subscripts(map: AffineMap) -> bool:
    """Each is a loop of its own, or 0."""
    loops = [loop for loop in map.dim_positions() if loop is not None]
    zeros = [result for result in map.results if constant_value(result) == 0]
    return len({*loops}) + len(zeros) == len(map.results)


def _require_maps(op: linalg.StructuredOp, dims: list[Dim]) -> None:
    extents = op.loop_sizes()
    for position, (operand, map) in enumerate(zip(op.operands, op.maps())):
        if _has_plain_subscripts(map):
            continue
        if position >= len(op.ins):
            raise NotApplicable(f"output {map.format_body()} is not indexed by distinct loops")
        if dims != [(extent, False) for extent in extents] or DYNAMIC in shape_of(operand):
            raise NotApplicable(f"the window {map.format_body()} needs static sizes and no mask")
        if max(prod(extents), prod(shape_of(operand))) > _MOST_SHUFFLED_LANES:
            raise NotApplicable(
                f"a window of more than {_MOST_SHUFFLED_LANES} lanes must be tiled first"
            )
        if _window_lanes(map, extents, shape_of(operand)) is None:
            raise NotApplicable(f"the window {map.format_body()} leaves its operand")
    for output, map in enumerate(op.maps()[len(op.ins) :]):
        is_reduced = not {*map.dim_positions()} >= {*range(len(dims))}
        if is_reduced and order.reduction_into(op, output) is None:
            raise NotApplicable(
                f"output #{output} is not combined by one op that a vector can reduce with"
            )


def _window_lanes(map: AffineMap, extents: list[int], shape: tuple[int, ...]) -> list[int] | None:
    """For each iteration, the position in row-major order of the element that it reads."""
    lanes: list[int] = []
    for point in product(*[range(extent) for extent in extents]):
        at = [
            index
            for index, size in zip(map.evaluate(point), shape)
            if index is not None and 0 <= index < size
        ]
        if len(at) < len(shape):
            return None
        lanes.append(lane_of(at, shape))
    return lanes


def _varying_ops(op: linalg.StructuredOp) -> set[Operation]:
    """The ops of the body whose results may differ from one iteration to another."""
    varying = {
        arg
        for arg, value in zip(op.region.entry.args, op.operands)
        if isinstance(value.type, ShapedType)
    }
    found: set[Operation] = set()
    for inner in op.region.entry.ops[:-1]:
        if (
            isinstance(inner, linalg.IndexOp)
            or inner.regions
            or varying.intersection(inner.operands)
        ):
            found.add(inner)
            varying.update(inner.results)
    return found


def _require_body(op: linalg.StructuredOp, options: Options, is_masked: bool) -> None:
    varying = _varying_ops(op)
    for inner in op.region.entry.ops[:-1]:
        if not is_effect_free(inner):
            raise NotApplicable(f"'{inner.name}' has effects")
        if (
            inner not in varying
            or isinstance(inner, linalg.IndexOp)
            or inner.definition is affine.APPLY
        ):
            continue
        require_vector_elements(inner.result_types)
        if isinstance(inner, tensor.ExtractOp):
            if len(inner.indices) > 1 and not options.gathers:
                raise NotApplicable(
                    "a 'tensor.extract' with several indices needs vectorize_nd_extract"
                )
            if inner.tensor.op in varying:
                raise NotApplicable("each iteration extracts from another tensor")
            continue
        if not inner.has(traits.ELEMENTWISE):
            raise NotApplicable(f"'{inner.name}' does not work on vectors")
        require_vector_elements(inner.operand_types)
        if is_masked and not is_speculatable(inner) and not _is_defined_by_one(inner):
            raise NotApplicable(f"'{inner.name}' may be undefined in the lanes that are masked off")


def _is_defined_by_one(op: Operation) -> bool:
    """Whether, like a division, it cannot fail if its last operand is 1."""
    type = op.operands[-1].type
    if not isinstance(type, IntegralType):
        return False
    one = arith.CONSTANT.build(op.loc, value=IntegerAttr.get(1, type), result=type)
    trial = op.clone({op.operands[-1]: one.result})
    is_defined = is_speculatable(trial)
    trial.erase()
    return is_defined


def _faults_when_empty(op: linalg.StructuredOp) -> bool:
    """Whether the vector code has a part that no mask turns off, and that may be undefined."""
    varying = _varying_ops(op)
    for inner in op.region.entry.ops[:-1]:
        if not is_speculatable(inner) and (
            inner not in varying or isinstance(inner, tensor.ExtractOp)
        ):
            return True
    return any(
        loop is None and size in (0, DYNAMIC)
        for operand, map in zip(op.operands, op.maps())
        for loop, size in zip(map.dim_positions(), shape_of(operand))
    )


class _Vectorizer:
    """A value of the body stays a scalar while it is the same in all lanes."""

    def __init__(self, op: linalg.StructuredOp, space: Space) -> None:
        self.op = op
        self.space = space
        self.b = space.b
        self.values: dict[Value, Value] = {}

    def run(self) -> list[Value]:
        op, body = self.op, self.op.region.entry
        zero = self.b.constant(0)
        for position, (operand, argument) in enumerate(zip(op.operands, body.args)):
            is_scalar = scalar_type(operand) is operand.type
            self.values[argument] = operand if is_scalar else self._read(position, zero)
        reductions = {
            reduction.combiner: (output, reduction)
            for output in range(op.num_inits)
            if len(self._loops_of(len(op.ins) + output)) < op.num_loops()
            and (reduction := order.reduction_into(op, output))
        }
        for inner in body.ops[:-1]:
            if inner in reductions:
                self.values[inner.result] = self._reduce(*reductions[inner])
            else:
                self._translate(inner)
        yielded = remap(body.terminator.operands, self.values)
        return [result for pair in enumerate(yielded, len(op.ins)) for result in self._write(*pair)]

    def _loops_of(self, position: int) -> list[int]:
        return [loop for loop in self.op.maps()[position].dim_positions() if loop is not None]

    def _transfer_map(self, position: int, loops: Sequence[int]) -> AffineMap:
        """The operand's dimension along each of these loops, or 0 where it has none."""
        subscripts = self.op.maps()[position].dim_positions()
        results = [
            dim(subscripts.index(loop)) if loop in subscripts else constant(0) for loop in loops
        ]
        return AffineMap.get(len(subscripts), 0, results)

    def _read(self, position: int, zero: Value) -> Value:
        operand, b = self.op.operands[position], self.b
        indices, padding = [zero] * len(shape_of(operand)), build.poison(b, scalar_type(operand))
        if not _has_plain_subscripts(self.op.maps()[position]):
            return self._read_window(position, indices, padding)
        used = self._loops_of(position)
        along = range(self.op.num_loops()) if position < len(self.op.ins) else sorted(used)
        read = self.space.read(
            operand, indices, padding, self._transfer_map(position, along), used, along
        )
        return read if along else build.extract(b, read, [])

    def _read_window(self, position: int, indices: list[Value], padding: Value) -> Value:
        operand, b = self.op.operands[position], self.b
        shape = shape_of(operand)
        whole = Space(b, [(size, False) for size in shape], shape, Options())
        read = whole.read(operand, indices, padding, AffineMap.identity(len(shape)), ())
        flat = build.shape_cast(b, read, [(prod(shape), False)])
        lanes = _window_lanes(self.op.maps()[position], self.op.loop_sizes(), shape)
        assert lanes is not None
        return build.shape_cast(b, build.shuffle(b, flat, flat, lanes), self.space.dims)

    def _write(self, position: int, value: Value) -> list[Value]:
        dest, used = self.op.operands[position], self._loops_of(position)
        indices = origin(self.b, dest)
        value = build.broadcast(self.b, value, self.space.type(scalar_type(dest), sorted(used)))
        return self.space.write(
            value, dest, indices, self._transfer_map(position, sorted(used)), used
        )

    def in_all_lanes(self, value: Value) -> Value:
        return build.broadcast(self.b, self.values.get(value, value), self.space.type(value.type))

    def _reduce(self, output: int, reduction: order.Reduction) -> Value:
        kept = self._loops_of(len(self.op.ins) + output)
        running = self.values[order.init_argument(self.op, output)]
        reduce = vector.MULTI_REDUCTION.build(
            self.b.loc,
            self.in_all_lanes(reduction.contribution),
            running,
            kind=COMBINING_KIND.get(reduction.kind),
            reduction_dims=[loop for loop in range(self.op.num_loops()) if loop not in kept],
            dest=running.type,
        )
        return masked(self.b, reduce, self.space.mask()).result

    def _translate(self, inner: Operation) -> None:
        b, operands = self.b, remap(inner.operands, self.values)
        if isinstance(inner, linalg.IndexOp):
            self.values[inner.result] = self._lane_numbers(inner.dim.value)
        elif [value.type for value in operands] == inner.operand_types:
            b.clone(inner, self.values)
        elif isinstance(inner, tensor.ExtractOp):
            self.values[inner.result] = vectorize_extract(inner, self.values, self.space)
        else:
            operands = [self.in_all_lanes(operand) for operand in inner.operands]
            if not is_speculatable(inner) and (mask := self.space.mask()):
                operands[-1] = build.select(b, mask, operands[-1], b.constant(1, operands[-1].type))
            types = [self.space.type(type) for type in inner.result_types]
            new = b.insert(inner.definition.create(inner.loc, operands, types, inner.attrs))
            self.values.update(zip(inner.results, new.results))

    def _lane_numbers(self, loop: int) -> Value:
        axes = list(range(len(self.space.dims)))
        axes[loop], axes[-1] = axes[-1], loop
        steps = self.b.value(vector.STEP, result=self.space.type(INDEX, [loop]))
        if loop == len(axes) - 1:
            return steps
        return build.transpose(
            self.b, build.broadcast(self.b, steps, self.space.type(INDEX, axes)), axes
        )
