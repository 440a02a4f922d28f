"""The llvm and dlti dialects: what they print, and what they refuse."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import pyopt
from pyopt.dialects.common.loading import load
from pyopt.syntax.lexer import Source

TESTS = Path(__file__).parents[1]
PRINTED = (TESTS / "Dialect/LLVM/syntax.mlir").read_text("utf-8").split("// -----")
DEBUG_INFO = (TESTS / "unit/Inputs/debug-info.mlir").read_text("utf-8")

needs_mlir_opt = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")


def parse(text):
    return pyopt.parse(text, allow_unregistered=True)


def mlir_opt(text, *flags):
    command = ["mlir-opt-22", "--allow-unregistered-dialect", "--split-input-file", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True)


@pytest.mark.parametrize("text", PRINTED, ids=range(len(PRINTED)))
def test_prints_what_it_read_in_either_form(text):
    expected = re.sub(r"^//.*\n", "", text, flags=re.MULTILINE).strip()
    generic = pyopt.to_text(parse(text), generic=True)
    assert pyopt.to_text(parse(generic)).strip() == expected


@needs_mlir_opt
def test_generic_form_and_debug_info_are_mlir_opts():
    texts = [*PRINTED, DEBUG_INFO]
    expected = mlir_opt("// -----".join(texts), "--mlir-print-op-generic").stdout.split("// -----")
    printed = [pyopt.to_text(parse(text), generic=True) for text in texts]
    assert [text.strip() for text in printed] == [text.strip() for text in expected]


def body(ops):
    arguments = "%i: i32, %x: f32, %p: !llvm.ptr, %v: vector<2xi32>, %s: !llvm.struct<(i32)>"
    return f"llvm.func @f({arguments}) {{\n{ops}\nllvm.return\n}}"


def layout(entries):
    return f"module attributes {{dlti.dl_spec = #dlti.dl_spec<{entries}>}} {{}}"


INVALID = {
    "llvm.func @f(!llvm.array<2 x void>)": "invalid array element type",
    'llvm.func @f(!llvm.struct<"a">)': "struct without a body only allowed in a recursive struct",
    'llvm.func @f(!llvm.struct<"a", (i8)>, !llvm.struct<"a", (i16)>)': "with a different body",
    "llvm.func @f(index)": "expected LLVM type for function arguments",
    "llvm.func @f(..., i32)": "variadic arguments must be in the end",
    "llvm.func internal @f()": "must have 'external' or 'extern_weak' linkage",
    "llvm.func @f(i32 {llvm.noalias})": "attached to non-pointer LLVM type",
    "llvm.func @f() -> (!llvm.ptr {llvm.sret = i8})": "is not a valid result attribute",
    "llvm.func @f() -> i32 { llvm.return }": "expected 1 operand",
    "llvm.func @f() comdat(@a::@b)": "expected comdat symbol",
    'llvm.mlir.global @g("ab") : !llvm.array<3 x i8>': "requires an i8 array type of the length",
    "llvm.mlir.global common @g(1 : i8) : i8": "expected zero value for 'common' linkage",
    "llvm.mlir.global @g() : i8 { llvm.return }": "initializer region cannot return void",
    "llvm.mlir.global_ctors ctors = [@f], priorities = [], data = []": "same number of elements",
    body("llvm.mlir.addressof @g : !llvm.ptr"): "must reference a global defined by",
    body("llvm.mlir.constant(1 : i32) : f32"): "expected integer type",
    body("llvm.mlir.constant(1.0 : f64) : f32"): "different float semantics",
    body("llvm.mlir.constant(dense<1> : vector<3xi8>) : vector<2xi8>"): "elements: 2 vs. 3",
    body("llvm.add %x, %x : f32"): "must be signless integer or LLVM dialect-compatible vector",
    body('llvm.icmp "less" %i, %i : i32'): "'less' is an incorrect value of the 'predicate'",
    body("llvm.zext %i : i32 to i8"): "smaller or equal to the integer width of the input",
    body("llvm.bitcast %p : !llvm.ptr to i64"): "can only cast pointers from and to pointers",
    body("llvm.extractvalue %s[1] : !llvm.struct<(i32)>"): "position out of bounds: 1",
    body("llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>"): (
        "expected index 1 indexing a struct to be constant"
    ),
    body("llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i8"): "cannot be indexed",
    body("llvm.load %p atomic acquire : !llvm.ptr -> i32"): "expected alignment for atomic access",
    body("llvm.store %i, %p atomic acquire : i32, !llvm.ptr"): "unsupported ordering 'acquire'",
    body("llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32"): "floating point type",
    body("llvm.cmpxchg %p, %i, %i acq_rel release : !llvm.ptr, i32"): "failure ordering cannot be",
    body("llvm.fence monotonic"): "can be given only acquire, release, acq_rel, and seq_cst",
    body("llvm.call @g() : () -> ()"): "does not reference a symbol in the current scope",
    body("llvm.call @f(%i) : (i32) -> ()"): "incorrect number of operands (1) for callee",
    body('llvm.call_intrinsic "fabs"(%x) : (f32) -> f32'): "must start with 'llvm.'",
    body("llvm.landingpad cleanup : i32"): "needs to be in a function with a personality",
    body("llvm.intr.sincos(%x) : (f32) -> f32"): "homogeneous struct with two elements",
    body("llvm.blocktag <id = 1>\nllvm.blocktag <id = 1>"): "duplicate block tag '1'",
    '"x.y"() {a = #llvm.loop_unroll<often = 1>} : () -> ()': "unknown struct parameter name: often",
    '"x.y"() {a = #llvm.di_namespace<name = "n">} : () -> ()': "missing required parameter",
    '"x.y"() {a = #llvm.target_features<["avx"]>} : () -> ()': "must start with '+' or '-'",
    layout("i32 = 1"): "expected a dense i64 elements attribute",
    layout('"dlti.endianness" = "middle"'): "expected to be either 'big' or 'little'",
    layout('"a" = 1, "a" = 2'): 'repeated DLTI key: "a"',
}


@pytest.mark.parametrize(("text", "message"), INVALID.items(), ids=range(len(INVALID)))
def test_refuses(text, message):
    with pytest.raises(pyopt.DiagnosticError, match=re.escape(message)):
        load(Source(text), allow_unregistered=True)


@needs_mlir_opt
def test_mlir_opt_refuses_in_the_same_words():
    errors = mlir_opt("\n// -----\n".join(INVALID)).stderr
    assert [message for message in INVALID.values() if message not in errors] == []


@pytest.mark.parametrize(
    "op",
    [
        '%0 = "llvm.mlir.undef"() : () -> !llvm.ptr<i8>',
        '%0 = "llvm.mlir.null"() : () -> !llvm.vec<2 x ptr>',
        '"x.y"() {a = #llvm.unheard_of<1>} : () -> ()',
    ],
)
def test_what_older_versions_wrote_passes_through(op):
    assert op in pyopt.to_text(parse(op), generic=True)


def test_function_is_an_anchor():
    dead = "%0 = llvm.mlir.zero : i32"
    module = parse(f"llvm.func @f() {{ {dead} llvm.return }} func.func @g() {{ {dead} return }}")
    pyopt.run_pipeline(module, "builtin.module(llvm.func(cse))")
    assert ["zero" in pyopt.to_text(f) for f in module.children()] == [False, True]
