"""Vectorizes a structured op: all its iterations at once, one in each lane.

    linalg.generic ins(%a : tensor<4x8xf32>) outs(%b : tensor<4xf32>) { yield b + a * a }
->
    %v = vector.transfer_read %a : vector<4x8xf32>
    %sum = vector.multi_reduction <add>, %v * %v, (vector.transfer_read %b) [1]
    vector.transfer_write %sum, %b
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from pyopt.dialects import affine, linalg, tensor, vector
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.dialects.vector.common import COMBINING_KIND
from pyopt.ir.affine_expr import constant, dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value, remap
from pyopt.ir.effects import is_speculatable
from pyopt.ir.types import INDEX, ShapedType
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expand_affine import expand_map
from pyopt.transforms.conversion.expansion.vector import build
from pyopt.transforms.structured import order, slices
from pyopt.transforms.structured.vectorization.contractions import contract, is_contraction
from pyopt.transforms.structured.vectorization.extracts import vectorize_extract
from pyopt.transforms.structured.vectorization.legality import (
    faults_when_empty,
    has_plain_subscripts,
    require_body,
    require_maps,
    varying_ops,
    window_lanes,
)
from pyopt.transforms.structured.vectorization.space import (
    Options,
    Space,
    origin,
    require_vector_elements,
    vector_dims,
)


def vectorize_structured(op: linalg.StructuredOp, b: Rewriter, options: Options) -> None:
    if any(isinstance(type, ShapedType) and not type.has_rank for type in op.operand_types):
        raise NotApplicable("an operand has no rank")
    dims = vector_dims(op.loop_sizes(), options)
    require_vector_elements(op.region.entry.arg_types)
    require_maps(op, dims)
    require_body(op, options, is_masked=dims != [(size, False) for size in op.loop_sizes()])
    order.require_private_outputs(op, b.context)

    for apply in op.children():
        if isinstance(apply, affine.EvaluationOp) and apply in varying_ops(op):
            b.replace(apply, expand_map(b.before(apply), apply.applied))
    b.before(op)
    sources = [[(value, axis) for axis in range(len(shape_of(value)))] for value in op.operands]
    extents = [b.index(slices.folded_size(b, *first)) for first, *_ in op.sizes_by_loop(sources)]
    is_named = options.contracts and is_contraction(op)
    space = Space(b, dims, extents, options, marks_in_bounds=is_named)
    if is_named:
        space.replace(op, lambda: contract(op, space))
    else:
        space.replace(op, _Vectorizer(op, space).run, must_run=faults_when_empty(op))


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
        if not has_plain_subscripts(self.op.maps()[position]):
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
        lanes = window_lanes(self.op.maps()[position], self.op.loop_sizes(), shape)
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
        return build.insert_masked(self.b, reduce, self.space.mask()).result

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
