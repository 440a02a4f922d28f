"""The transforms that are written once, run on `affine.for` as they are on `scf.for`."""

import pytest
from execution import assert_preserved, parse

import pyopt
from pyopt.dialects import affine
from pyopt.dialects.common.loops import SequentialLoop

MIN, MAX = -(2**63), 2**63 - 1
EDGES = [MIN, MIN + 2, -5, 0, 3, 4, 10, 12, MAX - 9, MAX - 1, MAX]


def observed(bounds, inner=""):
    return f"""
    func.func @f(%lb: index, %ub: index) -> index {{
      %sum = affine.for %i = {bounds} iter_args(%so_far = %ub) -> index {{
        %left = affine.min affine_map<(i)[ub] -> (4, ub - i)>(%i)[%ub]
        "outside.observe"(%i, %left) : (index, index) -> ()
        {inner}
        %next = arith.xori %so_far, %i : index
        affine.yield %next : index
      }}
      return %sum : index
    }}"""


def remarks(source, pipeline):
    return [remark.message for remark in pyopt.run_pipeline(parse(source), pipeline)]


@pytest.mark.parametrize("passes", ["--peel-loops", "--peel-loops=peel-front"])
@pytest.mark.parametrize(
    "bounds", ["%lb to %ub step 4", "0 to %ub step 4", "3 to %ub step 3", "-7 to 10 step 4"]
)
def test_an_affine_loop_is_peeled(passes, bounds):
    text = assert_preserved(observed(bounds), passes, grid=[EDGES, EDGES])
    assert text.count("affine.for") == 2


def test_peeling_makes_the_tiles_of_the_main_loop_whole():
    points = """affine.for %j = affine_map<(i) -> (i)>(%i)
        to min affine_map<(i)[ub] -> (i + 4, ub)>(%i)[%ub] {
      "outside.observe"(%j) : (index) -> () }"""
    text = assert_preserved(observed("0 to %ub step 4", points), "--peel-loops", grid=[[0], EDGES])
    assert " min " not in text and "affine.min" not in text
    assert remarks(text, "peel-loops")[0].startswith("loop not peeled")


def test_upstream_s_name_leaves_affine_loops_alone():
    module = parse(observed("0 to %ub step 4"))
    assert pyopt.run_pipeline(module, "scf-for-loop-peeling") == []
    assert len(module.find(affine.ForOp)) == 1


def test_a_split_that_may_overflow_names_the_promise():
    (remark,) = remarks(observed("%lb to %ub step 3"), "peel-loops")
    assert remark.endswith("may overflow; --assume=no-overflow would allow it")


def test_a_short_loop_gets_one_answer_in_both_dialects():
    source = """func.func @f() {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      scf.for %i = %c0 to %c3 step %c1 { "outside.observe"(%i) : (index) -> () }
      affine.for %i = 0 to 3 { "outside.observe"(%i) : (index) -> () }
      return
    }"""
    reason = "loop not unrolled: it runs 3 times, which is less than the factor 4"
    assert remarks(source, "unroll-loops") == [reason] * 2


def test_an_affine_nest_that_reads_an_outer_carried_value_is_coalesced():
    source = """func.func @f(%x: i32) -> i32 {
      %r = affine.for %i = 0 to 3 iter_args(%outer = %x) -> i32 {
        %s = affine.for %j = 0 to 4 iter_args(%inner = %outer) -> i32 {
          %sum = arith.addi %inner, %outer : i32
          affine.yield %sum : i32
        }
        affine.yield %s : i32
      }
      return %r : i32
    }"""
    assert assert_preserved(source, "--coalesce-loops").count("affine.for") == 1


def test_repeated_unrolling_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr("pyopt.transforms.loops.unroll.MAX_UNROLLED_OPS", 500)
    module = parse(observed("0 to %ub"))
    said = pyopt.run_pipeline(module, "affine-loop-unroll{unroll-num-reps=9}")
    (warning,) = [diagnostic for diagnostic in said if diagnostic.severity == "warning"]
    assert "of 9 repetitions" in warning.message and len(module.walk()) < 1000


@pytest.mark.parametrize(
    "pipeline",
    ["peel-loops", "unroll-loops", "affine-loop-normalize", "lower-affine,peel-loops"],
)
def test_hints_stay_on_the_loop_and_reach_its_back_edge(pipeline):
    source = observed("0 to %ub step 4").replace(
        "}\n      return", "} {pyopt.loop_hints = {ii.count = 2}}\nreturn"
    )
    module = parse(source)
    pyopt.run_pipeline(module, pipeline)
    loops = module.find(SequentialLoop)
    assert all("pyopt.loop_hints" in loop.attrs for loop in loops)
    pyopt.run_pipeline(module, "lower-affine,convert-scf-to-cf")
    assert [op.name for op in module.walk() if "pyopt.loop_hints" in op.attrs] == ["cf.br"] * len(
        loops
    )
