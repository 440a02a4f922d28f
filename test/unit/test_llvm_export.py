"""The translation from the llvm dialect to LLVM IR, judged by LLVM itself."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from llvmlite import binding

import pyopt
from pyopt.translate.export import to_llvm_ir

INPUTS = Path(__file__).parent / "Inputs"
MODULES = [
    *(INPUTS / "export.mlir").read_text("utf-8").split("// -----"),
    (INPUTS / "debug-info.mlir").read_text("utf-8"),
]


def translate(text, pipeline=""):
    module = pyopt.parse(text)
    if pipeline:
        pyopt.run_pipeline(module, pipeline)
    return to_llvm_ir(module)


def reprinted(text):
    module = binding.parse_assembly(text, binding.create_context())
    module.verify()
    return str(module)


def lines_of(text):
    """As LLVM prints them, in no order, with metadata and attribute groups written out."""
    text = reprinted(text)
    numbered = dict(re.findall(r"^(?:attributes )?([!#]\d+) = (.*)", text, re.MULTILINE))
    lines = [line.partition(";")[0] for line in text.splitlines()]
    text = "\n".join([line for line in lines if not re.match(r"![0-9]|!llvm.module|attrib", line)])
    text = re.sub(
        r"\[ %.*\]$", lambda phi: str(sorted(phi[0].split())), text.replace(",", ""), flags=re.M
    )
    for _ in range(3):
        text = re.sub(r"[!#]\d+", lambda name: numbered[name[0]], text)
    return sorted(filter(None, map(str.strip, re.sub(r"[!#]\d+", "", text).splitlines())))


@pytest.mark.skipif(not shutil.which("mlir-translate-22"), reason="needs mlir-translate-22")
@pytest.mark.parametrize("text", MODULES, ids=range(len(MODULES)))
def test_equals_mlir_translate(text):
    command = ["mlir-translate-22", "--mlir-to-llvmir"]
    expected = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert lines_of(translate(text)) == lines_of(expected.stdout)


def test_leaves_the_module_as_it_is():
    module = pyopt.parse(MODULES[1])
    before = pyopt.to_text(module)
    assert "define internal fastcc signext i32 @all(" in reprinted(to_llvm_ir(module))
    assert pyopt.to_text(module) == before


def test_two_edges_to_one_block_keep_their_own_values():
    text = """llvm.func @pick(%c: i1, %a: i32, %b: i32) -> i32 {
      llvm.cond_br %c, ^done(%a : i32), ^done(%b : i32)
    ^never:
      llvm.br ^done(%a : i32)
    ^done(%r: i32):
      llvm.return %r : i32
    }"""
    translated = reprinted(translate(text))
    assert "br i1 %0, label %4, label %edge.0" in translated
    assert "phi i32 [ %1, %3 ], [ %2, %edge.0 ]" in translated


SIGNATURES = {
    "powi": "(f32, i32) -> f32",
    "frexp": "(f64) -> !llvm.struct<(f64, i32)>",
    "lrint": "(f32) -> i64",
    "ucmp": "(i32, i32) -> i8",
    "smul.with.overflow": "(i64, i64) -> !llvm.struct<(i64, i1)>",
    "fshl": "(vector<2xi8>, vector<2xi8>, vector<2xi8>) -> vector<2xi8>",
    "vector.reduce.fadd": "(f32, vector<[4]xf32>) -> f32",
    "vector.interleave2": "(vector<2xi8>, vector<2xi8>) -> vector<4xi8>",
    "masked.compressstore": "(vector<2xf32>, !llvm.ptr, vector<2xi1>) -> ()",
    "vp.sitofp": "(vector<2xi8>, vector<2xi1>, i32) -> vector<2xf32>",
    "experimental.vp.strided.load": "(!llvm.ptr, i32, vector<2xi1>, i32) -> vector<2xi8>",
    "ptrmask": "(!llvm.ptr<1>, i64) -> !llvm.ptr<1>",
    "stacksave": "() -> !llvm.ptr",
    "vacopy": "(!llvm.ptr, !llvm.ptr) -> ()",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_intrinsic_has_the_name_that_llvm_gives_it(name):
    types = [type for type in SIGNATURES[name][1:].partition(")")[0].split(", ") if type]
    names = [f"%a{number}" for number in range(len(types))]
    translated = translate(
        f"""llvm.func @f({", ".join(map("{}: {}".format, names, types))}) {{
          "llvm.intr.{name}"({", ".join(names)}) : {SIGNATURES[name]}
          llvm.return
        }}"""
    )
    (declared,) = set(re.findall(r"@llvm[\w.]+\(", translated))
    assert declared in reprinted(translated)


def kernel(hints):
    return f"""func.func @copy(%x: memref<64xf32> {{pyopt.array = "x"}}, %y: memref<64xf32>) {{
      affine.for %i = 0 to 64 {{
        %v = affine.load %x[%i] : memref<64xf32>
        affine.store %v, %y[%i] : memref<64xf32>
      }} {{pyopt.loop_hints = {hints}}}
      return
    }}"""


LOWER = "canonicalize,lower-to-llvm{use-bare-ptr-memref-call-conv},canonicalize"


@pytest.mark.parametrize(
    ("hint", "node"),
    [
        ("fusion.disable", '!{!"llvm.loop.fusion.disable"}'),
        ("ii.count = 3", '!{!"llvm.loop.ii.count", i32 3}'),
        ("intel.pipelining.enable = true", '!{!"llvm.loop.intel.pipelining.enable", i32 1}'),
        ("intel.loopcount_max = 5000000000", '!{!"llvm.loop.intel.loopcount_max", i64 5000000000}'),
    ],
)
def test_hint_of_a_structured_loop_reaches_its_back_edge(hint, node):
    translated = reprinted(translate(kernel(f"{{{hint}}}"), LOWER))
    (loop,) = re.findall(r"br label %\d+, !llvm.loop (!\d+)", translated)
    (operand,) = re.findall(rf"{loop} = distinct !{{{loop}, (!\d+)}}", translated)
    assert f"{operand} = {node}" in translated


def test_only_the_accesses_to_a_named_array_are_in_its_group():
    translated = reprinted(translate(kernel("{parallel_access_indices = {x = 4}}"), LOWER))
    ((base, group),) = re.findall(r"ptr (%\d+), i64 %\d+, !llvm.index.group (!\d+)", translated)
    assert base == "%0"
    assert f'!{{!"llvm.loop.parallel_access_indices", {group}, i32 4}}' in translated


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ("2", "must be a dictionary"),
        ("{ii = 2}", "has no hint 'ii'; it has coalesce.count, "),
        ("{ii.count}", "'ii.count' takes an integer from 0 to 4294967295"),
        ("{ii.count = -1}", "'ii.count' takes an integer from 0 to 4294967295"),
        ("{ivdep.enable = 1}", "'ivdep.enable' takes no value"),
        ("{parallel_access_indices = {y}}", 'no argument has the attribute {pyopt.array = "y"}'),
    ],
)
def test_bad_hint_is_an_error_at_its_loop(hints, message):
    with pytest.raises(pyopt.DiagnosticError, match=re.escape(message)) as failure:
        translate(kernel(hints), LOWER)
    assert failure.value.diagnostics[0].loc.position().line == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("func.func private @f()", "it is not in the llvm dialect"),
        ("llvm.mlir.global @g(1.0 : f32) : i8", "is no constant of the type 'i8'"),
        ("llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi8>) : !llvm.array<3 x i8>", "3 elements"),
        ("llvm.mlir.global @g() : !llvm.struct<(index)>", "LLVM has no type 'index'"),
        ("llvm.func @f() attributes {passthrough = [1]}", "expected a string or an array"),
    ],
)
def test_says_what_it_cannot_translate(text, message):
    with pytest.raises(pyopt.DiagnosticError, match=re.escape(message)):
        translate(text)
