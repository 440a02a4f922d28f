"""Time pyopt.compile's code beside that of mlir-opt and clang, and the wait for its first call.

    python utils/bench_native.py KERNEL.mlir...

Each file has a function @kernel on scalars and memrefs. A dynamic size is the number in its comment
`// EXTENT: N`. The peer is mlir-opt-22's lowering under `clang-22 -O3 -march=native`. Both run in
this process, in turns, on the same arrays, and must leave the same values. A time is the least CPU
time of the rounds. The wait is in a new process, from before `import pyopt` until the function is
compiled; it counts the CPU time of that process and its children.
"""

import ctypes
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

import pyopt
from pyopt.ir.types import DYNAMIC, MemRefType

ROUNDS = 5
DTYPES = {"f32": np.float32, "f64": np.float64, "i32": np.int32, "i64": np.int64, "index": np.int64}
LOWERING = "--lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
WAIT = """
import os, sys
start = sum(os.times()[:4])
import pyopt
pyopt.compile(pyopt.parse(open(sys.argv[1]).read())).kernel
print(sum(os.times()[:4]) - start)
"""


def output_of(command: str, *more: object, text: str = "") -> str:
    words = [*command.split(), *map(str, more)]
    return subprocess.run(words, input=text, capture_output=True, text=True, check=True).stdout


def by_clang(text: str, library: Path):
    lowered = output_of(f"mlir-opt-22 {LOWERING}", text=text)
    ir = output_of("mlir-translate-22 --mlir-to-llvmir", text=lowered)
    output_of("clang-22 -O3 -march=native -w -shared -fPIC -x ir - -lm -o", library, text=ir)
    kernel = ctypes.CDLL(str(library)).kernel

    def call(*arguments):
        kernel(*[part for argument in arguments for part in as_c(argument)])

    return call


def as_c(argument) -> list:
    if not isinstance(argument, np.ndarray):
        return [np.ctypeslib.as_ctypes_type(argument.dtype)(argument.item())]
    numbers = [0, *argument.shape, *[stride // argument.itemsize for stride in argument.strides]]
    return [ctypes.c_void_p(argument.ctypes.data)] * 2 + list(map(ctypes.c_int64, numbers))


def argument_of(type, extent: int, random):
    if not isinstance(type, MemRefType):
        return DTYPES[str(type)](1.25)
    shape = [extent if size == DYNAMIC else size for size in type.shape]
    values = random.random(shape) * 4
    if len(shape) == 2:  # a heavy diagonal keeps factorizations finite
        values += np.eye(*shape) * 4 * shape[1]
    return values.astype(DTYPES[str(type.element)])


def measure(path: Path, folder: Path) -> tuple[float, float, float]:
    text = path.read_text()
    module, extent = pyopt.parse(text), int(re.findall(r"// EXTENT: (\d+)", text)[0])
    function = next(op for op in module.children() if op.attrs["sym_name"].value == "kernel")
    random = np.random.default_rng(0)
    initial = [argument_of(type, extent, random) for type in function.function_type.inputs]
    arguments = [value.copy() for value in initial]
    arrays = [pair for pair in zip(arguments, initial) if isinstance(pair[0], np.ndarray)]
    kernels = [pyopt.compile(module).kernel, by_clang(text, folder / f"{path.stem}.so")]
    times, results = [float("inf")] * 2, set()
    for _ in range(ROUNDS):
        for number, kernel in enumerate(kernels):
            for array, values in arrays:
                array[...] = values
            start = process_time()
            kernel(*arguments)
            times[number] = min(times[number], process_time() - start)
            results.add(hash(b"".join(array.tobytes() for array, _ in arrays)))
    if len(results) > 1:
        sys.exit(f"{path.stem}: the results differ")
    wait = min(float(output_of(sys.executable, "-c", WAIT, path)) for _ in range(3))
    return times[0], times[1], wait


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(f"{'kernel':16} {'pyopt':>9} {'clang':>9} {'ratio':>6} {'first call after':>17}")
    with TemporaryDirectory() as folder:
        for path in map(Path, sys.argv[1:]):
            ours, peer, wait = measure(path, Path(folder))
            print(f"{path.stem:16} {ours:7.3f} s {peer:7.3f} s {ours / peer:6.2f} {wait:15.2f} s")


if __name__ == "__main__":
    main()
