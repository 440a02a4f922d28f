"""Simplification keeps the value of an affine expression, and ends; layouts give their strides."""

import re
import shutil
import subprocess
from random import Random

import pytest
from affine_programs import expression
from execution import parse, transformed

from pyopt.ir import layouts
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.types import DYNAMIC
from pyopt.syntax.lexer import Source
from pyopt.syntax.output import print_op
from pyopt.syntax.parser import Parser


def read(text):
    return Parser(Source(text)).attribute()


def as_map(expr):
    return f"affine_map<(d0, d1)[s0, s1] -> ({expr})>"


def random_expressions(count):
    random = Random(0)
    return [expression(random, ["d0", "d1"], ["s0", "s1"], 4, True) for _ in range(count)]


def python_value(expr, point):
    """An independent reading of the text: `x ceildiv y` is `x @ Up(y)`."""

    class Up:
        def __init__(self, divisor):
            self.divisor = divisor

        def __rmatmul__(self, dividend):
            return -(-dividend // self.divisor)

    code = expr.replace("mod", "%").replace("floordiv", "//")
    code = re.sub(r"ceildiv (\w+)", r"@ Up(\1)", code)
    return eval(code, {"Up": Up}, dict(zip(["d0", "d1", "s0", "s1"], point)))


TRAPS = [
    "(d0 + ((d0 floordiv s0) * s0 - 1))",
    "(((d0 - (d0 + 3)) floordiv 4) mod 4)",
    "((d0 - (d0 mod s0)) floordiv s0)",
    "(((((d0 * s0) floordiv 3) + ((d1 * s0) floordiv 3))) floordiv s0)",
    "(((d0 * s0) + (d0 mod s0)) + (d0 floordiv s0))",
]


def test_simplification_keeps_the_value():
    random = Random(1)
    for expr in TRAPS * 20 + random_expressions(1000):
        simple = simplify_map(read(as_map(expr)))
        for _ in range(4):
            point = [
                random.randint(-30, 30),
                random.randint(-30, 30),
                *random.sample(range(1, 9), 2),
            ]
            assert simple.evaluate(point) == [python_value(expr, point)], (expr, point)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ("(d0 + 4) * 2 - d0 + (d1 * 8 + 8) mod 4", "d0 + 8"),
        ("(d0 * 6 + d1 * 4) floordiv 8", "(d0 * 3 + d1 * 2) floordiv 4"),
        ("(d0 * s0 + s0 * s1) floordiv s0", "d0 + s1"),
        ("((d0 * s0) floordiv 3 + d1 * s0) floordiv s0", "d0 floordiv 3 + d1"),
        ("(s0 - s1 - (s0 - s1) mod 6) mod 6", "0"),
        ("s1 + d1 * s1 + s0 + d0 * s0 + d0", "d0 + d0 * s0 + s0 + d1 * s1 + s1"),
        ("d0 * 4611686018427387904 + d1 + d0 * 4611686018427387904", None),
    ],
)
def test_simplified_form(expr, expected):
    original = read(as_map(expr))
    simple = simplify_map(original)
    assert simple is (simplify_map(read(as_map(expected))) if expected else original)
    assert not expected or simple is not original


def test_a_sum_that_keeps_changing_order_settles():
    map = read(as_map("(d0 * 2) mod (s1 * 2) - (d0 floordiv 2 + d1) + d0 mod 6"))
    for _ in range(4):
        map = simplify_map(map)
    assert simplify_map(map) is map


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("passes", ["", "--canonicalize"])
def test_expressions_print_as_in_mlir(passes):
    applies = [
        f"""%{i} = affine.apply {as_map(expr)}(%i, %j)[%n, %m]
            "user.use"(%{i}) : (index) -> ()"""
        for i, expr in enumerate(random_expressions(300))
    ]
    source = f"""func.func @f(%n: index, %m: index) {{
        affine.parallel (%i, %j) = (%n, %n) to (%m, %m) {{ {" ".join(applies)} }}
        return
    }}"""
    command = ["mlir-opt-22", "--allow-unregistered-dialect", *passes.split()]
    theirs = subprocess.run(command, input=source, capture_output=True, text=True, timeout=60)
    assert print_op(transformed(source, passes)).strip() == theirs.stdout.strip()


@pytest.mark.parametrize("step", ["d0 + 1", "(d0 * 3 + 1) floordiv 2", "d0 mod 7 + d0 floordiv 3"])
def test_a_long_chain_of_applies_keeps_its_expressions_small(step):
    chain = [f"%{i + 1} = affine.apply affine_map<(d0) -> ({step})>(%{i})" for i in range(1500)]
    source = f"func.func @f(%0: index) -> index {{ {' '.join(chain)} return %1500 : index }}"
    before, after = parse(source), transformed(source, "--canonicalize=test-convergence")

    def value(module):
        number = -5
        for op in module.walk():
            if op.name == "affine.apply":
                assert op.map.results[0].size < 1000
                (number,) = op.map.evaluate([number])
        return number

    assert value(after) == value(before)
    assert len(after.walk()) < 750


@pytest.mark.parametrize(
    ("type", "expected", "contiguous_dims"),
    [
        ("memref<f32>", ((), 0), 0),
        ("memref<2x?x4xf32>", ((DYNAMIC, 4, 1), 0), 3),
        ("memref<2x3xf32, strided<[3, 1], offset: ?>>", ((3, 1), DYNAMIC), 2),
        ("memref<2x1x3xf32, strided<[8, 99, 1]>>", ((8, 99, 1), 0), 2),
        ("memref<2x3xf32, affine_map<(i, j)[s] -> (i * s + (j + 1) * 2)>>", ((DYNAMIC, 2), 2), 0),
        ("memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", None, 0),
        ("memref<8xf32, affine_map<(i) -> (i floordiv 2)>>", None, 0),
    ],
)
def test_strides(type, expected, contiguous_dims):
    assert layouts.strides_and_offset(read(type)) == expected
    assert layouts.contiguous_trailing_dims(read(type)) == contiguous_dims
