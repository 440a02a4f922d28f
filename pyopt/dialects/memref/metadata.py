"""Questions about a memref's descriptor, and promises about where it points."""

from __future__ import annotations

from pyopt.dialects.common.shapes import (
    DIM_FORMAT,
    DimLike,
    has_dimension,
    has_dimensions,
    memref_type,
)
from pyopt.dialects.memref.view_types import STRIDED_MEMREF
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand, Operands, Result, Results
from pyopt.ir.interfaces import ViewLike
from pyopt.ir.types import I32, INDEX, MemRefType, Type


class DimOp(DimLike):
    source = Operand(
        c.instance(
            MemRefType,
            "unranked.memref of any type values or non-0-ranked.memref of any type values",
            has_dimensions,
        )
    )


DIM = define(
    "memref.dim", DimOp, DIM_FORMAT, traits.NO_EFFECTS, traits.Named("dim"), traits.NO_POISON
)
DIM.speculatable(has_dimension)


class RankOp(Operation):
    memref = Operand(c.RANKED_OR_UNRANKED_MEMREF)
    result = Result(c.INDEX)


RANK = define("memref.rank", RankOp, "$memref attr-dict `:` type($memref)", traits.TOTAL)


class ExtractAlignedPointerAsIndexOp(Operation):
    source = Operand(c.RANKED_OR_UNRANKED_MEMREF)
    aligned_pointer = Result(c.INDEX)


class ExtractStridedMetadataOp(ViewLike):
    source = Operand(STRIDED_MEMREF)
    base_buffer = Result(
        c.shaped(
            MemRefType, "strided memref", c.ANY, lambda t: t.has_rank and not t.rank, " of rank 0"
        )
    )
    offset = Result(c.INDEX)
    sizes_and_strides = Results(c.INDEX)

    @property
    def sizes(self) -> list[Value]:
        return self.sizes_and_strides[: memref_type(self.source).rank]

    @property
    def strides(self) -> list[Value]:
        return self.sizes_and_strides[memref_type(self.source).rank :]


_EXTRACT_FORMAT = "$source `:` type($source) `->` type(results) attr-dict"
EXTRACT_ALIGNED_POINTER_AS_INDEX = define(
    "memref.extract_aligned_pointer_as_index",
    ExtractAlignedPointerAsIndexOp,
    _EXTRACT_FORMAT,
    traits.TOTAL,
    traits.Named("intptr"),
)
EXTRACT_STRIDED_METADATA = define(
    "memref.extract_strided_metadata", ExtractStridedMetadataOp, _EXTRACT_FORMAT, traits.TOTAL
)


@EXTRACT_STRIDED_METADATA.result_types
def metadata_types(op: ExtractStridedMetadataOp) -> list[Type]:
    source = memref_type(op.source)
    base = MemRefType.get((), source.element, None, source.space)
    return [base, *[INDEX] * (1 + 2 * source.rank)]


@EXTRACT_STRIDED_METADATA.result_names
def metadata_names(op: ExtractStridedMetadataOp) -> list[str]:
    rest = [""] * (len(op.sizes) - 1)
    return ["base_buffer", "offset", *(["sizes", *rest, "strides", *rest] if op.sizes else [])]


class AssumeAlignmentOp(ViewLike):
    memref = Operand(c.MEMREF)
    alignment = Attr(
        c.IntegerOf(
            I32, "32-bit signless integer attribute whose value is positive", lambda n: n > 0
        )
    )
    result = Result(c.MEMREF)


ASSUME_ALIGNMENT = define(
    "memref.assume_alignment",
    AssumeAlignmentOp,
    "$memref `,` $alignment attr-dict `:` type($memref)",
    traits.PURE,
    traits.SAME_TYPE,
    traits.Named("assume_align"),
)


@ASSUME_ALIGNMENT.type_verifier
def verify_assume_alignment(op: AssumeAlignmentOp) -> None:
    if op.alignment.value.bit_count() != 1:
        raise op.error("alignment must be power of 2")


class DistinctObjectsOp(Operation):
    """Each result is its operand, with the promise that it overlaps no other result."""

    memrefs = Operands(c.MEMREF)
    distinct = Results(c.MEMREF)


DISTINCT_OBJECTS = define(
    "memref.distinct_objects",
    DistinctObjectsOp,
    "$memrefs attr-dict `:` type($memrefs)",
    traits.PURE,
)


@ASSUME_ALIGNMENT.result_types
@DISTINCT_OBJECTS.result_types
def types_of_operands(op: Operation) -> list[Type]:
    return op.operand_types


@DISTINCT_OBJECTS.type_verifier
def verify_distinct_objects(op: DistinctObjectsOp) -> None:
    if op.operand_types != op.result_types:
        raise op.error("operand types and result types must match")
    if not op.operands:
        raise op.error("expected at least one operand")
