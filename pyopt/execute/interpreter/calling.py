"""Calls a function: with the promises of its arguments, and across a change of its type.

Bufferization turns tensors into memrefs, and the lowering to the llvm dialect turns a memref into
pointers and numbers. A caller that still has the old type gets its values converted both ways.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from pyopt.execute.interpreter import access, descriptors
from pyopt.execute.interpreter.conflicts import NoAliasWatcher, ReadOnlyWatcher, Watcher
from pyopt.execute.interpreter.descriptors import is_lowered, lowered_scalar
from pyopt.execute.interpreter.memory import HEAP, Allocation, View
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import FunctionType, MemRefType, ShapedType, TensorType, Type, compatible_shapes

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

NO_ALIAS_ATTRIBUTE: Final = "llvm.noalias"
_ALIGN: Final = "llvm.align"
_READ_ONLY: Final = "llvm.readonly"
ON_MEMREFS: Final = (NO_ALIAS_ATTRIBUTE, _ALIGN, _READ_ONLY)  # the promises that a call enforces


def with_promises(
    function: FunctionLike, arguments: Sequence[Datum], machine: Machine
) -> tuple[list[Datum], list[Watcher]]:
    """The arguments as the callee gets them, and the watchers that enforce their attributes."""
    passed: list[Datum] = list(arguments)
    watchers: list[Watcher] = []
    for position, view in enumerate(arguments if function.arg_attrs else ()):
        attrs = function.attrs_of_argument(position)
        if not isinstance(view, View):
            continue
        if isinstance(alignment := attrs.get(_ALIGN), IntegerAttr):
            is_aligned = machine.heap.pointer(view.allocation) % max(alignment.value, 1) == 0
            machine.require(is_aligned, f"argument #{position} is not aligned to {alignment.value}")
        old = view.allocation
        own: list[Watcher] = [NoAliasWatcher(old.store.root)] * (NO_ALIAS_ATTRIBUTE in attrs)
        own += [ReadOnlyWatcher()] * (_READ_ONLY in attrs)
        if own:
            through = (*old.through, *own)
            passed[position] = view.on(
                Allocation(old.store, old.start, old.size, old.lifetime, through)
            )
            watchers += own
    return passed, watchers


def is_bufferized(old: Type, new: Type) -> bool:
    if isinstance(old, TensorType) and isinstance(new, MemRefType):
        return old.element is new.element and new.has_rank and compatible_shapes(old, new)
    return old is new


def _is_own(signature: FunctionType, function: FunctionLike) -> bool:
    own = function.function_type
    return (own.inputs, own.results) == (signature.inputs, signature.results)


def can_call(signature: FunctionType, function: FunctionLike) -> bool:
    """Whether a caller with that signature can call the function."""
    own = function.function_type
    if _is_own(signature, function):
        return True
    if is_lowered(function):
        return _passes_bare_pointers(signature, function) is not None
    sides = [(signature.inputs, own.inputs), (signature.results, own.results)]
    return all(len(old) == len(new) and all(map(is_bufferized, old, new)) for old, new in sides)


def _passes_bare_pointers(signature: FunctionType, function: FunctionLike) -> bool | None:
    """Which convention has lowered the signature to the function's. None if neither has."""
    own, types = function.function_type, [*signature.inputs, *signature.results]
    if any(
        isinstance(type, TensorType) or (isinstance(type, MemRefType) and not type.has_rank)
        for type in types
    ):
        return None
    for is_bare in (False, True):
        expected: list[Type | None] = []
        for type in signature.inputs:
            count = 3 + 2 * type.rank if isinstance(type, MemRefType) and not is_bare else 1
            expected += [None] * count if isinstance(type, ShapedType) else [lowered_scalar(type)]
        fits = len(expected) == len(own.inputs) and all(
            a in (None, lowered_scalar(b)) for a, b in zip(expected, own.inputs)
        )
        returns_memref = any(isinstance(type, MemRefType) for type in signature.results)
        if (
            fits
            and len(own.results) == min(len(signature.results), 1)
            and not (is_bare and returns_memref)
        ):
            return is_bare
    return None


def call_as(
    signature: FunctionType, function: FunctionLike, arguments: Sequence[Datum], machine: Machine
) -> list[Datum]:
    own = function.function_type
    if not can_call(signature, function):
        raise Unsupported(f"a '{own}' as a '{signature}'")
    if is_lowered(function) and not _is_own(signature, function):
        results = _call_lowered(signature, function, arguments, machine)
    else:
        passed = [
            machine.to_buffer(datum, new, HEAP)
            if old is not new and isinstance(new, MemRefType)
            else datum
            for datum, old, new in zip(arguments, signature.inputs, own.inputs)
        ]
        returned = zip(machine.call(function, passed), signature.results, own.results)
        results = [
            datum if old is new else machine.to_tensor(datum) for datum, old, new in returned
        ]
    return [_typed_copy(datum, type, machine) for datum, type in zip(results, signature.results)]


def _call_lowered(
    signature: FunctionType, function: FunctionLike, arguments: Sequence[Datum], machine: Machine
) -> list[Datum]:
    passed: list[Datum] = []
    for datum, type in zip(arguments, signature.inputs):
        if not isinstance(datum, View):
            passed.append(descriptors.lower(datum, type))
        elif _passes_bare_pointers(signature, function):
            passed.append(descriptors.pointer_to(datum))
        else:
            passed += descriptors.flattened(descriptors.lower(datum, type))
    results: Sequence[Datum] = machine.call(function, passed)
    results = descriptors.members_of(results[0]) if len(signature.results) > 1 else results
    return [descriptors.lift(machine, *pair) for pair in zip(results, signature.results)]


def _typed_copy(datum: Datum, type: Type, machine: Machine) -> Datum:
    """What `malloc` gave holds bytes, where the same result of `memref.alloc` holds elements."""
    if not (isinstance(datum, View) and datum.allocation.store.root.is_untyped):
        return datum
    if (
        not (isinstance(type, MemRefType) and type.has_rank and type.layout is None)
        or datum.allocation.store.root.name
    ):
        raise Unsupported(f"memory from malloc that is returned twice, or as a '{type}'")
    datum.allocation.store.root.name = "returned"
    address = machine.heap.pointer(datum.allocation)
    alignment = address & -address if isinstance(address, int) else 1
    copy = machine.heap.allocate(type, datum.sizes, HEAP, alignment)
    if datum.allocation.lifetime.is_over:
        return copy.on(datum.allocation.part(copy.allocation.store, 0, copy.allocation.size))
    for at in access.points(machine, datum.sizes):
        machine.heap.store(copy, at, machine.heap.load(datum, at))
    return copy
