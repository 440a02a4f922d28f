"""On terms, each integer op must mean just what it means on numbers, in both of z3's theories."""

from itertools import product
from math import inf

import pytest
from execution import parse

from pyopt.dialects.common.semantics import Poison, Undefined
from pyopt.execute.checker.symbolic.paths import Explorer
from pyopt.execute.checker.symbolic.solver import Solver, Unsettled
from pyopt.execute.interpreter import terms
from pyopt.execute.interpreter.cases import all_cases
from pyopt.execute.interpreter.rules import rules_of
from pyopt.execute.interpreter.values import scalar_range

BINARY = """addi subi muli divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui
    andi ori xori minsi maxsi minui maxui mulsi_extended mului_extended"""
OPS = [
    *[f"arith.{name} %a, %b : T" for name in BINARY.split()],
    *[f"arith.{name} %a, %b overflow<nsw, nuw> : T" for name in ("addi", "subi", "muli", "shli")],
    *[f"arith.{name} %a, %b exact : T" for name in ("divsi", "shrui")],
    *[f"arith.cmpi {predicate}, %a, %b : T" for predicate in ("ne", "sle", "ugt")],
    "arith.addui_extended %a, %b : T, i1",
    "arith.extui %a : T to i8",
    "math.absi %a : T",
]


def outcome(function, operands):
    """As (value, is poison, is undefined)."""
    try:
        return function(*operands), 0, 0
    except Poison:
        return None, 1, 0
    except Undefined:
        return None, 0, 1


@pytest.fixture(params=["integers first", "bit-vectors alone"])
def solver(request, monkeypatch):
    def give_up(terms):
        raise Unsettled

    solver = Solver(inf)
    if request.param == "bit-vectors alone":
        monkeypatch.setattr(solver.integers, "lower", give_up)
    return solver


@pytest.mark.parametrize("type", ["i1", "i3"])
@pytest.mark.parametrize("text", OPS)
def test_terms_agree_with_numbers(text, type, solver):
    source = f"func.func @f(%a: T, %b: T) {{ {text} return }}".replace("T", type)
    op = parse(source).walk()[2]
    low, high = scalar_range(op.operands[0].type)
    table = Explorer(solver).table
    unknowns = [table.variable(name, low, high) for name in "ab"[: len(op.operands)]]
    for rule in rules_of(op):
        cases = all_cases(table, lambda rule=rule: rule.function(*unknowns), {})
        mismatches = []
        for operands in product(range(low, high + 1), repeat=len(unknowns)):
            expected = outcome(rule.function, operands)
            is_here = terms.all_of([x == n for x, n in zip(unknowns, operands)])
            pairs = [(term, n) for term, n in zip(cases, expected) if n is not None]
            mismatches.append(is_here & terms.any_of([term != n for term, n in pairs]))
        assert solver.solve([terms.any_of(mismatches)]) is None


def test_a_model_satisfies_its_conditions(solver):
    table = Explorer(solver).table
    a, b = table.variable("a", -128, 127), table.variable("b", -128, 127)
    model = solver.solve([a // b == -5, a % b == -3, a ^ b == -19])
    x, y = model.value(a), model.value(b)
    assert (x // y, x % y, x ^ y) == (-5, -3, -19)
