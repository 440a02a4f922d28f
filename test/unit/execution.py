"""Executes a pipeline's output against its input.

    text = assert_preserved(SOURCE, "--peel-loops --canonicalize")
    assert text.count("scf.for") == 2

Every integer argument goes through a grid of small, negative and extreme values, so loops come out
empty, reversed, across the sign bit and at the type's limits. Memrefs get noise, odd shapes and
aliases. An input on which the original is undefined or runs very long is left out.
"""

import shlex
from itertools import islice, product
from math import prod
from random import Random

from pyopt.dialects.common.loading import load
from pyopt.execute.checker.comparison import Comparison, Finding
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.checker.shrinking import shrink
from pyopt.execute.checker.verdicts import COUNTEREXAMPLE, Counterexample, Verdict
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.scopes import Scopes, functions_in
from pyopt.execute.interpreter.values import scalar_range, wrapped
from pyopt.ir.types import IntegralType
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step, parse_pipeline
from pyopt.rewrite.context import Context
from pyopt.syntax.lexer import Source
from pyopt.syntax.output import print_op

BUDGET = Budget(20_000, is_impatient=True)


def parse(text):
    return load(Source(text), allow_unregistered=True).op


def transformed(source, passes, assume=()):
    """`passes` is flags, `"--a --b='x=1 y=2'"`, a pipeline, or a function that changes a module."""
    module = parse(source)
    if callable(passes):
        passes(module)
        return parse(print_op(module))
    if passes.startswith("builtin.module("):
        pipeline = parse_pipeline(passes)
    else:
        steps = [Step(*flag.lstrip("-").split("=", 1)) for flag in shlex.split(passes)]
        pipeline = Pipeline(ANY, steps)
    Runner(Context(assume)).run(pipeline, module)
    return module


def assert_preserved(source, passes, assume=(), *, changes=True, grid=None, count=400):
    """Returns the transformed text. With `changes`, passes that do nothing fail the test."""
    before, after = parse(source), transformed(source, passes, assume)
    text = print_op(after)
    assert not changes or text != print_op(before), "the passes changed nothing"
    assert_same(before, after, assume, grid=grid, count=count)
    return text


def assert_same(before, after, assume=(), *, grid=None, count=400):
    """Compares the functions of two modules, and returns on how many inputs they agreed.

    `grid` gives a list of values for each integer argument, all of whose combinations are run.
    Without it, about `count` points of the default grid are, and as many sampled inputs.
    """
    total, rewritten, scopes = 0, functions_in(after), Scopes()
    for name, function in functions_in(before).items():
        comparison = Comparison(function, rewritten[name], assume, scopes)
        agreed = 0
        for inputs in _inputs(comparison, grid, count):
            trial = comparison.try_input(inputs, BUDGET)
            assert trial.finding is not Finding.DIFFERENT, _report(name, comparison, trial, after)
            assert trial.finding is not Finding.UNCLEAR, f"@{name}: {trial.detail}: {inputs}"
            agreed += trial.finding is Finding.SAME
        assert agreed, f"@{name} ran to its end on no input: {trial.detail}"
        total += agreed
    return total


def _inputs(comparison, grid, count):
    types = comparison.before.function.function_type.inputs
    integers = [i for i, type in enumerate(types) if isinstance(type, IntegralType)]
    sampler = Sampler(comparison)
    if grid is None:
        yield from islice(sampler, count)
    axes = [_landmarks(types[position]) for position in integers] if grid is None else grid
    points = product(*axes)
    if grid is None and prod(map(len, axes)) > count:
        random = Random(0)
        points = ([random.choice(axis) for axis in axes] for _ in range(count))
    for number, point in enumerate(points):
        inputs = sampler.sample(number % 2)
        for position, value in zip(integers, point, strict=True):
            inputs = inputs.with_argument(position, wrapped(value, types[position]))
        yield inputs


def _landmarks(type):
    low, high = scalar_range(type)
    numbers = [low, low + 1, low + 5, -9, -4, -1, 0, 1, 2, 3, 4, 7, 8, 13, high // 2 + 1]
    return sorted({wrapped(number, type) for number in [*numbers, high - 5, high - 1, high]})


def _report(name, comparison, trial, after):
    found = Counterexample(comparison, shrink(comparison, trial, float("inf")))
    return f"{Verdict(name, COUNTEREXAMPLE, counterexample=found).report()}\n{print_op(after)}"
