"""Ops that merge neighbouring dimensions, or split them.

    tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>

Each group lists the dimensions of the expanded type that make one of the collapsed type.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from pyopt.dialects.common.shapes import Sized, shaped_type
from pyopt.ir import constraints as c
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.fields import Attr, Operand, Operands, Result
from pyopt.ir.types import DYNAMIC, ShapedType
from pyopt.syntax.index_lists import Index, merge_indices

Groups = list[list[int]]

_TYPES: Final = " attr-dict `:` type($src) `into` type($result)"
COLLAPSE_FORMAT: Final = "$src $reassociation" + _TYPES
EXPAND_FORMAT: Final = (
    "$src $reassociation `output_shape`"
    " custom<DynamicIndexList>($output_shape, $static_output_shape)" + _TYPES
)


class Reassociating(Operation):
    src = Operand()
    result = Result()
    reassociation = Attr(c.array_of(c.I64_ARRAY, "Array of 64-bit integer array attributes"))

    @property
    def groups(self) -> Groups:
        return [c.integers_in(g) for g in self.reassociation.items if isinstance(g, ArrayAttr)]

    @property
    def collapsed_type(self) -> ShapedType:
        return shaped_type(self.src if isinstance(self, Expanding) else self.result)

    @property
    def expanded_type(self) -> ShapedType:
        return shaped_type(self.result if isinstance(self, Expanding) else self.src)


class Collapsing(Reassociating):
    pass


class Expanding(Reassociating, Sized):
    output_shape = Operands(c.INDEX)
    static_output_shape = Attr(c.DENSE_I64_ARRAY)

    @property
    def result_sizes(self) -> list[Index]:
        return merge_indices(self.output_shape, self.static_output_shape)


def collapse_shape(shape: Sequence[int], groups: Groups) -> list[int]:
    parts = [[shape[dim] for dim in group] for group in groups]
    return [DYNAMIC if DYNAMIC in part else prod(part) for part in parts]


def check_output_shape(op: Expanding, noun: str) -> None:
    static, rank = op.static_output_shape.values, op.expanded_type.rank
    if len(static) != rank:
        raise op.error(
            f"expected number of static shape {noun} to be equal to the output rank ({rank}) "
            f"but found {len(static)} inputs instead"
        )
    if static.count(DYNAMIC) != len(op.output_shape):
        raise op.error(
            "mismatch in dynamic dims in output_shape and static_output_shape: "
            f"static_output_shape has {static.count(DYNAMIC)} dynamic dims "
            f"while output_shape has {len(op.output_shape)} values"
        )


def has_static_shapes(op: Operation) -> bool:
    """Then the verifier has seen that the sizes of a reshape fit."""
    types = [op.operands[0].type, op.result.type]
    return len(op.operands) == 1 and all(isinstance(t, ShapedType) and t.is_static for t in types)
