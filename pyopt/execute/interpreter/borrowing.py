"""Gives the interpreter arrays as memref arguments, and writes its changes back to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod

from pyopt.execute import arrays
from pyopt.execute.arrays import Array
from pyopt.execute.interpreter.inputs import Window, lay_out, own_buffer
from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.memory import Store, lanes_of
from pyopt.execute.interpreter.stops import InputError
from pyopt.ir.types import MemRefType, Type


class Borrowed:
    """The memref arguments that are arrays, by position. Those that overlap share a store."""

    def __init__(self, arguments: Sequence[object], types: Sequence[Type]) -> None:
        self.windows: dict[int, Window] = {}
        self.stores: dict[str, Store] = {}
        self._types = {k: type for k, type in enumerate(types) if isinstance(type, MemRefType)}
        self._arrays = {
            position: arrays.borrow(given, self._types[position])
            for position, given in enumerate(arguments)
            if position in self._types and arrays.is_array(given)
        }
        for group in _overlapping(self._arrays):
            self._lay_out_alone(*group) if len(group) == 1 else self._lay_out_together(group)
        for position, window in self.windows.items():
            store = self.stores[window.buffer]
            for cell, address in self._places(position):
                store.store(cell, arrays.read_scalar(address, store.element))

    def write_back(self, memory: Mapping[str, Store]) -> None:
        """All of the changes, or none. An element that has become poison keeps its value."""
        changes: list[tuple[int, int, Type]] = []
        for position, window in self.windows.items():
            before, after = self.stores[window.buffer], memory[window.buffer]
            for cell, address in self._places(position):
                scalar = after.load(cell)
                if isinstance(scalar, int) and scalar != before.load(cell):
                    if not self._is_writable(address):
                        raise InputError(f"argument #{position} is written, but is read-only")
                    changes.append((address, scalar, after.element))
        for change in changes:
            arrays.write_scalar(*change)

    def _is_writable(self, address: int) -> bool:
        return any(a.is_writable and address in a.span() for a in self._arrays.values())

    def _lay_out_alone(self, position: int) -> None:
        """Its strides do not matter, since nothing can tell the copy from the array."""
        type, shape = self._types[position], self._arrays[position].shape
        sizes = shape[: len(shape) - len(arrays.lane_shape(type))]
        window, store = lay_out(type, sizes, own_buffer(position))
        self.windows[position], self.stores[window.buffer] = window, store

    def _lay_out_together(self, group: list[int]) -> None:
        name, element = own_buffer(group[0]), self._types[group[0]].element
        spans = [self._arrays[position].span() for position in group]
        size = self._arrays[group[0]].itemsize * lanes_of(element)
        # A type may state an offset, for which there must be room in front.
        room = max([0, *[static_layout(self._types[position], 0)[1] for position in group]])
        start = min([span.start for span in spans]) - room * size
        for position in group:
            array, type = self._arrays[position], self._types[position]
            offset, misalignment = divmod(array.address - start, size)
            if misalignment or type.element is not element:
                raise InputError(f"argument #{position} overlaps one whose elements are different")
            self.windows[position] = Window(name, offset, *arrays.element_strides(array, type))
        count = (max([span.stop for span in spans]) - start) // self._arrays[group[0]].itemsize
        self.stores[name] = Store(arrays.scalar_of(self._types[group[0]]), (count,))

    def _places(self, position: int) -> list[tuple[int, int]]:
        """For each scalar, its address in the store and its address in memory."""
        lanes = prod(arrays.lane_shape(self._types[position]))
        elements = self.windows[position].addresses()
        cells = [element * lanes + lane for element in elements for lane in range(lanes)]
        return list(zip(cells, self._arrays[position].addresses()))


def _overlapping(given: Mapping[int, Array]) -> list[list[int]]:
    groups: list[list[int]] = []
    for position, array in given.items():
        met = [group for group in groups if any(array.overlaps(given[k]) for k in group)]
        groups = [group for group in groups if group not in met]
        groups.append(sorted([position, *[k for group in met for k in group]]))
    return groups
