"""Front and back peeling at i4, on every lower bound, upper bound and step."""

from itertools import product

import pytest
from execution import assert_same, parse, transformed

from pyopt.dialects import scf
from pyopt.execute import run

LOOP = """
func.func @f{name}({arguments}) -> i64 {{
  {constants}
  %start = arith.constant 1 : i64
  %radix = arith.constant 16 : i64
  %digits = scf.for {sign} %i = %lb to %ub step %step iter_args(%sofar = %start) -> i64 : i4 {{
    %digit = arith.extui %i : i4 to i64
    %shifted = arith.muli %sofar, %radix : i64
    %next = arith.addi %shifted, %digit : i64
    scf.yield %next : i64
  }}
  return %digits : i64
}}
"""
EVERY_I4 = range(-8, 8)

signs = pytest.mark.parametrize("sign", ["", "unsigned"])
ends = pytest.mark.parametrize("passes", ["--peel-loops", "--peel-loops=peel-front=true"])


def loop(sign, **constants):
    """It returns its induction variable's values as hex digits. Other bounds are arguments."""
    return LOOP.format(
        name="_".join(str(value % 16) for value in constants.values()),
        arguments=", ".join(f"%{n}: i4" for n in ("lb", "ub", "step") if n not in constants),
        constants=" ".join(f"%{n} = arith.constant {v} : i4" for n, v in constants.items()),
        sign=sign,
    )


def defined_loops(sign):
    """The bounds on which a loop is defined, with the values that it goes through."""
    numbers = range(16) if sign else EVERY_I4
    for lb, ub, step in product(numbers, numbers, range(1, numbers.stop)):
        values = range(lb, ub, step)
        if lb + len(values) * step in numbers:
            yield (lb, ub, step), values


@signs
def test_the_loop_visits_what_range_does(sign):
    module = parse(loop(sign))
    for bounds, values in defined_loops(sign):
        digits = int("1" + "".join(f"{value % 16:x}" for value in values), 16)
        assert run(module, None, *bounds) == [digits]


@signs
@ends
def test_unknown_bounds(sign, passes):
    source = loop(sign)
    peeled = transformed(source, passes)
    assert len(peeled.find(scf.ForOp)) == 2
    agreed = assert_same(parse(source), peeled, grid=[EVERY_I4] * 3)
    assert agreed == len(list(defined_loops(sign)))


@signs
@ends
def test_constant_step(sign, passes):
    source = "".join(loop(sign, step=step) for step in range(1, 16 if sign else 8))
    agreed = assert_same(parse(source), transformed(source, passes), grid=[EVERY_I4] * 2)
    assert agreed == len(list(defined_loops(sign)))


@signs
@ends
def test_constant_bounds(sign, passes):
    bounds = [bounds for bounds, _ in defined_loops(sign)]
    source = "".join(loop(sign, lb=lb, ub=ub, step=step) for lb, ub, step in bounds)
    assert assert_same(parse(source), transformed(source, passes), grid=[]) == len(bounds)
