"""Canonicalization patterns of the GPU dialect."""

from __future__ import annotations

from pyopt.dialects.gpu import BARRIER
from pyopt.ir.core import Operation
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@BARRIER.pattern
def merge_barriers(op: Operation, rewriter: Rewriter) -> PatternResult:
    """barrier; barrier -> barrier"""
    return [] if op.next is not None and op.next.definition is BARRIER else None
