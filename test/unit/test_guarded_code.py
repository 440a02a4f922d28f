"""Canonicalization keeps what a condition, a loop or a run-time stride made safe."""

import pytest
from execution import assert_preserved

CANONICALIZE = "--canonicalize"
SMALL = [-1, 0, 1, 2, 6]


def scoped(body):
    return f"memref.alloca_scope {{ {body} }}"


def guarded(body):
    return f"scf.if %is_valid {{ {body} }}"


DYNAMIC_ALLOCA = """%a = memref.alloca(%n) : memref<?xi8>
    func.call @use(%a) : (memref<?xi8>) -> ()"""


@pytest.mark.parametrize(
    "body",
    [
        guarded(scoped(DYNAMIC_ALLOCA)),
        f"scf.execute_region no_inline {{ {scoped(guarded(DYNAMIC_ALLOCA))} scf.yield }}",
    ],
)
def test_an_alloca_stays_behind_the_test_of_its_size(body):
    source = f"""func.func private @use(memref<?xi8>)
    func.func @f(%n: index) {{
      %c0 = arith.constant 0 : index
      %is_valid = arith.cmpi sge, %n, %c0 : index
      {body}
      return
    }}"""
    assert_preserved(source, CANONICALIZE, grid=[SMALL], changes=False)


ITERATION = """%own = memref.alloca() : memref<i8>
    memref.store %i, %own[] : memref<i8>
    %seen = memref.load %last[] : memref<i8>
    memref.store %seen, %out[] : memref<i8>
    %next = arith.addi %i, %c1 : i8"""
WHILE = f"""scf.while (%k = %c0, %m = %out) : (i8, memref<i8>) -> (i8, memref<i8>) {{
      %more = arith.cmpi slt, %k, %n : i8
      scf.condition(%more) %k, %m : i8, memref<i8>
    }} do {{
    ^bb0(%i: i8, %last: memref<i8>):
      {ITERATION}
      scf.yield %next, %own : i8, memref<i8>
    }}"""
BRANCHES = f"""scf.execute_region {{
      cf.br ^loop(%c0, %out : i8, memref<i8>)
    ^loop(%i: i8, %last: memref<i8>):
      {ITERATION}
      %more = arith.cmpi slt, %next, %n : i8
      cf.cond_br %more, ^loop(%next, %own : i8, memref<i8>), ^end
    ^end:
      scf.yield
    }}"""


@pytest.mark.parametrize("loop", [WHILE, BRANCHES])
def test_the_iterations_in_one_scope_keep_their_own_allocas(loop):
    source = f"""func.func @f(%n: i8, %is_valid: i1, %out: memref<i8>) {{
      %c0 = arith.constant 0 : i8
      %c1 = arith.constant 1 : i8
      {guarded(scoped(loop))}
      return
    }}"""
    assert_preserved(source, CANONICALIZE, grid=[SMALL, [0, 1]], changes=False)


FILL = "^bb0(%at: index): tensor.yield %x : i8"


def test_a_pad_does_not_take_the_sizes_of_a_cast_that_may_not_run():
    source = f"""func.func private @use(tensor<8xi8>)
    func.func @f(%n: index, %x: i8, %t: tensor<2xi8>) {{
      %c6 = arith.constant 6 : index
      %padded = tensor.pad %t low[0] high[%n] {{ {FILL} }} : tensor<2xi8> to tensor<?xi8>
      %is_valid = arith.cmpi eq, %n, %c6 : index
      scf.if %is_valid {{
        %cast = tensor.cast %padded : tensor<?xi8> to tensor<8xi8>
        func.call @use(%cast) : (tensor<8xi8>) -> ()
      }}
      return
    }}"""
    assert_preserved(source, CANONICALIZE, grid=[SMALL, [5]], changes=False)


def test_a_pad_with_effects_is_not_merged():
    source = f"""func.func private @count()
    func.func @f(%x: i8, %t: tensor<2xi8>) -> tensor<4xi8> {{
      %a = tensor.pad %t low[1] high[0] {{ {FILL} }} : tensor<2xi8> to tensor<3xi8>
      %b = tensor.pad %a low[1] high[0] {{
      ^bb0(%at: index):
        func.call @count() : () -> ()
        tensor.yield %x : i8
      }} : tensor<3xi8> to tensor<4xi8>
      return %b : tensor<4xi8>
    }}"""
    assert_preserved(source, CANONICALIZE, grid=[[5]], changes=False)


@pytest.mark.parametrize(("stride", "folds"), [("%s", False), ("0", False), ("2", True)])
def test_a_slice_is_read_back_only_if_its_elements_are_distinct(stride, folds):
    source = f"""func.func @f(%s: index, %t: tensor<4xi8>) -> tensor<2xi8> {{
      %x = arith.constant dense<[1, 2]> : tensor<2xi8>
      %a = tensor.insert_slice %x into %t[0][2][{stride}] : tensor<2xi8> into tensor<4xi8>
      %b = tensor.extract_slice %a[0][2][{stride}] : tensor<4xi8> to tensor<2xi8>
      return %b : tensor<2xi8>
    }}"""
    text = assert_preserved(source, CANONICALIZE, grid=[SMALL], changes=folds)
    assert ("extract_slice" not in text) == folds


@pytest.mark.parametrize(
    ("insert", "sharpens"),
    [
        ("%x into %shared[10][2][1] : tensor<2xi8>", False),
        ("%x into %shared[1][2][1] : tensor<2xi8>", True),
        ("%shared into %shared[0][%size][1] : tensor<?xi8>", True),
    ],
)
def test_a_forall_takes_in_a_cast_only_if_its_inserts_stay_valid(insert, sharpens):
    source = f"""func.func @f(%n: index, %size: index, %t: tensor<4xi8>, %x: tensor<2xi8>)
        -> tensor<?xi8> {{
      %cast = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
      %r = scf.forall (%i) in (%n) shared_outs(%shared = %cast) -> tensor<?xi8> {{
        scf.forall.in_parallel {{ tensor.parallel_insert_slice {insert} into tensor<?xi8> }}
      }}
      return %r : tensor<?xi8>
    }}"""
    text = assert_preserved(source, CANONICALIZE, grid=[[0, 1], [4]], changes=sharpens)
    assert ("-> (tensor<4xi8>)" in text) == sharpens


def test_each_row_of_a_full_expandload_or_compressstore_has_its_own_row_of_memory():
    types = "memref<4x4xi8>, vector<2x2xi1>, vector<2x2xi8>"
    source = f"""func.func @f(%i: index, %m: memref<4x4xi8>, %v: vector<2x2xi8>)
        -> vector<2x2xi8> {{
      %all = arith.constant dense<true> : vector<2x2xi1>
      %old = vector.expandload %m[%i, %i], %all, %v : {types} into vector<2x2xi8>
      vector.compressstore %m[%i, %i], %all, %v : {types}
      return %old : vector<2x2xi8>
    }}"""
    text = assert_preserved(source, CANONICALIZE, grid=[SMALL])
    assert "vector.load" in text
    assert "vector.store" in text
