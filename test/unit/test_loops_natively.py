"""Compiles peeled and hoisted loops with MLIR's own tools, and runs them."""

import shutil
import subprocess
from itertools import product
from pathlib import Path

import pytest
from execution import transformed
from reference_tools import runner_library

from pyopt.syntax.output import print_op

RUNNER = shutil.which("mlir-runner-22")
pytestmark = pytest.mark.skipif(
    not (RUNNER and shutil.which("mlir-opt-22")), reason="needs mlir-opt-22 and mlir-runner-22"
)

LOWERING = [
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
MATMUL = Path(__file__).parents[2] / "docs" / "examples" / "matmul.mlir"


def printed_by(module, main):
    """The words that `main`, the body of a function, prints when it is added to `module`."""
    text = print_op(module).rstrip().removesuffix("}") + f"func.func @main() {{ {main} return }} }}"
    runner = [RUNNER, "--entry-point-result=void", f"--shared-libs={runner_library()}"]
    for command in (["mlir-opt-22", *LOWERING], runner):
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        text = done.stdout
    return text.split()


def short_loops(width, is_unsigned):
    """Defined loops of few iterations, near zero, the sign bit and the ends of the type."""
    half = 2 ** (width - 1)
    least, greatest = (0, 2 * half - 1) if is_unsigned else (-half, half - 1)
    middle = least + half
    edges = [least, least + 5, middle - 6, middle, middle + 7, greatest - 9, greatest]
    for lower, upper, step in product(edges, edges, [1, 4, half // 2 + 1, half - 1]):
        trips = max(0, -((lower - upper) // step))
        if trips < 300 and lower + trips * step <= greatest:
            yield lower, upper, step


@pytest.mark.parametrize("sign", ["", "unsigned"])
@pytest.mark.parametrize(("type", "width"), [("i8", 8), ("index", 64)])
def test_peeled_loops_give_the_original_values(type, width, sign):
    source = f"""
    func.func @hash(%lower: {type}, %upper: {type}, %step: {type}) -> i64 {{
      %prime = arith.constant 1000003 : i64
      %hash = scf.for {sign} %i = %lower to %upper step %step
          iter_args(%so_far = %prime) -> i64 : {type} {{
        %wide = arith.{"index_cast" if type == "index" else "extsi"} %i : {type} to i64
        %scaled = arith.muli %so_far, %prime : i64
        %next = arith.addi %scaled, %wide : i64
        scf.yield %next : i64
      }}
      return %hash : i64
    }}"""
    loops, main, half = list(short_loops(width, bool(sign))), "", 2 ** (width - 1)
    for k, bounds in enumerate(loops):
        for name, bound in zip("abc", bounds):
            main += f"%{name}{k} = arith.constant {(bound + half) % (2 * half) - half} : {type}\n"
        main += f"%r{k} = func.call @hash(%a{k}, %b{k}, %c{k}) : ({type}, {type}, {type}) -> i64\n"
        main += f"vector.print %r{k} : i64\n"

    original = printed_by(transformed(source, ""), main)
    assert len(original) == len(loops) > 100
    for passes in ("--peel-loops", "--peel-loops=peel-front"):
        peeled = transformed(source, passes)
        assert print_op(peeled).count("scf.for") == 2
        assert dict(zip(loops, printed_by(peeled, main))) == dict(zip(loops, original))


def matrix(name, rows, columns, element):
    """Ops that make a matrix, from `element(row, column)`."""
    type = f"memref<{rows}x{columns}xf32>"
    ops = [f"%{name}_fixed = memref.alloc() : {type}"]
    for i, j in product(range(rows), range(columns)):
        ops.append(f"%{name}_{i}_{j} = arith.constant {element(i, j)}.0 : f32")
        ops.append(f"affine.store %{name}_{i}_{j}, %{name}_fixed[{i}, {j}] : {type}")
    return [*ops, f"%{name} = memref.cast %{name}_fixed : {type} to memref<?x?xf32>"]


def test_the_worked_example_multiplies():
    def a(i, k):
        return 3 * i - k + 1

    def b(k, j):
        return k * j - 4

    def c(i, j):
        return 10 * i + j

    main, expected, dynamic = [], [], "memref<?x?xf32>"
    for t, (m, n, depth) in enumerate([(3, 11, 5), (2, 8, 3), (2, 3, 4), (2, 6, 0), (0, 5, 2)]):
        main += matrix(f"A{t}", m, depth, a) + matrix(f"B{t}", depth, n, b)
        main += matrix(f"C{t}", m, n, c)
        main.append(
            f"func.call @matmul(%A{t}, %B{t}, %C{t}) : ({dynamic}, {dynamic}, {dynamic}) -> ()"
        )
        for i, j in product(range(m), range(n)):
            main.append(f"%r{t}_{i}_{j} = affine.load %C{t}[{i}, {j}] : {dynamic}")
            main.append(f"vector.print %r{t}_{i}_{j} : f32")
            expected.append(c(i, j) + sum(a(i, k) * b(k, j) for k in range(depth)))

    module = transformed(MATMUL.read_text(), "--peel-loops --hoist-vector-transfers --canonicalize")
    assert "iter_args" in print_op(module)
    assert [float(word) for word in printed_by(module, "\n".join(main))] == expected
