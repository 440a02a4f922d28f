"""Memrefs as arrays of cells.

An array that may overlap another, or whose subscripts are not affine, has no cells of its own. It
is *chained*: each store is a step in one history, and each load a function of that history. That
proves the rewrites that keep the order of the stores, such as peeling and unrolling.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Final

from pyopt.execute.checker.dataflow.domain import Dataflow
from pyopt.execute.checker.dataflow.graph import Array, Input
from pyopt.execute.interpreter.conflicts import ReadOnlyWatcher
from pyopt.execute.interpreter.heap import MALLOC_ALIGNMENT, Heap
from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.memory import (
    CONSTANT,
    HEAP,
    TENSOR,
    Allocation,
    Lifetime,
    Store,
    View,
    byte_size,
    extent,
)
from pyopt.execute.interpreter.stops import Stop, Unsupported
from pyopt.execute.interpreter.terms import Int, Term, all_of, is_within
from pyopt.execute.interpreter.values import Datum, product_of, row_major
from pyopt.ir.types import DYNAMIC, MemRefType, ShapedType, TensorType, Type

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.machine import DataflowMachine

ToCell = Callable[[Sequence[Int]], Sequence[Int]]

LARGEST: Final = (1 << 56) - 1  # no buffer holds more bytes, and no loop runs more often


class NeedsChain(Stop):
    """The proof must start again, with the array of this name chained."""


class ArrayStore(Store):
    def __init__(self, array: Array, offset: Int, strides: Sequence[Int]) -> None:
        super().__init__(array.element, ())
        self.name = array.name
        self.alignment = byte_size(array.element)
        self.array = array
        self.offset = offset
        self.strides = list(strides)


class ArrayView(View):
    """A view that knows which cell each of its indices is. Without `to_cell`, they are the same."""

    __slots__ = ("to_cell",)

    def __init__(self, view: View, to_cell: ToCell | None = None) -> None:
        super().__init__(view.allocation, view.element, view.offset, view.sizes, view.strides)
        self.to_cell = to_cell


def array_of(view: View) -> Array:
    store = view.allocation.store
    if not isinstance(store, ArrayStore):
        raise Unsupported("a view under another element type in a proof by dataflow")
    return store.array


def is_whole(view: View) -> bool:
    return isinstance(view, ArrayView) and view.to_cell is None


class ArrayHeap(Heap):
    """`chained` gives the chain of each array that has one."""

    machine: DataflowMachine

    def __init__(self, machine: DataflowMachine, chained: Mapping[str, str]) -> None:
        super().__init__(machine)
        self.domain: Dataflow = machine.domain
        self.chained = chained
        self.allocations = 0
        self.accessed: dict[str, bool] = {}  # by name, whether the array is written

    def make(
        self,
        name: str,
        type: ShapedType,
        sizes: Sequence[Int],
        initial: Input | Int,
        lifetime: Lifetime,
    ) -> ArrayView:
        if isinstance(type.element, ShapedType) or not type.has_rank:
            raise Unsupported(f"a '{type}' in a proof by dataflow")
        offset: Int = 0
        strides, size = row_major(sizes), product_of(sizes)
        if isinstance(type, MemRefType) and type.layout is not None:
            stated, stated_offset = static_layout(type, type.rank)
            strides = [self._number(f"stride {k} of {name}", n, 1) for k, n in enumerate(stated)]
            offset = self._number(f"offset of {name}", stated_offset, 0)
            size = extent(offset, sizes, strides)
        store = ArrayStore(
            Array(name, type.element, sizes, self.domain.site, initial), offset, strides
        )
        allocation = Allocation(store, 0, size, lifetime)
        return ArrayView(View(allocation, type.element, offset, sizes, strides))

    def _number(self, name: str, stated: int, least: int) -> Int:
        return self.domain.table.variable(name, least, LARGEST) if stated == DYNAMIC else stated

    def allocate(
        self, type: MemRefType, sizes: Sequence[Int], origin: str, alignment: int = 1, gap: int = 0
    ) -> ArrayView:
        for size in sizes:
            self.machine.require(size >= 0, "a size is negative")
        self.allocations += 1
        name = f"allocation {self.allocations}"
        if name in self.chained and self.domain.site.depth:
            raise Unsupported("a buffer within a loop whose subscripts are not affine")
        if type.layout is not None:
            self._prove_distinct_cells(type, sizes)
        view = self.make(name, type, sizes, self.domain.unset, self.lifetime(origin))
        store = view.allocation.store
        store.name += (
            " of AFTER" * self.domain.program.is_rewritten
        )  # so that it has another address
        store.alignment = max(store.alignment, alignment, MALLOC_ALIGNMENT if origin == HEAP else 1)
        return view

    def _prove_distinct_cells(self, type: MemRefType, sizes: Sequence[Int]) -> None:
        """Each stride that the type states must step over all that the smaller ones reach."""
        stated = zip(static_layout(type, len(sizes))[0], sizes)
        reach: Int = 0
        for stride, size in sorted(stated, key=lambda pair: pair[0]):
            if stride != DYNAMIC:
                is_apart = (size < 2) | (reach < stride)
                self.domain.prove(is_apart, "a layout may give two indices one element")
                reach = reach + (size - 1) * stride

    def tensor(
        self, element: Type, sizes: Sequence[Int], initial: Input | Int | None = None
    ) -> ArrayView:
        type, held = TensorType.get([DYNAMIC] * len(sizes), element), self.domain.unset
        view = self.make("", type, sizes, held if initial is None else initial, Lifetime(HEAP))
        array_of(view).is_tensor = True
        return view

    def free(self, allocation: Allocation) -> None:
        store = allocation.store
        is_own = isinstance(store, ArrayStore) and store.array.name.startswith("allocation")
        if not (is_own and isinstance(store, ArrayStore) and store.array.site is self.domain.site):
            raise Unsupported(
                "memory that is not freed where it is allocated, in a proof by dataflow"
            )
        if allocation.lifetime.origin != HEAP or allocation.lifetime.is_over:
            raise Unsupported("memory that must not be freed")
        allocation.lifetime.is_over = True

    # Access

    def load(self, view: View, indices: Sequence[Int]) -> Datum:
        array, cell = self._locate(view, indices)
        self.accessed.setdefault(array.name, False)
        if array.name not in self.chained:
            return self.domain.read(array, cell)
        history = self.domain.read(self.domain.chain(self.chained[array.name]), [])
        return self.domain.compute(
            ("load", array.name, array.element), [history, *cell], array.element
        )

    def store(self, view: View, indices: Sequence[Int], datum: Datum) -> None:
        (array, cell), allocation = self._locate(view, indices), view.allocation
        is_read_only = any(isinstance(promise, ReadOnlyWatcher) for promise in allocation.through)
        if is_read_only or allocation.lifetime.origin in (CONSTANT, TENSOR):
            raise Unsupported("a write to memory that is not to be written")
        self.accessed[array.name] = True
        value = self.machine.as_term(datum)
        if array.name in self.chained:
            self.domain.extend(self.chained[array.name], ("store", array.name), [value, *cell])
        else:
            self.domain.write(array, cell, value)

    def _locate(self, view: View, indices: Sequence[Int]) -> tuple[Array, Sequence[Int]]:
        array = array_of(view)
        if view.allocation.lifetime.is_over or view.element is not array.element:
            raise Unsupported("an access to freed memory, or under another type")
        cell = indices
        if not is_whole(view):
            to_cell = view.to_cell if isinstance(view, ArrayView) else None
            cell = to_cell(indices) if to_cell else _by_address(view, indices)
            is_inside = all_of(map(is_within, cell, array.sizes))
            self.domain.prove(is_inside, "a view may reach out of its buffer")
        if array.name not in self.chained and not all(map(self.domain.sets.is_affine, cell)):
            if not array.name:
                raise Unsupported("an index of a tensor that is not affine")
            raise NeedsChain(array.name)
        return array, cell


def _by_address(view: View, indices: Sequence[Int]) -> list[Int]:
    """The cell of a view that is known only by its strides. The array's must be numbers."""
    store = view.allocation.store
    assert isinstance(store, ArrayStore)
    rest = view.allocation.start + view.place(indices) - store.offset
    if any(isinstance(stride, Term) or stride < 1 for stride in store.strides) or store.strides[
        -1:
    ] not in ([], [1]):
        raise Unsupported("such a view of a buffer with dynamic strides, in a proof by dataflow")
    if not store.strides and (rest == 0) is not True:
        raise Unsupported("such a view of a single element")
    cell: list[Int] = []
    for stride in store.strides:
        cell.append(rest // stride)
        rest = rest % stride
    return cell
