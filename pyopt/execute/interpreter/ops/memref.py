"""Running the memref dialect.

Making a view is never undefined, since it may be speculated: one that its type or its operands
rule out is poison, and one that reaches too far is undefined only where it is accessed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from itertools import combinations
from typing import Any

from pyopt.dialects import arith, memref
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.common.slices import without
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import view_of
from pyopt.execute.interpreter.combining import combiner
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import (
    HEAP,
    STACK,
    PackedStore,
    View,
    extent,
)
from pyopt.execute.interpreter.program import RUN, Results, Runner
from pyopt.execute.interpreter.scopes import GLOBAL, Global
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, maximum, minimum
from pyopt.execute.interpreter.values import POISON, Datum, defined, product_of, row_major
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import DYNAMIC, MemRefType, element_type

# Allocation


@RUN.register(memref.ALLOC, memref.ALLOCA)
def alloc(op: memref.AllocLike, machine: Machine) -> Datum:
    if op.symbol_operands:
        raise Unsupported("an allocation whose layout has symbols")
    origin = STACK if op.definition is memref.ALLOCA else HEAP
    sizes = machine.numbers(op.result_sizes)
    return machine.heap.allocate(memref_type(op.memref), sizes, origin, access.alignment_of(op))


@RUN.register(memref.DEALLOC)
def dealloc(op: Operation, machine: Machine) -> None:
    machine.heap.free(view_of(machine, op.operands[0]).allocation)


@RUN.register(memref.REALLOC)
def realloc(op: memref.ReallocOp, machine: Machine) -> Datum:
    old, type = view_of(machine, op.source), memref_type(op.result)
    size = machine.number(op.dynamic_result_size or type.shape[0])
    new = machine.heap.allocate(type, [size], HEAP, access.alignment_of(op))
    copy_elements(machine, old, new, [minimum(size, old.sizes[0])])
    dealloc(op, machine)
    return new


@RUN.register(memref.ALLOCA_SCOPE)
def alloca_scope(op: memref.AllocaScopeOp, machine: Machine) -> Results:
    with machine.heap.allocation_scope():
        return machine.run_region(op.body_region)


@GLOBAL.register(memref.GLOBAL)
def describe_global(op: memref.GlobalOp) -> Global:
    return Global(op.type, op.initial_value, op.constant, access.alignment_of(op))


@RUN.register(memref.GET_GLOBAL)
def get_global(op: memref.GetGlobalOp, machine: Machine) -> Datum:
    return machine.domain.global_view(format_symbol(op.symbol.value))


# Access


@RUN.register(memref.LOAD)
def load(op: memref.LoadOp, machine: Machine) -> Datum:
    view, indices = view_of(machine, op.memref), machine.numbers(op.indices)
    access.require_aligned(machine, op, op.memref, indices)
    return access.load(machine, view, indices)


@RUN.register(memref.STORE)
def store(op: memref.StoreOp, machine: Machine) -> None:
    view, indices = view_of(machine, op.memref), machine.numbers(op.indices)
    access.require_aligned(machine, op, op.memref, indices)
    access.store(machine, view, indices, machine[op.value])


@RUN.register(memref.COPY)
def copy(op: memref.CopyOp, machine: Machine) -> None:
    source, target = view_of(machine, op.source), view_of(machine, op.target)
    access.require_same_shape(machine, source.sizes, target.sizes)
    copy_elements(machine, source, target, source.sizes)


def copy_elements(machine: Machine, source: View, target: View, sizes: Sequence[Int]) -> None:
    elements = [(at, access.load(machine, source, at)) for at in access.points(machine, sizes)]
    for at, element in elements:
        access.store(machine, target, at, element)


@RUN.register(memref.ATOMIC_RMW, memref.GENERIC_ATOMIC_RMW)
def atomic(op: memref.AtomicRMWOp | memref.GenericAtomicRMWOp, machine: Machine) -> Datum:
    view, indices = view_of(machine, op.memref), machine.numbers(op.indices)
    machine.heap.is_atomic = True
    old = access.load(machine, view, indices)
    if isinstance(op, memref.GenericAtomicRMWOp):
        (new,) = machine.run_region(op.atomic_body, [old])
    else:
        rule, _ = combiner(arith.ATOMIC_RMW_KIND.keyword(op.kind), element_type(op.result.type))
        rule = rule.in_any_order() if machine.is_in_parallel else rule
        new = machine.map(rule, old, machine[op.value])
    access.store(machine, view, indices, new)
    machine.heap.is_atomic = False
    return old


@RUN.register(memref.PREFETCH)
def prefetch(op: Operation, machine: Machine) -> None:
    """A hint, which may even point out of bounds."""


# Questions

RUN.register(memref.DIM)(access.dimension)
RUN.register(memref.RANK)(access.rank)


@RUN.register(memref.EXTRACT_STRIDED_METADATA)
def metadata(op: memref.ExtractStridedMetadataOp, machine: Machine) -> Results:
    view = machine[op.source]
    if not isinstance(view, View):
        return [POISON] * len(op.results)
    return [view.reshaped(0, [], []), view.offset, *view.sizes, *view.strides]


@RUN.register(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX)
def aligned_pointer(op: Operation, machine: Machine) -> Datum:
    view = machine[op.operands[0]]
    return machine.heap.pointer(view.allocation) if isinstance(view, View) else POISON


@RUN.register(memref.ASSUME_ALIGNMENT)
def assume_alignment(op: memref.AssumeAlignmentOp, machine: Machine) -> Datum:
    """The op may be speculated, so a promise that is broken gives poison."""
    view = machine[op.memref]
    if (
        isinstance(view, View)
        and machine.heap.pointer(view.allocation) % access.alignment_of(op) == 0
    ):
        return view
    return POISON


@RUN.register(memref.DISTINCT_OBJECTS)
def distinct_objects(op: Operation, machine: Machine) -> Results:
    views = [view_of(machine, operand) for operand in op.operands]
    for a, b in combinations(views, 2):
        if a.allocation.store.root is b.allocation.store.root:
            (a_first, a_end), (b_first, b_end) = _bytes_of(a, machine), _bytes_of(b, machine)
            is_apart = maximum(a_first, b_first) >= minimum(a_end, b_end)
            machine.require(is_apart, "the memrefs are not distinct")
    return views


def _bytes_of(view: View, machine: Machine) -> list[Int]:
    ends = view.offset, extent(view.offset, view.sizes, view.strides)
    return [machine.heap.pointer(view.allocation, end * view.lanes) for end in ends]


# Views


def _derives_view(derive: Callable[[Any, View, Machine], View | None]) -> Runner:
    """`derive` gets the view of the first operand, and returns None for poison."""

    @wraps(derive)
    def run(op: Operation, machine: Machine) -> Datum:
        if access.is_poisoned(op, machine):
            return POISON
        view = derive(op, view_of(machine, op.operands[0]), machine)
        return (view and _as_type(view, memref_type(op.result))) or POISON

    return run


def _as_type(view: View, type: MemRefType) -> View | None:
    """A view that has what its type states, or None if it cannot."""
    if not type.has_rank:
        return view
    layout = strides_and_offset(type)
    if layout is None:
        raise Unsupported(f"the layout of '{type}'")
    if not access.fits(view.sizes, type.shape):
        return None
    stated = row_major(view.sizes) if type.layout is None else layout[0]
    strides = [a if b == DYNAMIC else b for a, b in zip(view.strides, stated)]
    agree = all(a == b or size < 2 for a, b, size in zip(view.strides, strides, view.sizes))
    if not (agree and access.fits([view.offset], [layout[1]])):
        return None
    return View(view.allocation, view.element, view.offset, view.sizes, strides, view.is_contained)


@RUN.register(memref.CAST, memref.MEMORY_SPACE_CAST)
@_derives_view
def cast(op: Operation, source: View, machine: Machine) -> View:
    return source


@RUN.register(memref.SUBVIEW)
@_derives_view
def subview(op: memref.SubViewOp, source: View, machine: Machine) -> View:
    offset = source.offset
    for start, stride in zip(machine.numbers(op.mixed_offsets), source.strides):
        offset = offset + start * stride
    strides = [a * b for a, b in zip(machine.numbers(op.mixed_strides), source.strides)]
    sizes, dropped = machine.numbers(op.mixed_sizes), op.dropped_dims
    return source.reshaped(offset, without(sizes, dropped), without(strides, dropped))


@RUN.register(memref.REINTERPRET_CAST)
@_derives_view
def reinterpret_cast(op: memref.ReinterpretCastOp, source: View, machine: Machine) -> View:
    sizes, strides = machine.numbers(op.mixed_sizes), machine.numbers(op.mixed_strides)
    return source.reshaped(machine.number(op.mixed_offsets[0]), sizes, strides)


@RUN.register(memref.TRANSPOSE)
@_derives_view
def transpose(op: memref.TransposeOp, source: View, machine: Machine) -> View:
    sizes, strides = (
        [numbers[d] for d in op.source_dims] for numbers in (source.sizes, source.strides)
    )
    return source.reshaped(source.offset, sizes, strides)


@RUN.register(memref.EXPAND_SHAPE)
@_derives_view
def expand_shape(op: memref.ExpandShapeOp, source: View, machine: Machine) -> View | None:
    sizes = machine.numbers(op.result_sizes)
    strides: list[Int] = [1] * len(sizes)
    for group, size, stride in zip(op.groups, source.sizes, source.strides):
        parts = [sizes[dimension] for dimension in group]
        if product_of(parts) != size:
            return None
        for dimension, inner in zip(group, row_major(parts)):
            strides[dimension] = inner * stride
    return source.reshaped(source.offset, sizes, strides)


@RUN.register(memref.COLLAPSE_SHAPE)
@_derives_view
def collapse_shape(op: memref.CollapseShapeOp, source: View, machine: Machine) -> View | None:
    sizes: list[Int] = []
    strides: list[Int] = []
    for group in op.groups:
        moving = [d for d in group if source.sizes[d] != 1] or group[-1:]
        parts, stride = [source.sizes[d] for d in moving], source.strides[moving[-1]]
        if any(source.strides[d] != inner * stride for d, inner in zip(moving, row_major(parts))):
            return None
        sizes.append(product_of(parts))
        strides.append(stride)
    return source.reshaped(source.offset, sizes, strides)


@RUN.register(memref.RESHAPE)
@_derives_view
def reshape(op: memref.ReshapeOp, source: View, machine: Machine) -> View | None:
    shape = view_of(machine, op.shape)
    loaded = [access.load(machine, shape, at) for at in access.points(machine, shape.sizes)]
    if any(size is POISON for size in loaded):
        machine.outcome.uses_poison = True
        return None
    sizes = [defined(size, "a size") for size in loaded]
    return source.reshaped(source.offset, sizes, row_major(sizes))


@RUN.register(memref.VIEW)
@_derives_view
def view_bytes(op: memref.ViewOp, source: View, machine: Machine) -> View:
    element, whole = memref_type(op.result).element, source.allocation
    shift, sizes = machine.number(op.byte_shift), machine.numbers(op.result_sizes)
    packed = PackedStore(element_type(element), whole.store, whole.start + shift)
    size = (whole.size - shift) // packed.count if shift >= 0 else 0
    return View(whole.part(packed, 0, size), element, 0, sizes, row_major(sizes))
