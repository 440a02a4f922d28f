"""Calls a matrix product from NumPy, as it is written and as --optimize-loops makes it."""

import time
from pathlib import Path

import numpy

import pyopt

module = pyopt.parse(Path(__file__).with_name("gemm.mlir").read_text())
a, b = numpy.random.default_rng(0).random((2, 600, 600))
results = []
for optimize in (False, True):
    gemm, c = pyopt.compile(module, optimize=optimize).gemm, numpy.zeros((600, 600))
    start = time.process_time()
    gemm(a, b, c)
    print(f"optimize={optimize}: {1000 * (time.process_time() - start):.0f} ms")
    results.append(c.tobytes())
print("identical bits:", results[0] == results[1])
