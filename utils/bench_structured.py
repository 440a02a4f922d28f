#!/usr/bin/env python3
"""Times docs/examples/dense-layer.mlir with and without its script, beside NumPy on one thread."""

import os
import time
from pathlib import Path

import click

import pyopt

EXAMPLE = Path(__file__).parents[1] / "docs/examples/dense-layer.mlir"
ERASE_SCRIPT = "test-transform-dialect-erase-schedule"


def compiled(pipeline):
    module = pyopt.parse(EXAMPLE.read_text())
    pyopt.run_pipeline(module, pipeline)
    return pyopt.compile(module).layer


@click.command(help=__doc__)
@click.option("--size", default=1000, help="Of each side of the matrices.")
@click.option("--runs", default=3, help="The least CPU time of this many is shown.")
def main(size, runs):
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import numpy

    random = numpy.random.default_rng(0)
    a, b = random.standard_normal((2, size, size), numpy.float32)
    bias = random.standard_normal(size, numpy.float32)
    layers = {
        "plain lowering": compiled(f"{ERASE_SCRIPT},bufferize"),
        "script": compiled(f"transform-interpreter,{ERASE_SCRIPT}"),
        "NumPy": lambda a, b, bias: numpy.maximum(a @ b + bias, 0),
    }
    times, results = {name: [] for name in layers}, {}
    for _ in range(runs):
        for name, layer in layers.items():
            start = time.process_time()
            results[name] = numpy.asarray(layer(a, b, bias))
            times[name].append(time.process_time() - start)
    plain = results["plain lowering"]
    for name, result in results.items():
        seconds, error = min(times[name]), abs(result - plain).max()
        speedup = min(times["plain lowering"]) / seconds
        print(f"{name:15} {seconds * 1000:8.1f} ms {speedup:6.1f}x   largest difference {error:g}")


if __name__ == "__main__":
    main()
