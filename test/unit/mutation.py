"""Changes a correct rewrite slightly, and holds the checker's verdict against native runs."""

import re
import shutil
import subprocess
from functools import cache
from random import Random

from execution import parse, transformed

from pyopt.execute import Effort, check
from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.dataflow.proof import prove_by_dataflow
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.interpreter.budget import clock
from pyopt.execute.interpreter.outcomes import first_difference
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.stops import OutOfBudget, Unsupported
from pyopt.execute.native.programs import NativeProgram
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.output import print_op

ASSUME = ("no-alias",)
SIZES = (0, 1, 2, 5, 8, 13, 38)

_BODIES = {
    "product": """affine.for %i = 0 to %n { affine.for %j = 0 to %n { affine.for %k = 0 to %n {
        %x = affine.load %a[%i, %k] : M  %y = affine.load %b[%k, %j] : M
        %z = affine.load %c[%i, %j] : M  %p = arith.mulf %x, %y : f32  %s = arith.addf %z, %p : f32
        affine.store %s, %c[%i, %j] : M } } }""",
    "stencil": """affine.for %i = 1 to %n { affine.for %j = 1 to %n {
        %x = affine.load %a[%i - 1, %j] : M  %y = affine.load %a[%i, %j - 1] : M
        %z = affine.load %b[%i, %j] : M  %d = arith.subf %x, %y : f32  %s = arith.addf %d, %z : f32
        affine.store %s, %a[%i, %j] : M } }""",
    "time steps": """affine.for %t = 0 to %n {
      affine.for %i = 1 to %n { affine.for %j = 1 to %n {
        %x = affine.load %a[%i - 1, %j] : M  %y = affine.load %a[%i, %j + 1] : M
        %s = arith.subf %x, %y : f32  affine.store %s, %b[%i, %j] : M } }
      affine.for %i = 1 to %n { affine.for %j = 1 to %n {
        %x = affine.load %b[%i, %j] : M  %y = affine.load %a[%i, %j] : M
        %s = arith.addf %x, %y : f32  affine.store %s, %a[%i, %j] : M } } }""",
    "triangle": """%zero = arith.constant 0.0 : f32
      affine.for %i = 0 to %n {
        %t = affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) iter_args(%u = %zero) -> f32 {
          %x = affine.load %a[%i, %j] : M  %s = arith.addf %u, %x : f32  affine.yield %s : f32 }
        affine.store %t, %b[0, %i] : M }""",
    "two nests": """%t = memref.alloc() : memref<40x40xf32>
      affine.for %i = 0 to 37 { affine.for %j = 0 to 37 {
        %x = affine.load %a[%j, %i] : M  %y = arith.mulf %x, %x : f32
        affine.store %y, %t[%i, %j] : memref<40x40xf32> } }
      affine.for %i = 0 to 37 { affine.for %j = 0 to 37 {
        %x = affine.load %t[%i, %j] : memref<40x40xf32>  %y = affine.load %b[%i, %j] : M
        %s = arith.subf %x, %y : f32  affine.store %s, %c[%i, %j] : M } }
      memref.dealloc %t : memref<40x40xf32>""",
}
OWN_PIPELINES = (
    "--affine-loop-unroll=unroll-factor=3",
    "--lower-affine --unroll-loops",
    "--lower-affine --convert-scf-to-cf",
    "--optimize-loops",
)
# These run in mlir-opt, where it is installed.
_REFERENCE_PIPELINES = (
    "--affine-loop-tile=tile-size=4",
    "--affine-loop-tile=tile-size=8 --lower-affine --scf-for-loop-peeling",
    "--pass-pipeline=builtin.module(func.func(affine-loop-unroll-jam))",
    "--affine-loop-fusion --affine-scalrep",
    "--affine-super-vectorize=virtual-vector-size=4",
)
_MLIR_OPT = shutil.which("mlir-opt-22")
_PIPELINES = OWN_PIPELINES + (_REFERENCE_PIPELINES if _MLIR_OPT else ())
_REPLACEMENTS = [
    ("addf", "subf"),
    ("subf", "addf"),
    ("mulf", "addf"),
    ("addi", "subi"),
    ("minsi", "maxsi"),
    ("slt", "sle"),
    ("sge", "sgt"),
    ("affine.min", "affine.max"),
    ("floordiv", "ceildiv"),
    (" + ", " - "),
]


def kernel(name):
    text = f"func.func @f(%n: index, %a: M, %b: M, %c: M) {{ {_BODIES[name]}\n return }}"
    return text.replace(": M", ": memref<40x40xf32>")


def is_proved(before, after, seconds=2):
    comparison = Comparison(find_entry(before), find_entry(after), ASSUME)
    return prove_by_dataflow(comparison, clock() + seconds, lambda: None).is_complete


@cache
def proved_pair(name, pipeline):
    """The text of AFTER. None if the passes change nothing, or their output is not proved."""
    if pipeline in OWN_PIPELINES:
        after = transformed(kernel(name), pipeline, ASSUME)
    else:
        command = [_MLIR_OPT, *pipeline.split()]
        ran = subprocess.run(command, input=kernel(name), capture_output=True, text=True)
        after = parse(kernel(name) if ran.returncode else ran.stdout)
    before = parse(kernel(name))
    return (
        print_op(after)
        if print_op(after) != print_op(before) and is_proved(before, after)
        else None
    )


def mutated(text, random):
    """Another number, op or operand, a line less, or two lines swapped. It may not be valid."""
    lines, kind = text.splitlines(), random.randrange(5)
    if kind == 0:
        found = random.choice(list(re.finditer(r"(?<![\w%#.^<-])\d+(?![\w.])", text)))
        return (
            text[: found.start()]
            + str(int(found[0]) + random.choice([-1, 1, 1, 2]))
            + text[found.end() :]
        )
    if kind == 1:
        places = [(m, new) for old, new in _REPLACEMENTS for m in re.finditer(re.escape(old), text)]
        found, new = random.choice(places)
        return text[: found.start()] + new + text[found.end() :]
    if kind == 2:
        names = list(re.finditer(r"%\w+", text))
        position = random.randrange(len(names))
        found, new = names[position], random.choice(names[max(position - 12, 0) : position + 1])
        return text[: found.start()] + new[0] + text[found.end() :]
    stores = [k for k, line in enumerate(lines) if "store" in line or "write" in line]
    if kind == 3:
        del lines[random.choice(stores)]
    else:
        k = random.choice(stores)
        lines.insert(k + random.randint(1, 4), lines.pop(k))
    return "\n".join(lines)


@cache
def _reference(name):
    function = find_entry(parse(kernel(name)))
    sampler, native = (
        Sampler(Comparison(function, function, ASSUME)),
        NativeProgram(Program(function)),
    )
    inputs = [sampler.with_sizes({0: size}, {}) for size in SIZES]
    return [(each, native.run(each)) for each in inputs]


def differs_natively(name, mutant):
    """A crash is a difference. None if the mutant cannot be compiled, or does not end."""
    try:
        native = NativeProgram(Program(find_entry(mutant), is_rewritten=True))
    except Unsupported:
        return None
    for inputs, expected in _reference(name):
        outcome = native.run(inputs, 0.3)
        if isinstance(outcome.stop, OutOfBudget):
            return None
        if first_difference(expected, outcome):
            return True
    return False


def try_mutant(seed, pipelines=_PIPELINES):
    """Whether it differs natively, whether the proof alone takes it, the verdict, and its text."""
    random = Random(seed)
    while True:
        name, pipeline = random.choice(list(_BODIES)), random.choice(pipelines)
        if (text := proved_pair(name, pipeline)) is None:
            continue
        try:
            mutant = parse(changed := mutated(text, random))
        except DiagnosticError:
            continue
        differs = differs_natively(name, mutant) if changed.strip() != text.strip() else None
        if differs is not None:
            break
    before = parse(kernel(name))
    (verdict,) = check(before, mutant, ASSUME, Effort(3)) if differs else [None]
    return differs, differs and is_proved(before, mutant, 1), verdict and verdict.kind, changed
