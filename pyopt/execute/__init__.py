"""Runs IR, and checks that a rewrite kept its meaning.

    run(module, "sum", 0, 10, [1, 2, 3])        the results of a function
    for verdict in check(before, after): ...    a verdict for each function

One `Machine` evaluates every op, in either of two domains: `inputs.Concrete` holds numbers, and
`symbolic.Symbolic` holds terms. What each op does is written once, in `ops/`.
"""

from pyopt.execute.checker.pairs import check
from pyopt.execute.checker.strategy import Effort
from pyopt.execute.checker.verdicts import Verdict
from pyopt.execute.interpreter.api import run

__all__ = ["Effort", "Verdict", "check", "run"]
