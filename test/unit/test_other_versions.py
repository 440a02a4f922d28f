"""Dialects as other versions of MLIR wrote them are kept as written, with a warning."""

import re

import pytest

import pyopt

OPS = {
    "a terminator that has gone": """"gpu.module"() <{sym_name = "m"}> ({
      "gpu.module_end"() : () -> ()
    }) : () -> ()""",
    "no segment sizes, in the syntax of 2020": """func @f(%n: index) {
      scf.for %i = %n to %n step %n {
        "gpu.launch"(%n, %n, %n, %n, %n, %n) ({
          affine.for %j = 0 to %i {}
          "gpu.terminator"() : () -> ()
        }) : (index, index, index, index, index, index) -> ()
      }
      return
    }""",
    "a renamed op": """func.func @f(%m: memref<4xf32>) {
      %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
      %b = "bufferization.to_memref"(%t) : (tensor<4xf32>) -> memref<4xf32>
      return
    }""",
    "two dialects": """
    "llvm.mlir.global"() {sym_name = "s", type = !llvm.array<2 x i8>} : () -> ()
    "gpu.module_end"() : () -> ()""",
    "an op that consumes a handle": """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%r: !transform.any_op) {
        "transform.structured.vectorize"(%r) : (!transform.any_op) -> ()
        transform.yield
      }
    }""",
}
OLD_LAYOUT = "#dlti.dl_spec<#dlti.dl_entry<i64, dense<64> : vector<2xi32>>>"
SYMBOLS = {
    f"module attributes {{dlti.dl_spec = {OLD_LAYOUT}}} {{}}": OLD_LAYOUT,
    "func.func private @f(!llvm.ptr<struct<(i8)>>, !gpu.stream)": "!gpu.stream",
    """#file = #llvm.di_file<"a.c" in "/">
    #unit = #llvm.di_compile_unit<sourceLanguage = DW_LANG_C, file = #file>
    func.func private @f() loc(fused<#unit>["a.c":1:2])""": "DW_LANG_C, file = ",
}


def reprint(text, **flags):
    with pytest.warns(UserWarning, match="will be kept as written"):
        return pyopt.to_text(pyopt.parse(text, **flags), debug_info="loc(" in text)


@pytest.mark.parametrize("text", OPS.values(), ids=OPS)
def test_generic_ops_are_kept_under_the_flag(text):
    printed = reprint(text, allow_unregistered=True)
    assert re.findall(r'"\w+\.[\w.]+"', printed) == re.findall(r'"\w+\.[\w.]+"', text)
    assert reprint(printed, allow_unregistered=True) == printed
    with pytest.raises(pyopt.DiagnosticError):
        pyopt.parse(text)


@pytest.mark.parametrize(("text", "kept"), SYMBOLS.items(), ids=["layout", "type", "location"])
def test_types_and_attributes_are_kept(text, kept):
    printed = reprint(text)
    assert kept in printed
    assert reprint(printed) == printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"gpu.wait"(%missing) : (!gpu.async.token) -> ()', "undeclared SSA value"),
        ("llvm.func @f() -> i32 { llvm.return }", "expected 1 operand"),
    ],
)
def test_other_errors_are_not_hidden(text, message):
    with pytest.raises(pyopt.DiagnosticError, match=message):
        pyopt.parse(text, allow_unregistered=True)


def test_a_kept_layout_does_not_lose_the_width_of_index():
    layout = OLD_LAYOUT.replace("<#dlti", "<#dlti.dl_entry<index, 32>, #dlti")
    with pytest.warns(UserWarning, match="kept as written"):
        module = pyopt.parse(f"module attributes {{dlti.dl_spec = {layout}}} {{}}")
    with pytest.raises(pyopt.DiagnosticError, match="width of index"):
        pyopt.run_pipeline(module, "convert-index-to-llvm")
