"""Measures how the cost of each pass grows with its input: `bench.py --only every-pass`.

The input is parsed once, and each pass runs on it in a forked process. Time is that of the pass
and the verification after it; memory is the peak of the whole process.
"""

import gc
import os
import resource
import signal
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from multiprocessing import get_context

from generate_ir import generate

import pyopt
from pyopt.passes.registry import built_in_rows

# Without these, the passes have nothing to do.
OPTIONS = {
    "scf-parallel-loop-tiling": "{parallel-loop-tile-sizes=4}",
    "test-loop-unrolling": "{unroll-factor=2}",
}
SCRIPT = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %loops = transform.structured.match ops{["scf.for"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.foreach %loops : !transform.any_op {
    ^bb0(%loop: !transform.any_op):
      transform.apply_licm to %loop : !transform.any_op
    }
    %functions = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %hoisted = transform.structured.hoist_redundant_vector_transfers %functions
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
"""
PATIENCE = 10  # seconds, after which a pass is stopped; its growth is then more than is shown
PASSES = [row.names[0] for _, row in built_in_rows()]


def worst_growth(shape, size, runs):
    """The passes whose time and memory grow the most from a tenth of `size`, and the slowest."""
    rounds = [[forked(costs, shape, n) for n in (size // 10, size)] for _ in range(runs)]
    small, large = (
        {name: [min(each) for each in zip(*[run[name] for run in side])] for name in PASSES}
        for side in zip(*rounds)
    )
    cells = []
    for kind in range(2):
        ratio, name = max((large[name][kind] / small[name][kind], name) for name in PASSES)
        cells.append(f"{ratio:.1f}x, {name}")
    seconds, name = max((large[name][0], name) for name in PASSES)
    return [*cells, f"{seconds:.2f} s, {name}"]


def costs(shape, size):
    """Seconds and kilobytes for each pass."""
    gc.disable()  # as in the command
    for name in PASSES:  # so that no import is timed
        run_pass(name, module_of(shape, 8).clone())
    module_of(shape, size)
    return {name: forked(cost, name, shape, size) for name in PASSES}


def cost(name, shape, size):
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    start = time.thread_time()  # while a timer runs, the clock of the process moves in ticks
    with suppress(TimeoutError):
        run_pass(name, module_of(shape, size))
    return time.thread_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def give_up(*_):
    raise TimeoutError


@cache
def module_of(shape, size):
    """Cached, which is how a forked process gets it."""
    return pyopt.parse(generate(shape, size) + SCRIPT)


def run_pass(name, module):
    """A lowering may refuse a shape, and then its time is that of refusing."""
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        suppress(pyopt.DiagnosticError),
    ):
        pyopt.run_pipeline(module, name + OPTIONS.get(name, ""))


def forked(function, *arguments):
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(function, *arguments).result()
