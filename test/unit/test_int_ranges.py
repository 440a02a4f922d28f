"""A range holds every value that its op can give."""

from itertools import product
from random import Random

import pytest
from execution import assert_preserved, parse, transformed

from pyopt.analysis.ranges import IntRange, RangeAnalysis, arithmetic
from pyopt.dialects.common.semantics import NoValue, integers
from pyopt.ir.twos_complement import to_unsigned
from pyopt.syntax.output import print_op

WIDTH = 4
UNARY = [integers.count_ones, integers.count_leading_zeros, integers.count_trailing_zeros]


def holds(range, number):
    unsigned = to_unsigned(number, range.width)
    return range.smin <= number <= range.smax and range.umin <= unsigned <= range.umax


def random_operands(count, rounds=250):
    """Ranges, and all the tuples of values in them."""
    random, numbers = Random(0), range(-8, 8)
    for _ in range(rounds):
        ranges = []
        for _ in range(count):
            a, b = [IntRange.exactly(random.choice(numbers), WIDTH) for _ in range(2)]
            either = a.union(b)
            signed = IntRange.signed(either.smin, either.smax, WIDTH)
            unsigned = IntRange.unsigned(either.umin, either.umax, WIDTH)
            ranges.append(random.choice([a, either, signed, unsigned]))
        yield ranges, product(*[[n for n in numbers if holds(r, n)] for r in ranges])


def assert_holds_all(count, function, infer):
    informative = 0
    for ranges, points in random_operands(count):
        result = infer(ranges)
        informative += result != IntRange.full(result.width)
        for point in points:
            try:
                number = function(*point)
            except NoValue:
                continue
            assert holds(result, number), (ranges, point, result)
    assert informative


def name_of(value):
    return getattr(value, "__name__", None)


@pytest.mark.parametrize("function", arithmetic.PLAIN, ids=name_of)
def test_plain_functions(function):
    assert_holds_all(
        1 if function in UNARY else 2,
        lambda *point: function(*point, WIDTH),
        lambda ranges: arithmetic.range_of(function, ranges, WIDTH),
    )


@pytest.mark.parametrize("flags", range(4))
@pytest.mark.parametrize("function", arithmetic.WRAPPING, ids=name_of)
def test_wrapping_functions(function, flags):
    assert_holds_all(
        2,
        lambda a, b: function(a, b, WIDTH, flags),
        lambda ranges: arithmetic.range_of(function, ranges, WIDTH, flags),
    )


@pytest.mark.parametrize("function", arithmetic.CASTS, ids=name_of)
@pytest.mark.parametrize("width", [1, 2, 3, 4, 6])
def test_casts(function, width):
    assert_holds_all(
        1,
        lambda a: function(a, WIDTH, width),
        lambda ranges: arithmetic.range_of(function, ranges, width),
    )


@pytest.mark.parametrize("predicate", integers.COMPARISONS)
def test_comparisons(predicate):
    assert_holds_all(
        2,
        lambda a, b: -integers.COMPARISONS[predicate](a, b, WIDTH),
        lambda ranges: arithmetic.compare(predicate, *ranges),
    )


def between(name, low, high):
    bounds = f"smin = {low} : index, smax = {high} : index, umin = 0 : index, umax = -1 : index"
    return f"{name} = test.with_bounds {{{bounds}}} : index"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("affine.apply affine_map<(d0) -> (d0 mod 8)>(%a)", (0, 7)),
        ("affine.apply affine_map<(d0) -> (d0 mod 5 * -2 + 1)>(%a)", (-7, -1)),
        ("affine.apply affine_map<(d0) -> (d0 ceildiv 4)>(%a)", (2, 3)),
        ("affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%b)[%a]", (-1, 0)),
        ("affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%b)[%a]", (0, 8)),
        ("affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%b)[%a]", (-27, 18)),
        ("affine.min affine_map<(d0, d1) -> (d0, d1 + 8)>(%a, %b)", (5, 9)),
        ("affine.max affine_map<(d0, d1) -> (d0, d1 + 8)>(%a, %b)", (6, 10)),
        ("memref.dim %m, %c1 : memref<?x4xf32>", (4, 4)),
        ("memref.dim %m, %b : memref<?x4xf32>", (0, 2**63 - 1)),
        ("gpu.thread_id x upper_bound 32", (0, 31)),
        ("index.add %a, %b", (3, 11)),
        ("index.shl %a, %c30", (-(2**31), 9 << 30)),  # it wraps where index has 32 bits
    ],
)
def test_range_of_an_op(text, expected):
    module = parse(f"""func.func @f(%m: memref<?x4xf32>) -> index {{
      %c1 = arith.constant 1 : index
      %c30 = arith.constant 30 : index
      {between("%a", 6, 9)}
      {between("%b", -3, 2)}
      %r = {text}
      return %r : index
    }}""")
    returned = module.walk()[-1].operands[0]
    assert RangeAnalysis(module).run()[returned].ends(is_signed=True) == expected


def test_bounds_are_reflected_through_vectors():
    source = """func.func @f() -> vector<4xindex> {
      %step = vector.step : vector<4xindex>
      %offsets = arith.constant dense<[10, 30, 20, 10]> : vector<4xindex>
      %sum = arith.addi %step, %offsets : vector<4xindex>
      %r = test.reflect_bounds %sum : vector<4xindex>
      return %r : vector<4xindex>
    }"""
    text = print_op(transformed(source, "--int-range-optimizations"))
    assert "smax = 33 : index, smin = 10 : index" in text


@pytest.mark.parametrize(("kind", "is_settled"), [("", True), ("unsigned", False)])
def test_induction_variable_of_any_upper_bound(kind, is_settled):
    source = f"""func.func @f(%n: i8, %step: i8) -> i8 {{
      %c0 = arith.constant 0 : i8
      %r = scf.for {kind} %i = %c0 to %n step %step iter_args(%sum = %c0) -> i8 : i8 {{
        %negative = arith.cmpi slt, %i, %c0 : i8
        %one = arith.extui %negative : i1 to i8
        %next = arith.addi %sum, %one : i8
        scf.yield %next : i8
      }}
      return %r : i8
    }}"""
    text = assert_preserved(source, "--int-range-optimizations", changes=is_settled, count=100)
    assert ("arith.cmpi" not in text) == is_settled


def test_remainder_goes_only_where_it_changes_nothing():
    source = """func.func @f(%x: i8) -> (i8, i8) {
      %c7 = arith.constant 7 : i8
      %c8 = arith.constant 8 : i8
      %low = arith.andi %x, %c7 : i8
      %idle = arith.remsi %low, %c8 : i8
      %needed = arith.remui %low, %c7 : i8
      return %idle, %needed : i8, i8
    }"""
    text = assert_preserved(source, "--int-range-optimizations", count=20)
    assert "remsi" not in text and "remui" in text
