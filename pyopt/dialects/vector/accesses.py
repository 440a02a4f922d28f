"""How two transfers on the same tensor or memref relate."""

from __future__ import annotations

from pyopt.dialects.common.slices import same_index
from pyopt.dialects.vector.transfers import TransferOp
from pyopt.ir.constants import constant_int


def have_same_start(a: TransferOp, b: TransferOp) -> bool:
    return all(map(same_index, a.indices, b.indices))


def access_same_elements(a: TransferOp, b: TransferOp) -> bool:
    """Whether each lane of both stands for the same element, masks aside."""
    is_same_shape = a.vector.type is b.vector.type and a.permutation_map is b.permutation_map
    return is_same_shape and have_same_start(a, b)


def are_disjoint(a: TransferOp, b: TransferOp) -> bool:
    """Whether constant indices keep them apart along some dimension."""
    for axis, (index, other_index) in enumerate(zip(a.indices, b.indices)):
        start, other_start = constant_int(index), constant_int(other_index)
        if start is not None and other_start is not None:
            size, is_scalable = (a if start <= other_start else b).extents()[axis]
            if size <= abs(start - other_start) and not is_scalable:
                return True
    return False
