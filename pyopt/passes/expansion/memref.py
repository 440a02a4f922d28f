"""Passes that take views of memrefs apart."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion import fold_aliases
from pyopt.transforms.conversion.expansion.memref_ops import EXPAND_MEMREF_OPS
from pyopt.transforms.conversion.expansion.strided_metadata import EXPAND_METADATA


def expand_strided_metadata(op: Operation, context: Context) -> None:
    """Rewrite subviews and reshapes as arithmetic on offsets, sizes and strides."""
    rewrite_greedily(op, context, EXPAND_METADATA)


def expand_ops(op: Operation, context: Context) -> None:
    """Rewrite memref.reshape as memref.reinterpret_cast."""
    apply_conversion(op, context, EXPAND_MEMREF_OPS)


def fold_alias_ops(op: Operation, context: Context) -> None:
    """Make loads and stores through a subview or a reshape access its source."""
    fold_aliases.fold_alias_ops(op, context)
