"""The lowerings to the llvm dialect: beside mlir-opt's, mixed with them, and executed."""

import re
import shutil
import subprocess
from array import array
from collections import Counter
from pathlib import Path

import pytest
from execution import parse, transformed
from native_execution import GENERATORS, assert_native_agrees, fuzz_natively

import pyopt
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.output import print_op

INPUTS = Path(__file__).parent / "Inputs" / "to_llvm"
needs_mlir = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")


def mlir_opt(text, passes):
    command = ["mlir-opt-22", "--split-input-file", *passes.split()]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def ops_in(text):
    """The lines, without value names, and without the constants that the two tools type apart."""
    lines = [re.sub(r"%\w+", "%", line.strip()) for line in text.splitlines()]
    return Counter(
        line for line in lines if line and not re.search(r"constant|conversion_cast", line)
    )


@needs_mlir
@pytest.mark.parametrize(
    ("file", "passes"),
    [
        ("scalars", "--convert-to-llvm"),
        (
            "scalars",
            "--convert-arith-to-llvm=index-bitwidth=32 --convert-cf-to-llvm=index-bitwidth=32",
        ),
        ("memrefs", "--convert-to-llvm"),
        ("memrefs", "--finalize-memref-to-llvm=use-aligned-alloc"),
        ("vectors", "--convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"),
    ],
)
def test_the_ops_are_mlir_opts(file, passes):
    text = (INPUTS / f"{file}.mlir").read_text()
    for ours, theirs in zip(
        text.split("// -----"), mlir_opt(text, passes).split("// -----"), strict=True
    ):
        assert ops_in(print_op(transformed(ours, passes))) == ops_in(theirs)


MIXED = """
func.func private @last(%m: memref<*xi64>) -> (i64, memref<*xi64>) {
  %ranked = memref.cast %m : memref<*xi64> to memref<?x?xi64>
  %c1 = index.constant 1
  %x = memref.load %ranked[%c1, %c1] : memref<?x?xi64>
  return %x, %m : i64, memref<*xi64>
}
func.func @main() -> i64 {
  %m = memref.alloc() {alignment = 64} : memref<2x4xi64>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %row = arith.constant dense<[5, -7, 11, 13]> : vector<4xi64>
  vector.store %row, %m[%c1, %c0] : memref<2x4xi64>, vector<4xi64>
  %u = memref.cast %m : memref<2x4xi64> to memref<*xi64>
  %x, %same = call @last(%u) : (memref<*xi64>) -> (i64, memref<*xi64>)
  %n = memref.dim %same, %c1 : memref<*xi64>
  cf.br ^done(%n : index)
^done(%size: index):
  %wide = arith.index_cast %size : index to i64
  %abs = math.absi %x : i64
  %r = arith.muli %abs, %wide : i64
  return %r : i64
}"""
PASSES = [f"--convert-{d}-to-llvm" for d in ("vector", "func", "cf", "index", "math", "arith")]
PASSES.insert(2, "--finalize-memref-to-llvm")


@pytest.mark.parametrize("passes", [PASSES, PASSES[::-1] + PASSES[-1:]])
@pytest.mark.parametrize(
    "theirs", [None, pytest.param(0, marks=needs_mlir), pytest.param(1, marks=needs_mlir)]
)
def test_passes_compose_in_any_order_and_with_mlir_opts(passes, theirs):
    text = MIXED
    for number, flag in enumerate([*passes, "--reconcile-unrealized-casts"]):
        text = mlir_opt(text, flag) if number % 2 == theirs else print_op(transformed(text, flag))
    assert {op.definition.dialect for op in parse(text).walk()[1:]} == {"llvm"}
    assert pyopt.compile(parse(text)).main() == 28


def test_bare_pointers():
    source = """
    func.func private @get(%m: memref<2x3xi32>) -> i32 {
      %x = affine.load %m[1, 2] : memref<2x3xi32>
      return %x : i32
    }
    func.func @main() -> i32 {
      %m = memref.alloc() {alignment = 64} : memref<2x3xi32>
      %x = arith.constant 9 : i32
      affine.store %x, %m[1, 2] : memref<2x3xi32>
      %r = call @get(%m) : (memref<2x3xi32>) -> i32
      return %r : i32
    }"""
    flag = "--lower-to-llvm=use-bare-ptr-memref-call-conv"
    module = transformed(source, flag)
    assert "@get(%arg0: !llvm.ptr) -> i32" in print_op(module)
    assert pyopt.compile(module).main() == 9
    with pytest.raises(DiagnosticError, match="a bare pointer cannot stand for"):
        transformed("func.func private @f(memref<?xi8>)", flag)


def test_loop_hints_reach_the_branch():
    source = """func.func @f(%m: memref<8xf32>, %x: f32) {
      affine.for %i = 0 to 8 {
        affine.store %x, %m[%i] : memref<8xf32>
      } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>,
         pyopt.loop_hints = {ii.count = 2}}
      return
    }"""
    text = print_op(transformed(source, "--lower-to-llvm"))
    assert re.search(r"llvm.br .*\{loop_annotation = #loop_annotation, pyopt.loop_hints = ", text)


@pytest.mark.parametrize(
    ("header", "passes"),
    [
        ("affine.for %i = 0 to 8", "--affine-parallelize"),
        ("scf.forall (%i) in (8)", "--scf-forall-to-for"),
        ("scf.forall (%i) in (8)", "--scf-forall-to-parallel"),
    ],
)
def test_loop_hints_survive_a_change_of_the_kind_of_loop(header, passes):
    source = f"""func.func @f(%m: memref<8xf32>, %x: f32) {{
      {header} {{
        {"affine" if "affine" in header else "memref"}.store %x, %m[%i] : memref<8xf32>
      }} {{pyopt.loop_hints = {{ii.count = 2}}}}
      return
    }}"""
    changed = print_op(transformed(source, passes))
    assert header.split()[0] + " " not in changed
    lowered = print_op(transformed(changed, "--lower-to-llvm"))
    assert len(re.findall(r"llvm.br .*ii.count = 2", lowered)) == 1


def test_the_width_of_index_follows_the_data_layout():
    source = """module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
      func.func private @f(index)
    }"""
    assert "llvm.func @f(i32)" in print_op(transformed(source, "--convert-func-to-llvm"))


def test_what_cannot_be_lowered_is_named():
    source = 'func.func @f() {\n  "other.op"() : () -> ()\n  return\n}'
    with pytest.raises(DiagnosticError, match=r":2:3: .*cannot lower 'other.op'"):
        transformed(source, "--lower-to-llvm")


def test_expm1_is_exact_near_zero():
    source = "func.func @f(%x: f64) -> f64 {\n%r = math.expm1 %x : f64\nreturn %r : f64\n}"
    f = pyopt.compile(transformed(source, "--convert-math-to-llvm")).f
    numbers = [1e-20, 1e-9, -3.0, 700.0, 710.0, -800.0, 0.0]
    expected = [
        1e-20,
        1.0000000005e-9,
        -0.950212931632136,
        1.0142320547350045e304,
        float("inf"),
        -1,
        0,
    ]
    assert list(map(f, numbers)) == pytest.approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize(("range", "divides_large"), [("basic", False), ("improved", True)])
def test_complex_arithmetic(range, divides_large):
    type = "complex<f64>"
    ops = [(f"complex.{name} %z, %w : {type}", type) for name in ("add", "mul", "div")]
    source = function_of(f"%z: {type}, %w: {type}", [*ops, (f"complex.abs %z : {type}", "f64")])
    module = transformed(source, f"--convert-complex-to-llvm=complex-range={range}")
    assert "complex" not in {op.definition.dialect for op in module.walk()}
    f = pyopt.compile(module).f
    assert f(3 + 4j, 2j) == (3 + 6j, -8 + 6j, 2 - 1.5j, 5)
    assert (f(1e300 + 0j, 1e300 + 0j)[2] == 1) == divides_large


def function_of(arguments, ops):
    """One function that returns the result of each `(op, result type)`."""
    lines = [f"%{k} = {op}" for k, (op, _) in enumerate(ops)]
    names, types = ", ".join(f"%{k}" for k in range(len(ops))), ", ".join(type for _, type in ops)
    return (
        f"func.func @f({arguments}) -> ({types}) {{\n"
        + "\n".join(lines)
        + f"\nreturn {names} : {types}\n}}"
    )


@pytest.mark.parametrize("type", ["i3", "i8", "i64", "i128", "vector<2x3xi16>"])
def test_integer_ops(type):
    binary = (
        "addi subi muli divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui"
    )
    ops = [(f"arith.{name} %a, %b : {type}", type) for name in f"{binary} minsi maxui".split()]
    ops += [(f"math.{name} %a : {type}", type) for name in ("absi", "ctlz", "cttz", "ctpop")]
    ops += [(f"math.ipowi %b, %a : {type}", type)]
    assert_native_agrees(function_of(f"%a: {type}, %b: {type}", ops), 20)


def test_rounding_divisions_of_the_most_negative_index():
    ops = [(f"index.{name} %a, %b", "index") for name in ("ceildivs", "ceildivu", "floordivs")]
    source = function_of("%a: index, %b: index", ops)
    f = pyopt.compile(transformed(source, "--convert-index-to-llvm")).f
    assert f(-(2**63), 3) == (-(2**63 // 3), 2**63 // 3 + 1, -(2**63 // 3) - 1)
    assert_native_agrees(source, 30)


@pytest.mark.parametrize("type", ["f16", "bf16", "f32", "f64"])
def test_float_ops(type):
    binary, unary = (
        "addf subf mulf divf remf minimumf maximumf",
        "sqrt rsqrt floor round roundeven absf",
    )
    ops = [(f"arith.{name} %a, %b : {type}", type) for name in binary.split()]
    ops += [(f"math.{name} %a : {type}", type) for name in unary.split()]
    ops += [
        (f"math.{name} %a : {type}", "i1") for name in ("isnan", "isinf", "isnormal", "isfinite")
    ]
    ops += [
        (f"math.fpowi %a, %n : {type}, i8", type),
        (f"math.clampf %a to [%b, %1] : {type}", type),
    ]
    ops += [(f"arith.sitofp %n : i8 to {type}", type), (f"arith.cmpf uge, %a, %b : {type}", "i1")]
    assert_native_agrees(function_of(f"%a: {type}, %b: {type}, %n: i8", ops), 20)


@pytest.mark.parametrize(("wide", "narrow"), [("f32", "f16"), ("f64", "bf16"), ("f64", "f32")])
def test_rounding_modes(wide, narrow):
    modes = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"]
    source = function_of(
        f"%x: {wide}", [(f"arith.truncf %x {m} : {wide} to {narrow}", narrow) for m in modes]
    )
    module = parse(source)
    f = pyopt.compile(module).f
    ties = [1 + 2.0**-bits for bits in (8, 11, 24)]
    for size in [
        0.0,
        1.0,
        0.1,
        1e-44,
        1e-9,
        65520.0,
        3.4028234e38,
        1e300,
        float("inf"),
        1 + 2**-8 + 2**-40,
        *ties,
    ]:
        for x in (size, -size):
            assert repr(list(f(x))) == repr(pyopt.run(module, "f", x))


@pytest.mark.parametrize(
    "path", sorted((INPUTS / "runnable").glob("*.mlir")), ids=lambda path: path.stem
)
def test_written_programs(path):
    assert_native_agrees(path.read_text(), 8)


def test_generated_programs():
    assert sum(fuzz_natively(seed, 4) for seed in range(2 * len(GENERATORS))) > 30


@pytest.mark.parametrize(("name", "high"), [("mulsi", [0, 39]), ("mului", [-2, 39])])
def test_an_extended_product_takes_tensors(name, high):
    source = f"""func.func @f(%a: tensor<?xi8>) -> tensor<?xi8> {{
      %low, %high = arith.{name}_extended %a, %a : tensor<?xi8>
      return %high : tensor<?xi8>
    }}"""
    assert pyopt.compile(parse(source)).f(array("b", [-1, 100])).tolist() == high
