"""Tiling, fusion, padding and vectorization keep the meaning, and fire where that is safe."""

from random import Random

import pytest
import structured_programs
from execution import assert_same, parse, transformed
from structured_programs import PASSES, match, script, tile

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.syntax.output import print_op

SIZES = [0, 1, 4, 5]


def checked(payload, *lines, passes="", assume=(), grid=None):
    """The payload after a script, or after `passes`, once it has been run against the original."""
    after = transformed(payload + script(*lines), passes or PASSES, assume)
    assert_same(parse(payload), after, assume, grid=grid, count=8)
    return print_op(after)


def refusal(payload, *lines):
    with pytest.raises(DiagnosticError) as failure:
        transformed(payload + script(*lines), PASSES)
    return str(failure.value)


def function(arguments, result, *lines):
    """It returns `%r`, if `result` is a type."""
    end = f"return %r : {result}" if result else "return"
    return "\n".join([f"func.func @f({arguments}) -> ({result}) {{", *lines, end, "}"])


def matmul(element="f32"):
    """A fill and a product, of any sizes up to 5."""
    whole, part = f"tensor<5x5x{element}>", f"tensor<?x?x{element}>"
    return function(
        f"%m: index, %n: index, %k: index, %x: {whole}, %y: {whole}, %s: tensor<{element}>",
        part,
        f"%a = tensor.extract_slice %x[0, 0] [%m, %k] [1, 1] : {whole} to {part}",
        f"%b = tensor.extract_slice %y[0, 0] [%k, %n] [1, 1] : {whole} to {part}",
        f"%start = tensor.extract %s[] : tensor<{element}>",
        f"%e = tensor.empty(%m, %n) : {part}",
        f"%c = linalg.fill ins(%start : {element}) outs(%e : {part}) -> {part}",
        f"%r = linalg.matmul ins(%a, %b : {part}, {part}) outs(%c : {part}) -> {part}",
    )


def total(element, combiner):
    return function(
        f"%a: tensor<4x4x{element}>, %b: tensor<{element}>",
        f"tensor<{element}>",
        f"%r = linalg.reduce ins(%a : tensor<4x4x{element}>) outs(%b : tensor<{element}>)",
        f"dimensions = [0, 1] (%x: {element}, %y: {element}) {{",
        f"%z = {combiner} : {element} linalg.yield %z : {element} }}",
    )


MATMUL, FILL = match("%op", "linalg.matmul"), match("%fill", "linalg.fill")
GRID = [[0, 5], [1, 4], [0, 3]]
ON_MEMREFS = function(
    "%a: memref<3x3xi32>, %b: memref<3x3xi32>, %c: memref<3x3xi32>",
    "",
    "linalg.matmul ins(%a, %b : memref<3x3xi32>, memref<3x3xi32>) outs(%c : memref<3x3xi32>)",
)
CONVOLUTION = function(
    "%n: index, %w: index, %k: index, %x: tensor<9xi32>",
    "tensor<?xi32>",
    *[
        f"%{name}s = tensor.extract_slice %x[0] [%{name}] [1] : tensor<9xi32> to tensor<?xi32>"
        for name in "nwk"
    ],
    "%r = linalg.conv_1d ins(%ns, %ks : tensor<?xi32>, tensor<?xi32>)",
    "outs(%ws : tensor<?xi32>) -> tensor<?xi32>",
)
FUSE_FILL = (
    "%new:2 = transform.structured.fuse_into_containing_op %fill into %t#1"
    " : (!any, !any) -> (!any, !any)"
)


def test_generated_programs():
    changed = 0
    for seed in range(60):
        source = structured_programs.generate(Random(seed))
        before = transformed(source, "--test-transform-dialect-erase-schedule")
        after = transformed(source, PASSES)
        if print_op(before) != print_op(after):
            changed += 1
            assert_same(before, after, count=8)
    assert changed > 30


# Tiling


def test_tiles_of_any_size():
    text = checked(
        matmul(), MATMUL, tile("%t", "%op", [2, 3, 2], more="interchange = [2, 0, 1]"), grid=GRID
    )
    assert text.count("scf.for") == 3


def test_more_threads_than_elements():
    text = checked(
        matmul(), MATMUL, tile("%t", "%op", [4, 3], "tile_using_forall num_threads"), grid=GRID
    )
    assert "in (4, 3)" in text


def test_a_reduction_gets_one_thread():
    warnings = []
    payload = matmul("i32")
    module = parse(
        payload + script(MATMUL, tile("%t", "%op", [2, 0, 2], "tile_using_forall num_threads"))
    )
    Runner(Context(emit=warnings.append)).run(
        Pipeline(ANY, [Step("transform-interpreter")]), module
    )
    assert "not thread safe at axis #2" in warnings[0].message
    assert "in (2, 1)" in print_op(module)
    assert_same(parse(payload), module, grid=GRID)


def test_an_empty_window_needs_no_input():
    lines = match("%op", "linalg.conv_1d"), tile("%t", "%op", [2])
    assert "scf.for" in checked(CONVOLUTION, *lines, grid=[[0, 7], [0, 5], [0, 3]])


def test_memrefs_that_may_overlap():
    lines = MATMUL, tile("%t", "%op", [0, 0, 2])
    assert "may overlap; --assume=no-alias would allow it" in refusal(ON_MEMREFS, *lines)
    assert "scf.for" in checked(ON_MEMREFS, *lines, assume=["no-alias"])
    assert "scf.for" in checked(ON_MEMREFS, MATMUL, tile("%t", "%op", [2])), "the order is kept"


def test_the_order_of_a_sum():
    lines = match("%op", "linalg.reduce"), tile("%t", "%op", [2, 2])
    floats = total("f32", "arith.addf %x, %y")
    assert "fastmath<reassoc>" in refusal(floats, *lines)
    assert "reorder the updates" in refusal(total("i32", "arith.subi %x, %y"), *lines)
    assert "scf.for" in checked(total("i32", "arith.addi %x, %y"), *lines)
    assert "scf.for" in checked(floats, lines[0], tile("%t", "%op", [1, 3]))
    relaxed = total("f32", "arith.addf %x, %y fastmath<reassoc>")
    assert "scf.for" in print_op(transformed(relaxed + script(*lines), PASSES))


def test_softmax_is_tiled_only_across_its_dimension():
    type = "tensor<3x4xf32>"
    payload = function(
        f"%a: {type}",
        type,
        f"%r = linalg.softmax dimension(1) ins(%a : {type}) outs(%a : {type}) -> {type}",
    )
    softmax = match("%op", "linalg.softmax")
    assert "scf.for" in checked(payload, softmax, tile("%t", "%op", [2]))
    assert "all of dimension 1" in refusal(payload, softmax, tile("%t", "%op", [0, 2]))


PACKING = "outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 3]"
PLAIN, PACKED = "tensor<7x5xi32>", "tensor<3x3x2x3xi32>"
MOVES = {
    "linalg.pack": (
        PACKED,
        f"linalg.pack %a padding_value(%x : i32) {PACKING} into %b : {PLAIN} -> {PACKED}",
    ),
    "linalg.unpack": (PLAIN, f"linalg.unpack %b {PACKING} into %a : {PACKED} -> {PLAIN}"),
    "tensor.pad": (
        "tensor<8x9xi32>",
        "tensor.pad %a low[0, 0] high[1, 4] { ^bb0(%i: index, %j: index): tensor.yield %x : i32 }"
        f" : {PLAIN} to tensor<8x9xi32>",
    ),
}


@pytest.mark.parametrize("name", MOVES)
def test_ops_that_move_elements(name):
    type, op = MOVES[name]
    payload, target = (
        function(f"%a: {PLAIN}, %b: {PACKED}, %x: i32", type, f"%r = {op}"),
        match("%op", name),
    )
    for sizes in [2, 2], [3, 4]:
        assert "scf.for" in checked(payload, target, tile("%t", "%op", sizes), grid=[[7]])
    threads = tile("%t", "%op", [5, 2], "tile_using_forall num_threads")
    assert "scf.forall" in checked(payload, target, threads, grid=[[7]])
    assert name not in checked(
        payload, target, "transform.structured.vectorize %op : !any", grid=[[7]]
    )


# Fusion into loops


def test_a_fill_is_fused_only_where_it_runs_once():
    inside = checked(matmul(), MATMUL, tile("%t", "%op", [2, 3], "fuse"), grid=GRID)
    assert inside.index("linalg.fill") > inside.rindex("scf.for")
    before = checked(matmul(), MATMUL, tile("%t", "%op", [2, 0, 2], "fuse"), grid=GRID)
    assert before.rindex("linalg.fill") < before.index("scf.for")


@pytest.mark.parametrize("how", ["tile_using_forall", "tile_using_for"])
def test_a_fill_moves_into_loops_that_cover_it(how):
    lines = MATMUL, FILL, tile("%t", "%op", [2, 3], how), FUSE_FILL
    text = checked(matmul(), *lines, passes=f"{PASSES} --canonicalize", grid=GRID)
    assert text.count("linalg.fill") == 1 and text.index("linalg.fill") > text.index("scf.for")


def test_a_fill_stays_out_of_a_reduction_loop():
    lines = MATMUL, FILL, tile("%t", "%op", [2, 0, 2]), FUSE_FILL
    assert "what an earlier one has written" in refusal(matmul(), *lines)


def test_a_fill_stays_out_of_a_loop_that_only_inserts_into_it():
    type, part = "tensor<4xi32>", "tensor<1xi32>"
    payload = function(
        f"%n: index, %a: {type}, %s: {part}, %x: i32",
        type,
        f"%f = linalg.fill ins(%x : i32) outs(%a : {type}) -> {type}",
        f"%r = scf.for %i = %n to %n step %n iter_args(%o = %f) -> {type} {{",
        f"%d = tensor.insert_slice %s into %o[%i] [1] [1] : {part} into {type}",
        f"scf.yield %d : {type} }}",
    )
    lines = FILL, match("%loop", "scf.for"), FUSE_FILL.replace("%t#1", "%loop")
    assert "takes no slice" in refusal(payload, *lines)


def test_a_fill_also_stays_before_a_loop_that_leaves_some_of_it():
    type, part = "tensor<4xi32>", "tensor<1xi32>"
    payload = function(
        f"%n: index, %a: {type}, %x: i32",
        type,
        f"%f = linalg.fill ins(%x : i32) outs(%a : {type}) -> {type}",
        f"%r = scf.forall (%i) in (%n) shared_outs(%o = %f) -> {type} {{",
        f"%s = tensor.extract_slice %o[%i] [1] [1] : {type} to {part}",
        f"%d = arith.addi %s, %s : {part}",
        "scf.forall.in_parallel {",
        f"tensor.parallel_insert_slice %d into %o[%i] [1] [1] : {part} into {type} }} }}",
    )
    lines = FILL, match("%loop", "scf.forall"), FUSE_FILL.replace("%t#1", "%loop")
    assert checked(payload, *lines, grid=[[0, 2, 4], [7]]).count("linalg.fill") == 2


@pytest.mark.parametrize("sizes", [[1, 2], [1, 0], [2, 2]])
def test_fusion_through_a_reshape(sizes):
    flat, type = "tensor<12xi32>", "tensor<3x4xi32>"
    payload = function(
        f"%a: {flat}, %b: {type}",
        type,
        f"%p = linalg.mul ins(%a, %a : {flat}, {flat}) outs(%a : {flat}) -> {flat}",
        f"%e = tensor.expand_shape %p [[0, 1]] output_shape [3, 4] : {flat} into {type}",
        f"%r = linalg.add ins(%e, %b : {type}, {type}) outs(%b : {type}) -> {type}",
    )
    text = checked(
        payload, match("%op", "linalg.add"), tile("%t", "%op", sizes, "fuse", "{apply_cleanup}")
    )
    is_contiguous = sizes[0] == 1
    assert (text.index("linalg.mul") > text.index("scf.for")) == is_contiguous


# Padding and vectorization


def pad(values):
    return (
        f"%p:3 = transform.structured.pad %t#0 {{padding_values = [{values}], "
        "padding_dimensions = [0, 1, 2]} : (!any) -> (!any, !any, !any)"
    )


def test_padding_adds_nothing_to_a_sum():
    lines = MATMUL, tile("%t", "%op", [2, 3, 2])
    text = checked(matmul(), *lines, pad("0.0 : f32, 0.0 : f32, 0.0 : f32"), grid=GRID)
    assert "tensor<2x2xf32>, tensor<2x3xf32>" in text
    assert "-0.0" in text, "+0.0 would change a sum of -0.0"
    assert "would change the result" in refusal(matmul(), *lines, pad('"1.0", "1.0", "0.0"'))
    assert "no static bound" in refusal(
        CONVOLUTION.replace("<9x", "<?x"),
        match("%op", "linalg.conv_1d"),
        pad("0 : i32").replace("%t#0", "%op").replace("0, 1, 2", "0"),
    )


@pytest.mark.parametrize("options", ["", "{create_named_contraction}"])
def test_tiles_are_masked_and_stay_in_registers(options):
    text = checked(
        matmul("i32"),
        MATMUL,
        tile("%t", "%op", [2, 3, 0]),
        tile("%u", "%t#0", [0, 0, 2]),
        f"transform.structured.vectorize %u#0 vector_sizes [2, 3, 2] {options} : !any",
        passes=f"{PASSES} --canonicalize --cse --loop-invariant-code-motion "
        "--loop-invariant-subset-hoisting --canonicalize",
        grid=GRID,
    )
    assert "linalg.matmul" not in text
    assert ("vector.contract" in text) == bool(options)
    assert "-> (vector<2x3xi32>)" in text


def test_a_size_that_may_not_fit_the_vector_is_tested():
    vectorize = "transform.structured.vectorize %op vector_sizes [4, 4, 4] : !any"
    text = checked(matmul(), MATMUL, vectorize, grid=[SIZES, [2, 5], [0, 5]])
    assert "vector.multi_reduction" in text and "linalg.matmul" in text


def test_vectorizing_memrefs_that_may_overlap():
    lines = MATMUL, "transform.structured.vectorize %op : !any"
    assert "--assume=no-alias" in refusal(ON_MEMREFS, *lines)
    assert "linalg" not in checked(ON_MEMREFS, *lines, assume=["no-alias"])


def elementwise(body, size=3):
    type = f"tensor<{size}xi32>"
    return function(
        f"%a: {type}, %table: tensor<8xi32>",
        type,
        "%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],",
        'iterator_types = ["parallel"]}',
        f"outs(%a : {type}) {{ ^bb0(%x: i32): %i = linalg.index 0 : index",
        f"{body} linalg.yield %y : i32 }} -> {type}",
    )


@pytest.mark.parametrize(
    "body, expected",
    [
        ("%c = arith.constant 99 : i32 %y = arith.divsi %c, %x : i32", "arith.select"),
        ("%y = tensor.extract %table[%i] : tensor<8xi32>", "transfer_read %arg1"),
        (
            "%j = arith.addi %i, %i : index %y = tensor.extract %table[%j] : tensor<8xi32>",
            "vector.gather",
        ),
        (
            "%j = affine.apply affine_map<(i) -> (7 - i)>(%i) "
            "%y = tensor.extract %table[%j] : tensor<8xi32>",
            "vector.gather",
        ),
    ],
)
def test_lanes_that_are_masked_off_do_nothing(body, expected):
    lines = (
        match("%op", "linalg.generic"),
        "transform.structured.vectorize %op vector_sizes [16] : !any",
    )
    assert expected in checked(elementwise(body), *lines)


def test_a_convolution_with_strides():
    types = "tensor<1x7x2xf32>, tensor<3x2x2xf32>"
    payload = function(
        "%a: tensor<1x7x2xf32>, %b: tensor<3x2x2xf32>, %c: tensor<1x3x2xf32>",
        "tensor<1x3x2xf32>",
        f"%r = linalg.conv_1d_nwc_wcf {{strides = dense<2> : tensor<1xi64>}} ins(%a, %b : {types})",
        "outs(%c : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>",
    )
    children = "%g = transform.structured.vectorize_children_and_apply_patterns %f : (!any) -> !any"
    text = checked(payload, match("%f", "func.func"), children)
    assert "vector.contract" in text and "linalg" not in text


# Passes


def generic(name, ins, out, body, loops="i, j"):
    """Each operand is (value, subscripts, shape), and the body sees `%x0`, `%x1` and so on."""
    operands = [*ins, out]
    maps = ", ".join(f"affine_map<({loops}) -> ({subscripts})>" for _, subscripts, _ in operands)
    kinds = ", ".join('"parallel"' for _ in loops.split(","))
    types = [f"tensor<{shape}xi32>" for *_, shape in operands]
    return (
        f"{name} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        f"ins({', '.join(value for value, *_ in ins)} : {', '.join(types[:-1])}) "
        f"outs({out[0]} : {types[-1]}) "
        f"{{ ^bb0({', '.join(f'%x{k}: i32' for k in range(len(types)))}): "
        f"{body} linalg.yield %y : i32 }} -> {types[-1]}"
    )


ADD = "%y = arith.addi %x0, %x1 : i32"
ADD_INDEX = (
    "%n = linalg.index 0 : index %k = arith.index_cast %n : index to i32 "
    "%y = arith.addi %x0, %k : i32"
)


@pytest.mark.parametrize("body", [ADD, ADD_INDEX])
@pytest.mark.parametrize("subscript", ["i", "j", "i + j", "3 - j"])
def test_elementwise_fusion(body, subscript):
    size = 7 if "+" in subscript else 4
    payload = function(
        f"%a: tensor<{size}xi32>, %b: tensor<{size}xi32>, %c: tensor<4x4xi32>",
        "tensor<4x4xi32>",
        generic("%p", [("%a", "i", size)], ("%b", "i", size), body, "i"),
        generic("%r", [("%p", subscript, size)], ("%c", "i, j", "4x4"), ADD),
    )
    assert checked(payload, passes="--linalg-fuse-elementwise-ops").count("linalg.generic") == 1


@pytest.mark.parametrize(
    "reshape",
    [
        "tensor.collapse_shape %p [[0, 1], [2]] : tensor<2x3x2xi32> into tensor<6x2xi32>",
        "tensor.expand_shape %q [[0, 1]] output_shape [6, 2] : tensor<12xi32> into tensor<6x2xi32>",
    ],
)
def test_elementwise_fusion_through_a_reshape(reshape):
    payload = function(
        "%a: tensor<2x3x2xi32>, %b: tensor<12xi32>, %c: tensor<2x6xi32>",
        "tensor<2x6xi32>",
        generic(
            "%p", [("%a", "i, j, k", "2x3x2")], ("%a", "i, j, k", "2x3x2"), ADD_INDEX, "i, j, k"
        ),
        generic("%q", [("%b", "i", 12)], ("%b", "i", 12), ADD_INDEX, "i"),
        f"%s = {reshape}",
        generic("%r", [("%s", "i, j", "6x2")], ("%c", "j, i", "2x6"), ADD_INDEX),
    )
    assert checked(payload, passes="--linalg-fuse-elementwise-ops").count("linalg.generic") == 1


def test_a_transposed_constant_is_folded():
    payload = function(
        "%c: tensor<3x2xi32>",
        "tensor<3x2xi32>",
        "%a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>",
        "%r = linalg.transpose ins(%a : tensor<2x3xi32>) outs(%c : tensor<3x2xi32>)",
        "permutation = [1, 0]",
    )
    assert "[[1, 4], [2, 5], [3, 6]]" in checked(payload, passes="--linalg-fuse-elementwise-ops")


@pytest.mark.parametrize("other, is_hoisted", [(0, True), (3, False)])
def test_a_subset_leaves_a_loop_that_may_be_empty(other, is_hoisted):
    type, part = "tensor<6xi32>", "tensor<2xi32>"
    payload = function(
        f"%n: index, %at: index, %a: {type}",
        type,
        "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index",
        "%c2 = arith.constant 2 : index %start = arith.maxsi %at, %c2 : index",
        f"%r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> {type} {{",
        f"%x = tensor.extract_slice %t[%start] [2] [1] : {type} to {part}",
        f"%y = tensor.extract_slice %t[{other}] [2] [1] : {type} to {part}",
        f"%z = arith.addi %x, %y : {part}",
        f"%u = tensor.insert_slice %z into %t[%start] [2] [1] : {part} into {type}",
        f"scf.yield %u : {type} }}",
    )
    text = checked(
        payload, passes="--loop-invariant-subset-hoisting", grid=[[-1, 0, 3], [2, 4, 99]]
    )
    assert (text.index("extract_slice") < text.index("scf.for")) == is_hoisted
