"""What pyopt skips to save time makes no difference: imports, rules and verification."""

import subprocess
import sys
from random import Random

import call_programs
import pytest
import tensor_programs
import vector_lowering_programs
from execution import parse

from pyopt.dialects import arith
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.dialects import find_op
from pyopt.ir.fields import Operand
from pyopt.ir.types import I64
from pyopt.ir.verifier import verify, verify_touched
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.changes import Changes
from pyopt.rewrite.context import Context
from pyopt.rewrite.matching import NEEDED_PRODUCER
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.output import print_op

PROGRAM = """
func.func @f(%x: i32, %n: index) -> i32 {
  %c1 = arith.constant 1 : index
  %a = arith.muli %x, %x : i32
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %x) -> i32 {
    %b = arith.addi %sum, %a : i32
    scf.yield %b : i32
  }
  return %r : i32
}
func.func @g(%x: i32, %n: index) {
  %r = func.call @f(%x, %n) : (i32, index) -> i32
  return
}"""


def test_the_command_starts_without_passes_dialects_or_the_checker():
    script = "import sys, pyopt.cli.opt; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pyopt.syntax.parser" in loaded
    unwanted = ["api", "execute", "analysis", "transforms", "passes.cleanup", "dialects.arith"]
    assert not {f"pyopt.{name}" for name in unwanted} & set(loaded)


def test_reading_imports_no_rewrite_and_lays_out_only_the_ops_that_occur():
    script = """
import sys, pyopt.cli.opt
from pyopt.dialects.common.loading import Source, load
from pyopt.ir.definition import DEFINITIONS
load(Source("func.func @f() { return }"))
print(*sys.modules, *[name for name, op in DEFINITIONS.items() if op._schema])"""
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert {"pyopt.dialects.func", "func.return"} <= loaded
    assert not {"pyopt.rewrite.folding", "pyopt.rewrite.rewriter", "func.call"} & loaded


def test_a_field_may_not_hide_a_member_of_operation():
    class Hiding(Operation):
        parent = Operand()

    with pytest.raises(TypeError, match="parent hides a member"):
        OpDef("toy.hiding", Hiding)


@pytest.mark.parametrize("programs", [call_programs, tensor_programs, vector_lowering_programs])
def test_rules_that_are_skipped_would_not_have_applied(programs):
    def canonicalized(text):
        module = parse(text)
        Runner(Context()).run(Pipeline(ANY, [Step("canonicalize")]), module)
        return print_op(module)

    texts = [programs.generate(Random(seed)) for seed in range(8)]
    skipping = list(map(canonicalized, texts))
    assert NEEDED_PRODUCER and skipping != [print_op(parse(text)) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        for rule in list(NEEDED_PRODUCER):
            patch.delitem(NEEDED_PRODUCER, rule)
        assert list(map(canonicalized, texts)) == skipping


def test_ops_that_share_their_default_attributes_change_them_alone():
    module = parse(PROGRAM)
    first = module.find(arith.WrappingOp)[0]
    second, copy = first.clone(), first.clone()
    assert first.stored_attrs is second.stored_attrs
    first.attrs["mark"] = UNIT
    del copy.attrs["overflowFlags"]
    assert [sorted(op.attrs) for op in (first, second, copy)] == [
        ["mark", "overflowFlags"],
        ["overflowFlags"],
        [],
    ]
    assert print_op(module).count("mark") == 1


@pytest.mark.parametrize(
    "line",
    [
        "arith.addi %x, %x : i32",
        "arith.addi %x, %x overflow<nsw> : i32",
        "arith.addi %x, %x {a} : i32",
        "arith.addi %x, %n : i32",
        "arith.addi %x, %later : i32",
        "arith.addi %x, %x : i7",
        "arith.addi %x %x : i32",
        "arith.addi %x,",
        "arith.index_cast %x : i32 to index",
        "arith.index_cast %x : i32 to i32",
        "vector.broadcast %x : i32 to i32",
        "vector.broadcast %x : i32 to vector<4xi32>",
        "vector.shape_cast %x : i32 to i32",
    ],
)
def test_the_short_form_reads_and_prints_as_the_whole_format(line, monkeypatch):
    def outcome():
        try:
            arguments = "%x: i32, %n: index, %v: vector<4xi32>"
            return print_op(parse(f"func.func @f({arguments}) {{ %r = {line} return }}"))
        except DiagnosticError as failure:
            return str(failure)

    short = outcome()
    format = find_op(line.split()[0]).parse.__self__
    assert format.short is not None
    monkeypatch.setattr(format, "short", None)
    assert outcome() == short


def retype(ops, rewriter):
    ops["arith.muli"].result.type = I64
    rewriter.notify_modified(ops["arith.muli"])


def rename_callee(ops, rewriter):
    rewriter.update(ops["scf.for"].parent_op, sym_name="h")


FAULTS = {
    "callee renamed": rename_callee,
    "used after it is erased": lambda ops, r: r.erase(ops["arith.muli"]),
    "terminator erased": lambda ops, r: r.erase(ops["scf.yield"]),
    "callee erased": lambda ops, r: r.erase(ops["scf.for"].parent_op),
    "moved after its user": lambda ops, r: r.after(ops["scf.for"]).move(ops["arith.muli"]),
    "moved before its operand": lambda ops, r: r.before(ops["scf.for"]).move(ops["arith.addi"]),
    "yields another type": lambda ops, r: r.set_operands(
        ops["scf.yield"], [ops["arith.constant"].result]
    ),
    "new op of mixed types": lambda ops, r: r.before(ops["scf.yield"]).create(
        arith.ADDI, ops["arith.addi"].result, ops["arith.constant"].result
    ),
    "result of another type": retype,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_verifying_what_was_touched_gives_the_same_error(fault):
    module, changes = parse(PROGRAM), Changes()
    FAULTS[fault]({op.name: op for op in module.walk()}, Rewriter(Context(listeners=[changes])))
    with pytest.raises(DiagnosticError) as partly:
        verify_touched(module, changes.touched_ops())
    with pytest.raises(DiagnosticError) as fully:
        verify(module)
    assert str(partly.value) == str(fully.value)


def test_a_function_that_was_not_touched_is_not_verified():
    module, changes = parse(PROGRAM), Changes()
    ops = {op.name: op for op in module.walk()}
    Rewriter(Context(listeners=[changes])).erase(ops["func.call"])
    ops["arith.muli"].result.type = I64
    verify_touched(module, changes.touched_ops())
    with pytest.raises(DiagnosticError):
        verify(module)


def test_a_plugin_that_reports_nothing_is_still_caught(tmp_path):
    plugin = tmp_path / "plugin.py"
    plugin.write_text("""
from pyopt.dialects import arith
from pyopt.ir.types import I64

@arith.MULI.pattern
def retype(op, rewriter):
    op.result.type = I64
""")
    command = ["pyopt", f"--load-pass-plugin={plugin}", "--canonicalize"]
    run = subprocess.run(command, input=PROGRAM, capture_output=True, text=True)
    assert run.returncode == 1 and "error: 'arith.muli' op" in run.stderr
