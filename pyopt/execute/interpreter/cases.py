"""Runs a lane function on terms, down every branch at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pyopt.dialects.common.semantics import Poison, Undefined
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.terms import Int, Table, Term, choose


class Cases(NamedTuple):
    value: Int | None  # None if no case has one
    is_poison: Int = False
    is_undefined: Int = False


class Fork(Exception):
    """The truth of a term is asked for, and it may go either way."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


def all_cases(table: Table, compute: Callable[[], Int], taken: dict[Term, bool]) -> Cases:
    """Runs every branch of a small pure function, and joins the results into one term.

    That lets `dialects.semantics` run on terms as it is written, without splitting the path.
    """

    def decide(condition: Term) -> bool:
        if condition not in taken:
            raise Fork(condition)
        return taken[condition]

    outer, table.decide, table.limits = table.decide, decide, _limits(taken)
    try:
        return Cases(compute())
    except Poison:
        return Cases(None, is_poison=True)
    except Undefined:
        return Cases(None, is_undefined=True)
    except Fork as fork:
        condition = fork.condition
    finally:
        table.decide, table.limits = outer, {}
    a, b = (all_cases(table, compute, {**taken, condition: answer}) for answer in (True, False))
    if a.value is None or b.value is None:
        value = b.value if a.value is None else a.value
    else:
        value = choose(condition, a.value, b.value)
    is_poison = choose(condition, a.is_poison, b.is_poison)
    return Cases(value, is_poison, choose(condition, a.is_undefined, b.is_undefined))


def _limits(taken: dict[Term, bool]) -> dict[Term, int]:
    tests = [test.operands for test, answer in taken.items() if answer and test.kind == t.LESS]
    return {x: limit for x, limit in tests if isinstance(x, Term) and isinstance(limit, int)}
