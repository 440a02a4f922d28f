"""Other ways to address the same memory: casts, subviews, transposes and views of bytes."""

from __future__ import annotations

from pyopt.dialects.common.shapes import (
    CAST_FORMAT,
    ShapeCast,
    Sized,
    check_dynamic_sizes,
    fill_shape,
    has_identity_layout,
    memref_type,
)
from pyopt.dialects.common.slices import (
    SLICE_FORMAT,
    Sliced,
    check_in_bounds,
    check_slice_lists,
    dropped_dims,
    without,
)
from pyopt.dialects.memref.view_types import (
    STRIDED_MEMREF,
    strided_layout,
    subview_type,
    transposed_type,
    with_affine_layout,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Operand, Operands, Result
from pyopt.ir.interfaces import ViewLike
from pyopt.ir.layouts import is_strided
from pyopt.ir.types import DYNAMIC, MemRefType, compatible_shapes
from pyopt.syntax.affine_parser import AffineParser
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.index_lists import Index
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class _Cast(ViewLike):
    source = Operand(c.RANKED_OR_UNRANKED_MEMREF)
    dest = Result(c.RANKED_OR_UNRANKED_MEMREF)


class CastOp(_Cast, ShapeCast):
    pass


class MemorySpaceCastOp(_Cast):
    pass


def can_cast(a: MemRefType, b: MemRefType) -> bool:
    """Whether one memref could have both types."""
    if a.element is not b.element or a.space is not b.space or not compatible_shapes(a, b):
        return False
    if not (a.has_rank and b.has_rank):
        return a.has_rank or b.has_rank
    if a.layout is b.layout:
        return True
    if not (is_strided(a) and is_strided(b)):
        return False
    first, second = strided_layout(a), strided_layout(b)
    pairs = [(first.offset, second.offset), *zip(first.strides, second.strides)]
    return all(m == n or DYNAMIC in (m, n) for m, n in pairs)


def _differ_only_in_space(a: MemRefType, b: MemRefType) -> bool:
    return (a.has_rank, a.shape, a.element, a.layout) == (b.has_rank, b.shape, b.element, b.layout)


CAST = define(
    "memref.cast", CastOp, CAST_FORMAT, traits.PURE, traits.casts(can_cast), traits.Named("cast")
)
MEMORY_SPACE_CAST = define(
    "memref.memory_space_cast",
    MemorySpaceCastOp,
    CAST_FORMAT,
    traits.TOTAL,
    traits.casts(_differ_only_in_space),
    traits.Named("memspacecast"),
)


class _View(ViewLike):
    source = Operand(c.MEMREF)
    result = Result(c.MEMREF)


class SubViewOp(Sliced, _View, Sized):
    @property
    def dropped_dims(self) -> list[int]:
        """The source's dimensions of size 1 that the result leaves out."""
        dropped = _match_dims(
            subview_type(memref_type(self.source), self.slice), memref_type(self.result)
        )
        assert dropped is not None
        return dropped

    @property
    def result_sizes(self) -> list[Index]:
        return without(self.mixed_sizes, self.dropped_dims)


def _match_dims(full: MemRefType, reduced: MemRefType) -> list[int] | None:
    dims = [list(zip(type.shape, strided_layout(type).strides)) for type in (full, reduced)]
    return dropped_dims(full.shape, *dims)


SUBVIEW = define(
    "memref.subview",
    SubViewOp,
    f"$source {SLICE_FORMAT} attr-dict `:` type($source) `to` type($result)",
    traits.PURE,
    traits.HAS_AFFINE_SIZES,
    traits.Named("subview"),
    traits.NoPoisonIf(lambda op: len(op.operands) == 1),
)


@SUBVIEW.type_verifier
def verify_subview(op: SubViewOp) -> None:
    source, result = memref_type(op.source), memref_type(op.result)
    check_slice_lists(op, source.rank, source.rank)
    _check_same_space(op, "base memref", "subview")
    if not is_strided(source):
        raise error(op.loc, f"base type '{source}' is not strided")
    mismatch = _subview_mismatch(subview_type(source, op.slice), result)
    if mismatch:
        raise error(op.loc, f"expected result {mismatch}, but got '{result}'")
    check_in_bounds(op, source.shape)


def _subview_mismatch(full: MemRefType, result: MemRefType) -> str | None:
    expected = f"type to be '{full}' or a rank-reduced version."
    if result.rank > full.rank:
        return "rank to be smaller or equal to the source rank"
    if dropped_dims(full.shape, full.shape, result.shape) is None:
        return f"{expected} (mismatch of result sizes)"
    if result.element is not full.element:
        return f"element type to be '{full.element}'"
    if (
        not is_strided(result)
        or strided_layout(result).offset != strided_layout(full).offset
        or _match_dims(full, result) is None
    ):
        return f"{expected} (mismatch of result layout)"
    return None


def _check_same_space(op: _View, source_role: str, result_role: str) -> None:
    source, result = memref_type(op.source), memref_type(op.result)
    if source.space is not result.space:
        raise error(
            op.loc,
            f"different memory spaces specified for {source_role} type '{source}' "
            f"and {result_role} memref type '{result}'",
        )


class ReinterpretCastOp(Sliced, _View, Sized):
    """Its one offset and its strides count from the start of the source's allocation."""

    source = Operand(c.RANKED_OR_UNRANKED_MEMREF)
    result = Result(STRIDED_MEMREF)

    @property
    def result_sizes(self) -> list[Index]:
        return self.mixed_sizes


REINTERPRET_CAST = define(
    "memref.reinterpret_cast",
    ReinterpretCastOp,
    "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)"
    " `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)"
    " `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)"
    " attr-dict `:` type($source) `to` type($result)",
    traits.PURE,
    traits.Named("reinterpret_cast"),
)


@REINTERPRET_CAST.type_verifier
def verify_reinterpret_cast(op: ReinterpretCastOp) -> None:
    source, result = memref_type(op.source), memref_type(op.result)
    check_slice_lists(op, result.rank, 1)
    _check_same_space(op, "source", "result")
    if source.element is not result.element:
        raise error(
            op.loc,
            f"different element types specified for source type '{source}' "
            f"and result memref type '{result}'",
        )
    layout = strided_layout(result)
    for dim, sizes in enumerate(zip(op.static_sizes.values, result.shape)):
        _check_stated(op, "size", *sizes, f" in dim = {dim}")
    _check_stated(op, "offset", op.static_offsets.values[0], layout.offset, "")
    for dim, strides in enumerate(zip(op.static_strides.values, layout.strides)):
        _check_stated(op, "stride", *strides, f" in dim = {dim}")


def _check_stated(op: Operation, noun: str, given: int, stated: int, where: str) -> None:
    if stated not in (DYNAMIC, given):
        expected = "dynamic" if given == DYNAMIC else given
        raise error(
            op.loc, f"expected result type with {noun} = {expected} instead of {stated}{where}"
        )


class ViewOp(_View, Sized):
    source = Operand(c.shaped(MemRefType, "1D memref", c.I8, lambda type: type.rank == 1))
    byte_shift = Operand(c.INDEX)
    sizes = Operands(c.INDEX)

    @property
    def result_sizes(self) -> list[Index]:
        return fill_shape(memref_type(self.result).shape, self.sizes)


VIEW = define(
    "memref.view",
    ViewOp,
    "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
    traits.PURE,
    traits.HAS_AFFINE_SIZES,
    traits.Named("view"),
)


@VIEW.type_verifier
def verify_view(op: ViewOp) -> None:
    for role, value in [("base", op.source), ("result", op.result)]:
        if not has_identity_layout(memref_type(value)):
            raise error(op.loc, f"unsupported map for {role} memref type '{value.type}'")
    _check_same_space(op, "base memref", "view")
    check_dynamic_sizes(op, op.sizes)


class TransposeOp(_View):
    source = Operand(STRIDED_MEMREF)
    permutation = Attr(c.AFFINE_MAP)
    result = Result(STRIDED_MEMREF)

    @property
    def source_dims(self) -> list[int]:
        """For each dimension of the result, that of the source."""
        return [dim for dim in self.permutation.dim_positions() if dim is not None]


def _parse_bare_map(p: Parser) -> AffineMap:
    at = p.pos
    parsed = AffineParser(p).map_or_set()
    if not isinstance(parsed, AffineMap):
        raise p.syntax_error("expected AffineMap, but got IntegerSet", at)
    return parsed


def _print_bare_map(op: Operation, p: Printer, map: AffineMap) -> str:
    return map.format_body()


DIRECTIVES["BareMap"] = Directive(_parse_bare_map, _print_bare_map)

TRANSPOSE = define(
    "memref.transpose",
    TransposeOp,
    "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)",
    traits.TOTAL,
    traits.Named("transpose"),
)


@TRANSPOSE.type_verifier
def verify_transpose(op: TransposeOp) -> None:
    source, result = memref_type(op.source), memref_type(op.result)
    if not op.permutation.is_permutation:
        raise op.error("expected a permutation map")
    if op.permutation.num_dims != source.rank:
        raise op.error("expected a permutation map of same rank as the input")
    expected = transposed_type(source, op.source_dims)
    if transposed_type(result, range(result.rank)) is not expected:
        raise op.error(
            f"result type '{result}' is not equivalent to the canonical transposed input type "
            f"'{with_affine_layout(expected)}'"
        )
