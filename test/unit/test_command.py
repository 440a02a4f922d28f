"""The `pyopt` command as a shell user meets it: flags, files, failures and views."""

import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
SUM = (ROOT / "docs" / "examples" / "sum.mlir").read_text()
BROKEN = "func.func @f() {\n  %0 = arith.addi %a, %a : i32\n  return\n}\n"


def pyopt(*arguments, text=SUM, cwd=None, **environment):
    return subprocess.run(
        [BIN / "pyopt", *arguments],
        input=text,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, "PYOPT_TRACEBACK": "", **environment},
    )


def test_passes_run_in_the_order_given_with_one_dash_or_two():
    done = pyopt("-cse", "--peel-loops=peel-front", "-cse", "--dump-pass-pipeline")
    assert "builtin.module(cse,peel-loops{peel-front},cse)" in done.stderr
    assert done.stdout.count("scf.for") == 2


def test_a_pipeline_does_what_the_flags_do():
    pipeline = "builtin.module( func.func(peel-loops{skip-partial=false peel-front=0}), cse )"
    expected = pyopt("--scf-for-loop-peeling=skip-partial=false", "--cse").stdout
    assert pyopt("--pass-pipeline", pipeline).stdout == expected != pyopt().stdout


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--peel-loop", "did you mean '--peel-loops'?"),
        ("--split-inputfile", "did you mean '--split-input-file'?"),
        ("--peel-loops=peel-frnt", "did you mean 'peel-front'?"),
        ("--peel-loops=peel-front=maybe", "takes true or false, not 'maybe'"),
        (f"--skew-loops=factor={2**64}", "takes an integer"),
        ("--canonicalize=region-simplify=some", "one of disabled, normal, aggressive"),
        ("--pass-pipeline=builtin.module(func.fun(cse))", "did you mean 'func.func'?"),
        ("--pass-pipeline=builtin.module(cs)", "did you mean 'cse'?"),
        ("--pass-pipeline=builtin.module(cse", "unbalanced parentheses"),
        ("--pass-pipeline=cse", "wrapped with the anchor operation type"),
        ("--pass-pipeline=func.func(cse)", "can't run 'func.func' pass manager on"),
        ("--mlir-print-ir-after=cs", "did you mean 'cse'?"),
        ("--assume=no-aliasing", "no-alias"),
        ("missing.mlir", "cannot open 'missing.mlir'"),
        ("--load-pass-plugin=missing.py", "missing.py"),
    ],
)
def test_a_mistake_on_the_command_line_is_explained(argument, message):
    done = pyopt(argument)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr and "internal error" not in done.stderr


def test_a_diagnostic_quotes_its_line():
    done = pyopt(text=BROKEN)
    assert done.returncode == 1
    assert done.stderr.split("\n")[:3] == [
        "<stdin>:2:19: error: use of undeclared SSA value name",
        "  %0 = arith.addi %a, %a : i32",
        " " * 18 + "^",
    ]


def test_splitting_takes_no_argument_and_goes_on_after_an_error(tmp_path):
    (tmp_path / "a.mlir").write_text(f"{BROKEN}// -----\n{SUM}// -----\n{BROKEN}")
    done = pyopt("--split-input-file", "a.mlir", cwd=tmp_path)
    assert done.returncode == 1 and "func.func @sum" in done.stdout
    assert "a.mlir:2:19" in done.stderr and "a.mlir:18:19" in done.stderr


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("// expected-error @+2 {{undeclared SSA}}\n", "", 0),
        ("", "// expected-error @-3 {{undeclared}}\n", 0),
        ("// expected-error-re @+2 {{use of {{.*}} name}}\n", "", 0),
        ("// expected-error @below {{undeclared}}\n", "", 1),
        ("// expected-warning @+2 {{undeclared}}\n", "", 1),
        ("// expected-error @+2 {{undeclared}}\n", "// expected-remark @above {{more}}\n", 1),
        ("", "", 1),
    ],
)
def test_expected_diagnostics_must_match_exactly(before, after, status):
    assert pyopt("--verify-diagnostics", text=before + BROKEN + after).returncode == status


def test_the_output_may_be_the_input(tmp_path):
    file = tmp_path / "süm.mlir"
    file.write_text(SUM)
    file.chmod(0o640)
    assert pyopt(file, "--peel-loops", "-o", file, LC_ALL="C").returncode == 0
    assert file.read_text() == pyopt("--peel-loops").stdout
    assert file.stat().st_mode & 0o777 == 0o640
    assert list(tmp_path.iterdir()) == [file]


def test_a_failed_run_leaves_the_output_as_it_was(tmp_path):
    (tmp_path / "out").write_text("precious")
    done = pyopt("--split-input-file", "-o", "out", text=f"{SUM}// -----\n{BROKEN}", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "out").read_text()) == (1, "precious")


def plugin(tmp_path, body):
    file = tmp_path / "plugin.py"
    file.write_text(
        f"import pyopt\n@pyopt.register_pass('mine')\ndef mine(op, context):\n  {body}\n"
    )
    return f"--load-pass-plugin={file}"


def test_an_interrupted_run_leaves_the_output_as_it_was(tmp_path):
    (tmp_path / "out").write_text("precious")
    interrupting = plugin(tmp_path, "raise KeyboardInterrupt")
    done = pyopt(interrupting, "--mine", "-o", "out", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "out").read_text()) == (1, "precious")
    assert done.stderr.strip() == "pyopt: interrupted"


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [BIN / "pyopt"], input=SUM.encode(), stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert done.stderr == b""


def test_a_fault_names_the_pass_and_the_way_to_the_traceback(tmp_path):
    faulty = plugin(tmp_path, "1 / 0")
    done = pyopt(faulty, "--mine")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "in pass 'mine': ZeroDivisionError" in done.stderr and "PYOPT_TRACEBACK=1" in done.stderr
    assert "plugin.py" in pyopt(faulty, "--mine", PYOPT_TRACEBACK="1").stderr


def test_a_pass_that_breaks_the_ir_is_caught(tmp_path):
    done = pyopt(plugin(tmp_path, "op.walk()[2].erase()"), "--mine")
    assert done.returncode == 1 and "has been erased" in done.stderr


def test_an_installed_plugin_is_found_only_for_an_unknown_flag(tmp_path):
    plugin(tmp_path, "context.remark(op.loc, 'ran')")
    with (tmp_path / "plugin.py").open("a") as file:
        file.write("print('// loaded')\n")
    (info := tmp_path / "plugin-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pyopt.passes]\nmine = plugin\n")
    assert "remark: ran" in pyopt("--mine", "--remarks", PYTHONPATH=str(tmp_path)).stderr
    assert "loaded" not in pyopt("--cse", PYTHONPATH=str(tmp_path)).stdout


def test_help_lists_passes_with_their_options_and_plugins_too():
    shown = pyopt("--help", f"--load-pass-plugin={ROOT}/docs/examples/probe.py").stdout
    for part in ("--affine-loop-coalescing, --coalesce-loops", "skip-partial=true", "label=loop"):
        assert part in shown
    assert "--canonicalize " in pyopt("--list-passes").stdout
    assert ",scf," in pyopt("--show-dialects").stdout
    assert pyopt("--version").stdout.startswith("pyopt, version ")


def test_arguments_come_from_a_file(tmp_path):
    (tmp_path / "flags").write_text("# peel\n--peel-loops='peel-front=true'\n--cse\n")
    expected = pyopt("--peel-loops=peel-front", "--cse").stdout
    assert pyopt("@flags", cwd=tmp_path).stdout == expected


def test_the_shell_completes_passes_and_options():
    done = pyopt(_PYOPT_COMPLETE="bash_complete", COMP_WORDS="pyopt --p", COMP_CWORD="1")
    assert {"plain,--peel-loops", "plain,--pass-pipeline"} <= set(done.stdout.split())


@pytest.mark.parametrize(
    ("flag", "dumps"),
    [
        ("--mlir-print-ir-before=cse", ["Before CSE (cse)"]),
        ("--mlir-print-ir-after=peel-loops", ["After PeelLoops (peel-loops)"]),
        ("--mlir-print-ir-before-all", ["Before CSE (cse)", "Before PeelLoops (peel-loops)"]),
        ("--mlir-print-ir-after-all", ["After CSE (cse)", "After PeelLoops (peel-loops)"]),
        ("--mlir-print-ir-after-change", ["After PeelLoops (peel-loops)"]),
    ],
)
def test_dumps(flag, dumps):
    lines = pyopt("--cse", "--peel-loops", flag).stderr.split("\n")
    assert [line for line in lines if "IR Dump" in line] == [
        f"// -----// IR Dump {dump} //----- //" for dump in dumps
    ]


def test_timing_covers_each_phase():
    report = pyopt("--cse", "--mlir-timing").stderr
    assert [line.split("%)  ")[1] for line in report.split("\n") if "%)" in line] == [
        *("Parser and verifier", "cse", "Output", "Rest", "Total")
    ]


def test_a_diff_ignores_renumbering():
    text = """func.func @f(%x: i32) -> i32 {
      %dead = arith.addi %x, %x : i32
      %a = arith.muli %x, %x : i32
      return %a : i32
    }"""
    lines = pyopt("--canonicalize", "--diff", text=text).stderr.split("\n")[3:]
    assert [line for line in lines if line[:1] in ("+", "-")] == [
        "-    %0 = arith.addi %arg0, %arg0 : i32"
    ]


@pytest.mark.parametrize(("no_color", "is_colored"), [("", True), ("1", False)])
@pytest.mark.parametrize(("text", "flags"), [(BROKEN, []), (SUM, ["--peel-loops", "--diff"])])
def test_a_terminal_gets_color(text, flags, no_color, is_colored):
    screen, terminal = pty.openpty()
    subprocess.run(
        [BIN / "pyopt", *flags],
        input=text.encode(),
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env={**os.environ, "NO_COLOR": no_color},
    )
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\033[" in shown) == is_colored


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_text_in_the_graph_stays_text():
    text = r'"test.a\"]; evil [x=\"\\N &lt;"() {note = "}{<b>"} : () -> ()'
    graph = pyopt("--view-op-graph", text=text).stderr
    drawn = subprocess.run(
        ["dot", "-Tsvg"], input=graph, capture_output=True, text=True, check=True
    )
    assert drawn.stdout.count('class="node"') == 2
    assert r"test.a&quot;]; evil [x=&quot;\N &amp;lt;" in drawn.stdout


def test_update_checks_writes_lines_that_pass_and_then_catch_a_change(tmp_path):
    file = tmp_path / "a test.mlir"
    file.write_text(f"// RUN: pyopt %s --peel-loops | FileCheck %s\n// CHECK: stale\n{SUM}")
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

    def update():
        subprocess.run([sys.executable, ROOT / "utils" / "update-checks", file], env=environment)
        return file.read_text()

    def passes(*flags):
        output = pyopt(*flags).stdout.encode()
        return subprocess.run([BIN / "filecheck", file], input=output).returncode == 0

    assert update() == update()
    assert passes("--peel-loops") and not passes("--peel-loops=peel-front")
