"""Makes one native call with the interpreter's values as arguments, in the current process."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import prod
from typing import NamedTuple

from pyopt.execute.arrays import decode_all, encode_all
from pyopt.execute.interpreter.inputs import Argument, Window
from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.values import (
    Grid,
    complex_of,
    floats_in,
    row_major,
    shape_of,
    wrapped,
)
from pyopt.execute.native.descriptors import Descriptor
from pyopt.execute.native.library import Library
from pyopt.execute.native.stores import element_size, guarded_copy, read_bytes
from pyopt.execute.native.timing import Timer
from pyopt.ir.types import (
    DYNAMIC,
    ComplexType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)


class Returned(NamedTuple):
    """A memref result. Its window counts from `start` bytes into the buffer."""

    window: Window
    start: int


class Report(NamedTuple):
    results: list[int | Grid | Returned]
    memory: dict[str, bytes]  # of the buffers that have changed or are new
    freed: set[int]
    times: list[float]


class Invocation:
    """`buffers` has the initial contents of memory, and `globals` the addresses of the globals."""

    def __init__(
        self,
        library: Library,
        program: Program,
        arguments: Sequence[Argument],
        buffers: Mapping[str, bytes],
        globals: Mapping[str, range],
    ) -> None:
        self.library = library
        self.program = program
        self.arguments = arguments
        self.buffers = buffers
        self.places = dict(globals)
        self.new: dict[int, range] = {}  # returned allocations, by their aligned pointers
        self.kept: list[object] = []
        self.inputs: list[range] = []
        # The allocated pointer of each argument is the address of a flag, which `free` sets.
        self.flags = (ctypes.c_uint16 * len(arguments))()

    def run(self, is_timed: bool) -> Report:
        for name, data in self.buffers.items():
            if name in self.places:
                ctypes.memmove(self.places[name].start, data, len(data))
            else:
                self.places[name] = self._copy(data)
        type = self.program.signature
        scalars = [s for k, t in enumerate(type.inputs) for s in self._passed(k, t)]
        call = self.library.prepare_call(self.program.function.sym_name.value, scalars)
        self.library.construct()
        timer = Timer([*self.inputs, *self.library.mutable_memory()]) if is_timed else None
        call()
        returned = iter(call.results())
        results = [self._returned(returned, result) for result in type.results]
        memory = {name: read_bytes(self.places[name])[: len(d)] for name, d in self.buffers.items()}
        memory = {name: data for name, data in memory.items() if data != self.buffers[name]}
        memory |= {f"%new{k}": read_bytes(place) for k, place in enumerate(self.new.values())}
        freed = {position for position, flag in enumerate(self.flags) if flag}
        return Report(results, memory, freed, timer.repeat(call) if timer else [])

    def _copy(self, data: bytes) -> range:
        self.inputs.append(guarded_copy(data, self.kept))
        return self.inputs[-1]

    def _passed(self, position: int, type: Type) -> list[int]:
        datum = self.arguments[position]
        if isinstance(datum, int):
            return [part for part, _ in floats_in(datum, type)] or [datum]
        assert isinstance(type, ShapedType)
        if isinstance(datum, Grid):
            scalars = [item if isinstance(item, int) else 0 for item in datum.items]
            if isinstance(type, VectorType):
                return scalars
            start = self._copy(encode_all(scalars, type.element)).start
            strides = tuple(row_major(datum.shape))
            return Descriptor(0, start, 0, datum.shape, strides).passed(type, self.kept)
        assert isinstance(type, MemRefType)
        stated = static_layout(type, len(datum.sizes))[1]
        offset = datum.offset if stated == DYNAMIC else stated
        aligned = self.places[datum.buffer].start + (datum.offset - offset) * element_size(type)
        flag = ctypes.addressof(self.flags) + 2 * position + 1
        return Descriptor(flag, aligned, offset, datum.sizes, datum.strides).passed(type, self.kept)

    def _returned(self, scalars: Iterator[int], type: Type) -> int | Grid | Returned:
        if isinstance(type, ComplexType):
            return complex_of(next(scalars), next(scalars), type)
        if not isinstance(type, ShapedType):
            return wrapped(next(scalars), type)
        if isinstance(type, VectorType):
            lanes = islice(scalars, prod(shape_of(type)))
            return Grid(shape_of(type), [wrapped(lane, type.element) for lane in lanes])
        _, aligned, offset, sizes, strides = Descriptor.returned(scalars, type)
        window, size = Window("", offset, sizes, strides), element_size(type)
        if isinstance(type, TensorType):
            held = decode_all(read_bytes(range(aligned, aligned + window.end * size)), type.element)
            return Grid(
                sizes, [*held] if window.is_whole else [held[at] for at in window.addresses()]
            )
        for name, place in self.places.items():
            if aligned in place or aligned == place.start:
                return Returned(window._replace(buffer=name), aligned - place.start)
        length = max(window.end * size, len(self.new.get(aligned, ())))
        self.new[aligned] = range(aligned, aligned + length)
        return Returned(window._replace(buffer=f"%new{list(self.new).index(aligned)}"), 0)
