"""Runs a program before and after bufferization, and counts the buffers that it does not free."""

import shlex
from unittest.mock import patch

from execution import parse, transformed

from pyopt.execute.interpreter.api import run
from pyopt.execute.interpreter.heap import Heap
from pyopt.execute.interpreter.memory import HEAP
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.syntax.output import print_op

BOUNDARIES = "bufferize-function-boundaries allow-return-allocs-from-loops"
ONE_SHOT = f"--one-shot-bufferize='{BOUNDARIES}'"


def run_counting(module, *arguments, entry="main"):
    """The results, and how many buffers are left on the heap. A second free raises an error."""
    lifetimes, allocate = [], Heap.allocate

    def counting(*given, **named):
        view = allocate(*given, **named)
        lifetimes.append(view.allocation.lifetime)
        return view

    with patch.object(Heap, "allocate", counting):
        results = run(module, entry, *arguments)
    return results, sum(life.origin == HEAP and not life.is_over for life in lifetimes)


def assert_same_main(source, passes, inputs=((),), leaks=None):
    """`@main` returns the same on each input, and leaves `leaks` buffers. Returns the new text."""
    before, after = parse(source), transformed(source, passes)
    text = print_op(after)
    assert text != print_op(before), "the passes changed nothing"
    for arguments in inputs:
        expected = run(before, "main", *arguments)
        results, left = run_counting(after, *arguments)
        assert None not in expected and results == expected, f"{arguments}\n{text}"
        assert leaks is None or left == leaks, f"{left} buffers leak on {arguments}\n{text}"
    return text


def remarks_of(source, flag):
    """What one pass remarks on."""
    remarks = []
    step = Step(*shlex.split(flag)[0].lstrip("-").split("=", 1))
    context = Context(emit=remarks.append, wants_remarks=True)
    Runner(context).run(Pipeline(ANY, [step]), parse(source))
    return [remark.message for remark in remarks]
