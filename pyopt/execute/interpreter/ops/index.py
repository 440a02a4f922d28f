"""Running the index ops that are not lane functions, and what is known of those that are."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import index
from pyopt.execute.interpreter.ops.arith import run_constant
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.rules import DETAILS, Rule
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef

RUN.register(index.CONSTANT, index.BOOL_CONSTANT)(run_constant)

_EXACT: Final[dict[OpDef[Any], Callable[[int, int], int]]] = {
    index.ADD: operator.add,
    index.SUB: operator.sub,
    index.MUL: operator.mul,
    index.SHL: operator.lshift,
}


@DETAILS.register(*_EXACT)
def may_wrap(op: Operation, rule: Rule) -> Rule:
    return rule._replace(exact=_EXACT[op.definition])
