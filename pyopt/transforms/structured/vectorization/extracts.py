"""Vectorizes a `tensor.extract` in the body of a structured op.

%table[%row, %start + linalg.index 1]     a contiguous read, if only that loop has several lanes
indices that are the same in all lanes    one scalar
any others                                a gather
"""

from __future__ import annotations

from collections.abc import Mapping

from pyopt.dialects import arith, linalg, tensor, vector
from pyopt.dialects.common.reassociation import collapse_shape
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.vector.common import UNIT_DIM, rank_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value, remap
from pyopt.ir.types import I1, INDEX, VectorType
from pyopt.transforms.conversion.expansion.vector import build
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.vectorization.space import Space


def vectorize_extract(op: tensor.ExtractOp, values: Mapping[Value, Value], space: Space) -> Value:
    """`values` has the vector, or the scalar, for each value of the body so far."""
    b, table, indices = space.b, values.get(op.tensor, op.tensor), remap(op.indices, values)
    steps = _steps(op, values, space)
    *leading, last = [
        steps.get(index, None if isinstance(new.type, VectorType) else 0)
        for index, new in zip(op.indices, indices)
    ]
    if any(step != 0 for step in leading) or last not in (0, 1):
        return _gather(table, indices, space)
    first = [build.extract(b, index, [0] * rank_of(index.type)) for index in indices]
    if last == 0:
        return b.value(tensor.EXTRACT, table, first)
    rank, padding = len(space.dims), build.poison(b, op.result.type)
    shared = min(rank, len(first))
    minor = AffineMap.minor_identity(len(first), shared)
    map = minor.with_results([*[0] * (rank - shared), *minor.results])
    return space.read(table, first, padding, map, range(rank - shared, rank), in_bounds=True)


def _steps(
    extract: Operation, values: Mapping[Value, Value], space: Space
) -> dict[Value, int | None]:
    """By how much each vector before `extract` grows from a lane of the last loop to the next.

    None, or no entry, if that is not a constant, or if the vector changes along another loop.
    """
    steps: dict[Value, int | None] = {}

    def step_of(value: Value) -> int | None:
        return steps.get(value) if isinstance(values.get(value, value).type, VectorType) else 0

    for op in extract.block.ops:
        if op is extract:
            break
        given = [step_of(operand) for operand in op.operands]
        known = [step for step in given if step is not None]
        if isinstance(op, linalg.IndexOp):
            is_last = op.dim.value == len(space.dims) - 1
            steps[op.result] = 0 if space.dims[op.dim.value] == UNIT_DIM else 1 if is_last else None
        elif known != given or op.result_types != [INDEX]:
            continue
        elif not any(known):
            steps[op.result] = 0
        elif op.definition in (arith.ADDI, arith.SUBI):
            steps[op.result] = known[0] + (known[1] if op.definition is arith.ADDI else -known[1])
        elif op.definition is arith.MULI and (factor := constant_int(op.operands[1])) is not None:
            steps[op.result] = known[0] * factor
    return steps


def _gather(table: Value, indices: list[Value], space: Space) -> Value:
    """A gather moves along one dimension, so the table is made flat."""
    b, type, lanes = space.b, tensor_type(table), space.type(INDEX)
    all_lanes, passthru = b.constant(1, space.type(I1)), b.constant(0, space.type(type.element))
    offsets = build.broadcast(b, indices[0], lanes)
    for axis, index in enumerate(indices[1:], 1):
        size = build.broadcast(b, b.index(slices.folded_size(b, table, axis)), lanes)
        offsets = b.value(arith.MULI, offsets, size)
        offsets = b.value(arith.ADDI, build.broadcast(b, index, lanes), offsets)
    if type.rank > 1:
        groups = [list(range(type.rank))]
        flat = type.with_shape(collapse_shape(type.shape, groups))
        table = b.value(tensor.COLLAPSE_SHAPE, table, reassociation=groups, result=flat)
    gather = vector.GATHER.build(
        b.loc, table, [b.constant(0)], offsets, all_lanes, passthru, result=passthru.type
    )
    return build.insert_masked(b, gather, space.mask()).result
