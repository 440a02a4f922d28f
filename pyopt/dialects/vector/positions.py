"""Ops that take a vector apart or put one together by position: `extract`, `insert`, their
strided and scalable kin, and `to_elements` and `from_elements`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.vector.common import (
    FIXED_VECTOR,
    ND_VECTOR,
    POISON_INDEX,
    dims_of,
    rank_of,
    same_element,
    vector_or_scalar,
    vector_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Operand, Operands, Result, Results
from pyopt.ir.types import DYNAMIC, Type, VectorType
from pyopt.syntax.index_lists import Index, merge_indices
from pyopt.syntax.limits import MAX_RESULTS
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser

# MLIR's messages name no kind of type here.
_1D_VECTOR: Final = c.instance(VectorType, " of ranks 1", lambda t: t.rank == 1)
_1D_SCALABLE: Final = c.instance(VectorType, " of ranks 1", lambda t: t.scalable == (True,))


class PositionedOp(Operation):
    dynamic_position: Operands
    static_position = Attr(c.DENSE_I64_ARRAY)

    @property
    def position(self) -> list[Index]:
        return merge_indices(self.dynamic_position, self.static_position)


class ExtractOp(PositionedOp):
    source = Operand(c.VECTOR)
    dynamic_position = Operands(c.INDEX)
    result = Result()


class InsertOp(PositionedOp):
    value_to_store = Operand()
    dest = Operand(c.VECTOR)
    dynamic_position = Operands(c.INDEX)
    result = Result(c.VECTOR)


class StridedSliceOp(Operation):
    offsets = Attr(c.I64_ARRAY)
    strides = Attr(c.I64_ARRAY)

    @property
    def corner(self) -> list[int]:
        """Where the slice starts in each dimension of the whole vector."""
        offsets = c.integers_in(self.offsets)
        return offsets + [0] * (rank_of(self.result.type) - len(offsets))


class ExtractStridedSliceOp(StridedSliceOp):
    source = Operand(ND_VECTOR)
    sizes = Attr(c.I64_ARRAY)
    result = Result(ND_VECTOR)


class InsertStridedSliceOp(StridedSliceOp):
    value_to_store = Operand(ND_VECTOR)
    dest = Operand(ND_VECTOR)
    result = Result(ND_VECTOR)

    @property
    def extents(self) -> list[int]:
        """The shape of the slice, at the rank of the whole vector."""
        shape = vector_type(self.value_to_store).shape
        return [1] * (rank_of(self.dest.type) - len(shape)) + list(shape)


class ScalableExtractOp(Operation):
    source = Operand(_1D_SCALABLE)
    pos = Attr(c.I64_ATTR)
    result = Result(_1D_VECTOR)


class ScalableInsertOp(Operation):
    value_to_store = Operand(_1D_VECTOR)
    dest = Operand(_1D_SCALABLE)
    pos = Attr(c.I64_ATTR)
    result = Result(_1D_SCALABLE)


class ToElementsOp(Operation):
    source = Operand(c.VECTOR)
    elements = Results()


class FromElementsOp(Operation):
    elements = Operands()
    dest = Result(FIXED_VECTOR)


def _are_elements_of(values: list[Value], type: VectorType) -> bool:
    return len(values) == type.size and all(value.type is type.element for value in values)


def _lists_elements_of(name: str) -> traits.Trait:
    return traits.holds(
        lambda op: _are_elements_of(op.elements, getattr(op, name).type),
        f"shaped type '{name}' matches 'elements' element count and types",
    )


def _is_aligned_to(name: str, role: str) -> traits.Trait:
    return traits.holds(
        lambda op: op.pos.value % vector_type(getattr(op, name)).size == 0,
        f"position is a multiple of the {role} length.",
    )


_POSITION: Final = "custom<DynamicIndexList>($dynamic_position, $static_position)"
_FROM: Final = "attr-dict `:` type($result) `from` type($source)"
_INTO: Final = "attr-dict `:` type($value_to_store) `into` type($dest)"
_UPDATES_DEST: Final = traits.all_types_match("dest", "result")


def _has_static_position(op: ExtractOp | InsertOp) -> bool:
    """A dynamic position may miss the vector, and -1 stands for poison."""
    return min(op.static_position.values, default=0) >= 0


EXTRACT = define(
    "vector.extract",
    ExtractOp,
    f"$source `` {_POSITION} {_FROM}",
    traits.PURE,
    same_element("source", "result", "operand and result"),
    traits.NoPoisonIf(_has_static_position),
)
INSERT = define(
    "vector.insert",
    InsertOp,
    f"$value_to_store `,` $dest {_POSITION} {_INTO}",
    traits.PURE,
    same_element("value_to_store", "result", "source operand and result"),
    _UPDATES_DEST,
    traits.NoPoisonIf(_has_static_position),
)
EXTRACT_STRIDED_SLICE = define(
    "vector.extract_strided_slice",
    ExtractStridedSliceOp,
    "$source attr-dict `:` type($source) `to` type(results)",
    traits.TOTAL,
    same_element("source", "result", "operand and result"),
)
INSERT_STRIDED_SLICE = define(
    "vector.insert_strided_slice",
    InsertStridedSliceOp,
    f"$value_to_store `,` $dest {_INTO}",
    traits.TOTAL,
    same_element("value_to_store", "result", "operand #0 and result"),
    _UPDATES_DEST,
)
SCALABLE_EXTRACT = define(
    "vector.scalable.extract",
    ScalableExtractOp,
    f"$source `[` $pos `]` {_FROM}",
    traits.PURE,
    same_element("source", "result", "all of {source, result}"),
    _is_aligned_to("result", "result"),
)
SCALABLE_INSERT = define(
    "vector.scalable.insert",
    ScalableInsertOp,
    f"$value_to_store `,` $dest `[` $pos `]` {_INTO}",
    traits.PURE,
    same_element("value_to_store", "dest", "all of {valueToStore, dest}"),
    _UPDATES_DEST,
    _is_aligned_to("value_to_store", "source"),
)
TO_ELEMENTS = define(
    "vector.to_elements",
    ToElementsOp,
    "$source attr-dict `:` type($source)",
    traits.TOTAL,
    _lists_elements_of("source"),
)
FROM_ELEMENTS = define(
    "vector.from_elements",
    FromElementsOp,
    "$elements attr-dict `:` type($dest)",
    traits.TOTAL,
    _lists_elements_of("dest"),
)


@TO_ELEMENTS.result_types
def infer_elements(op: ToElementsOp) -> list[Type]:
    type = vector_type(op.source)
    if type.size > MAX_RESULTS:
        raise op.error(f"has more results than the limit of {MAX_RESULTS}")
    return [type.element] * type.size


@FROM_ELEMENTS.parser
def parse_from_elements(p: Parser, state: OpState) -> None:
    elements = p.operands()
    state.attrs = p.attr_dict()
    p.expect(":")
    type = p.type_of_kind(VectorType)
    if type.is_scalable:
        raise p.error(f"'dest' must be {FIXED_VECTOR.summary}, but got '{type}'", state.at)
    if len(elements) != type.size:
        raise p.error(
            "number of operands and types do not match: "
            f"got {len(elements)} operands and {type.size} types",
            elements[0] if elements else state.at,
        )
    state.operands = p.resolve_all(elements, type.element)
    state.types = [type]


def part_type(vector: VectorType, depth: int) -> Type:
    """The type of what a position of `depth` indices selects."""
    return vector_or_scalar(dims_of(vector)[depth:], vector.element)


@EXTRACT.type_verifier
def verify_extract(op: ExtractOp) -> None:
    source, result = vector_type(op.source), op.result.type
    depth = len(op.static_position.values)
    if isinstance(result, VectorType) and result.rank == 0:
        raise error(op.loc, "expected a scalar instead of a 0-d vector as the result type")
    _verify_dynamic_count(op)
    if depth > source.rank:
        raise op.error("expected position attribute of rank no greater than vector rank")
    _verify_position(op, source, "vector dimension or poison (-1)")
    inferred = part_type(source, depth)
    # A scalar and a vector of one element may stand for each other.
    if {inferred, result} != {source.element, VectorType.get([1], source.element)}:
        traits.require_inferred(op, [inferred])


@INSERT.type_verifier
def verify_insert(op: InsertOp) -> None:
    value, dest = op.value_to_store.type, vector_type(op.dest)
    depth = len(op.static_position.values)
    if isinstance(value, VectorType) and value.rank == 0:
        raise error(op.loc, "expected a scalar instead of a 0-d vector as the source operand")
    _verify_dynamic_count(op)
    if depth > dest.rank:
        raise op.error("expected position attribute of rank no greater than dest vector rank")
    if depth + rank_of(value) != dest.rank:
        relation = "+ source rank to match" if rank_of(value) else "to match the"
        raise op.error(f"expected position attribute rank {relation} dest vector rank")
    _verify_position(op, dest, "dest vector dimension")


def _verify_dynamic_count(op: PositionedOp) -> None:
    if op.static_position.values.count(DYNAMIC) != len(op.dynamic_position):
        raise op.error(
            "mismatch between dynamic and static positions (kDynamic marker but no corresponding "
            "dynamic position) -- this can only happen due to an incorrect fold/rewrite"
        )


def _verify_position(op: PositionedOp, vector: VectorType, limit: str) -> None:
    for number, (index, size) in enumerate(zip(op.static_position.values, vector.shape), 1):
        if index not in (DYNAMIC, POISON_INDEX) and not 0 <= index < size:
            raise op.error(
                f"expected position attribute #{number} to be a non-negative integer "
                f"smaller than the corresponding {limit}"
            )


@EXTRACT_STRIDED_SLICE.type_verifier
def verify_extract_strided_slice(op: ExtractStridedSliceOp) -> None:
    source = vector_type(op.source)
    offsets, sizes = c.integers_in(op.offsets), c.integers_in(op.sizes)
    if not len(offsets) == len(sizes) == len(op.strides.items):
        raise op.error("expected offsets, sizes and strides attributes of same size")
    if len(offsets) > source.rank:
        raise op.error("expected offsets attribute of rank no greater than vector rank")
    _verify_confined(op, "offsets", offsets, source, 0)
    _verify_confined(op, "sizes", sizes, source, 1)
    _verify_unit_strides(op)
    ends = [offset + size for offset, size in zip(offsets, sizes)]
    _verify_confined(op, "sum(offsets, sizes)", ends, source, 1)
    expected = VectorType.get(
        [*sizes, *source.shape[len(sizes) :]], source.element, source.scalable
    )
    if op.result.type is not expected:
        raise op.error(f"expected result type to be '{expected}'")
    for index, (size, (whole, is_scalable)) in enumerate(zip(sizes, dims_of(source))):
        if is_scalable:
            _verify_whole(op, index, size, whole)


@INSERT_STRIDED_SLICE.type_verifier
def verify_insert_strided_slice(op: InsertStridedSliceOp) -> None:
    value, dest = vector_type(op.value_to_store), vector_type(op.dest)
    offsets = c.integers_in(op.offsets)
    if len(offsets) != dest.rank:
        raise op.error("expected offsets of same size as destination vector rank")
    if len(op.strides.items) != value.rank:
        raise op.error("expected strides of same size as source vector rank")
    if value.rank > dest.rank:
        raise op.error("expected source rank to be no greater than destination rank")
    _verify_confined(op, "offsets", offsets, dest, 0)
    _verify_unit_strides(op)
    ends = [offset + size for offset, size in zip(offsets, op.extents)]
    _verify_confined(op, "sum(offsets, source vector shape)", ends, dest, 1)
    pairs = zip(dims_of(value), dims_of(dest)[dest.rank - value.rank :])
    for index, ((size, is_scalable), (whole, is_dest_scalable)) in enumerate(pairs):
        if is_scalable != is_dest_scalable:
            raise op.error(f"mismatching scalable flags (at source vector idx={index})")
        if is_scalable:
            _verify_whole(op, index, size, whole)


def _verify_confined(
    op: Operation, name: str, values: Sequence[int], vector: VectorType, lowest: int
) -> None:
    for index, (value, size) in enumerate(zip(values, vector.shape)):
        if not lowest <= value < lowest + size:
            raise op.error(
                f"expected {name} dimension {index} to be confined to [{lowest}, {lowest + size})"
            )


def _verify_unit_strides(op: StridedSliceOp) -> None:
    if any(stride != 1 for stride in c.integers_in(op.strides)):
        raise op.error("expected strides to be confined to [1, 2)")


def _verify_whole(op: Operation, index: int, size: int, whole: int) -> None:
    if size != whole:
        raise op.error(
            f"expected size at idx={index} to match the corresponding base size "
            f"from the input vector ({size} vs {whole})"
        )
