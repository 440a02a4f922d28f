"""The commands lose no output, and say plainly what went wrong with a file or a stream."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import click
import pytest

from pyopt.cli.response_files import expand_response_files
from pyopt.cli.streams import write_output

BIN = Path(sys.executable).parent
SOURCE = "func.func @f() {\n  return\n}\n"
not_as_root = pytest.mark.skipif(os.geteuid() == 0, reason="root may write anything")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.mlir").write_text(SOURCE)
    Path("out").write_text("precious")


def shell(command, **options):
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", "PYOPT_TRACEBACK": ""}
    return subprocess.run(
        command, shell=True, capture_output=True, text=True, env=environment, **options
    )


def test_links_to_the_output_see_it():
    os.link("out", "hard")
    os.symlink("out", "soft")
    write_output("soft", b"new")
    assert Path("hard").read_text() == "new"
    assert Path("soft").is_symlink()


@not_as_root
def test_the_permissions_of_the_file_count_and_not_those_of_its_folder():
    os.chmod(".", 0o555)
    write_output("out", b"new")
    os.chmod("out", 0o444)
    with pytest.raises(click.ClickException, match="Permission denied"):
        write_output("out", b"newer")
    os.chmod(".", 0o755)
    assert Path("out").read_text() == "new"


def test_standard_output_by_name_is_appended_to():
    shell("pyopt in.mlir -o /dev/stdout >> out")
    assert Path("out").read_text().startswith("preciousmodule {")


@pytest.mark.parametrize("name", ["out", "new"])
def test_a_write_that_fails_half_way_leaves_what_was_there(name):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    done = shell(f"PYTHONDONTWRITEBYTECODE=1 pyopt in.mlir -o {name}", preexec_fn=limit)
    assert done.stderr == f"pyopt: error: cannot write '{name}': File too large\n"
    assert (sorted(os.listdir()), Path("out").read_text()) == (["in.mlir", "out"], "precious")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("pyopt in.mlir > /dev/full", "cannot write to standard output: No space left on device"),
        ("pyopt --version > /dev/full", "cannot write the output: No space left on device"),
        ("pyopt in.mlir >&-", "cannot write to standard output: Bad file descriptor"),
        ("pyopt <&-", "cannot open '<stdin>': Bad file descriptor"),
        ("pyopt ''", "cannot open '': No such file or directory"),
        ("pyopt in.mlir -o ''", "cannot write '': No such file or directory"),
    ],
)
def test_a_stream_that_fails_gets_a_plain_message(command, message):
    done = shell(command)
    assert (done.returncode, done.stderr) == (1, f"pyopt: error: {message}\n")


def test_a_closed_standard_error_does_not_leak_into_the_output():
    done = shell("echo nonsense | pyopt 2>&-")
    assert (done.returncode, done.stdout) == (1, "")


def test_a_name_does_not_reach_the_terminal_unescaped():
    Path("in.mlir").write_text(SOURCE.replace("@f", '@"\\1B[2J"') * 2)
    assert "redefinition of symbol named '\\1B[2J'" in shell("pyopt in.mlir").stderr


def test_response_files_nest_and_keep_a_hash_inside_a_word():
    Path("outer").write_text("\ufeff# options\r\n-o out#1.mlir # the output\r\n@inner 'a # b'\r\n")
    Path("inner").write_text('"two words" it\\\'s')
    expected = ["-o", "out#1.mlir", "two words", "it's", "a # b", "@missing"]
    assert expand_response_files(["@outer", "@missing"]) == expected
    assert expand_response_files(["in.mlir", "@inner"], only_first=True) == ["in.mlir", "@inner"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("'open", "no closing quotation"), ("@args", "includes itself"), ("a\0b", "null character")],
)
def test_a_broken_response_file_is_explained(text, message):
    Path("args").write_text(text)
    with pytest.raises(click.UsageError, match=message):
        expand_response_files(["@args"])
