"""The memory of one run: allocating, freeing, reading and writing it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

from pyopt.execute.interpreter.conflicts import ATOMIC, READ, WRITE, Access, Watcher
from pyopt.execute.interpreter.layouts import tight_layout
from pyopt.execute.interpreter.memory import (
    CONSTANT,
    HEAP,
    OUTSIDE,
    STACK,
    TENSOR,
    Allocation,
    Lifetime,
    Store,
    TableOfMemRefs,
    View,
    blank_store,
    byte_size,
    extent,
    lanes_of,
)
from pyopt.execute.interpreter.stops import UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int, is_within
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Shape,
    product_of,
    scalars_of,
    settle,
    shape_of,
)
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX, MemRefType, VectorType

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

MALLOC_ALIGNMENT: Final = 16
_LARGEST_TABLE: Final = 64  # of memrefs, at an unknown index


class Heap:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.stack: list[Lifetime] = []  # of the innermost scope's automatic allocations
        self.watchers: list[Watcher] = []
        self.is_atomic = False
        self.frees = 0
        self.stand_ins: dict[Value, Store] = {}

    # Allocation

    def allocate(
        self, type: MemRefType, sizes: Sequence[Int], origin: str, alignment: int = 1, gap: int = 0
    ) -> View:
        """Uninitialized memory. The strides that the type leaves open get `gap` to spare."""
        for size in sizes:
            self.machine.require(size >= 0, "a size is negative")
        strides, offset = tight_layout(type, sizes, gap)
        count = product_of(sizes) if type.layout is None else extent(offset, sizes, strides)
        shape = sizes if type.layout is None else [count]
        store: Store
        if isinstance(type.element, MemRefType):
            store = TableOfMemRefs()
        else:
            blank = blank_store(type, [size if isinstance(size, int) else 0 for size in shape])
            store = self.machine.domain.uninitialized(blank)
        natural = byte_size(store.element) << (lanes_of(type.element) - 1).bit_length()
        store.alignment = max(alignment, natural, MALLOC_ALIGNMENT if origin == HEAP else 1)
        allocation = Allocation(store, 0, count * lanes_of(type.element), self.lifetime(origin))
        return View(allocation, type.element, offset, sizes, strides, True)

    def lifetime(self, origin: str) -> Lifetime:
        lifetime = Lifetime(origin)
        if origin == STACK:
            self.stack.append(lifetime)
        return lifetime

    @contextmanager
    def allocation_scope(self) -> Iterator[None]:
        outer, self.stack = self.stack, []
        yield
        for lifetime in self.stack:
            lifetime.is_over = True
        self.stack = outer

    def free(self, allocation: Allocation) -> None:
        for lifetime in self.machine.domain.release(allocation):
            self.machine.require(
                lifetime.origin in (HEAP, OUTSIDE), "the memory is not on the heap"
            )
            self.machine.require(not lifetime.is_over, "the memory is freed twice")
            lifetime.is_over = True
        self.frees += 1

    # Addresses

    def pointer(self, allocation: Allocation, place: Int = 0) -> Int:
        """The address in bytes of the scalar at `place` in the allocation."""
        root = allocation.store.root
        first = allocation.store.root_addresses(allocation.start + place)[0]
        return self.machine.domain.base_address(root) + first * byte_size(root.element)

    def require_aligned(self, view: View, indices: Sequence[Int], alignment: int) -> None:
        is_aligned = self.pointer(view.allocation, view.place(indices)) % alignment == 0
        self.machine.require(is_aligned, f"the address is not a multiple of {alignment}")

    # Access. The indices are within the view's sizes.

    def load(self, view: View, indices: Sequence[Int]) -> Datum:
        first, store = self._address(view, indices, READ), view.allocation.store
        if isinstance(view.element, VectorType):
            lanes = [store.load(first + lane) for lane in range(view.lanes)]
            return Grid(shape_of(view.element), lanes)
        if isinstance(store, TableOfMemRefs):
            return store.views.get(_slot(first), POISON)
        return store.load(first)

    def store(self, view: View, indices: Sequence[Int], datum: Datum) -> None:
        first, store = self._address(view, indices, WRITE), view.allocation.store
        origin = view.allocation.lifetime.origin
        if origin == CONSTANT:
            raise UndefinedBehavior("a write to a constant global")
        if origin == TENSOR:
            raise Unsupported("a write to the buffer of a tensor")
        if isinstance(store, TableOfMemRefs):
            store.views[_slot(first)] = datum
            return
        for lane, scalar in enumerate(scalars_of(datum)):
            store.store(first + lane, scalar)

    def _address(self, view: View, indices: Sequence[Int], kind: str) -> Int:
        allocation, place = view.allocation, view.place(indices)
        if allocation.lifetime.is_over:
            raise UndefinedBehavior("the memory has been freed")
        if not view.is_contained:
            is_inside = is_within(place, allocation.size - view.lanes + 1)
            self.machine.require(is_inside, "the view reaches out of bounds of its allocation")
        first, store = allocation.start + place, allocation.store
        for lane in range(view.lanes) if self.watchers else ():
            for address in store.root_addresses(first + lane):
                kind = ATOMIC if self.is_atomic else kind
                self.note(Access(store.root, address, kind, allocation.through))
        return first

    def stand_in(self, tensor: Value, shape: Shape) -> Store:
        """A store that stands for a tensor which the iterations of a parallel loop share."""
        if tensor not in self.stand_ins:
            self.stand_ins[tensor] = Store(INDEX, shape)
            self.stand_ins[tensor].name = "a shared output"
        return self.stand_ins[tensor]

    def note(self, access: Access) -> None:
        for watcher in self.watchers:
            watcher.note(access, self.machine)

    @contextmanager
    def watched_by(self, watchers: Sequence[Watcher]) -> Iterator[None]:
        outer, self.watchers = self.watchers, [*self.watchers, *watchers]
        yield
        self.watchers = outer


def _slot(address: Int) -> int:
    slot = address if isinstance(address, int) else settle(address, _LARGEST_TABLE)
    if slot is None:
        raise Unsupported("a large memref of memrefs on unknown inputs")
    return slot
