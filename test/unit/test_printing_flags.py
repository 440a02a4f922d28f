"""The flags that change what is shown give what mlir-opt's do, and what pyopt lacks is said so."""

import shutil
import subprocess

import pytest
from generate_upstream_names import HEADERS, OUTPUT, render
from test_command import pyopt as run_pyopt

import pyopt

needs_mlir_opt = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")

SOURCE = """func.func @f(%a: i32 loc("first"), %unused: i32) -> (i32, tensor<3xi32>) attributes {
  long = dense_resource<long> : tensor<2xi32>, short = dense_resource<short> : tensor<1xi8>,
  splat = dense<1> : tensor<9xi32>, sparse = sparse<[[0], [1], [2]], [1, 2, 3]> : tensor<4xi32>
} {
  %c = arith.constant dense<[1, 2, 3]> : tensor<3xi32> loc("a table")
  %0 = arith.addi %a, %a : i32 loc("sum"("f.c":1:2))
  %1:2 = arith.mului_extended %0, %a : i32 loc("sum")
  %2:2 = "x.y"(%0) : (i32) -> (i32, i32) loc(callsite("a.c":1:2 at callsite("g" at "c.c":5:6)))
  %3 = arith.muli %0, %1#0 : i32 loc(fused<"m">["a.c":1:2, "b.c":3:4 to :9])
  "x.z"(%0, %2#1) : (i32, i32) -> () loc(unknown)
  cf.br ^next(%3 : i32)
^next(%x: i32 loc("9x")):
  return %x, %c : i32, tensor<3xi32>
}
{-# dialect_resources: {builtin: {long: "0x040000000100000002000000", short: "0x0100000001"}} #-}
"""
INVALID = "func.func @f(%x: i32) {\n  %0 = arith.extsi %x : i32 to i8\n  return\n}\n"


@needs_mlir_opt
@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("--mlir-elide-elementsattrs-if-larger=2 --mlir-print-value-users", SOURCE),
        ("--mlir-elide-resource-strings-if-larger=14 --mlir-use-nameloc-as-prefix", SOURCE),
        (
            "--mlir-elide-resource-strings-if-larger=13 --mlir-elide-elementsattrs-if-larger=3",
            SOURCE,
        ),
        ("--mlir-print-debuginfo --mlir-pretty-debuginfo", SOURCE),
        ("--mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope", SOURCE),
        ("--split-input-file=//---- --output-split-marker=NEXT", "module {}\n//----\nmodule {}\n"),
        ("--mlir-print-op-generic --mlir-print-value-users", SOURCE),
        ("--mlir-print-op-on-diagnostic", INVALID),
        ("--mlir-print-op-on-diagnostic", "func.func @f(%x: i32) -> f32 {\n  return %x : i32\n}"),
        ("--verify-diagnostics=only-expected", INVALID),
        (
            "--mlir-print-ir-before-all --mlir-print-ir-after-all "
            "--pass-pipeline=builtin.module(func.func(cse),canonicalize)",
            "func.func @f() { return }",
        ),
    ],
    ids=lambda value: value if value.startswith("--") else "",
)
def test_a_flag_does_what_mlir_opts_does(flags, text):
    arguments = ["--allow-unregistered-dialect", *flags.split()]
    ours = run_pyopt(*arguments, text=text)
    theirs = subprocess.run(["mlir-opt-22", *arguments], input=text, capture_output=True, text=True)
    assert (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout)
    # After a note at the same place, pyopt quotes the line again.
    assert ours.stderr.startswith(theirs.stderr) and bool(ours.stderr) == bool(theirs.stderr)


def test_the_output_repeats_the_marker_of_the_input():
    output = run_pyopt("--split-input-file=// NEXT", text="module {}\n// NEXT\nmodule {}\n").stdout
    assert output == "module {\n}\n\n// NEXT\nmodule {\n}\n\n"


def test_the_negative_flag_in_the_help_is_taken():
    assert run_pyopt("--no-verify-each", text="").stdout == "module {\n}\n\n"


def test_the_ir_is_dumped_after_a_failure_in_color():
    flags = "--cse", "--transform-interpreter", "--mlir-print-ir-after-failure", "--color"
    errors = run_pyopt(*flags, text="module {}").stderr
    assert errors.count("IR Dump") == 1
    assert "IR Dump After InterpreterPass Failed (transform-interpreter)" in errors
    assert "\033[1;31merror:" in errors


def test_a_pass_of_mlir_opt_is_not_taken_for_a_typo():
    assert "pyopt lacks mlir-opt's pass 'tosa-validate'" in run_pyopt("--tosa-validate").stderr
    with pytest.raises(pyopt.PipelineError, match="mlir-opt --tosa-validate"):
        pyopt.run_pipeline(pyopt.parse(""), "tosa-validate")


@pytest.mark.parametrize(
    ("op", "message", "advises_mlir_opt"),
    [
        ("omp.barrier", "pyopt lacks mlir-opt's 'omp' dialect", True),
        ('"omp.barrier"() : () -> ()', "pyopt lacks mlir-opt's 'omp' dialect", False),
        ("spirv.EmitVertex", "pyopt lacks part of mlir-opt's 'spirv' dialect", True),
        ("arith.addd", "custom op 'arith.addd' is unknown", False),
        ("mine.op", "Dialect `mine' not found", False),
    ],
)
def test_an_unknown_op_gets_advice_that_helps(op, message, advises_mlir_opt):
    with pytest.raises(pyopt.DiagnosticError, match=message) as failure:
        pyopt.parse(op)
    assert ("--mlir-print-op-generic" in str(failure.value)) == advises_mlir_opt


@needs_mlir_opt
@pytest.mark.skipif(not HEADERS.exists(), reason="needs libmlir-22-dev")
def test_the_list_of_mlir_opts_names_is_current():
    assert OUTPUT.read_text("utf-8") == render()
