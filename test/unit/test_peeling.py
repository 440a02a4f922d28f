"""Runs peeled loops beside the originals, on empty, reversed, unsigned and extreme bounds."""

import pytest
from execution import assert_preserved, transformed

from pyopt.syntax.output import print_op

BACK, FRONT = "--peel-loops", "--peel-loops=peel-front"
MIN, MAX = -(2**63), 2**63 - 1
EDGES = [MIN, MIN + 2, -5, 0, 3, 10, MAX - 9, MAX - 1, MAX]
STEPS = [1, 3, 4, 2**62 + 1, MAX]

each_end = pytest.mark.parametrize("passes", [BACK, FRONT])
each_sign = pytest.mark.parametrize("sign", ["", "unsigned"])


def observed_loop(type, sign, lower="%a", upper="%b", step="%c"):
    """`@f` shows each counter to the outside, and counts them. A number is a constant bound."""
    bounds = {"%lower": lower, "%upper": upper, "%step": step}
    constants = [
        f"{name} = arith.constant {bound} : {type}"
        for name, bound in bounds.items()
        if isinstance(bound, int)
    ]
    lower, upper, step = [n if isinstance(bound, int) else bound for n, bound in bounds.items()]
    return f"""
    func.func @f(%a: {type}, %b: {type}, %c: {type}) -> i64 {{
      {" ".join(constants)}
      %one = arith.constant 1 : i64
      %count = scf.for {sign} %i = {lower} to {upper} step {step}
          iter_args(%so_far = %one) -> i64 : {type} {{
        "outside.observe"(%i, {upper}) : ({type}, {type}) -> ()
        %more = arith.addi %so_far, %one : i64
        scf.yield %more : i64
      }}
      return %count : i64
    }}"""


@each_end
@each_sign
def test_every_three_bit_loop(passes, sign):
    assert_preserved(observed_loop("i3", sign), passes, grid=[range(8)] * 3)


def test_one_bit_loop():
    assert_preserved(observed_loop("i1", "unsigned"), BACK, grid=[range(2)] * 3)


@each_end
@each_sign
@pytest.mark.parametrize("cleanup", ["", "--canonicalize --cse"])
def test_index_loop_at_its_limits(passes, sign, cleanup):
    source = observed_loop("index", sign)
    assert_preserved(source, f"{passes} {cleanup}", grid=[EDGES, EDGES, STEPS])


@each_end
@each_sign
@pytest.mark.parametrize("constant", [-8, -3, 0, 5, 7])
@pytest.mark.parametrize("which", ["lower", "upper"])
def test_constant_bound_and_step(passes, sign, constant, which):
    source = observed_loop("i4", sign, step=3, **{which: constant})
    everything = range(16)
    grid = [[0], everything, [0]] if which == "lower" else [everything, [0], [0]]
    assert_preserved(source, f"{passes} --canonicalize", changes=False, grid=grid)


@each_sign
@pytest.mark.parametrize(
    "bounds", [{}, {"lower": 0, "step": 4}, {"lower": 1, "upper": 11, "step": 4}]
)
def test_peeling_twice_changes_nothing_more(sign, bounds):
    source = observed_loop("index", sign, **bounds)
    once, twice = (print_op(transformed(source, p)) for p in (BACK, f"{BACK} {BACK}"))
    assert once.count("scf.for") == 2
    assert once == twice


@each_sign
def test_minimum_and_maximum_keep_their_values(sign):
    source = f"""
    func.func @f(%lower: index, %upper: index, %step: index) {{
      scf.for {sign} %i = %lower to %upper step %step {{
        %size = affine.min affine_map<(i)[u, s] -> (s, u - i)>(%i)[%upper, %step]
        %back = affine.max affine_map<(i)[u, s] -> (-s, i - u)>(%i)[%upper, %step]
        %near = affine.min affine_map<(i)[u, s] -> (s + 1, u - i)>(%i)[%upper, %step]
        "outside.observe"(%size, %back, %near) : (index, index, index) -> ()
      }}
      return
    }}"""
    text = assert_preserved(source, BACK, grid=[EDGES, EDGES, STEPS])
    assert text.count("affine.m") == (6 if sign else 1)


@pytest.mark.parametrize(
    ("passes", "loops"), [(BACK, 5), (f"{BACK}=skip-partial=false", 6), (FRONT, 6)]
)
def test_triangular_nest(passes, loops):
    source = """
    func.func @f(%lower: i4, %upper: i4, %step: i4) {
      scf.for %i = %lower to %upper step %step : i4 {
        scf.for %j = %i to %upper step %step : i4 {
          "outside.observe"(%i, %j) : (i4, i4) -> ()
        }
      }
      return
    }"""
    text = assert_preserved(source, passes, grid=[range(-8, 8, 3), range(-8, 8), [1, 2, 3]])
    assert text.count("scf.for") == loops


def test_no_overflow_says_nothing_of_the_sum_that_peeling_adds():
    source = observed_loop("index", "", step=4)
    text = assert_preserved(source, FRONT, ["no-overflow"], grid=[EDGES, EDGES, [0]])
    assert "arith.select" in text  # without it an empty loop would run too long to compare
