"""Affine loads and stores."""

from __future__ import annotations

from pyopt.analysis.accesses.box import ACCESS, Box, vector_box
from pyopt.analysis.accesses.index_forms import IndexForms
from pyopt.dialects import affine


@ACCESS.register(affine.LOAD, affine.VECTOR_LOAD, affine.STORE, affine.VECTOR_STORE)
def access(op: affine.LoadOp | affine.StoreOp, forms: IndexForms) -> Box:
    moved = op.value if isinstance(op, affine.StoreOp) else op.result
    return vector_box(op.memref, forms.of_map(op.subscripts), moved.type)
