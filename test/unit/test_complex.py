"""The formulas of the complex dialect, lowered, against Python's own complex numbers."""

import cmath
import struct
import subprocess
import sys
from itertools import product
from math import inf, isnan, nan
from pathlib import Path

import pytest
from execution import assert_preserved

import pyopt

UNARY = {
    **{name: getattr(cmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "tanh")},
    "neg": lambda z: -z,
    "conj": complex.conjugate,
    "expm1": lambda z: cmath.exp(z) - 1,
    "log1p": lambda z: cmath.log(z + 1),
    "rsqrt": lambda z: 1 / cmath.sqrt(z),
    "sign": lambda z: z / abs(z),
    "abs": abs,
    "angle": cmath.phase,
    "powi": lambda z: z**-3,
}
BINARY = {
    "add": complex.__add__,
    "sub": complex.__sub__,
    "mul": complex.__mul__,
    "div": complex.__truediv__,
    "pow": complex.__pow__,
    "atan2": lambda y, x: -1j * cmath.log((x + 1j * y) / cmath.sqrt(x * x + y * y)),
    "eq": complex.__eq__,
    "neq": complex.__ne__,
}
ORDINARY = [0.5 + 2j, -3 + 0.25j, -1.5 - 4j, 7 - 0.125j, 2 + 0j, -4 + 0j, 3j]


def source(name, flags=""):
    operands = {"powi": "%z, %n"}.get(name, "%z, %w" if name in BINARY else "%z")
    last = {
        **dict.fromkeys(["abs", "angle"], "complex.create %r, %zero : complex<f64>"),
        **dict.fromkeys(["eq", "neq"], "arith.select %r, %one, %none : complex<f64>"),
    }.get(name, "complex.bitcast %r : complex<f64> to complex<f64>")
    return f"""func.func @f(%a: f64, %b: f64, %c: f64, %d: f64) -> (f64, f64) {{
      %n = arith.constant -3 : i32
      %zero = arith.constant 0.0 : f64
      %one = complex.constant [1.0, 0.0] : complex<f64>
      %none = complex.constant [0.0, 0.0] : complex<f64>
      %z = complex.create %a, %b : complex<f64>
      %w = complex.create %c, %d : complex<f64>
      %r = complex.{name} {operands} {flags} : complex<f64>{", i32" * (name == "powi")}
      %whole = {last}
      %re = complex.re %whole : complex<f64>
      %im = complex.im %whole : complex<f64>
      return %re, %im : f64, f64
    }}"""


def lowered(name, options="", flags=""):
    module = pyopt.parse(source(name, flags))
    pyopt.run_pipeline(module, f"convert-complex-to-standard{{{options}}}")
    assert f"complex.{name} " not in pyopt.to_text(module)
    return module


def value(module, z, w=0j):
    return complex(*pyopt.run(module, "f", z.real, z.imag, w.real, w.imag))


@pytest.mark.parametrize("name", UNARY | BINARY)
def test_ordinary_operands(name):
    before, after = pyopt.parse(source(name)), lowered(name)
    for operands in product(ORDINARY, repeat=1 + (name in BINARY)):
        expected = pytest.approx(complex((UNARY | BINARY)[name](*operands)), rel=1e-12, abs=1e-14)
        assert value(before, *operands) == value(after, *operands) == expected, operands


@pytest.mark.parametrize(
    ("name", "operands", "expected"),
    [
        ("abs", [3e300 + 4e300j], 5e300),
        ("abs", [3e-310 + 4e-310j], 5e-310),
        ("abs", [0j], 0),
        ("abs", [complex(inf, -inf)], inf),
        ("div", [1e300 + 1e300j, 2e300 + 2e300j], 0.5),
        ("div", [1 - 1j, 0j], complex(inf, -inf)),
        ("div", [1 + 1j, complex(inf, inf)], 0),
        ("div", [complex(inf, nan), 1 + 1j], complex(inf, -inf)),
        ("sqrt", [complex(-4, -0.0)], -2j),
        ("sqrt", [1.5e308 + 1.5e308j], cmath.sqrt(1.5e308 + 1.5e308j)),
        ("sqrt", [5e-324j], cmath.sqrt(5e-324j)),
        ("sqrt", [0j], 0),
        ("sqrt", [complex(nan, inf)], complex(inf, inf)),
        ("exp", [710 + 1.5j], complex(cmath.exp(709 + 1.5j).real * cmath.e, inf)),
        ("exp", [complex(inf, 0)], inf),
        ("expm1", [1e-20 + 1e-20j], 1e-20 + 1e-20j),
        ("log1p", [1e-20 + 1e-20j], 1e-20 + 1e-20j),
        ("log", [0j], -inf),
        ("sin", [1e-20j], 1e-20j),
        ("sin", [1000j], complex(0, inf)),
        ("tanh", [-1000 + 1j], -1),
        ("sign", [0j], 0),
        ("pow", [0j, 0j], 1),
        ("pow", [0j, 2 + 0j], 0),
        ("pow", [complex(inf, 0), 2 + 0j], inf),
        ("neq", [complex(nan, 0), complex(nan, 0)], 1),
    ],
)
def test_extreme_operands(name, operands, expected):
    found, expected = value(lowered(name), *operands), complex(expected)
    assert [found.real, found.imag] == pytest.approx(
        [expected.real, expected.imag], rel=1e-12, abs=0
    )


def test_the_short_division_overflows():
    module = lowered("div", "complex-range=basic")
    assert value(module, 3 + 4j, 1 - 2j) == -1 + 2j
    assert isnan(value(module, 1e300 + 0j, 1e300 + 0j).real)


def test_a_promise_of_no_nan_does_not_reach_the_steps():
    assert value(lowered("abs", flags="fastmath<fast>"), 0j) == 0


# The interpreter and the checker

SCALE = """
func.func @scale(%m: memref<4xcomplex<f32>>, %k: complex<f32>) -> i64 {
  %table = arith.constant dense<[(1.0, 2.0), (0.5, -1.0)]> : tensor<2xcomplex<f32>>
  %c1 = arith.constant 1 : index
  %offset = tensor.extract %table[%c1] : tensor<2xcomplex<f32>>
  affine.for %i = 0 to 4 {
    %z = affine.load %m[%i] : memref<4xcomplex<f32>>
    %scaled = complex.div %z, %k : complex<f32>
    %sum = complex.add %scaled, %offset : complex<f32>
    affine.store %sum, %m[%i] : memref<4xcomplex<f32>>
  }
  %bits = complex.bitcast %offset : complex<f32> to i64
  return %bits : i64
}"""


def test_memory_and_constants():
    buffer = [0j, 2j, 4, -2 + 2j]
    (bits,) = pyopt.run(pyopt.parse(SCALE), "scale", buffer, 2j)
    assert buffer == [0.5 - 1j, 1.5 - 1j, 0.5 - 3j, 1.5]
    assert bits.to_bytes(8, "little", signed=True) == struct.pack("<ff", 0.5, -1.0)


def test_literals_are_read_and_printed():
    command = [Path(sys.executable).with_name("pyopt-run"), "-", "dense<(4.0, 0.0)>", "(2, -0.0)"]
    output = subprocess.check_output(command, input=SCALE, text=True)
    assert "%arg0 = dense<(2.500000e+00,-1.000000e+00)> : tensor<4xcomplex<f32>>" in output


@pytest.mark.parametrize("passes", ["--convert-complex-to-standard", "--canonicalize"])
def test_passes_keep_the_meaning(passes):
    assert_preserved(SCALE, passes, count=20)


def verdict(before, after):
    (found,) = pyopt.check(pyopt.parse(before), pyopt.parse(after), timeout=1)
    return found.kind


def test_the_checker_finds_a_wrong_sign_but_allows_another_formula():
    assert verdict(SCALE, SCALE.replace("complex.add", "complex.sub")) == "counterexample"
    short = pyopt.parse(SCALE)
    pyopt.run_pipeline(short, "convert-complex-to-standard{complex-range=basic}")
    assert verdict(SCALE, pyopt.to_text(short)) != "counterexample"
