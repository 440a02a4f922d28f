"""Reading, printing and canonicalizing keep what the input said, and keep it valid."""

import re
import shutil
import subprocess
import sys

import pytest
from samples import sample_modules

import pyopt
from pyopt.ir.attributes import UNIT

MLIR_OPT = shutil.which("mlir-opt-22")


def parse(text):
    return pyopt.parse(text, allow_unregistered=True)


def after(pipeline, text):
    module = parse(text)
    pyopt.run_pipeline(module, pipeline)
    return pyopt.to_text(module)


def test_every_custom_form_keeps_discardable_attributes():
    seen = set()
    for module in sample_modules():
        # The body of a named linalg op is made anew from its name.
        ops = [op for op in module.walk()[1:] if op.parent_op.definition.dialect != "linalg"]
        new = {op.name: op for op in ops if op.name not in seen}
        seen.update(new)
        for op in new.values():
            op.attrs["my.note"] = UNIT
        if new:
            again = parse(pyopt.to_text(module))
            assert {op.name for op in again.walk() if "my.note" in op.attrs} == new.keys()
    assert len(seen) > 300


@pytest.mark.parametrize(
    ("literal", "printed"),
    [
        ("1.5 : f128", "1.500000e+00"),
        ("0.1 : f128", "0x3FFB999999999999999999999999999A"),
        ("-1.0e400 : f80", "0xC52FDA763FC8CB9FF9E6"),
        ("1.0e999999999 : f80", "0x7FFF8000000000000000"),
        ("1.0e-999999999 : f128", "0.000000e+00"),
        ("0x3FFF0000000000000000000000000001 : f128", "0x3FFF0000000000000000000000000001"),
        ("0x3FFF0000000000000001 : f80", "0x3FFF0000000000000001"),
        ("0x3FFB999999999999A000000000000000 : f128", "0.100000000000000005551115123125782702"),
    ],
)
def test_a_wide_float_never_goes_through_f64(literal, printed):
    module = parse(f'"my.op"() {{a = {literal}}} : () -> ()')
    assert f"a = {printed} :" in pyopt.to_text(module)
    assert parse(pyopt.to_text(module)).children()[0].attrs == module.children()[0].attrs


@pytest.mark.parametrize(
    "literal",
    ["-8.0 : f8E8M0FNU", "dense<[1.0, -0.0]> : vector<2xf8E8M0FNU>", "array<f8E8M0FNU: -1.0>"],
)
def test_a_float_without_a_sign_is_not_negative(literal):
    with pytest.raises(pyopt.DiagnosticError, match="negative literal"):
        parse(f'"my.op"() {{a = {literal}}} : () -> ()')


@pytest.mark.parametrize(
    ("type", "case", "printed"),
    [("i64", -7, "-7: ^bb1"), ("i128", -7, "-7: ^bb1"), ("i128", 2**65, '"cf.switch"')],
)
def test_the_cases_of_a_switch_can_be_read_back(type, case, printed):
    switch = f"cf.switch %x : {type}, [default: ^a, {case}: ^a]"
    module = parse(f"func.func @f(%x: {type}) {{ {switch} ^a: return }}")
    text = pyopt.to_text(module)
    assert printed in text
    if MLIR_OPT:
        command = [MLIR_OPT, "--mlir-print-op-generic"]
        assert f"dense<{case}>" in subprocess.check_output(command, input=text, text=True)


@pytest.mark.parametrize(
    "op",
    [
        "%r = vector.maskedload %m[%i], %all, %v ALIGNED : !m, !mask, !v into !v",
        "%r = vector.expandload %m[%i], %all, %v ALIGNED : !m, !mask, !v into !v",
        "%r = vector.gather %m[%i][%steps], %all, %v ALIGNED : !m, !at, !mask, !v into !v",
        "vector.maskedstore %m[%i], %all, %v ALIGNED : !m, !mask, !v",
        "vector.compressstore %m[%i], %all, %v ALIGNED : !m, !mask, !v",
        "vector.scatter %m[%i][%steps], %all, %v ALIGNED : !m, !at, !mask, !v",
    ],
)
def test_a_simpler_access_keeps_its_alignment(op):
    text = after(
        "canonicalize",
        f"""!m = memref<8xi64>  !v = vector<4xi64>  !mask = vector<4xi1>  !at = vector<4xindex>
        func.func @f(%m: !m, %i: index, %v: !v) -> !v {{
          %all = arith.constant dense<true> : !mask
          %steps = vector.step : vector<4xindex>
          {op.replace("ALIGNED", "{alignment = 1 : i64}")}
          return {"%r" if "%r" in op else "%v"} : !v
        }}""",
    )
    kind = "load" if "%r" in op else "store"
    assert any(f"vector.{kind} " in line and "alignment = 1" in line for line in text.split("\n"))


@pytest.mark.parametrize(
    "op",
    [
        "tensor.collapse_shape %two [] : tensor<2xi8> into tensor<i8>",
        "tensor.expand_shape %one [] output_shape [2] : tensor<i8> into tensor<2xi8>",
    ],
)
def test_a_reshape_to_or_from_rank_0_keeps_the_number_of_elements(op):
    with pytest.raises(pyopt.DiagnosticError, match="rank 0 tensors"):
        parse(f"func.func @f(%one: tensor<i8>, %two: tensor<2xi8>) {{ %0 = {op} return }}")


def test_an_identity_layout_takes_no_symbols():
    parse("""func.func @f(%n: index) {
      %0 = memref.alloc(%n)[] : memref<?xf32, affine_map<(i)[M] -> (i)>>
      return
    }""")


@pytest.mark.parametrize("name", ["omp.parallel", "my.region"])
def test_a_symbol_is_found_from_inside_an_unknown_op(name):
    text = f"""func.func private @work()
    func.func @f() {{
      "{name}"() ({{ func.call @CALLEE() : () -> ()  "my.end"() : () -> () }}) : () -> ()
      return
    }}"""
    assert "func.func private @work" in after("symbol-dce", text.replace("CALLEE", "work"))
    with pytest.raises(pyopt.DiagnosticError, match="does not reference a valid function"):
        parse(text)


PARALLEL = "scf.parallel (%j) = (%c0) to (%n) step (%s) { memref.store %j, %m[] : memref<index> }"
PACK = """%p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%s] into %d
    : tensor<?xf32> -> tensor<?x?xf32>
    "my.use"(%p) : (tensor<?x?xf32>) -> ()"""


@pytest.mark.parametrize(
    ("pipeline", "around", "op"),
    [
        ("scf-for-loop-canonicalization", "%s = arith.subi %c0, %c2 : index  OP", PARALLEL),
        ("unroll-loops{full}", "scf.for %s = %c0 to %c2 step %c1 { OP }", PARALLEL),
        ("canonicalize", "%s = arith.subi %c2, %c2 : index  OP", PACK),
    ],
)
def test_a_constant_that_the_verifier_refuses_becomes_poison(pipeline, around, op):
    text = after(
        pipeline,
        f"""func.func @f(%never: i1, %n: index, %m: memref<index>, %t: tensor<?xf32>,
                         %d: tensor<?x?xf32>) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          {around.replace("OP", f"scf.if %never {{ {op} }}")}
          return
        }}""",
    )
    assert "ub.poison" in text
    parse(text)


@pytest.mark.parametrize("options", ["", "{top-down=false}", "{region-simplify=disabled}"])
@pytest.mark.parametrize(
    "step",
    [
        "%j = index.add %i, %k",
        "%j = arith.addi %i, %k : index",
        "%j = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)",
        "%j = scf.if %c -> index { scf.yield %i : index } else { scf.yield %k : index }",
    ],
)
def test_a_loop_that_can_no_longer_be_reached_goes(step, options):
    text = after(
        f"canonicalize{options}",
        f"""func.func @f(%n: index, %c: i1, %m: memref<index>) {{
          %true = arith.constant true
          %k = arith.constant 3 : index
          cf.cond_br %true, ^out, ^head(%n : index)
        ^head(%i: index):
          memref.store %i, %m[] : memref<index>
          cf.cond_br %c, ^out, ^back
        ^back:
          {step}
          cf.br ^head(%j : index)
        ^out:
          return
        }}""",
    )
    assert "memref.store" not in text


def test_the_order_of_patterns_does_not_depend_on_the_order_of_imports():
    script = """if True:
        import sys
        from pyopt.ir import dialects
        from pyopt.rewrite.folding import load_rules
        names = sorted(dialects.COMPLETE | dialects.PARTIAL, reverse=sys.argv[1] == "reversed")
        for name in names:
            dialects.load(name, "pyopt.dialects.{}.patterns")
        for op in dialects.all_ops():
            load_rules(op)
        for op in dialects.all_ops():
            rules = op.folds + op.patterns  # a compiled lambda has no name, but its class has
            print(op.name, *[getattr(rule, "__qualname__", type(rule)) for rule in rules])
    """
    first, second = (
        subprocess.check_output([sys.executable, "-c", script, order], text=True)
        for order in ("sorted", "reversed")
    )
    assert "tensor.dim" in first
    assert first == second


def test_only_equal_constants_are_merged():
    text = after(
        "canonicalize",
        """llvm.mlir.global @a() : i32
        llvm.mlir.global @b() : i32
        func.func @f() -> (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
          %a = llvm.mlir.addressof @a : !llvm.ptr
          %b = llvm.mlir.addressof @b : !llvm.ptr
          %undefined = llvm.mlir.undef : !llvm.ptr
          %null = llvm.mlir.zero : !llvm.ptr
          return %a, %b, %undefined, %null : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr
        }""",
    )
    assert all(op in text for op in ("addressof @a", "addressof @b", "mlir.undef", "mlir.zero"))


@pytest.mark.parametrize("holder", ["#my.attr<calls @used>", "#llvm.dso_local_equivalent<@used>"])
def test_a_symbol_that_a_dialect_attribute_names_is_kept(holder):
    text = f"""func.func private @used()
    func.func private @unused()
    "my.op"() {{a = {holder}}} : () -> ()"""
    assert re.findall(r"private @(\w+)", after("symbol-dce", text)) == ["used"]


@pytest.mark.parametrize(("alignment", "left"), [(8, "vector.maskedload"), (16, "vector.gather")])
def test_a_lane_that_is_off_promises_no_alignment(alignment, left):
    text = f"""!v = vector<2xi64>
    func.func @f(%m: memref<8xi64>, %i: index, %mask: vector<2xi1>, %v: !v) -> !v {{
      %steps = vector.step : vector<2xindex>
      %r = vector.gather %m[%i][%steps], %mask, %v {{alignment = {alignment} : i64}}
        : memref<8xi64>, vector<2xindex>, vector<2xi1>, !v into !v
      return %r : !v
    }}"""
    assert left in after("canonicalize", text)
