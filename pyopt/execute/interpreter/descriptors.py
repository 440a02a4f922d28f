"""Values as the llvm dialect has them: a memref is a descriptor, an n-D vector nested arrays."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Final

from pyopt.execute.interpreter.memory import (
    PackedStore,
    Pointer,
    View,
    byte_size,
)
from pyopt.execute.interpreter.stops import PoisonUsed, Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    POISON,
    Aggregate,
    Datum,
    Grid,
    defined,
    poison_of,
    scalars_of,
    shape_of,
)
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import I8, I64, INDEX, MemRefType, Type, VectorType, element_type

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

MALLOC: Final = "malloc"
ALIGNED_ALLOC: Final = "aligned_alloc"
FREE: Final = "free"


def is_lowered(function: FunctionLike) -> bool:
    return function.definition.dialect == "llvm"


def is_allocator(function: FunctionLike) -> bool:
    return (
        is_lowered(function)
        and function.is_external
        and function.sym_name.value in (MALLOC, ALIGNED_ALLOC, FREE)
    )


def lowered_scalar(type: Type) -> Type:
    return I64 if type is INDEX else type


def is_aggregate(type: Type) -> bool:
    """Whether the lowering makes a struct or an array of it."""
    return isinstance(type, MemRefType) or (isinstance(type, VectorType) and type.rank != 1)


def as_pointer(datum: Datum) -> Pointer:
    if not isinstance(datum, Pointer):
        raise (
            PoisonUsed("the pointer is poison")
            if datum is POISON
            else Unsupported("such a pointer")
        )
    return datum


def members_of(datum: Datum) -> Sequence[Datum]:
    if not isinstance(datum, Aggregate):
        raise Unsupported("a struct that is poison as a whole")
    return datum.members


def pointer_to(view: View) -> Pointer:
    """The aligned pointer."""
    allocation, store = view.allocation, view.allocation.store
    if isinstance(store, PackedStore):
        start = store.start + allocation.start * store.count
        return Pointer(allocation.part(store.bytes, start, allocation.size * store.count))
    return Pointer(allocation)


def view_at(
    machine: Machine,
    pointer: Pointer,
    element: Type,
    offset: Int = 0,
    sizes: Sequence[Int] = (),
    strides: Sequence[Int] = (),
) -> View:
    """A view whose aligned pointer is `pointer`."""
    whole, scalar = pointer.allocation, element_type(element)
    if whole is None:
        machine.require(False, "the pointer is null, or points to no allocation")
        raise Unsupported("a pointer to no allocation")
    held, size = whole.store.element, byte_size(scalar)
    if lowered_scalar(held) is lowered_scalar(scalar):
        if pointer.offset % size != 0:
            raise Unsupported("an access that straddles two elements")
        skipped = pointer.offset // size
        machine.require(skipped >= 0, "the pointer is out of bounds of its allocation")
        allocation = whole.part(whole.store, whole.start + skipped, whole.size - skipped)
        return View(
            allocation, element if isinstance(element, VectorType) else held, offset, sizes, strides
        )
    if held is not I8:
        raise Unsupported(f"an access to memory of '{held}' as '{scalar}'")
    machine.require(pointer.offset >= 0, "the pointer is out of bounds of its allocation")
    packed = PackedStore(scalar, whole.store, whole.start + pointer.offset)
    return View(
        whole.part(packed, 0, (whole.size - pointer.offset) // size),
        element,
        offset,
        sizes,
        strides,
    )


def lower(datum: Datum, type: Type) -> Datum:
    if isinstance(datum, View) and isinstance(type, MemRefType) and type.has_rank:
        pointer = pointer_to(datum)
        shape = [Aggregate(datum.sizes), Aggregate(datum.strides)] if datum.sizes else []
        return Aggregate([pointer, pointer, datum.offset, *shape])
    if isinstance(datum, Grid) and isinstance(type, VectorType):
        return _nested(datum)
    if is_aggregate(type):
        raise Unsupported(f"this '{type}' in the llvm dialect")
    return datum


def _nested(grid: Grid) -> Datum:
    if len(grid.shape) < 2:
        return Grid(grid.shape or (1,), grid.items)
    rows, size = grid.shape[0], prod(grid.shape[1:])
    return Aggregate(
        [_nested(Grid(grid.shape[1:], grid.items[k * size : (k + 1) * size])) for k in range(rows)]
    )


def lift(machine: Machine, datum: Datum, type: Type) -> Datum:
    """The inverse of `lower`."""
    if datum is POISON:
        return poison_of(type)
    if isinstance(type, VectorType):
        return Grid(shape_of(type), [x for row in _rows(datum) for x in scalars_of(row)])
    if not isinstance(type, MemRefType):
        return datum
    if not type.has_rank:
        raise Unsupported("an unranked descriptor")
    _, aligned, offset, *shape = members_of(datum)
    sizes, strides = (
        [defined(n, "a size") for n in members_of(part)] for part in shape or [Aggregate([])] * 2
    )
    return view_at(
        machine, as_pointer(aligned), type.element, defined(offset, "the offset"), sizes, strides
    )


def _rows(datum: Datum) -> list[Datum]:
    return (
        [row for member in datum.members for row in _rows(member)]
        if isinstance(datum, Aggregate)
        else [datum]
    )


def flattened(datum: Datum) -> list[Datum]:
    """A descriptor as the arguments that a call passes for it."""
    return _rows(datum)
