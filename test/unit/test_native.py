"""`pyopt-run --native`, `pyopt.compile`, and arrays in `pyopt.run`."""

import array
import ctypes
import gc
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reference_tools import runner_library

import pyopt
from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.reading import read_inputs
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.stops import OutOfBudget, Unsupported
from pyopt.execute.native.programs import NativeProgram
from pyopt.execute.native.stores import NativeStore, to_bytes
from pyopt.ir.types import F32, I8

INPUTS = Path(__file__).parent / "Inputs" / "native"
SOURCE, PRINTS, KERNELS = [
    (INPUTS / f"{n}.mlir").read_text() for n in ("commands", "prints", "arrays")
]


def run(source, *arguments):
    """With no tool on the path."""
    command = [sys.executable, "-c", "from pyopt.cli.run import main; main()", "-", *arguments]
    environment = {**os.environ, "PATH": ""}
    return subprocess.run(command, input=source, capture_output=True, text=True, env=environment)


def test_it_prints_what_the_interpreter_prints():
    arguments = ["--entry=add", "dense<[5, 6]>", "@table"]
    native = run(SOURCE, "--native", "--time", *arguments)
    assert native.stdout == run(SOURCE, *arguments).stdout
    assert native.stdout.endswith("@table = dense<[6, 8]> : tensor<2xi32>\n")
    assert re.fullmatch(
        r"time: [\d.]+ [mu]?s \(the least of \d+ runs; median .*\)\n", native.stderr
    )


@pytest.mark.parametrize(
    ("arguments", "printed", "message"),
    [
        (["--entry=get", "dense<0>", "20"], "before\n", ":10:1: error: the program crashed: Segm"),
        (["--entry=check", "false"], "", ':16:3: error: the assertion "it must" fails'),
        (["--entry=calls_nowhere"], "", ":24:1: error: undefined symbol @nowhere"),
        (["--entry=root", "8", "-shared-libs=missing.so"], "", "cannot load a shared library"),
        (["-e", "spin", "-entry-point-result=i32"], "", "only single i32 function result"),
    ],
)
def test_failures(arguments, printed, message):
    result = run(SOURCE, "--native", *arguments)
    assert (result.returncode, result.stdout) == (1, printed)
    assert message in result.stderr


def test_no_native_code_runs_unasked():
    result = run(SOURCE, "-e", "spin")
    assert (result.returncode, result.stderr) == (1, "pyopt-run: error: -e needs --native\n")


def without_addresses(text):
    return re.sub("0x[0-9a-f]+", "", text)


@pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="needs mlir-runner-22")
def test_it_prints_what_mlir_runner_prints():
    module = pyopt.parse(PRINTS)
    pyopt.run_pipeline(module, "lower-to-llvm")
    text = pyopt.to_text(module)
    libraries = f"-shared-libs={runner_library()},{runner_library('mlir_runner_utils')}"
    command = ["mlir-runner-22", libraries]
    expected = subprocess.run(
        command, input=text, capture_output=True, text=True, check=True
    ).stdout
    assert "1\n( ( 1, -2 ), ( 3, 4 ) )\n" in expected
    # Into a pipe, its result overtakes what is still in C's buffer.
    expected = expected.replace("4.000000e+00\n", "", 1) + "4.000000e+00\n"
    for source, flag in ((PRINTS, "-O0"), (text, libraries)):
        assert without_addresses(run(source, "--native", flag).stdout) == without_addresses(
            expected
        )


def test_constructors_run_and_the_exit_status_is_the_programs():
    source = """
    llvm.func @exit(i32)
    llvm.mlir.global internal @status(1 : i32) : i32
    llvm.func @start() {
      %address = llvm.mlir.addressof @status : !llvm.ptr
      %seven = llvm.mlir.constant(7 : i32) : i32
      llvm.store %seven, %address : i32, !llvm.ptr
      llvm.return
    }
    llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
    llvm.func @main() {
      %address = llvm.mlir.addressof @status : !llvm.ptr
      %status = llvm.load %address : !llvm.ptr -> i32
      llvm.call @exit(%status) : (i32) -> ()
      llvm.unreachable
    }"""
    assert run(source, "--native", "-e", "main", "-entry-point-result=void").returncode == 7


def program_of(name):
    return Program(find_entry(pyopt.parse(SOURCE), name))


def test_an_observed_run_has_a_time_limit_and_calls_nothing_outside():
    program = program_of("spin")
    assert isinstance(NativeProgram(program).run(read_inputs(program, []), 0.05).stop, OutOfBudget)
    with pytest.raises(Unsupported, match="@cbrt"):
        NativeProgram(program_of("root"))


@pytest.mark.parametrize(("type", "seed"), [(F32, 1), (I8, 2**40 + 3)])
def test_native_noise_is_the_interpreters(type, seed):
    store = Store(type, (30_000,), {5: 1}, seed=seed)
    data = to_bytes(store)
    native = NativeStore(store, data, data)
    assert all(native.load(at) == store.load(at) for at in [*range(8), *range(0, store.size, 7)])


@pytest.fixture(scope="module")
def compiled():
    module = pyopt.parse(KERNELS)
    before = pyopt.to_text(module)
    functions = pyopt.compile(module)
    assert pyopt.to_text(module) == before
    return functions


@pytest.fixture(params=["compile", "run"])
def triple(request, compiled):
    module = pyopt.parse(KERNELS)
    return (
        compiled.triple
        if request.param == "compile"
        else lambda *a: pyopt.run(module, "triple", *a)
    )


def read_only(given):
    given.flags.writeable = False
    return given


def test_arrays_are_changed_in_place(triple):
    source, target = read_only(np.array([[1.0, 2.0], [3.0, 4.0]])), np.zeros((4, 4))
    triple(source, target[1:3, ::2].T)
    assert target.tolist() == [[0] * 4, [3, 0, 9, 0], [6, 0, 12, 0], [0] * 4]
    triple(np.zeros((0, 2)), np.zeros((0, 2)))


def test_overlapping_arrays_alias(triple):
    rows = np.ones((4, 2))
    triple(rows[:3], rows[1:])
    assert rows[:, 0].tolist() == [1, 3, 9, 27]


def test_any_buffer_will_do(triple):
    source, target = array.array("d", [1, 2]), (ctypes.c_double * 2 * 1)()
    triple(memoryview(source).cast("B").cast("d", [1, 2]), target)
    assert list(target[0]) == [3, 6]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (np.zeros((2, 2), np.float32), "expected an array of float64 .* got one of float32"),
        (np.zeros((2, 2), ">f8"), "the format '>d'"),
        (np.zeros((2, 3)), r"shape \(2, 3\)"),
        (np.zeros(4), r"shape \(4,\)"),
        (read_only(np.zeros((2, 2))), "read-only"),
    ],
)
def test_a_wrong_array_is_refused(triple, target, message):
    with pytest.raises(ValueError, match=message):
        triple(np.ones((2, 2)), target)
    assert not target.any()


def test_what_only_native_code_must_refuse(compiled):
    good, pair = np.ones((2, 2)), np.ones(3, np.float32)
    repeating = np.lib.stride_tricks.as_strided(np.zeros(2), (2, 2), (0, 8))
    misaligned = np.zeros(33, np.uint8)[1:].view(np.float64).reshape(2, 2)
    for call, message in [
        (lambda: compiled.triple(good.T, good), "argument #0 of @triple: .* strides of"),
        (lambda: compiled.triple(good, good[::-1]), "negative stride"),
        (lambda: compiled.triple(good, repeating), "elements overlap"),
        (lambda: compiled.triple(misaligned, good), "aligned to 8 bytes"),
        (lambda: compiled.triple(good.tolist(), good), "expected an array, got 'list'"),
        (lambda: compiled.triple(good), "takes 2 arguments, got 1"),
        (lambda: compiled.results(bytes(4), 256), "256 does not fit 'i8'"),
        (lambda: compiled.results(bytes(4), 1.5), "of type 'i8', got 'float'"),
        (lambda: compiled.apart(pair[:2], pair[1:]), "overlap"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(AttributeError, match="triple, results, erf, apart"):
        compiled.scale  # noqa: B018


def test_results(compiled):
    assert compiled["erf"](np.float32(10), [1, -2], np.True_) == (-1.0, [2, -4])
    given = np.arange(4, dtype=np.int8)
    odd, new, fixed = map(np.asarray, compiled.results(given, np.int64(-3)))
    gc.collect()
    assert np.shares_memory(odd, given)
    assert (odd.tolist(), new.tolist(), fixed.tolist()) == ([1, 3], [-3] * 3, [3, 4])
    assert new.flags.writeable and not fixed.flags.writeable
    assert not np.asarray(compiled.results(bytes(4), 0)[0]).flags.writeable


def test_a_tensor_argument_is_not_written():
    source = """func.func @double(%t: tensor<?xi32>) -> tensor<?xi32> {
      %r = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>)
        outs(%t : tensor<?xi32>) -> tensor<?xi32>
      return %r : tensor<?xi32>
    }"""
    module, given = pyopt.parse(source), np.array([1, 2, 3], np.int32)
    assert pyopt.compile(module).double(given).tolist() == [2, 4, 6]
    assert pyopt.run(module, "double", given) == [[2, 4, 6]]
    assert given.tolist() == [1, 2, 3]


def test_a_failed_assertion_is_an_exception(compiled):
    with pytest.raises(pyopt.DiagnosticError, match=r':\d+:3: .*the assertion "it must" fails'):
        compiled.require(False)
    assert compiled.require(True) is True


def test_optimized_code_gives_the_same_bits(monkeypatch):
    from pyopt.transforms.optimize import nests

    source = """func.func @product(%a: T, %b: T, %c: T) -> T {
      %r = linalg.matmul ins(%a, %b : T, T) outs(%c : T) -> T
      return %r : T
    }""".replace("T", "tensor<?x?xf32>")
    done, optimize_nest = [], nests.optimize_nest
    monkeypatch.setattr(nests, "optimize_nest", lambda *given: done.append(optimize_nest(*given)))
    random, module = np.random.default_rng(0), pyopt.parse(source)
    given = [random.random(shape, np.float32) for shape in ((37, 29), (29, 41), (37, 41))]
    plain, optimized = [pyopt.compile(module, optimize=o).product(*given) for o in (False, True)]
    assert done and plain.tolist() == optimized.tolist()


def test_a_writable_tensor_needs_a_writable_array_of_its_own():
    source = """func.func @f(%a: tensor<2xf32> {bufferization.writable = true}, %m: memref<2xf32>,
                             %x: f32) -> tensor<2xf32> {
      %r = linalg.fill ins(%x : f32) outs(%a : tensor<2xf32>) -> tensor<2xf32>
      return %r : tensor<2xf32>
    }"""
    fill, a = pyopt.compile(pyopt.parse(source)).f, np.ones(2, "f")
    assert fill(a, a.copy(), 3).tolist() == [3, 3]
    with pytest.raises(ValueError, match="overlap"):
        fill(a, a, 3)
    with pytest.raises(ValueError, match="read-only"):
        fill(np.frombuffer(bytes(8), "f"), a, 3)


def test_a_function_cannot_free_an_array_of_pythons():
    source = """func.func @grow(%a: memref<400xf32>) -> memref<500xf32> {
      %r = memref.realloc %a : memref<400xf32> to memref<500xf32>
      return %r : memref<500xf32>
    }"""
    a = np.arange(401, dtype="f")[1:]
    assert pyopt.compile(pyopt.parse(source)).grow(a).tolist()[:400] == a.tolist()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["-e", "main"]])
def test_a_full_disk_is_a_plain_error(flags):
    source = 'func.func @main() {\n  vector.print str "a"\n  return\n}'
    command = [sys.executable, "-c", "from pyopt.cli.run import main; main()", "-", "--native"]
    with open("/dev/full", "w") as full:
        ran = subprocess.run(
            command + flags, input=source, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert ran.returncode == 1
    assert re.fullmatch("pyopt-run: error: .*No space left on device\n", ran.stderr)


def test_a_long_loop_does_not_overflow_the_stack():
    source = """func.func private @same(%u: memref<*xindex>) -> memref<*xindex> {
      return %u : memref<*xindex>
    }
    func.func @f(%n: index) -> index {
      %zero = arith.constant 0 : index
      %sum = affine.for %i = 0 to %n iter_args(%so_far = %zero) -> index {
        %m = memref.alloca() : memref<2xindex>
        affine.store %i, %m[1] : memref<2xindex>
        %u = memref.cast %m : memref<2xindex> to memref<*xindex>
        %v = func.call @same(%u) : (memref<*xindex>) -> memref<*xindex>
        %r = memref.cast %v : memref<*xindex> to memref<2xindex>
        %x = affine.load %r[1] : memref<2xindex>
        %next = arith.addi %so_far, %x : index
        affine.yield %next : index
      }
      return %sum : index
    }"""
    ran = run(source, "--native", "-O0", "--entry=f", "1000000")
    assert ran.stdout == f"{sum(range(1000000))} : index\n"
