"""Ops that make a value from nothing, `vector.step` and `vector.vscale`."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Result
from pyopt.ir.types import VectorType


class StepOp(Operation):
    """`[0, 1, 2, ...]`"""

    result = Result(c.shaped(VectorType, "vector", c.INDEX, lambda t: t.rank == 1, " of ranks 1"))


class VectorScaleOp(Operation):
    """The factor, at least 1, by which the machine multiplies each scalable dimension."""

    result = Result(c.INDEX)


STEP = define("vector.step", StepOp, "attr-dict `:` type($result)", traits.TOTAL)
VSCALE = define("vector.vscale", VectorScaleOp, "attr-dict", traits.TOTAL, traits.Named("vscale"))
