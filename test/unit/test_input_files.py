"""A file as people really save it reads as the clean one does, and a broken one gets an error."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import pyopt

BIN = Path(sys.executable).parent
PLAIN_ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CLEAN = """\
// Größe ≤ 4
func.func @main() -> i32 attributes {note = "é"} {
  %c = arith.constant dense<[3, 4]> : vector<2xi32>
  %r = vector.reduction <add>, %c : vector<2xi32> into i32
  return %r : i32
}
"""
VARIANTS = {
    "windows": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "typed": CLEAN.replace("  ", "\t").replace("vector<2xi32>", "vector <2 x i32>")[:-1].encode(),
    "latin-1 comment": b"// gr\xf6\xdfe\n" + CLEAN.encode(),
}
COMMANDS = ["pyopt", "pyopt-run", "pyopt-check"]


def run(command, data, folder):
    file, clean = folder / "größe 1.mlir", folder / "clean.mlir"
    file.write_bytes(data)
    clean.write_text(CLEAN, "utf-8")
    files = [file, clean] if command == "pyopt-check" else [file]
    environment = {**os.environ, **PLAIN_ASCII}
    return subprocess.run(
        [BIN / command, *files], capture_output=True, encoding="utf-8", env=environment
    )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_variant_reads_as_the_clean_file(command, variant, tmp_path):
    expected = {
        "pyopt": pyopt.to_text(pyopt.parse(CLEAN)),
        "pyopt-run": "7 : i32",
        "pyopt-check": "@main: proved",
    }
    done = run(command, VARIANTS[variant], tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(expected[command])


@pytest.mark.parametrize("command", COMMANDS)
def test_binary_input_gets_a_short_printable_error(command, tmp_path):
    done = run(command, b"\x1b[2J" + random.Random(0).randbytes(100_000), tmp_path)
    assert done.returncode != 0
    assert "größe 1.mlir:1:1: error: unexpected character" in done.stderr
    assert done.stderr.replace("\n", "").isprintable()
    assert len(done.stderr) < 600


def test_cut_bytecode_is_named(tmp_path):
    assert "the file is cut short" in run("pyopt", b"ML\xefR\x0d", tmp_path).stderr


def test_a_file_cut_anywhere_gets_an_error_within_it():
    for end in range(CLEAN.index("func") + 1, CLEAN.rindex("}")):
        with pytest.raises(pyopt.DiagnosticError) as failure:
            pyopt.parse(CLEAN[:end])
        assert 1 <= failure.value.diagnostics[0].loc.position().line <= CLEAN[:end].count("\n") + 1
