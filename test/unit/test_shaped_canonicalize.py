"""Canonicalizing a chain of memref, tensor or linalg ops leaves valid IR that computes the same."""

from random import Random

import pytest
from linalg_programs import LinalgChain
from shaped_programs import MemRefChain, TensorChain

from pyopt.dialects.common.loading import load
from pyopt.execute.interpreter.api import run
from pyopt.ir.verifier import verify
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import Strategy, rewrite_greedily
from pyopt.syntax.lexer import Source


@pytest.mark.parametrize("top_down", [True, False])
@pytest.mark.parametrize("chain", [MemRefChain, TensorChain, LinalgChain])
def test_canonicalizing_keeps_the_result(chain, top_down):
    for seed in range(150):
        text, arguments = chain(Random(seed)).finish()
        module = load(Source(text)).op
        expected = run(module, "main", *arguments)
        assert rewrite_greedily(module, Context(), strategy=Strategy(top_down=top_down)), text
        verify(module)
        assert run(module, "main", *arguments) == expected, text
