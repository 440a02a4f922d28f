"""Passes that simplify."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.symbols import SYMBOL_TABLE
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import RegionSimplify, Strategy, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.cse import eliminate_common_subexpressions
from pyopt.transforms.cleanup.fold_once import fold_each_op
from pyopt.transforms.cleanup.symbol_dce import erase_dead_symbols


def canonicalize(
    op: Operation,
    context: Context,
    *,
    top_down: bool = True,
    region_simplify: RegionSimplify = "normal",
    max_iterations: int = 10,
    max_num_rewrites: int = -1,
    test_convergence: bool = False,
) -> None:
    """Fold, apply every op's patterns and remove dead code, until nothing changes.

    top-down: visit ops from the first to the last
    region-simplify: how far to simplify control flow
    max-iterations: the most sweeps over the IR, or -1 for no limit
    max-num-rewrites: the most rewrites in one sweep, or -1 for no limit
    test-convergence: fail if the last sweep still changed something
    """
    strategy = Strategy(top_down, region_simplify, max_iterations, max_num_rewrites)
    if not rewrite_greedily(op, context, None, strategy) and test_convergence:
        raise error(op.loc, f"canonicalization did not converge in {max_iterations} iterations")


def cse(op: Operation, context: Context) -> None:
    """Reuse the results of equal ops, and remove dead ones."""
    eliminate_common_subexpressions(op, Rewriter(context))


def symbol_dce(op: Operation, context: Context) -> None:
    """Remove the private functions and globals that nothing refers to."""
    if not op.has(SYMBOL_TABLE):
        raise op.error(" was scheduled to run under SymbolDCE, but does not define a symbol table")
    erase_dead_symbols(op)


def single_fold(op: Operation, context: Context, *, max_iterations: int = 1) -> None:
    """Fold each op once, without patterns.

    max-iterations: the most times to fold an op that changes in place
    """
    fold_each_op(op, max_iterations)
