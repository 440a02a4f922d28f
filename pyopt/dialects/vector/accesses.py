"""How two transfers on the same tensor or memref relate."""

from __future__ import annotations

from pyopt.dialects.slices import same_index
from pyopt.dialects.vector.transfers import TransferOp
from pyopt.ir.constants import constant_int


def have_same_start(a: TransferOp, b: TransferOp) -> bool:
    return len(a.indices) == len(b.indices) and all(map(same_index, a.indices, b.indices))


def access_same_elements(a: TransferOp, b: TransferOp) -> bool:
    """Whether each lane of both stands for the same element, masks aside."""
    is_same_shape = a.vector.type is b.vector.type and a.permutation_map is b.permutation_map
    return is_same_shape and have_same_start(a, b)


def are_disjoint(a: TransferOp, b: TransferOp) -> bool:
    """Whether constant indices keep them apart along some dimension."""
    return _ends_before(a, b) or _ends_before(b, a)


def _ends_before(a: TransferOp, b: TransferOp) -> bool:
    for index, (extent, is_scalable), other in zip(a.indices, a.extents(), b.indices):
        start, other_start = constant_int(index), constant_int(other)
        if start is None or other_start is None or is_scalable:
            continue
        if start + extent <= other_start:
            return True
    return False
