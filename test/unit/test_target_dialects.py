"""The ops of gpu, async and complex, in a file that is as mlir-opt prints it."""

import shutil
import subprocess
from pathlib import Path

import pytest
from execution import parse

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
