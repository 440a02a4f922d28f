"""Calls a function: with the promises of its arguments, and across a change of its type.

Bufferization turns tensors into memrefs, and the lowering to the llvm dialect turns a memref into
pointers and numbers. A caller that still has the old type gets its values converted both ways.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from pyopt.execute.interpreter.conflicts import NoAliasWatcher, ReadOnlyWatcher, Watcher
from pyopt.execute.interpreter.memory import HEAP, Allocation, View
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import FunctionType, MemRefType, TensorType, Type, compatible_shapes

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

NO_ALIAS_ATTRIBUTE: Final = "llvm.noalias"


def with_promises(
    function: FunctionLike, arguments: Sequence[Datum], machine: Machine
) -> tuple[list[Datum], list[Watcher]]:
    """The arguments as the callee gets them, and what holds it to their attributes."""
    passed: list[Datum] = list(arguments)
    watchers: list[Watcher] = []
    for position, view in enumerate(arguments if function.arg_attrs else ()):
        attrs = function.attrs_of_argument(position)
        if not isinstance(view, View):
            continue
        if isinstance(alignment := attrs.get("llvm.align"), IntegerAttr):
            is_aligned = machine.heap.pointer(view.allocation) % max(alignment.value, 1) == 0
            machine.require(is_aligned, f"argument #{position} is not aligned to {alignment.value}")
        old = view.allocation
        own: list[Watcher] = [NoAliasWatcher(old.store.root)] * (NO_ALIAS_ATTRIBUTE in attrs)
        own += [ReadOnlyWatcher()] * ("llvm.readonly" in attrs)
        if own:
            through = (*old.through, *own)
            passed[position] = view.on(
                Allocation(old.store, old.start, old.size, old.lifetime, through)
            )
            watchers += own
    return passed, watchers


def is_lowered(function: FunctionLike) -> bool:
    return function.definition.dialect == "llvm"


def is_bufferized(old: Type, new: Type) -> bool:
    if isinstance(old, TensorType) and isinstance(new, MemRefType):
        return old.element is new.element and new.has_rank and compatible_shapes(old, new)
    return old is new


def can_call(signature: FunctionType, function: FunctionLike) -> bool:
    """Whether a caller with that signature can call the function."""
    own = function.function_type
    sides = [(signature.inputs, own.inputs), (signature.results, own.results)]
    return all(len(old) == len(new) and all(map(is_bufferized, old, new)) for old, new in sides)


def call_as(
    signature: FunctionType, function: FunctionLike, arguments: Sequence[Datum], machine: Machine
) -> list[Datum]:
    own = function.function_type
    if own is signature:
        return machine.call(function, arguments)
    if not can_call(signature, function):
        raise Unsupported(f"a '{own}' as a '{signature}'")
    passed = list(arguments)
    for position, (old, new) in enumerate(zip(signature.inputs, own.inputs)):
        if old is not new and isinstance(new, MemRefType):
            passed[position] = machine.to_buffer(arguments[position], new, HEAP)
    results = zip(machine.call(function, passed), signature.results, own.results)
    return [datum if old is new else machine.to_tensor(datum) for datum, old, new in results]
