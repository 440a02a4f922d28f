"""The public API. Programs are written against these names, so none may ever go."""

import subprocess
import sys
from pathlib import Path

import pytest

import pyopt
from pyopt.dialects import arith, scf

SUM = (Path(__file__).parents[2] / "docs" / "examples" / "sum.mlir").read_text()
PUBLIC = """
    Attr Block Builder Context Diagnostic DiagnosticError NotApplicable Operand Operands Operation
    PipelineError Region Result Results Rewriter Value Verdict apply_pattern check compile
    constant_int constraints define parse register_pass register_pattern run run_pipeline
    to_bytecode to_text traits verify
"""


def test_the_public_names():
    assert sorted(pyopt.__all__) == PUBLIC.split()
    assert all(getattr(pyopt, name) is getattr(pyopt.api, name) for name in pyopt.__all__)


def test_using_it_changes_no_global_state():
    script = f"""if True:
        import gc, signal, sys
        def state():
            return gc.isenabled(), sys.getrecursionlimit(), signal.getsignal(2), sys.stdout.errors
        before = state()
        import pyopt
        pyopt.run_pipeline(pyopt.parse({SUM!r}), "peel-loops")
        assert state() == before and not {{"click", "z3", "islpy"}} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_error_carries_its_diagnostics():
    with pytest.raises(pyopt.DiagnosticError) as caught:
        pyopt.parse("func.func @f() {\n return %x : i32\n}", file="a.mlir")
    [diagnostic] = caught.value.diagnostics
    assert (diagnostic.severity, diagnostic.loc.position().line) == ("error", 2)
    assert str(caught.value) == "a.mlir:2:9: error: use of undeclared SSA value name"


def test_a_saved_file_reads_as_a_clean_one():
    saved = "\ufeff" + SUM.replace("\n", "\r\n")
    assert pyopt.to_text(pyopt.parse(saved)) == pyopt.to_text(pyopt.parse(SUM))


@pytest.mark.parametrize("pipeline", ["peel-loops,cse", "builtin.module(func.func(peel-loops))"])
def test_a_pipeline_returns_its_remarks_and_keeps_the_meaning(pipeline):
    module = pyopt.parse(SUM)
    [remark] = pyopt.run_pipeline(module, pipeline)
    assert remark.message.startswith("loop peeled")
    assert len(module.find(scf.ForOp)) == 2
    assert [pyopt.run(module, "sum", 3, end) for end in (13, 3, -5)] == [[10], [0], [0]]


@pytest.mark.parametrize(("pipeline", "assume"), [("peel", []), ("cse{x}", []), ("cse", ["x"])])
def test_a_bad_pipeline_is_refused(pipeline, assume):
    with pytest.raises(pyopt.PipelineError):
        pyopt.run_pipeline(pyopt.parse(SUM), pipeline, assume=assume)


def test_check_finds_a_wrong_rewrite():
    module = pyopt.parse(SUM)
    pyopt.apply_pattern(
        module, arith.ADDI, lambda op, rewriter: rewriter.value(arith.SUBI, op.lhs, op.rhs)
    )
    pyopt.verify(module)
    [verdict] = pyopt.check(pyopt.parse(SUM), module)
    assert (verdict.function, verdict.kind) == ("sum", "counterexample")


def test_check_honours_assumptions_and_refuses_unknown_ones():
    text = """func.func @f(%a: memref<i8>, %b: memref<i8>, %x: i8) -> i8 {
        %old = memref.load %a[] : memref<i8>
        memref.store %x, %b[] : memref<i8>
        %new = memref.load %a[] : memref<i8>
        return %new : i8 }"""
    modules = pyopt.parse(text), pyopt.parse(text.replace("return %new", "return %old"))
    kinds = [
        pyopt.check(*modules, assume=names, timeout=60)[0].kind for names in ([], ["no-alias"])
    ]
    assert kinds == ["counterexample", "proved"]
    with pytest.raises(pyopt.PipelineError, match="unknown assumption 'noalias'"):
        pyopt.check(*modules, assume=["noalias"])


def test_verify_refuses_what_a_builder_got_wrong():
    module = pyopt.parse(SUM)
    [loop] = module.find(scf.ForOp)
    pyopt.Builder().before(loop).create(arith.ADDI, loop.result, loop.step)
    with pytest.raises(pyopt.DiagnosticError, match="does not dominate"):
        pyopt.verify(module)


def test_deep_nesting_needs_no_setting_from_the_caller():
    text = "scf.execute_region { " * 200 + "scf.yield }" * 200
    assert pyopt.to_text(pyopt.parse(text)).count("scf.execute_region") == 200
