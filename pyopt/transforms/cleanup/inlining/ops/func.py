"""`func.call`."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import cf, func
from pyopt.ir.definition import OpDef
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.cleanup.inlining.callee import Callee
from pyopt.transforms.cleanup.inlining.legality import INLINABLE


@INLINABLE.register(func.CALL)
def call(op: func.CallOp, callee: Callee) -> OpDef[Any]:
    if op.no_inline or "no_inline" in callee.function.attrs:
        raise NotApplicable("it is marked no_inline")
    return cf.BR
