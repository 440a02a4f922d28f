"""The one op of MLIR's test dialect that other tests rely on: a constant of any type."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Result


class ConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result()


CONSTANT = define("test.constant", ConstantOp, "", traits.CONSTANT)
