"""The vector lowerings keep the meaning, and leave only what LLVM has."""

from random import Random

import pytest
import vector_lowering_programs as programs
from execution import assert_preserved, assert_same, parse, transformed

from pyopt.dialects import vector
from pyopt.dialects.vector.common import rank_of
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.syntax.output import print_op
from pyopt.transforms.conversion.expansion.vector import LOWER_VECTORS, vector_lowerings
from pyopt.transforms.conversion.expansion.vector.permutations import LOWER_PERMUTATIONS

ONE_DIMENSIONAL = (
    "bitcast broadcast deinterleave fma from_elements gather interleave load maskedload "
    "maskedstore reduction scatter shuffle step store to_elements vscale"
)


def sample(family, count=16):
    return programs.module_of(family, Random(0), count)


def applying(patterns):
    def apply(module):
        assert rewrite_greedily(module, Context(), patterns)

    return apply


def assert_fully_lowered(text):
    for op in parse(text).walk():
        if isinstance(op, (vector.ExtractOp, vector.InsertOp)):
            rank = max(map(rank_of, op.operand_types))
            assert all(isinstance(index, int) for index in op.position[: rank - 1]), text
        elif op.definition.dialect == "vector":
            assert op.definition.short_name in ONE_DIMENSIONAL.split()
            assert max(map(rank_of, op.operand_types + op.result_types)) <= 1, text


@pytest.mark.parametrize("family", programs.FAMILIES, ids=lambda family: family.__name__)
def test_only_one_dimensional_ops_are_left(family):
    assert_fully_lowered(assert_preserved(sample(family), applying(LOWER_VECTORS), count=4))


@pytest.mark.parametrize("strategy", ["outerproduct", "parallelarith"])
def test_contraction_strategies(strategy):
    lower = applying(vector_lowerings(contraction=strategy))
    assert_fully_lowered(assert_preserved(sample(programs.contraction), lower, count=3))


def test_transpose_by_shuffle():
    lower = applying(vector_lowerings(transpose="shuffle_1d"))
    assert_fully_lowered(assert_preserved(sample(programs.transpose), lower, count=2))


@pytest.mark.parametrize("strategy", ["inner-parallel", "inner-reduction"])
def test_multi_reduction(strategy):
    flag = f"--lower-vector-multi-reduction=lowering-strategy={strategy}"
    assert "multi_reduction" not in assert_preserved(
        sample(programs.multi_reduction), flag, count=4
    )


@pytest.mark.parametrize("options", ["", "full-unroll", "target-rank=2"])
@pytest.mark.parametrize("family", [programs.transfer, programs.tensor_transfer])
def test_transfers_to_scf(family, options):
    flag = f"--convert-vector-to-scf='lower-tensors {options}'"
    text = assert_preserved(sample(family, 24), flag, count=4)
    most = max(op.vector_type.rank for op in parse(text).find(vector.TransferOp))
    assert most == (2 if "target-rank" in options else 1)
    assert options != "full-unroll" or "alloca" not in text


def test_masks_move_into_transfers():
    assert "vector.mask " not in assert_preserved(
        sample(programs.transfer), "--lower-vector-mask", count=4
    )


def test_permutation_maps():
    text = assert_preserved(sample(programs.transfer, 40), applying(LOWER_PERMUTATIONS), count=3)
    assert "vector.transpose" in text


def scripted(*sets):
    """Applies these `transform.apply_patterns` sets to every function, through a script."""
    names = "\n".join(f"transform.apply_patterns.{name}" for name in sets)
    return f"""
    module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}}) {{
        %f = transform.structured.match ops{{["func.func"]}} in %root
            : (!transform.any_op) -> !transform.any_op
        transform.apply_patterns to %f {{ {names} }} : !transform.any_op
        transform.yield
      }}
    }}"""


def run_script(source, *sets):
    passes = "--transform-interpreter --test-transform-dialect-erase-schedule"
    after = transformed(source + scripted(*sets), passes)
    assert_same(parse(source), after, count=3)
    return print_op(after)


@pytest.mark.parametrize(
    ("family", "name", "gone"),
    [
        (programs.contraction, 'lower_contraction lowering_strategy = "dot"', "vector.contract"),
        (programs.outer_product, "lower_outerproduct", "vector.outerproduct"),
        (
            programs.transpose,
            'lower_transpose lowering_strategy = "shuffle_1d"',
            "vector.transpose",
        ),
        (programs.multi_reduction, "lower_multi_reduction", "multi_reduction"),
        (programs.access, "lower_gather", "vector.gather"),
        (programs.transfer, "lower_masked_transfers", "vector.mask "),
    ],
)
def test_sets_that_remove_an_op(family, name, gone):
    source = sample(family, 12)
    assert gone in source
    assert gone not in run_script(source, f"vector.{name}")


@pytest.mark.parametrize(
    ("family", "name", "made"),
    [
        (programs.transfer, "materialize_masks", "arith.cmpi sgt"),
        (programs.transfer, "lower_transfer max_transfer_rank = 2", "vector.load"),
        (programs.transfer, "split_transfer_full_partial", "scf.if"),
        (programs.transfer, "transfer_to_scf full_unroll = true", "scf.if"),
        (programs.contraction, "cast_away_vector_leading_one_dim", "vector.broadcast"),
        (programs.rowwise, "drop_unit_dims_with_shape_cast", "vector.shape_cast"),
    ],
)
def test_sets_that_make_an_op(family, name, made):
    source = sample(family, 40)
    assert made not in source
    assert made in run_script(source, f"vector.{name}")


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("rank_reducing_subview_patterns", "vector<2xi32>"),
        ("drop_inner_most_unit_dims_from_xfer_ops", "vector<1x2xi32>"),
        ("cast_away_vector_leading_one_dim", "vector<2x1xi32>"),
    ],
)
def test_unit_dims_of_transfers(name, left):
    source = """
    func.func @f(%m: memref<1x5x1xi32>, %i: index, %pad: i32, %mask: vector<1x2x1xi1>) {
      %c0 = arith.constant 0 : index
      %v = vector.transfer_read %m[%c0, %i, %c0], %pad, %mask : memref<1x5x1xi32>, vector<1x2x1xi32>
      vector.transfer_write %v, %m[%c0, %c0, %c0] : vector<1x2x1xi32>, memref<1x5x1xi32>
      return
    }"""
    transfers = parse(run_script(source, f"vector.{name}")).find(vector.TransferOp)
    assert [str(op.vector_type) for op in transfers] == [left, left]


def test_extensions_fold_into_a_contraction():
    source = """
    func.func @f(%a: vector<3xi8>, %b: vector<3xi8>, %c: i32) -> i32 {
      %x = arith.extsi %a : vector<3xi8> to vector<3xi32>
      %y = arith.extsi %b : vector<3xi8> to vector<3xi32>
      %0 = vector.contract {iterator_types = ["reduction"],
        indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
        %x, %y, %c : vector<3xi32>, vector<3xi32> into i32
      return %0 : i32
    }"""
    assert "extsi" not in run_script(source, "vector.fold_arith_extension")


def test_scalable_vectors():
    source = """
    func.func @f(%m: memref<9x9xi32>, %i: index, %n: index, %pad: i32) -> i32 {
      %mask = vector.create_mask %n, %n : vector<2x[2]xi1>
      %v = vector.transfer_read %m[%i, %i], %pad, %mask : memref<9x9xi32>, vector<2x[2]xi32>
      %t = vector.transpose %v, [1, 0] : vector<2x[2]xi32> to vector<[2]x2xi32>
      vector.transfer_write %t, %m[%n, %i] : vector<[2]x2xi32>, memref<9x9xi32>
      %row = vector.extract %v[1] : vector<[2]xi32> from vector<2x[2]xi32>
      %sum = vector.multi_reduction <add>, %row, %pad [0] : vector<[2]xi32> to i32
      return %sum : i32
    }"""
    grid = [[0, 6, 8], [0, 1, 3, 7], [5]]
    assert_fully_lowered(assert_preserved(source, applying(LOWER_VECTORS), grid=grid))
    assert "transpose" not in assert_preserved(
        source, "--convert-vector-to-scf=lower-scalable", grid=grid
    )


def test_a_memref_of_vectors():
    source = """
    func.func @f(%m: memref<3xvector<2xi32>>, %i: index, %pad: vector<2xi32>) {
      %c0 = arith.constant 0 : index
      %v = vector.transfer_read %m[%i], %pad : memref<3xvector<2xi32>>, vector<2x2xi32>
      vector.transfer_write %v, %m[%c0] : vector<2x2xi32>, memref<3xvector<2xi32>>
      return
    }"""
    assert_fully_lowered(assert_preserved(source, applying(LOWER_VECTORS), grid=[range(4)]))


@pytest.mark.parametrize(
    ("loop", "buffers"), [("scf.for %i = %c0 to %c2 step %c1", 1), ("scf.forall (%i) in (2)", 0)]
)
def test_no_buffer_is_allocated_in_a_loop_or_shared_by_threads(loop, buffers):
    source = f"""
    func.func @f(%m: memref<2x2x2xi32>, %v: vector<2x2xi32>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      {loop} {{
        vector.transfer_write %v, %m[%i, %c0, %c0] : vector<2x2xi32>, memref<2x2x2xi32>
      }}
      return
    }}"""
    text = assert_preserved(source, "--convert-vector-to-scf", count=2)
    assert text.count("alloca()") == text.partition("scf.for")[0].count("alloca()") == buffers
