"""Runs the affine transforms' output beside their input, on empty, reversed and extreme bounds."""

import pytest
from affine_programs import MEMREF, nests
from execution import assert_preserved, parse, transformed

from pyopt.rewrite.context import NO_ALIAS, NO_OVERFLOW
from pyopt.syntax.output import print_op

MIN, MAX = -(2**63), 2**63 - 1
EDGES = [MIN, MIN + 1, MIN + 6, -7, -1, 0, 2, 5, 11, MAX - 13, MAX - 1, MAX]
AFFINE_LICM = "--affine-loop-invariant-code-motion"


def loop(bounds, body="", value="%i"):
    """Folds `value` into a hash that tells every order of iterations from the others."""
    return f"""func.func @f(%n: index, %m: index, %a: {MEMREF}, %b: {MEMREF}) -> index {{
      %seed = arith.constant 31 : index
      %r = affine.for %i = {bounds} iter_args(%hash = %seed) -> index {{
        {body}
        %scaled = arith.muli %hash, %seed : index
        %next = arith.addi %scaled, {value} : index
        affine.yield %next : index
      }}
      return %r : index
    }}"""


def check(source, passes, assume=(), changes=True):
    return assert_preserved(source, passes, assume, changes=changes, grid=[EDGES, EDGES])


def is_declined(source, passes):
    return print_op(transformed(source, passes)) == print_op(parse(source))


@pytest.mark.parametrize(
    "passes",
    [
        "--canonicalize=test-convergence",
        "--lower-affine",
        "--loop-invariant-code-motion",
        AFFINE_LICM,
        "--affine-loop-unroll=unroll-factor=3",
        "--affine-loop-unroll='unroll-factor=2 unroll-num-reps=2' --canonicalize",
        "--affine-loop-unroll='unroll-factor=-1 unroll-full-threshold=5'",
        "--affine-loop-normalize=promote-single-iter --affine-loop-coalescing",
    ],
)
def test_random_nests(passes):
    assert_preserved(nests(range(25)), passes, grid=[[MIN, -3, 0, 6, MAX], [-2, 1, 3]])


@pytest.mark.parametrize(
    ("bounds", "factor"),
    [
        ("0 to %n", 4),
        ("0 to %n step 3", 5),
        ("5 to %n", 3),
        ("%m to %n step 2", 4),
        (f"%m to %n step {2**60}", 2),
        ("0 to affine_map<(d0) -> (d0 * 6)>(%n) step 2", 3),
        ("%n to affine_map<(d0) -> (d0 + 7)>(%n)", 3),
        (f"{MIN} to {2**62} step {2**60}", 5),
    ],
)
@pytest.mark.parametrize("then", ["", "--lower-affine", "--canonicalize --lower-affine"])
def test_unrolling(bounds, factor, then):
    text = check(loop(bounds), f"--affine-loop-unroll=unroll-factor={factor} {then}")
    assert text.count("arith.addi") >= factor


@pytest.mark.parametrize(
    ("bounds", "factor"),
    [
        ("%m to %n", 3),
        (f"{MIN} to {2**62} step {2**62}", 2),
        ("0 to 1000000", -1),
        ("0 to %n step 0", 2),
        ("9 to 3", 2),
    ],
)
def test_unrolling_declines(bounds, factor):
    assert is_declined(loop(bounds), f"--affine-loop-unroll=unroll-factor={factor}")


def test_unrolling_carries_swapped_values():
    source = """func.func @f(%n: index, %m: index) -> (index, index, index) {
      %r:3 = affine.for %i = 0 to %n iter_args(%x = %n, %y = %m, %z = %m) -> (index, index, index) {
        %sum = arith.addi %x, %z : index
        affine.yield %y, %sum, %i : index, index, index
      }
      return %r#0, %r#1, %r#2 : index, index, index
    }"""
    check(source, "--affine-loop-unroll")


@pytest.mark.parametrize(
    "bounds",
    [
        "0 to %n step 4",
        "2 to %n step 32",
        "3 to min affine_map<(d0, d1) -> (d0, d1, 9)>(%n, %m)",
        "%n to affine_map<(d0) -> (d0 + 7)>(%n) step 2",
        "9 to 3 step 2",
    ],
)
@pytest.mark.parametrize("then", ["", "--canonicalize --lower-affine"])
def test_normalizing(bounds, then):
    check(loop(bounds), f"--affine-loop-normalize {then}")


@pytest.mark.parametrize("bounds", ["%m to 10 step 4", f"{MIN} to {2**62} step {2**61}"])
def test_normalizing_declines_a_span_that_may_overflow(bounds):
    assert is_declined(loop(bounds), "--affine-loop-normalize")


def test_normalizing_trusts_the_user_on_overflow():
    source, small = loop("%m to %n step 3"), range(-5, 9)
    assert_preserved(source, "--affine-loop-normalize", [NO_OVERFLOW], grid=[small, small])


@pytest.mark.parametrize("passes", ["--affine-loop-normalize", "--lower-affine"])
def test_parallel_loop(passes):
    source = """func.func @f(%n: index, %m: index) -> (i64, i64) {
      %r:2 = affine.parallel (%i, %j) = (1, -2) to (%n, min(3, 9)) step (3, 2)
          reduce ("addi", "andi") -> (i64, i64) {
        %x = affine.apply affine_map<(d0, d1) -> (d0 * 16 + d1)>(%i, %j)
        %y = arith.index_cast %x : index to i64
        affine.yield %y, %y : i64, i64
      }
      return %r#0, %r#1 : i64, i64
    }"""
    check(source, passes)


def nest(outer, inner):
    return f"""func.func @f(%n: index, %m: index) -> index {{
      %seed = arith.constant 31 : index
      %r = affine.for %i = 0 to {outer} iter_args(%x = %seed) -> index {{
        %s = affine.for %j = 0 to {inner} iter_args(%y = %x) -> index {{
          %t = affine.for %k = 0 to 2 iter_args(%hash = %y) -> index {{
            %point = affine.apply affine_map<(i, j, k) -> (i * 100 + j * 10 + k)>(%i, %j, %k)
            %scaled = arith.muli %hash, %seed : index
            %next = arith.addi %scaled, %point : index
            affine.yield %next : index
          }}
          affine.yield %t : index
        }}
        affine.yield %s : index
      }}
      return %r : index
    }}"""


CLIPPED = "min affine_map<(d0) -> (d0, 4)>"


@pytest.mark.parametrize(
    ("outer", "inner", "loops_left"),
    [
        ("3", "1", 1),
        ("-2", "-3", 3),
        ("3", "0", 3),
        (f"{CLIPPED}(%n)", f"{CLIPPED}(%m)", 1),
        ("%n", "3", 2),
        ("4", "affine_map<(d0) -> (d0)>(%i)", 3),
    ],
)
def test_coalescing(outer, inner, loops_left):
    text = check(nest(outer, inner), "--affine-loop-coalescing", changes=loops_left < 3)
    assert text.count("affine.for") == loops_left


def test_coalescing_declines_a_product_that_overflows():
    module = transformed(nest(2**32, 2**32), "--affine-loop-coalescing")
    assert print_op(module).count("affine.for") == 2


LOAD = f"%v = affine.load %a[0] : {MEMREF}"
COPY = f"{LOAD} affine.store %hash, %b[0] : {MEMREF}"
STORE = f"%v = arith.addi %n, %m : index affine.store %v, %a[1] : {MEMREF}"
MODULO = "%v = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%m, %n]"


@pytest.mark.parametrize(
    ("passes", "bounds", "body", "assume", "op", "moves"),
    [
        (AFFINE_LICM, "0 to 3", LOAD, [], "affine.load", True),
        (AFFINE_LICM, "0 to %n", LOAD, [], "affine.load", False),
        (AFFINE_LICM, "0 to 3", COPY, [], "affine.load", False),
        (AFFINE_LICM, "0 to 3", COPY, [NO_ALIAS], "affine.load", True),
        (AFFINE_LICM, "0 to 3", STORE, [], "affine.store", True),
        (AFFINE_LICM, "3 to 3", STORE, [], "affine.store", False),
        (
            AFFINE_LICM,
            "0 to 3",
            f"%w = affine.load %b[1] : {MEMREF} {STORE}",
            [],
            "affine.store",
            False,
        ),
        (AFFINE_LICM, "0 to 3", MODULO, [], "affine.apply", True),
        (AFFINE_LICM, "0 to %n", MODULO, [], "affine.apply", False),
        ("--loop-invariant-code-motion", "0 to %n", MODULO, [], "affine.apply", False),
        ("--loop-invariant-code-motion", "0 to %n", STORE, [], "arith.addi", True),
        ("--loop-invariant-code-motion", "0 to 3", LOAD, [], "affine.load", False),
    ],
)
def test_code_motion(passes, bounds, body, assume, op, moves):
    text = check(loop(bounds, body, "%v"), passes, assume, changes=moves)
    assert (text.index(op) < text.index("affine.for")) == moves


@pytest.mark.parametrize("operator", ["floordiv", "ceildiv", "mod"])
@pytest.mark.parametrize("divisor", ["s0", "3"])
def test_lowered_division(operator, divisor):
    source = f"""func.func @f(%n: index, %m: index) -> index {{
      %r = affine.apply affine_map<(d0)[s0] -> (d0 {operator} {divisor})>(%n)[%m]
      return %r : index
    }}"""
    assert "affine" not in check(source, "--lower-affine")


@pytest.mark.parametrize(
    "digits",
    [
        "%d:3 = affine.delinearize_index %n into (%m, 3) : index, index, index",
        "%d:3 = affine.delinearize_index %n into (2, 5, %m) : index, index, index",
        "%d:3 = affine.delinearize_index %n into (4611686018427387905, 1) : index, index, index",
    ],
)
@pytest.mark.parametrize(
    "joined", ["[%d#2, %d#0, %d#1] by (7, %m)", "disjoint [%d#1, %d#2] by (9)"]
)
def test_lowered_digits(digits, joined):
    source = f"""func.func @f(%n: index, %m: index) -> (index, index, index, index) {{
      {digits}
      %r = affine.linearize_index {joined} : index
      return %d#0, %d#1, %d#2, %r : index, index, index, index
    }}"""
    assert "affine" not in check(source, "--lower-affine")


@pytest.mark.parametrize(
    ("bounds", "assume", "is_flagged"),
    [("0 to 9", [], True), ("%m to %n", [], False), ("%m to %n", [NO_OVERFLOW], True)],
)
def test_a_lowered_product_is_flagged_if_it_cannot_wrap(bounds, assume, is_flagged):
    source = loop(bounds, "%v = affine.apply affine_map<(d0) -> (d0 * 8)>(%i)", "%v")
    assert check(source, "--lower-affine", assume).count("overflow<nsw>") == is_flagged
