"""The usual sequences of the transforms in this package."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyopt.dialects import bufferization, func, memref
from pyopt.dialects.common.functions import entries_of
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.types import MemRefType, Type
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import Strategy, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.deallocation.lifetimes import shorten_lifetimes
from pyopt.transforms.bufferization.deallocation.lower import (
    convert_bufferization_to_memref,
    lower_deallocations,
)
from pyopt.transforms.bufferization.deallocation.owners import MANUAL
from pyopt.transforms.bufferization.deallocation.ownership import insert_deallocations
from pyopt.transforms.bufferization.deallocation.realloc import expand_reallocs
from pyopt.transforms.bufferization.deallocation.simplify import simplify_deallocations
from pyopt.transforms.bufferization.decompose import decompose_unbufferizable
from pyopt.transforms.bufferization.empty_tensors import eliminate_empty_tensors
from pyopt.transforms.bufferization.function_results import drop_equivalent_results
from pyopt.transforms.bufferization.functions import as_dictionaries
from pyopt.transforms.bufferization.hoisting import hoist_buffers_from_loops
from pyopt.transforms.bufferization.interface import has_tensor_semantics
from pyopt.transforms.bufferization.one_shot import one_shot_bufferize
from pyopt.transforms.bufferization.options import Options
from pyopt.transforms.cleanup.cse import eliminate_common_subexpressions

_ALLOCATING = (memref.AllocOp, bufferization.CloneOp, func.CallIndirectOp)
_TEMPORARY = StringAttr.get("temporary")  # tells our marks from those of the user
_FOR_NATIVE_CODE = Options(
    allow_return_allocs_from_loops=True,
    bufferize_function_boundaries=True,
    function_boundary_type_conversion="identity-layout-map",
    isolate_public_functions=True,
)


def bufferize_module(module: Operation, context: Context) -> None:
    """Leave no tensor and no op of the bufferization dialect, and free every temporary buffer.

    Tensors in a function's type become memrefs of the identity layout. A public function writes
    to no argument that was a tensor, unless that is marked `bufferization.writable`, and each
    result that was one is a new buffer for the caller to free. Memrefs that the input
    allocates itself are not freed.
    """
    if any(map(has_tensor_semantics, module.walk())):
        decompose_unbufferizable(module, context)
        eliminate_common_subexpressions(module, Rewriter(context))  # so that equal slices match
        eliminate_empty_tensors(module, context)
        with _own_memrefs_left_alone(module):
            one_shot_bufferize(module, _FOR_NATIVE_CODE, context)
            # A slice is copied onto itself until the loops' buffers and the views are merged.
            _canonicalize(module, context)
            drop_equivalent_results(module, context)
            eliminate_common_subexpressions(module, Rewriter(context))
            _canonicalize(module, context)
            hoist_buffers_from_loops(module, context)
            _deallocate(module, context)
            shorten_lifetimes(module, context)
    convert_bufferization_to_memref(module, context)


def deallocate_buffers(root: Operation, context: Context, flag_all_private: bool) -> None:
    """MLIR's `buffer-deallocation-pipeline`."""
    expand_reallocs(root, context, emit_deallocs=False)
    _canonicalize(root, context)
    _deallocate(root, context, flag_all_private)


def _deallocate(root: Operation, context: Context, flag_all_private: bool = False) -> None:
    insert_deallocations(root, context, flag_all_private)
    _canonicalize(root, context)
    simplify_deallocations(root, context)
    lower_deallocations(root, context)
    eliminate_common_subexpressions(root, Rewriter(context))
    _canonicalize(root, context)


def _canonicalize(root: Operation, context: Context) -> None:
    rewrite_greedily(root, context, None, Strategy(top_down=True, region_simplify="normal"))


@contextmanager
def _own_memrefs_left_alone(module: Operation) -> Iterator[None]:
    """Mark the allocations and the memref results that are there now as the program's to free."""
    _set_marks(module, is_marked=True)
    try:
        yield
    finally:
        _set_marks(module, is_marked=False)


def _set_marks(module: Operation, is_marked: bool) -> None:
    def mark(given: Attribute | None, types: Sequence[Type]) -> Attribute | None:
        if given not in (None, _TEMPORARY):
            return given
        return _TEMPORARY if is_marked and any(isinstance(t, MemRefType) for t in types) else None

    for op in module.walk():
        if isinstance(op, _ALLOCATING) or MANUAL in op.attrs:
            op.set_attr(MANUAL, mark(op.attrs.get(MANUAL), op.result_types))
        elif isinstance(op, func.FuncOp):
            types = op.function_type.results
            attrs = [dict(entries) for entries in entries_of(op.res_attrs, len(types))]
            for entries, type in zip(attrs, types):
                if attr := mark(entries.pop(MANUAL, None), [type]):
                    entries[MANUAL] = attr
            op.set_attr("res_attrs", as_dictionaries(attrs))
