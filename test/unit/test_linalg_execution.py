"""Linalg, bufferization and gathering in the interpreter and the checker.

`Inputs/runnable/linalg.mlir` holds their results to those of mlir-runner.
"""

from pathlib import Path

import pytest
from execution import assert_preserved, parse, transformed

from pyopt.execute import Effort, check, run
from pyopt.ir.diagnostics import DiagnosticError

TESTS = Path(__file__).parent.parent
TILED = (TESTS / "unit/Inputs/tiled-matmul.mlir").read_text()
SAMPLES = Effort(timeout=120, samples=150, iterations=0)


def call(signature, body, *arguments, **options):
    """`body` defines `%r`, if the signature has a result."""
    result = signature.partition("->")[2]
    ending = f"return %r : {result}" if result else "return"
    return run(
        parse(f"func.func @f{signature} {{ {body} \n {ending} }}"), "f", *arguments, **options
    )


def kinds(before, after, effort):
    return [verdict.kind for verdict in check(parse(before), after, (), effort)]


# The checker


def test_peeling_a_tiled_matmul_keeps_its_meaning():
    text = assert_preserved(TILED, "--peel-loops --canonicalize", count=100)
    assert "tensor<2x2xi32>, tensor<2x?xi32>) outs" in text
    assert "linalg.matmul ins(%subview, %subview_2 : memref<2x2xi32" in text


def test_a_tiled_matmul_is_proved_on_terms():
    peeled = transformed(TILED, "--peel-loops --canonicalize")
    effort = Effort(timeout=120, samples=0, iterations=1)
    assert kinds(TILED, peeled, effort) == ["proved", "bounded"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(2, n - i)", "(2, n - i - 1)"),
        ("(2, n - i)", "(2, n)"),
        ("%b[%l, 0]", "%b[%i, 0]"),
        ("%l = %c0 to %k", "%l = %c0 to %m"),  # right for square matrices
    ],
)
def test_a_wrong_tile_is_caught(right, wrong):
    after = transformed(TILED.replace(right, wrong), "--peel-loops --canonicalize")
    assert kinds(TILED, after, SAMPLES) == ["counterexample"] * 2


def test_the_solver_finds_the_one_element_that_matters():
    source = """func.func @f(%t: tensor<?xi32>) -> tensor<?xi32> {
      %zero = arith.constant 0 : i32
      %rare = arith.constant 1234567 : i32
      %r = linalg.map ins(%t : tensor<?xi32>) outs(%t : tensor<?xi32>) (%x: i32, %old: i32) {
        %is_rare = arith.cmpi eq, %x, %rare : i32
        %y = arith.select %is_rare, %zero, %x : i32
        linalg.yield %y : i32
      }
      return %r : tensor<?xi32>
    }"""
    after = parse(source.replace("yield %y", "yield %x"))
    assert kinds(source, after, Effort(timeout=120, samples=0, iterations=1)) == ["counterexample"]


@pytest.mark.parametrize(
    "path",
    [
        *sorted(TESTS.glob("Dialect/Linalg/canonicalize*")),
        *TESTS.glob("Dialect/Bufferization/*-ownership.mlir"),
    ],
    ids=lambda path: path.stem,
)
def test_each_pattern_keeps_the_meaning(path):
    source = path.read_text()
    assert set(kinds(source, transformed(source, "--canonicalize"), SAMPLES)) <= {
        "sampled",
        "proved",
    }


def test_a_cast_that_may_fail_stays_in_its_loop():
    source = """func.func @f(%t: tensor<?xi8>, %u: tensor<4xi8>, %n: index) -> tensor<4xi8> {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %u) -> tensor<4xi8> {
        %forgets = tensor.cast %u : tensor<4xi8> to tensor<?xi8>
        %promises = tensor.cast %t : tensor<?xi8> to tensor<4xi8>
        %next = linalg.add ins(%forgets, %promises : tensor<?xi8>, tensor<4xi8>)
            outs(%sum : tensor<4xi8>) -> tensor<4xi8>
        scf.yield %next : tensor<4xi8>
      }
      return %r : tensor<4xi8>
    }"""
    text = assert_preserved(source, "--loop-invariant-code-motion", count=50)
    assert text.index("cast %arg1") < text.index("scf.for") < text.index("cast %arg0")


@pytest.mark.parametrize(("subscript", "is_hoisted"), [("i + j", True), ("i - j", False)])
def test_a_static_nest_leaves_a_loop_only_if_it_stays_in_bounds(subscript, is_hoisted):
    source = f"""#id = affine_map<(i, j) -> (i, j)>
    !square = tensor<2x2xi8>
    func.func @f(%t: tensor<3xi8>, %u: !square, %n: index) -> !square {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = scf.for %k = %c0 to %n step %c1 iter_args(%last = %u) -> !square {{
        %next = linalg.generic {{indexing_maps = [affine_map<(i, j) -> ({subscript})>, #id],
            iterator_types = ["parallel", "parallel"]}} ins(%t : tensor<3xi8>) outs(%u : !square) {{
          ^bb0(%x: i8, %old: i8): linalg.yield %x : i8
        }} -> !square
        scf.yield %next : !square
      }}
      return %r : !square
    }}"""
    assert_preserved(source, "--loop-invariant-code-motion", changes=is_hoisted, count=50)


# What is undefined

DOT = "linalg.dot ins(%a, %b : memref<?xi8>, memref<?xi8>) outs(%c : memref<i8>)"
CONV = "linalg.conv_1d ins(%a, %b : memref<?xi8>, memref<?xi8>) outs(%c : memref<2xi8>)"
PACK = (
    "(%t: tensor<?xi8>, %p: tensor<?x?xi8>, %n: index) -> tensor<?x?xi8>",
    "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%n] into %p"
    " : tensor<?xi8> -> tensor<?x?xi8>",
)
GATHER = (
    "(%t: tensor<2x3xi8>, %at: tensor<2x1xindex>) -> tensor<2x2xi8>",
    "%r = tensor.gather %t[%at] gather_dims([1]) unique"
    " : (tensor<2x3xi8>, tensor<2x1xindex>) -> tensor<2x2xi8>",
)
CAST = "(%t: tensor<?xi8>) -> tensor<2xi8>", "%r = tensor.cast %t : tensor<?xi8> to tensor<2xi8>"
MATRIX = [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (
            ("(%a: memref<?xi8>, %b: memref<?xi8>, %c: memref<i8>)", DOT),
            [[1], [1, 2], 0],
            "of one loop differ",
        ),
        (
            ("(%a: memref<?xi8>, %b: memref<?xi8>, %c: memref<2xi8>)", CONV),
            [[1, 2], [1, 2], [0, 0]],
            "out of bounds",
        ),
        (PACK, [[1, 2, 3], [[0, 0], [0, 0]], 2], "no padding value"),
        (PACK, [[1, 2], [[0, 0], [0, 0]], 2], "the number of tiles is wrong"),
        (PACK, [[1, 2], [[0, 0]], 1], "do not have the size"),
        (PACK, [[1, 2], [[]], 0], "a tile is empty"),
        (GATHER, [MATRIX, [[0], [3]]], "out of bounds"),
        (GATHER, [MATRIX, [[1], [1]]], "not unique"),
        (CAST, [[1, 2, 3]], "does not have the sizes of its type"),
    ],
)
def test_undefined(function, arguments, reason):
    with pytest.raises(DiagnosticError, match=f"undefined behaviour: .*{reason}"):
        call(*function, *arguments)


def test_a_nest_keeps_to_the_budget():
    body = """%m = memref.alloc(%n, %k) : memref<?x?xindex>
        linalg.fill ins(%n : index) outs(%m : memref<?x?xindex>)"""
    assert call("(%n: index, %k: index)", body, 2**40, 0, max_steps=100) == []
    with pytest.raises(DiagnosticError, match="more than 100 steps"):
        call("(%n: index, %k: index)", body, 2**40, 1, max_steps=100)


# Ops that mlir-runner cannot run


def test_gather():
    assert call(*GATHER, MATRIX, [[2], [0]]) == [[[3, 6], [1, 4]]]
    signature = "(%t: tensor<2x3xi8>, %at: tensor<?x2xi32>) -> tensor<?x1x1xi8>"
    body = """%r = tensor.gather %t[%at] gather_dims([0, 1])
        : (tensor<2x3xi8>, tensor<?x2xi32>) -> tensor<?x1x1xi8>"""
    assert call(signature, body, MATRIX, [[1, 2], [0, 1], [1, 2]]) == [[[[6]], [[2]], [[6]]]]


def test_scatter():
    signature = "(%s: tensor<2x2xi8>, %t: tensor<2x3xi8>, %at: tensor<2x1xindex>) -> tensor<2x3xi8>"
    body = """%r = tensor.scatter %s into %t[%at] scatter_dims([1]) unique
        : (tensor<2x2xi8>, tensor<2x3xi8>, tensor<2x1xindex>) -> tensor<2x3xi8>"""
    assert call(signature, body, [[10, 20], [30, 40]], MATRIX, [[2], [0]]) == [
        [[30, 2, 10], [40, 5, 20]]
    ]


def test_dealloc_frees_what_is_owned_and_not_retained():
    signature = "(%owned: i1, %keep: i1) -> i1"
    body = """%m = memref.alloc() : memref<i1>
        %other = memref.alloc() : memref<i1>
        %alias = memref.cast %m : memref<i1> to memref<*xi1>
        %kept = arith.select %keep, %m, %other : memref<i1>
        %r = bufferization.dealloc (%m, %alias : memref<i1>, memref<*xi1>) if (%owned, %owned)
            retain (%kept : memref<i1>)
        memref.store %r, %m[] : memref<i1>"""
    assert call(signature, body, True, True) == [True]
    assert call(signature, body, False, True) == call(signature, body, False, False) == [False]
    with pytest.raises(DiagnosticError, match="has been freed"):
        call(signature, body, True, False)
