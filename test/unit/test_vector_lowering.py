"""The vector lowerings keep the meaning, and leave only what LLVM has."""

from random import Random

import pytest
import vector_lowering_programs as programs
from execution import assert_preserved, parse

from pyopt.dialects import vector
from pyopt.dialects.vector.common import rank_of
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.vector import LOWER_VECTORS, vector_lowerings
from pyopt.transforms.conversion.expansion.vector.permutations import LOWER_PERMUTATIONS

ONE_DIMENSIONAL = {
    *[
        "bitcast",
        "broadcast",
        "deinterleave",
        "fma",
        "from_elements",
        "gather",
        "interleave",
        "load",
        "maskedload",
    ],
    *["maskedstore", "reduction", "scatter", "shuffle", "store", "to_elements"],
}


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
            assert op.definition.short_name in ONE_DIMENSIONAL, text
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
