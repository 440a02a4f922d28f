"""Patterns for `vector.extract`, `insert`, `to_elements` and `from_elements`."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pyopt.dialects.common.chains import MAX_LOOK_BACK, updates
from pyopt.dialects.vector.common import rank_of, vector_type
from pyopt.dialects.vector.known import (
    broadcast_source,
    fits_position,
    known_position,
    position_fields,
    splatted_scalar,
)
from pyopt.dialects.vector.lanes import (
    MAX_LISTED_LANES,
    broadcast_lanes,
    have_same_size,
    lanes_at,
)
from pyopt.dialects.vector.positions import (
    EXTRACT,
    FROM_ELEMENTS,
    INSERT,
    INSERT_STRIDED_SLICE,
    TO_ELEMENTS,
    ExtractOp,
    FromElementsOp,
    InsertOp,
    InsertStridedSliceOp,
    ToElementsOp,
    part_type,
)
from pyopt.dialects.vector.shapes import BROADCAST, SHAPE_CAST, broadcast_obstacle
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import VectorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def extract(rewriter: Rewriter, vector: Value, position: list[int]) -> Value:
    """`vector[position]`, folded if it can be."""
    type = part_type(vector_type(vector), len(position))
    return rewriter.folded(EXTRACT, vector, result=type, **position_fields(position))


@EXTRACT.pattern
def extract_of_broadcast(op: ExtractOp, rewriter: Rewriter) -> PatternResult:
    """broadcast(x)[p] -> broadcast(x), if p indexes only added dimensions"""
    source, type = broadcast_source(op.source), op.result.type
    if source is None or not isinstance(type, VectorType) or broadcast_obstacle(source.type, type):
        return None
    return rewriter.value(BROADCAST, source, vector=type)


@EXTRACT.pattern
def extract_all_of_shape_cast(op: ExtractOp, rewriter: Rewriter) -> PatternResult:
    """shape_cast(v)[0] -> shape_cast(v), if that is all of v"""
    cast, type = op.source.defined_by(SHAPE_CAST), op.result.type
    if cast is None or not rank_of(type) or not have_same_size(cast.source.type, type):
        return None
    return rewriter.value(SHAPE_CAST, cast.source, result=type)


@EXTRACT.pattern
def extract_of_elements(op: ExtractOp, rewriter: Rewriter) -> PatternResult:
    """from_elements(a, b, c, d)[1] -> from_elements(c, d)"""
    elements, position = op.source.defined_by(FROM_ELEMENTS), known_position(op)
    if elements is None or position is None or not rank_of(op.result.type):
        return None
    lanes = lanes_at(position, vector_type(op.source).shape)
    row = elements.operands[lanes.start : lanes.stop]
    return rewriter.value(FROM_ELEMENTS, row, dest=op.result.type)


@INSERT.pattern
def insert_of_all(op: InsertOp, rewriter: Rewriter) -> PatternResult:
    """insert(x, v[0]) -> broadcast(x), if the vector x is all of the result"""
    value, type = op.value_to_store, op.result.type
    if not (rank_of(value.type) and fits_position(op) and have_same_size(value.type, type)):
        return None
    return rewriter.value(BROADCAST, value, vector=type)


@INSERT.pattern
@INSERT_STRIDED_SLICE.pattern
def insert_splat_into_splat(
    op: InsertOp | InsertStridedSliceOp, rewriter: Rewriter
) -> PatternResult:
    """insert(broadcast(x), broadcast(x)) -> broadcast(x)"""
    is_splat = rank_of(op.value_to_store.type) and splatted_scalar(op.value_to_store, op.dest)
    return op.dest if is_splat else None


@EXTRACT.pattern
def extracts_from_long_chain(op: ExtractOp, rewriter: Rewriter) -> PatternResult:
    """insert(y, insert(x, v[p])[q])[p] -> insert(x, v[p])[p], however many inserts miss p

    The fold looks back only so far. This serves all extracts along the chain in one sweep.
    """
    chain = _chain_through(op.source) if known_position(op) else []
    depth = len(chain[0].static_position.values) if chain else 0
    if len(op.static_position.values) < depth:
        return None
    changed = False
    latest: dict[tuple[int, ...], Value] = {}
    for insert in chain:
        latest[insert.static_position.values] = insert.result
        for user in list(insert.result.users):
            position = known_position(user) if isinstance(user, ExtractOp) else None
            if position is not None and len(position) >= depth:
                source = latest.get(tuple(position[:depth]), chain[0].dest)
                if source is not insert.result:
                    changed = rewriter.update(user, source=source)
    return changed


def _chain_through(value: Value) -> list[InsertOp]:
    """Inserts before and after `value`, at known positions of one depth; none if few are before."""
    middle = value.defined_by(INSERT)
    if middle is None or len([*updates(value, INSERT, lambda op: op.dest)]) < MAX_LOOK_BACK:
        return []

    def follow(step: Callable[[InsertOp], Iterable[Operation | None]]) -> list[InsertOp]:
        found, depth = [middle], len(middle.static_position.values)
        for insert in found:
            links = [op for op in step(insert) if isinstance(op, InsertOp)]
            found += [op for op in links if len(known_position(op) or ()) == depth][:1]
        return found

    if not known_position(middle):
        return []
    before = follow(lambda op: [op.dest.op])
    after = follow(lambda op: [u for u in op.result.users if u.operands[1:2] == [op.result]])
    return before[::-1] + after[1:]


@INSERT.pattern
def inserts_fill_vector(op: InsertOp, rewriter: Rewriter) -> PatternResult:
    """insert(b, insert(a, v[0])[1]) -> from_elements(a, b), if nothing of v is left"""
    type = vector_type(op.dest)
    if type.is_scalable or type.size > MAX_LISTED_LANES:
        return None
    if any(isinstance(user, InsertOp) and user.dest is op.result for user in op.result.users):
        return None
    filled: set[int] = set()
    parts: list[tuple[range, Value]] = []
    for insert in _private_chain(op):
        position = known_position(insert)
        if position is None:
            return None
        parts.append((lanes_at(position, type.shape), insert.value_to_store))
        filled.update(parts[-1][0])
        if len(filled) == type.size:
            return rewriter.value(FROM_ELEMENTS, _assemble(parts[::-1], rewriter), dest=type)
    return None


def _private_chain(last: InsertOp) -> list[InsertOp]:
    """`last` and the inserts before it; none if one is dynamic or has a use outside the chain."""
    chain = [last]
    while (earlier := chain[-1].dest.defined_by(INSERT)) and earlier is not last:
        if earlier.dynamic_position or not earlier.result.has_one_use():
            return []
        chain.append(earlier)
    return chain


def _assemble(parts: list[tuple[range, Value]], rewriter: Rewriter) -> list[Value]:
    elements: dict[int, Value] = {}
    for lanes, part in parts:
        scalars = rewriter.create(TO_ELEMENTS, part).results if rank_of(part.type) else [part]
        elements.update(zip(lanes, scalars))
    return [elements[lane] for lane in range(len(elements))]


@TO_ELEMENTS.pattern
def elements_of_broadcast(op: ToElementsOp, rewriter: Rewriter) -> PatternResult:
    """to_elements(broadcast(v)) -> to_elements(v), repeated"""
    broadcast, type = op.source.defined_by(BROADCAST), vector_type(op.source)
    if broadcast is None or not isinstance(broadcast.source.type, VectorType) or type.is_scalable:
        return None
    elements = rewriter.create(TO_ELEMENTS, broadcast.source).results
    return [elements[lane] for lane in broadcast_lanes(broadcast.source.type.shape, type.shape)]


@FROM_ELEMENTS.pattern
def equal_elements(op: FromElementsOp, rewriter: Rewriter) -> PatternResult:
    """from_elements(x, x) -> broadcast(x)"""
    if len(set(op.elements)) > 1:
        return None
    return rewriter.value(BROADCAST, op.operands[0], vector=op.dest.type)


@FROM_ELEMENTS.pattern
def consecutive_elements(op: FromElementsOp, rewriter: Rewriter) -> PatternResult:
    """from_elements(v[p, 0], v[p, 1], ...) -> shape_cast(v[p])"""
    first = op.operands[0].defined_by(EXTRACT)
    start = known_position(first) if first else None
    if first is None or start is None:
        return None
    shape, count = vector_type(first.source).shape, len(op.operands)
    prefixes = [start[:depth] for depth in reversed(range(len(start)))]
    prefix = next((p for p in prefixes if len(lanes_at(p, shape)) == count), None)
    if prefix is None or any(vector_type(first.source).scalable[len(prefix) :]):
        return None
    for element, lane in zip(op.elements, lanes_at(prefix, shape)):
        part = element.defined_by(EXTRACT)
        position = known_position(part) if part and part.source is first.source else None
        if position is None or lanes_at(position, shape).start != lane:
            return None
    return rewriter.value(SHAPE_CAST, extract(rewriter, first.source, prefix), result=op.dest.type)
