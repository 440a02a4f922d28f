"""Under `--assume=non-empty`, each loop that a pass leaves must run: later passes rely on it."""

import pytest
from execution import assert_same, parse, transformed

from pyopt.syntax.output import print_op

OBSERVE = '"outside.observe"(%i) : (index) -> ()'
SCF_FOR = f"scf.for %i = %c0 to %n step %c4 {{ {OBSERVE} }}"
SCF_NEST = f"scf.for %j = %c0 to %n step %c4 {{ {SCF_FOR} }}"
SCF_TILE = f"""
    %size = affine.min affine_map<()[n] -> (4, n)>()[%n]
    scf.for %i = %c0 to %size step %c1 {{ {OBSERVE} }}"""
SCF_PARALLEL = f"scf.parallel (%i) = (%c0) to (%n) step (%c1) {{ {OBSERVE} }}"
AFFINE_FOR = f"affine.for %i = 0 to %n step 2 {{ {OBSERVE} }}"
AFFINE_NEST = f"affine.for %j = 0 to %n {{ affine.for %i = 0 to %n {{ {OBSERVE} }} }}"
AFFINE_SUM = f"""
    %total = affine.for %j = 0 to %n iter_args(%i = %c4) -> index {{
      %sum = arith.addi %i, %j : index
      affine.yield %sum : index
    }}
    {OBSERVE.replace("%i", "%total")}"""
# The promise is about counted loops, so this one may well not run.
SCF_WHILE = f"""
    %last = scf.while (%i = %c4) : (index) -> index {{
      %goes_on = arith.cmpi slt, %i, %n : index
      scf.condition(%goes_on) %i : index
    }} do {{
    ^body(%i: index):
      {OBSERVE}
      %next = arith.addi %i, %c1 : index
      scf.yield %next : index
    }}
    {OBSERVE.replace("%i", "%last")}"""

CASES = [
    ("--peel-loops", SCF_FOR),
    ("--peel-loops=peel-front", SCF_FOR),
    ("--unroll-loops", SCF_FOR),
    ("--affine-loop-unroll", AFFINE_FOR),
    ("--unroll-loops", AFFINE_SUM),
    ("--uplift-while-loops", SCF_WHILE),
    ("--scf-parallel-loop-tiling=parallel-loop-tile-sizes=4", SCF_PARALLEL),
    ("--scf-for-loop-specialization", SCF_TILE),
    ("--coalesce-loops", SCF_NEST),
    ("--coalesce-loops", AFFINE_NEST),
    ("--affine-loop-normalize", AFFINE_FOR),
]


@pytest.mark.parametrize(("passes", "body"), CASES, ids=[passes for passes, _ in CASES])
def test_every_loop_still_runs(passes, body):
    source = f"""
    func.func @f(%n: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      {body}
      return
    }}"""
    assume = ["non-empty", "no-overflow"]
    output = print_op(transformed(source, passes, assume))
    assert output != print_op(parse(source))
    # As the original of a comparison, the output is run only where it keeps the promise.
    assert assert_same(parse(output), parse(source), assume, grid=[range(1, 10)]) == 9
