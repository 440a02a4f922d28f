"""Canonicalizing a chain of vector ops keeps it valid, and keeps what it computes."""

import random
from math import prod

import pytest
from vector_programs import Chain

from pyopt.dialects.common.loading import load
from pyopt.execute.interpreter.inputs import Inputs, execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.outcomes import first_difference
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.values import Grid
from pyopt.ir.verifier import verify
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import Strategy, rewrite_greedily
from pyopt.syntax.lexer import Source

CHAINS_A_TEST = 150
SCALARS = {"i1": [0, -1], "i32": range(-999, 999), "index": [-(2**63), -1, 0, 1, 2, 3, 2**63 - 1]}


def random_argument(argument, rng):
    items = rng.choices(SCALARS[argument.element], k=prod(argument.shape or ()))
    return items[0] if argument.shape is None else Grid(argument.shape, items)


def run(module, inputs):
    outcome = execute(Program(find_entry(module, None)), inputs, Budget())
    assert outcome.stop is None
    return outcome


@pytest.mark.parametrize("batch", range(6))
def test_chains_compute_the_same(batch):
    shortened = 0
    for seed in range(batch * CHAINS_A_TEST, (batch + 1) * CHAINS_A_TEST):
        chain, rng = Chain(seed), random.Random(seed)
        before = load(Source(chain.text)).op
        after = before.clone()
        assert rewrite_greedily(after, Context(), strategy=Strategy(top_down=seed % 2 == 0))
        verify(after)
        shortened += len(after.walk()) < len(before.walk())
        for _ in range(2):
            inputs = Inputs([random_argument(argument, rng) for argument in chain.arguments], {})
            assert first_difference(run(before, inputs), run(after, inputs)) is None, chain.text
    assert shortened > CHAINS_A_TEST // 2
