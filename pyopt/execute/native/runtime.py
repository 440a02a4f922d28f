"""The functions of MLIR's runtime libraries for printing and timing, as callbacks into Python."""

from __future__ import annotations

import ctypes
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_char_p, c_double, c_float, c_int64, c_uint16, c_uint64, c_void_p
from functools import partial
from math import copysign, isnan
from typing import Any, Final

from pyopt.execute.arrays import Array, itemsize
from pyopt.execute.native.descriptors import Descriptor
from pyopt.execute.native.process import LIBC, flush
from pyopt.ir.types import BF16, F16

_PUNCTUATION: Final = {"Open": "( ", "Close": " )", "Comma": ", ", "Newline": "\n"}
_DTYPES = {"I8": "uint8", "I16": "int16", "I32": "int32", "I64": "int64", "Ind": "uint64"}
_DTYPES |= {"BF16": "uint16", "F16": "float16", "F32": "float32", "F64": "float64"}
_DTYPES |= {"C32": "complex64", "C64": "complex128"}
_PRINT_MEMREF: Final = re.compile(
    rf"(_mlir_ciface_)?printMemref(?:(Shape)|(\d+)d)?({'|'.join(_DTYPES)})"
)


class Runtime:
    """The functions that it hands out live as long as it does.

    Like C, it prints the sign of a NaN if it `shows_nan_signs`; the interpreter does not.
    """

    def __init__(self, shows_nan_signs: bool) -> None:
        self.shows_nan_signs = shows_nan_signs
        self._callbacks: list[Any] = []

    def address_of(self, name: str) -> int | None:
        found = self._functions().get(name) or self._memref_printer(name)
        if found is None:
            return None
        function, *types = found
        self._callbacks.append(ctypes.CFUNCTYPE(*types)(function))
        return ctypes.cast(self._callbacks[-1], c_void_p).value

    def _functions(self) -> dict[str, tuple[Any, ...]]:
        """Each with the C types of its result and its arguments."""

        def printer(format: Callable[..., str], *types: Any) -> tuple[Any, ...]:
            return lambda *values: _write(format(*values)), None, *types

        marks = {f"print{name}": printer(partial(str, t)) for name, t in _PUNCTUATION.items()}
        return marks | {
            "printI64": printer(str, c_int64),
            "printU64": printer(str, c_uint64),
            "printF32": printer(self._number, c_float),
            "printF64": printer(self._number, c_double),
            "printF16": printer(lambda bits: self._number(F16.format.to_float(bits)), c_uint16),
            "printBF16": printer(lambda bits: self._element(bits, "BF16"), c_uint16),
            "printString": printer(lambda text: text.decode("utf-8", "surrogateescape"), c_char_p),
            "printFlops": (_print_flops, None, c_double),
            "rtclock": (time.time, c_double),
            "_mlir_ciface_nanoTime": (time.time_ns, c_int64),
            "abort": (_abort, None),
        }

    def _memref_printer(self, name: str) -> tuple[Any, ...] | None:
        found = _PRINT_MEMREF.fullmatch(name)
        if found is None:
            return None
        is_wrapped, shape_only, rank, element = found.groups()

        def show(title: str, rank: int, address: int) -> None:
            descriptor = Descriptor.at(address, rank)
            data = "\n" if shape_only else f" data = \n{self._data(descriptor, element)}\n"
            _write(f"{title} {_metadata(descriptor)}{data}")

        unranked = partial(show, "Unranked Memref")
        if rank is not None:
            return (partial(show, "Memref", int(rank)), None, c_void_p) if is_wrapped else None
        if is_wrapped:
            return lambda pair: unranked(pair[0], pair[1]), None, ctypes.POINTER(c_uint64)
        return unranked, None, c_int64, c_void_p

    def _data(self, descriptor: Descriptor, element: str) -> str:
        size, rank = itemsize(_DTYPES[element]), len(descriptor.sizes)
        first, strides = descriptor.aligned + descriptor.offset * size, descriptor.strides
        array = Array(first, _DTYPES[element], descriptor.sizes, [s * size for s in strides])

        def nested(rows: Any, depth: int) -> str:
            if not isinstance(rows, list):
                return self._element(rows, element)
            gap = ", " + "\n" * (depth < rank) + " " * depth
            return f"[{gap.join([nested(row, depth + 1) for row in rows])}]"

        return nested(array.tolist() if rank else [array.tolist()], 1)

    def _element(self, value: Any, element: str) -> str:
        if element == "I8":  # C++ takes it for a character
            return bytes([value]).decode("utf-8", "surrogateescape")
        if isinstance(value, complex):
            return f"({self._number(value.real)},{self._number(value.imag)})"
        value = BF16.format.to_float(value) if element == "BF16" else value
        return self._number(value) if isinstance(value, float) else str(value)

    def _number(self, value: float) -> str:
        is_negative_nan = self.shows_nan_signs and isnan(value) and copysign(1, value) < 0
        return "-nan" if is_negative_nan else f"{value:g}"


def _metadata(descriptor: Descriptor) -> str:
    _, aligned, offset, sizes, strides = descriptor
    return (
        f"base@ = {hex(aligned) if aligned else 0} rank = {len(sizes)} offset = {offset} "
        f"sizes = {list(sizes)} strides = {list(strides)}"
    )


def _write(text: str) -> None:
    """Flushes C's output first to keep the order, and Python's after in case of a crash."""
    LIBC.fflush(None)
    # A callback cannot raise. The text stays in the buffer, so the next flush fails too.
    with suppress(OSError):
        sys.stdout.write(text)
        sys.stdout.flush()


def _print_flops(flops: float) -> None:
    print(f"{flops / 1e9:f} GFLOPS", file=sys.stderr, flush=True)


def _abort() -> None:
    """C's `abort` would not flush the buffered message of a failed `cf.assert`."""
    flush()
    os.abort()
