"""The strides and the offset that a memref of some type gets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import N, row_major
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import DYNAMIC, MemRefType


def static_layout(type: MemRefType, rank: int) -> tuple[Sequence[int], int]:
    """The strides and offset that a type states. An unranked one states none."""
    if not type.has_rank:
        return [DYNAMIC] * rank, DYNAMIC
    layout = strides_and_offset(type)
    if layout is None or any(DYNAMIC < number < 0 for number in (*layout[0], layout[1])):
        raise Unsupported(f"the layout of '{type}'")
    return layout


def tight_layout(type: MemRefType, sizes: Sequence[N], gap: int = 0) -> tuple[list[N], int]:
    """Strides and an offset for a memref of that type. Those it leaves open get `gap` to spare."""
    if type.has_rank and type.layout is None:
        return row_major(sizes), 0
    static, offset = static_layout(type, len(sizes))
    strides: list[Int] = [0 if stride == DYNAMIC else stride for stride in static]
    for dimension in reversed(range(len(sizes))):
        if static[dimension] == DYNAMIC:
            strides[dimension] = sum([(n - 1) * s for n, s in zip(sizes, strides) if n], 1 + gap)
    return cast(list[N], strides), gap if offset == DYNAMIC else offset
