"""Running the index ops that are not lane functions."""

from __future__ import annotations

from pyopt.dialects import index
from pyopt.execute.interpreter.ops.arith import run_constant
from pyopt.execute.interpreter.program import RUN

RUN.register(index.CONSTANT, index.BOOL_CONSTANT)(run_constant)
