"""Keeps IR valid when an operand turns out to be a constant that the op's verifier refuses.

    scf.if %never {                                 scf.if %never {
      scf.parallel ... step (%minus_four)    ->       %0 = ub.poison : index
    }                                                 scf.parallel ... step (%0)

Folding, inlining and unrolling all make such constants, in code that need not ever run.
"""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.dialects import known_op
from pyopt.ir.traits import VERIFIES_CONSTANTS
from pyopt.rewrite.rewriter import Rewriter


def poison_invalid_constants(ops: Iterable[Operation], rewriter: Rewriter) -> None:
    """Such an op is undefined if it runs, so any of its constants may become poison."""
    for op in ops:
        if VERIFIES_CONSTANTS in op.definition.traits and op.parent and not _is_valid(op):
            rewriter.before(op)
            operands = [
                operand
                if constant_int(operand) is None
                else rewriter.value(known_op("ub.poison"), result=operand.type)
                for operand in op.operands
            ]
            rewriter.set_operands(op, operands)


def _is_valid(op: Operation) -> bool:
    try:
        for check in op.definition.checks:
            check(op)
    except DiagnosticError:
        return False
    return True
