"""Running the little of the LLVM dialect that pyopt knows."""

from __future__ import annotations

from pyopt.dialects import llvm
from pyopt.execute.interpreter.ops.ub import undefined
from pyopt.execute.interpreter.program import RUN

RUN.register(llvm.UNDEF)(undefined)
