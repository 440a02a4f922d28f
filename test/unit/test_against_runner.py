"""The interpreter prints what `mlir-runner-22` prints."""

import shutil
import subprocess
from itertools import islice, product
from pathlib import Path
from random import Random

import pytest
from execution import parse
from loop_programs import write_program
from reference_tools import runner_library

from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.inputs import Inputs, execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import find_entry

pytestmark = pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="needs mlir-runner-22")

LOWERING = """--lower-vector-mask --lower-vector-multi-reduction --convert-vector-to-scf=full-unroll
    --scf-forall-to-for --expand-strided-metadata --lower-affine --convert-scf-to-cf --arith-expand
    --convert-vector-to-llvm --convert-math-to-llvm --convert-math-to-funcs --convert-scf-to-cf
    --convert-to-llvm --reconcile-unrealized-casts"""
INPUTS = Path(__file__).parent / "Inputs"
PROGRAMS = INPUTS / "runnable"
DECOMPOSING = [
    f"--transform-preload-library=transform-library-paths={INPUTS / 'decompose.mlir'}",
    "--transform-interpreter",
]
BUFFERIZING = [
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
]


def compiled(source, first=()):
    lowering = ["mlir-opt-22", *first, *LOWERING.split()]
    lowered = subprocess.run(lowering, input=source, capture_output=True, text=True)
    assert lowered.returncode == 0, lowered.stderr
    runtime = f"--shared-libs={runner_library()}"
    command = ["mlir-runner-22", "--entry-point-result=void", runtime]
    ran = subprocess.run(command, input=lowered.stdout, capture_output=True, text=True, timeout=60)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.replace("-nan", "nan").splitlines()


def interpreted(source):
    """None if the program is undefined, long or prints poison."""
    outcome = execute(Program(find_entry(parse(source))), Inputs([], {}), Budget(20_000))
    assert outcome.stop is None or outcome.is_undefined or outcome.steps > 20_000, outcome.stop
    text = printing.outcome(outcome)
    printed = [line for line in text.splitlines() if not line.startswith("@")]
    return None if outcome.stop or "poison" in text else printed


@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*.mlir")), ids=lambda path: path.stem)
def test_program(path):
    source = path.read_text()
    first = DECOMPOSING * ("linalg." in source) + BUFFERIZING * ("tensor." in source)
    assert interpreted(source) == compiled(source, first)


def as_one_program(parts):
    """Joins programs whose symbols all end in `_N`, so that one compilation serves them all."""
    numbered = [
        part.replace("@main", "@main_N").replace("_N", f"_{i}") for i, part in enumerate(parts)
    ]
    calls = "".join(f"call @main_{i}() : () -> ()\n" for i in range(len(parts)))
    return "".join(numbered) + f"func.func @main() {{ {calls} return }}"


def assert_agree_where_defined(parts, least):
    expected = {part: lines for part in parts if (lines := interpreted(part)) is not None}
    assert len(expected) >= least
    source = as_one_program(expected)
    lines = iter(compiled(source, BUFFERIZING * ("tensor." in source)))
    for part, wanted in expected.items():
        assert list(islice(lines, len(wanted))) == wanted, part


def scalar_program(op, type, result, a, b):
    """The operands go through a call, so that nothing folds them."""
    return f"""
    func.func @op_N(%a: {type}, %b: {type}) {{
      %r = {op.replace("T", type)}
      vector.print %r : {result.replace("T", type)}
      return
    }}
    func.func @main() {{
      %a = arith.constant {a} : {type}
      %b = arith.constant {b} : {type}
      call @op_N(%a, %b) : ({type}, {type}) -> ()
      return
    }}"""


def test_integer_ops():
    binary = """addi subi muli divsi divui remsi remui ceildivsi ceildivui floordivsi shli
        shrsi shrui andi ori xori minsi maxsi minui maxui"""
    ops = [(f"arith.{name} %a, %b : T", "T") for name in binary.split()]
    ops += [(f"math.{name} %a : T", "T") for name in ("absi", "ctlz", "cttz", "ctpop")]
    ops += [(f"arith.cmpi {predicate}, %a, %b : T", "i1") for predicate in ("slt", "ule")]
    ops += [("arith.extui %a : T to i64", "i64"), ("arith.uitofp %a : T to f32", "f32")]
    pairs = [(-128, 3), (127, -1), (-7, 2), (7, -2), (-7, -2), (0, 5), (100, 7)]
    assert_agree_where_defined(
        [scalar_program(op, "i8", r, *pair) for (op, r), pair in product(ops, pairs)], 170
    )


def test_float_ops():
    binary = "addf subf mulf divf remf minimumf maximumf minnumf maxnumf"
    unary = "sqrt floor ceil round roundeven trunc absf exp log sin"
    ops = [(f"arith.{name} %a, %b : T", "T") for name in binary.split()]
    ops += [(f"math.{name} %a : T", "T") for name in unary.split()]
    ops += [(f"arith.cmpf {predicate}, %a, %b : T", "i1") for predicate in ("olt", "uge", "one")]
    ops += [("arith.fptosi %a : T to i32", "i32"), ("arith.bitcast %a : T to i32", "i32")]
    pairs = [(2.5, 0.1), (-3.5, 0.0), ("0x7FC00000", 1.0), ("0xFF800000", "3.0e38"), (-0.0, 7.0)]
    assert_agree_where_defined(
        [scalar_program(op, "f32", r, *pair) for (op, r), pair in product(ops, pairs)], 110
    )


def with_main(kernel, random):
    """Calls a generated kernel on small numbers, and prints all that it leaves behind."""
    signature = kernel.partition("@kernel(")[2].partition(")")[0]
    types = [argument.partition(": ")[2] for argument in signature.split(", ")]
    numbers = [
        0 if type == "i1" else random.randint(least, 7)
        for type, least in zip(types, (-2, 0, 1, 0, 1))
    ]
    constants = [f"%{i} = arith.constant {n} : {types[i]}" for i, n in enumerate(numbers)]
    observer = "@observe(%seen: i64) { vector.print %seen : i64 return }"
    main = f"""
    memref.global "private" @data_N : memref<8xi64> = dense<[2, 7, 1, 8, 2, 8, 1, 8]>
    func.func @main() {{
      {" ".join(constants)}
      %zero = arith.constant 0 : index
      %data = memref.get_global @data_N : memref<8xi64>
      %table = memref.get_global @table : memref<8xi64>
      %x = memref.cast %data : memref<8xi64> to {types[5]}
      %y = memref.cast {random.choice(["%data", "%table"])} : memref<8xi64> to {types[6]}
      %hash = call @kernel(%0, %1, %2, %3, %4, %x, %y) : ({", ".join(types)}) -> i64
      %first = vector.load %data[%zero] : memref<8xi64>, vector<8xi64>
      %second = vector.load %table[%zero] : memref<8xi64>, vector<8xi64>
      vector.print %hash : i64
      vector.print %first : vector<8xi64>
      vector.print %second : vector<8xi64>
      return
    }}"""
    source = kernel.replace("@observe(i64)", observer) + main
    for symbol in ("@kernel", "@observe", "@bump", "@table"):
        source = source.replace(symbol, f"{symbol}_N")
    return source


def test_generated_programs():
    randoms = map(Random, range(60))
    assert_agree_where_defined([with_main(write_program(random), random) for random in randoms], 30)
