"""Vectorizes one op, or all statically shaped ops nested in another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import linalg, memref, tensor
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured.vectorization import movement
from pyopt.transforms.structured.vectorization.space import Options
from pyopt.transforms.structured.vectorization.structured import vectorize_structured

_VECTORIZERS: Final[dict[OpDef[Any], Callable[[Any, Rewriter, Options], None]]] = {
    **dict.fromkeys(linalg.STRUCTURED_OPS, vectorize_structured),
    linalg.PACK: movement.vectorize_pack,
    linalg.UNPACK: movement.vectorize_unpack,
    tensor.PAD: movement.vectorize_pad,
    tensor.INSERT_SLICE: movement.vectorize_insert_slice,
    memref.COPY: movement.vectorize_copy,
}


def can_vectorize(op: Operation) -> bool:
    return op.definition in _VECTORIZERS


def vectorize(op: Operation, rewriter: Rewriter, options: Options) -> None:
    _VECTORIZERS[op.definition](op, rewriter, options)


def vectorization_patterns(options: Options, refusals: dict[Operation, str]) -> PatternSet:
    """Pads are left to their own patterns. `refusals` collects why other ops were skipped."""

    def vectorize_static_op(op: Operation, b: Rewriter) -> PatternResult:
        try:
            vectorize(op, b, options)
        except NotApplicable as reason:
            refusals[op] = str(reason)
            return None
        return True

    patterns = PatternSet()
    patterns.add(*[kind for kind in _VECTORIZERS if kind is not tensor.PAD])(vectorize_static_op)
    return patterns
