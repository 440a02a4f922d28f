"""Running the little of the LLVM dialect that pyopt knows."""

from __future__ import annotations

from pyopt.dialects import llvm
from pyopt.execute.ops.ub import poison
from pyopt.execute.program import RUN

RUN.register(llvm.UNDEF)(poison)
