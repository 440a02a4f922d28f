"""Ops that name part of a memref or tensor by offsets, sizes and strides.

    memref.subview %m[%i, 0] [4, %n] [1, 1]

Each entry is a number or a value. Read them as `op.slice`, and build with `**slice.fields()`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from pyopt.dialects.common.shapes import as_number, as_size, static_of
from pyopt.ir import constraints as c
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Operands
from pyopt.ir.types import DYNAMIC
from pyopt.syntax.index_lists import Index, merge_indices, split_indices

SLICE_FORMAT: Final = (
    "`` custom<DynamicIndexList>($offsets, $static_offsets)"
    " custom<DynamicIndexList>($sizes, $static_sizes)"
    " custom<DynamicIndexList>($strides, $static_strides)"
)


class Slice(NamedTuple):
    offsets: list[Index]
    sizes: list[Index]
    strides: list[Index]

    def fields(self) -> dict[str, Any]:
        """The fields of a `Sliced` op, as `OpDef.build` takes them."""
        fields: dict[str, Any] = {}
        for name, indices in zip(self._fields, self):
            fields[name], fields[f"static_{name}"] = split_indices(indices)
        return fields

    def is_same(self, other: Slice) -> bool:
        """Entry by entry, the same value or the same constant."""
        return all(
            len(mine) == len(theirs) and all(map(same_index, mine, theirs))
            for mine, theirs in zip(self, other)
        )

    def with_constants(self, shape: Sequence[int]) -> Slice:
        """With its constants as numbers, as far as that leaves a valid slice of `shape`."""
        folded = self
        for name, indices, fold in zip(self._fields, self, (as_size, as_size, as_number)):
            candidate = folded._replace(**{name: [fold(index) for index in indices]})
            if candidate.overrun(shape):
                break
            folded = candidate
        return folded

    def starts_at_origin(self) -> bool:
        return all(constant_int(offset) == 0 for offset in self.offsets)

    def has_unit_strides(self) -> bool:
        return all(constant_int(stride) == 1 for stride in self.strides)

    def may_repeat_an_element(self) -> bool:
        """Whether a stride may be 0 along a dimension of more than one element."""
        return any(
            constant_int(stride) in (None, 0) and constant_int(size) != 1
            for size, stride in zip(self.sizes, self.strides)
        )

    def is_whole(self, shape: Sequence[int]) -> bool:
        """Whether it takes every element of a static `shape`, in order."""
        sizes = [constant_int(size) for size in self.sizes]
        if DYNAMIC in shape or sizes != list(shape):
            return False
        return self.starts_at_origin() and self.has_unit_strides()

    def is_inside(self, shape: Sequence[int]) -> bool:
        """Whether it provably stays within `shape`."""
        if any(DYNAMIC in static_of(indices) for indices in self):
            return False
        return all(
            0 <= offset < extent and 0 <= offset + (size - 1) * stride < extent
            for extent, offset, size, stride in zip(shape, *map(static_of, self))
        )

    def overrun(self, shape: Sequence[int]) -> str | None:
        """How its numbers alone leave `shape`, if they do."""
        entries = zip(shape, *map(static_of, self))
        for dim, (extent, offset, size, stride) in enumerate(entries):
            if DYNAMIC in (extent, offset):
                continue
            if offset >= extent:
                return f"offset {dim} is out-of-bounds: {offset} >= {extent}"
            last = offset + (size - 1) * stride
            if DYNAMIC not in (size, stride) and last >= extent:
                return f"slice along dimension {dim} runs out-of-bounds: {last} >= {extent}"
        return None


def same_index(a: Index, b: Index) -> bool:
    return a is b or (constant_int(a) is not None and constant_int(a) == constant_int(b))


class Sliced(Operation):
    """List it first among an op's bases, so that its operands come last."""

    offsets = Operands(c.INDEX)
    sizes = Operands(c.INDEX)
    strides = Operands(c.INDEX)
    static_offsets = Attr(c.DENSE_I64_ARRAY)
    static_sizes = Attr(c.DENSE_I64_ARRAY)
    static_strides = Attr(c.DENSE_I64_ARRAY)

    @property
    def mixed_offsets(self) -> list[Index]:
        return merge_indices(self.offsets, self.static_offsets)

    @property
    def mixed_sizes(self) -> list[Index]:
        return merge_indices(self.sizes, self.static_sizes)

    @property
    def mixed_strides(self) -> list[Index]:
        return merge_indices(self.strides, self.static_strides)

    @property
    def slice(self) -> Slice:
        return Slice(self.mixed_offsets, self.mixed_sizes, self.mixed_strides)


def dropped_dims(
    sizes: Sequence[int], full: Sequence[object], reduced: Sequence[object]
) -> list[int] | None:
    """The dimensions of size 1 without which `full` is `reduced`; the earliest, given a choice."""
    remaining = list(reduced)
    dropped: list[int] = []
    for dim in reversed(range(len(full))):
        if remaining and remaining[-1] == full[dim]:
            remaining.pop()
        elif sizes[dim] == 1:
            dropped.append(dim)
        else:
            return None
    return None if remaining else dropped[::-1]


def without(items: Sequence[Any], dropped: Sequence[int]) -> list[Any]:
    return [item for dim, item in enumerate(items) if dim not in dropped]


def check_slice_lists(op: Sliced, rank: int, offset_count: int) -> None:
    offsets, sizes, strides = (
        attr.values for attr in (op.static_offsets, op.static_sizes, op.static_strides)
    )
    for name, static, values in [
        ("sizes", sizes, op.sizes),
        ("strides", strides, op.strides),
        ("offsets", offsets, op.offsets),
    ]:
        if static.count(DYNAMIC) != len(values):
            raise error(
                op.loc,
                f"expected the number of '{name}' to match the number of dynamic entries in "
                f"'static_{name}' ({len(values)} vs {static.count(DYNAMIC)})",
            )
    if not len(offsets) == offset_count == 1:
        _check_same_length(op, "offsets", offsets, "sizes", sizes)
    _check_same_length(op, "sizes", sizes, "strides", strides)
    for noun, static, count in [("offset", offsets, offset_count), ("size", sizes, rank)]:
        if len(static) != count:
            raise error(op.loc, f"expected {count} {noun} values, got {len(static)}")
    for name, static in [("offsets", offsets), ("sizes", sizes)]:
        for number in static:
            if DYNAMIC < number < 0:
                raise error(op.loc, f"expected {name} to be non-negative, but got {number}")


def _check_same_length(
    op: Operation, name: str, items: Sequence[int], other_name: str, others: Sequence[int]
) -> None:
    if len(items) != len(others):
        raise error(
            op.loc,
            f"expected mixed {name} rank to match mixed {other_name} rank "
            f"({len(items)} vs {len(others)}) so the rank of the result type is well-formed.",
        )


def check_in_bounds(op: Sliced, shape: Sequence[int]) -> None:
    overrun = op.slice.overrun(shape)
    if overrun:
        raise error(op.loc, overrun)
