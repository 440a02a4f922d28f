"""The loads, stores and transfers of vectors."""

from __future__ import annotations

from pyopt.analysis.accesses.box import ACCESS, Box, Side, vector_box
from pyopt.analysis.accesses.index_forms import IndexForms
from pyopt.analysis.bounds import Bounds
from pyopt.dialects import vector


@ACCESS.register(vector.LOAD, vector.MASKEDLOAD, vector.EXPANDLOAD)
def load(op: vector.LoadOp, forms: IndexForms) -> Box:
    box = vector_box(op.base, [*map(forms.subscript, op.indices)], op.results[0].type)
    return box if op.definition is vector.LOAD else box._replace(is_partial=True)


@ACCESS.register(vector.STORE, vector.MASKEDSTORE, vector.COMPRESSSTORE)
def store(op: vector.StoreOp, forms: IndexForms) -> Box:
    box = vector_box(op.base, [*map(forms.subscript, op.indices)], op.value_to_store.type)
    return box if op.definition is vector.STORE else box._replace(is_partial=True)


@ACCESS.register(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def transfer(op: vector.TransferOp, forms: IndexForms) -> Box:
    extents = _extents(op)
    is_partial = op.is_masked or op.may_be_out_of_bounds or None in extents
    return Box(op.base, tuple(map(Side, map(forms.subscript, op.indices), extents)), is_partial)


def stays_inside(op: vector.TransferOp, bounds: Bounds) -> bool:
    """Whether every lane of a transfer is in bounds, by its `in_bounds` attribute or by proof."""
    extents = _extents(op)
    for dimension, is_promised in zip(op.permutation_map.dim_positions(), op.in_bounds_flags):
        if dimension is not None and not is_promised:
            start, extent = bounds.of(op.indices[dimension]), extents[dimension]
            if extent is None or not bounds.proves(start >= 0):
                return False
            if not bounds.proves(start + extent <= bounds.dim(op.base, dimension)):
                return False
    return True


def _extents(op: vector.TransferOp) -> list[int | None]:
    return [None if is_scalable else extent for extent, is_scalable in op.extents()]
