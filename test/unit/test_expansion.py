"""The lowerings of linalg, memref, arith and affine ops keep the meaning."""

from random import Random

import pytest
import view_programs
from execution import assert_preserved, parse, transformed

import pyopt
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.types import FloatType
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.syntax.output import print_op
from pyopt.transforms.bufferization.decompose import decompose_unbufferizable


def remarks(source, name):
    said = []
    Runner(Context(emit=said.append, wants_remarks=True)).run(
        Pipeline(ANY, [Step(name)]), parse(source)
    )
    return "\n".join(remark.message for remark in said)


# linalg

STRUCTURED = """
func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
func.func @convolution(%a: memref<6xi32>, %b: memref<3xi32>, %c: memref<4xi32>) {
  linalg.conv_1d ins(%a, %b : memref<6xi32>, memref<3xi32>) outs(%c : memref<4xi32>)
  return
}
func.func @reversed(%x: index, %a: memref<4x2xindex>, %b: memref<4xindex>, %c: memref<index>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>,
                     affine_map<(i, j) -> (3 - i)>, affine_map<(i, j) -> ()>],
    iterator_types = ["reduction", "reduction"]}
    ins(%x, %a : index, memref<4x2xindex>) outs(%b, %c : memref<4xindex>, memref<index>) {
  ^bb0(%scalar: index, %element: index, %unused: index, %sum: index):
    %j = linalg.index 1 : index
    %0 = arith.muli %scalar, %j : index
    %1 = arith.addi %sum, %element : index
    linalg.yield %0, %1 : index, index
  }
  return
}
"""


@pytest.mark.parametrize(
    ("kind", "loop"),
    [("loops", "scf.for"), ("affine-loops", "affine.for"), ("parallel-loops", "scf.parallel")],
)
def test_linalg_to_loops(kind, loop):
    assume = ["no-alias"] if loop == "scf.parallel" else []  # overlap would be a race
    text = assert_preserved(STRUCTURED, f"--convert-linalg-to-{kind}", assume, count=20)
    assert "linalg." not in text
    assert loop in text


@pytest.mark.parametrize("subscript", ["j floordiv 2", "i + j", "0"])
def test_a_parallel_iterator_whose_iterations_meet_stays_sequential(subscript):
    source = f"""func.func @f(%a: memref<2x3xi32>, %b: memref<2x4xi32>) {{
      linalg.generic {{
        indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, {subscript})>],
        iterator_types = ["parallel", "parallel"]
      }} ins(%a : memref<2x3xi32>) outs(%b : memref<2x4xi32>) {{
      ^bb0(%x: i32, %old: i32):
        linalg.yield %x : i32
      }}
      return
    }}"""
    name = "convert-linalg-to-parallel-loops"
    text = assert_preserved(source, f"--{name}", ["no-alias"], count=5)
    assert text.count("scf.parallel") == text.count("scf.for") == 1
    assert "loop #1 of 'linalg.generic' stays sequential" in remarks(source, name)


def test_generalize():
    text = assert_preserved(STRUCTURED, "--linalg-generalize-named-ops", count=20)
    assert text.count("linalg.generic") == 3


def test_softmax():
    source = """
    func.func @f(%a: memref<2x?x2xf32>, %b: memref<2x?x2xf32>) {
      linalg.softmax dimension(1) ins(%a : memref<2x?x2xf32>) outs(%b : memref<2x?x2xf32>)
      return
    }"""
    assert "linalg" not in assert_preserved(
        source, "--convert-linalg-to-loops", ["no-alias"], count=20
    )
    in_place = source.replace("outs(%b", "outs(%a")
    assert "linalg" not in assert_preserved(in_place, "--convert-linalg-to-loops", count=20)


def test_a_size_that_is_no_affine_bound_gives_scf_loops():
    source = """
    func.func @f(%a: memref<4xi32>, %n: index, %x: i32) {
      %c1 = arith.constant 1 : index
      scf.for %i = %c1 to %n step %c1 {
        %part = memref.subview %a[0] [%i] [1] : memref<4xi32> to memref<?xi32, strided<[1]>>
        linalg.fill ins(%x : i32) outs(%part : memref<?xi32, strided<[1]>>)
      }
      return
    }"""
    text = assert_preserved(source, "--convert-linalg-to-affine-loops", grid=[range(5), [7]])
    assert text.count("scf.for") == 2
    assert "not a valid bound" in remarks(source, "convert-linalg-to-affine-loops")


def test_elementwise_to_linalg():
    source = """
    func.func @f(%c: i1, %a: T, %b: T) -> (T, tensor<?x2xi1>) {
      %0 = arith.select %c, %a, %b : T
      %sum, %carry = arith.addui_extended %0, %b : T, tensor<?x2xi1>
      return %sum, %carry : T, tensor<?x2xi1>
    }""".replace("T", "tensor<?x2xi32>")
    flag = "--convert-elementwise-to-linalg"
    assert assert_preserved(source.replace("?", "3"), flag, count=9).count("linalg.generic") == 2
    text = assert_preserved(source, flag, count=30)
    assert text.count("linalg.generic") == 1  # the tensor that is not picked may have any size
    assert "works on tensors" in remarks(text, "convert-linalg-to-loops")


RELAYOUTS = """
func.func @f(%a: tensor<5x3xi32>, %pad: i32) -> (tensor<2x2x2x4xi32>, tensor<5x3xi32>) {
  %empty = tensor.empty() : tensor<2x2x2x4xi32>
  %0 = linalg.pack %a padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
      inner_tiles = [2, 4] into %empty : tensor<5x3xi32> -> tensor<2x2x2x4xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [1, 0] inner_tiles = [2, 4] into %a
      : tensor<2x2x2x4xi32> -> tensor<5x3xi32>
  return %0, %1 : tensor<2x2x2x4xi32>, tensor<5x3xi32>
}
"""


def test_pack_and_unpack_as_generic():
    def lower(module):
        decompose_unbufferizable(module, Context())

    assert "pack" not in assert_preserved(RELAYOUTS, lower, count=5)


@pytest.mark.parametrize(
    "op",
    [
        "linalg.matmul ins(%a, %a : T, T) outs(%b : T) -> T",
        "linalg.softmax dimension(0) ins(%a : T) outs(%b : T) -> T",
        "tensor.concat dim(1) %a, %b : (T, T) -> T",
        "tensor.insert_slice %a into %b[0, 0] [%n, %n] [1, 1] : T into T",
        "tensor.pad %a low[1, %n] high[2, 3] "
        "{ ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : T to T",
    ],
)
def test_result_dims(op):
    source = f"""
    func.func @f(%a: T, %b: T, %x: f32) -> (index, index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = tensor.dim %a, %c0 : T
      %r = {op}
      %0 = tensor.dim %r, %c0 : T
      %1 = tensor.dim %r, %c1 : T
      return %0, %1 : index, index
    }}""".replace("T", "tensor<?x?xf32>")
    text = assert_preserved(source, "--resolve-shaped-type-result-dims", count=40)
    assert op.split()[0] not in text


# memref


@pytest.mark.parametrize("seed", range(4))
def test_strided_metadata(seed):
    source = view_programs.module(Random(seed), 8)
    text = assert_preserved(source, "--expand-strided-metadata", count=8)
    assert not any(view in text for view in ("subview", "expand_shape", "collapse_shape"))


@pytest.mark.parametrize("seed", range(4))
def test_fold_aliases(seed):
    assert_preserved(view_programs.module(Random(seed), 8), "--fold-memref-alias-ops", count=8)


def test_a_collapsed_dimension_of_size_one_has_no_stride():
    source = """
    func.func @f(%m: memref<2x5xi32>, %n: index) -> i32 {
      %c1 = arith.constant 1 : index
      %part = memref.subview %m[0, 0] [2, %n] [1, 1]
          : memref<2x5xi32> to memref<2x?xi32, strided<[5, 1]>>
      %flat = memref.collapse_shape %part [[0, 1]]
          : memref<2x?xi32, strided<[5, 1]>> into memref<?xi32, strided<[?]>>
      %x = memref.load %flat[%c1] : memref<?xi32, strided<[?]>>
      return %x : i32
    }"""
    module = transformed(source, "--expand-strided-metadata")
    rows = [list(range(5)), list(range(5, 10))]
    assert [pyopt.run(module, "f", rows, n) for n in (1, 5)] == [[5], [1]]


def test_a_vector_that_may_span_rows_keeps_its_collapsed_view():
    source = """
    func.func @f(%m: memref<2x3xi32>, %i: index) -> vector<2xi32> {
      %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>
      %v = vector.load %flat[%i] : memref<6xi32>, vector<2xi32>
      return %v : vector<2xi32>
    }"""
    assert "may span several rows" in remarks(source, "fold-memref-alias-ops")


def test_views_indexed_by_affine_loops_stay_valid():
    source = """
    func.func @f(%m: memref<9xi32>, %x: i32) {
      affine.for %i = 1 to 3 {
        affine.for %j = 0 to 2 {
          %view = memref.subview %m[%i] [2] [%i]
              : memref<9xi32> to memref<2xi32, strided<[?], offset: ?>>
          %inner = memref.subview %view[%j] [1] [1]
              : memref<2xi32, strided<[?], offset: ?>> to memref<i32, strided<[], offset: ?>>
          memref.store %x, %inner[] : memref<i32, strided<[], offset: ?>>
        }
      }
      return
    }"""
    for flag in ("--fold-memref-alias-ops", "--expand-strided-metadata"):
        assert "subview" not in assert_preserved(source, flag, count=3)


def test_reshape():
    source = """
    func.func @f(%m: memref<24xi32>, %rows: i32, %columns: i32) -> i32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %two = arith.constant 2 : i32
      %shape = memref.alloca() : memref<3xi32>
      memref.store %rows, %shape[%c0] : memref<3xi32>
      memref.store %columns, %shape[%c1] : memref<3xi32>
      memref.store %two, %shape[%c2] : memref<3xi32>
      %view = memref.reshape %m(%shape) : (memref<24xi32>, memref<3xi32>) -> memref<?x?x2xi32>
      %x = memref.load %view[%c1, %c1, %c1] : memref<?x?x2xi32>
      return %x : i32
    }"""
    assert "memref.reshape" not in assert_preserved(source, "--memref-expand", grid=[range(7)] * 2)


# affine


@pytest.mark.parametrize("suffix", ["", "-as-affine"])
def test_index_ops(suffix):
    source = """
    func.func @f(%x: index, %n: index) -> (index, index, index, index) {
      %0:3 = affine.delinearize_index %x into (%n, 3) : index, index, index
      %1 = affine.linearize_index [%x, %0#1, %n] by (%n, 5) : index
      return %0#0, %0#1, %0#2, %1 : index, index, index, index
    }"""
    assert "linearize" not in assert_preserved(
        source, f"--affine-expand-index-ops{suffix}", count=60
    )


def test_a_subscript_of_an_affine_access_stays_affine():
    source = """
    func.func @f(%m: memref<6xi32>, %x: i32) {
      affine.for %i = 0 to 2 {
        %k = affine.linearize_index [%i, %i] by (2, 3) : index
        affine.store %x, %m[%k] : memref<6xi32>
      }
      return
    }"""
    assert "linearize" in print_op(transformed(source, "--affine-expand-index-ops"))
    assert "linearize" not in assert_preserved(
        source, "--affine-expand-index-ops-as-affine", count=2
    )


# arith


def binary(name, type):
    return f"""
    func.func @f(%a: {type}, %b: {type}) -> {type} {{
      %0 = arith.{name} %a, %b : {type}
      return %0 : {type}
    }}"""


@pytest.mark.parametrize(
    "name", ["ceildivsi", "ceildivui", "floordivsi", "maxsi", "minsi", "maxui", "minui"]
)
def test_integer_ops_on_every_operand(name):
    assert name not in assert_preserved(binary(name, "i4"), "--arith-expand", grid=[range(16)] * 2)


def on_bits(ops, source, result, count=1):
    """A function of the bits of floats, so that a grid of integers covers them."""
    integer = f"i{FloatType.get(source).width}"
    arguments = ", ".join(f"%bits{i}: {integer}" for i in range(count))
    casts = [f"%x{i} = arith.bitcast %bits{i} : {integer} to {source}" for i in range(count)]
    body = " ".join([*casts, f"%r = {ops}", f"return %r : {result}"])
    return f"func.func @f({arguments}) -> {result} {{ {body} }}"


@pytest.mark.parametrize("name", ["maximumf", "minimumf", "maxnumf", "minnumf"])
def test_float_extremes(name):
    specials = [0x0000, 0x0001, 0x3C00, 0xBC00, 0x7C00, 0xFC00, 0x7E00]
    if "num" not in name:  # the others may return either zero
        specials.append(0x8000)
    source = on_bits(f"arith.{name} %x0, %x1 : f16", "f16", "f16", 2)
    assert name not in assert_preserved(source, "--arith-expand", grid=[specials] * 2)


def around_boundaries(name):
    """Bits at and next to every quarter of a binade, of the exponents where a cast changes."""
    format = FloatType.get(name).format
    near = [format.bias + k for k in (-128, -127, -126, *range(-3, 4), 127, 128)]
    exponents = {0, 1, format.top_exponent, *[e for e in near if 0 < e < format.top_exponent]}
    quarter = 1 << format.fraction_bits - 2
    steps = [0, 1, -1, 0x7FFF, 0x8000, 0x18000]
    bits = [(e * 4 + q) * quarter + step for e in exponents for q in range(4) for step in steps]
    return bits + [number | format.sign_bit for number in bits[::5]]


ALL_CASTS = "--arith-expand='include-bf16 include-f8e8m0 include-f4e2m1'"


@pytest.mark.parametrize(
    ("source", "result"),
    [("f32", "bf16"), *[(a, b) for a in ("f16", "f32", "f64") for b in ("f8E8M0FNU", "f4E2M1FN")]],
)
def test_truncations(source, result):
    text = on_bits(f"arith.truncf %x0 : {source} to {result}", source, result)
    assert "truncf" not in assert_preserved(text, ALL_CASTS, grid=[around_boundaries(source)])


@pytest.mark.parametrize(
    ("source", "result"),
    [("bf16", "f32"), *[(a, b) for a in ("f8E8M0FNU", "f4E2M1FN") for b in ("f16", "f32", "f64")]],
)
def test_extensions(source, result):
    text = on_bits(f"arith.extf %x0 : {source} to {result}", source, result)
    every = range(0, 1 << FloatType.get(source).width, 251 if source == "bf16" else 1)
    assert f": {source} to f" not in assert_preserved(text, ALL_CASTS, grid=[every])


def test_scaling_casts():
    source = """
    func.func @f(%x: f32, %scale: f32) -> f32 {
      %0 = arith.scaling_truncf %x, %scale : f32, f32 to f4E2M1FN
      %1 = arith.scaling_extf %0, %scale : f4E2M1FN, f32 to f32
      return %1 : f32
    }"""
    assert pyopt.run(transformed(source, ALL_CASTS), "f", 11.0, 4.0) == [12.0]
    narrow = source.replace("%scale: f32", "%scale: f8E5M2").replace(", f32 to", ", f8E5M2 to")
    with pytest.raises(DiagnosticError, match=r"failed to legalize.*at least 16 bits"):
        transformed(narrow, "--arith-expand")


def test_a_dynamic_tensor_has_no_constants():
    assert "needs constants" in remarks(binary("ceildivsi", "tensor<?xi32>"), "arith-expand")
