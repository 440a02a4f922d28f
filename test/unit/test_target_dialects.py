"""The ops of gpu, async and complex, in a file that is as mlir-opt prints it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from execution import parse

import pyopt
from pyopt.syntax.output import Style, print_op

FILE = Path(__file__).parent / "Inputs" / "targets.mlir"
CHUNKS = FILE.read_text().split("// -----\n")


def generic(text):
    return print_op(parse(text), Style(generic=True)) + "\n"


@pytest.mark.parametrize("text", CHUNKS, ids=range(len(CHUNKS)))
def test_both_forms_read_back(text):
    assert print_op(parse(text)) + "\n" == text
    assert print_op(parse(generic(text))) + "\n" == text


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_generic_form_is_mlir_opts():
    flags = ["--split-input-file", "--allow-unregistered-dialect", "--mlir-print-op-generic"]
    theirs = subprocess.check_output(["mlir-opt-22", *flags, FILE], text=True)
    assert "// -----\n".join(map(generic, CHUNKS)) == theirs


OTHER_VERSIONS = {
    "a terminator that has gone": """"gpu.module"() <{sym_name = "m"}> ({
      "gpu.module_end"() : () -> ()
    }) : () -> ()""",
    "no segment sizes, in the syntax of 2020": """func @f(%n: index) {
      scf.for %i = %n to %n step %n {
        "gpu.launch"(%n, %n, %n, %n, %n, %n) ({
          affine.for %j = 0 to %i {}
          "gpu.terminator"() : () -> ()
        }) : (index, index, index, index, index, index) -> ()
      }
      return
    }""",
}


@pytest.mark.parametrize("text", OTHER_VERSIONS.values(), ids=OTHER_VERSIONS)
def test_generic_ops_of_other_versions_are_kept_under_the_flag(text):
    printed = print_op(parse(text))
    assert re.findall(r'"gpu\.\w+"', printed) == re.findall(r'"gpu\.\w+"', text)
    assert print_op(parse(printed)) == printed
    with pytest.raises(pyopt.DiagnosticError, match="gpu"):
        pyopt.parse(text)


def test_an_error_elsewhere_is_not_hidden():
    with pytest.raises(pyopt.DiagnosticError, match="undeclared SSA value"):
        parse('"gpu.wait"(%missing) : (!gpu.async.token) -> ()')
