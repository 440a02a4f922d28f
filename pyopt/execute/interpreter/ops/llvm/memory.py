"""The llvm dialect's pointers, memory and calls."""

from __future__ import annotations

from pyopt.dialects import llvm
from pyopt.execute.interpreter import access, descriptors
from pyopt.execute.interpreter.descriptors import as_pointer, pointer_to, view_at
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import HEAP, STACK, Pointer, View, byte_size
from pyopt.execute.interpreter.ops import func
from pyopt.execute.interpreter.ops.llvm.values import scalar_in
from pyopt.execute.interpreter.ops.memref import copy_elements
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.scopes import GLOBAL, Global
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    as_scalar,
    defined,
    scalars_of,
    shape_of,
    wrapped,
)
from pyopt.ir.attributes import UNIT, SymbolRefAttr, format_symbol
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import (
    DYNAMIC,
    I8,
    FloatType,
    IntegralType,
    MemRefType,
    TensorType,
    Type,
    VectorType,
    element_type,
)


def _size_of(type: Type) -> int:
    if isinstance(type, llvm.ArrayType):
        return type.size * _size_of(type.element)
    if isinstance(type, VectorType):
        return byte_size(_number(type.element)) << (type.size - 1).bit_length()
    return byte_size(_number(type))


def _number(type: Type) -> Type:
    if not isinstance(type, (IntegralType, FloatType)):
        raise Unsupported(f"a '{type}' in memory")
    return type


def _allocate(machine: Machine, element: Type, count: Int, origin: str, alignment: int) -> View:
    return machine.heap.allocate(MemRefType.get([DYNAMIC], element), [count], origin, alignment)


@RUN.register(llvm.ALLOCA)
def alloca(op: llvm.AllocaOp, machine: Machine) -> Datum:
    element = _number(scalar_in(op.elem_type))
    count = machine.number(op.array_size, "a size") * (_size_of(op.elem_type) // byte_size(element))
    return pointer_to(_allocate(machine, element, count, STACK, access.alignment_of(op)))


@RUN.register(llvm.CALL)
def call(op: llvm.CallOp, machine: Machine) -> Results:
    callee = (
        machine.program.symbol(op.target.value) if isinstance(op.target, SymbolRefAttr) else None
    )
    if not (isinstance(callee, FunctionLike) and descriptors.is_allocator(callee)):
        return func.call(op, machine)
    if callee.sym_name.value == descriptors.FREE:
        pointer = as_pointer(machine[op.arguments[0]])
        machine.require(pointer.offset == 0, "the pointer is not the start of an allocation")
        if pointer.allocation is not None:
            machine.heap.free(pointer.allocation)
        return None
    *alignment, size = machine.numbers(op.arguments, "a size")
    view = _allocate(
        machine, I8, size, HEAP, max([n for n in alignment if isinstance(n, int)], default=1)
    )
    view.allocation.store.is_untyped = True
    return pointer_to(view)


@GLOBAL.register(llvm.GLOBAL)
def describe_global(op: llvm.GlobalOp) -> Global | None:
    shape: list[int] = []
    element = op.global_type
    while isinstance(element, llvm.ArrayType):
        shape, element = [*shape, element.size], element.element
    value = op.value
    if isinstance(value, (IntegerAttr, FloatAttr)) and value.type is element:
        value = DenseElementsAttr.splat(TensorType.get(shape, element), value)
    made = op.initializer.entry.first if op.initializer.blocks else None
    if not isinstance(element, (IntegralType, FloatType)) or (
        made and made.definition is not llvm.UNDEF
    ):
        return None
    if value is not None and not isinstance(value, DenseElementsAttr):
        return None
    return Global(
        MemRefType.get(shape, element),
        UNIT if made else value,
        op.constant,
        access.alignment_of(op),
    )


@RUN.register(llvm.ADDRESS_OF)
def address_of(op: llvm.AddressOfOp, machine: Machine) -> Datum:
    name, symbol = format_symbol(op.global_name.value), machine.program.symbol(op.global_name.value)
    if isinstance(symbol, FunctionLike):
        return symbol
    if name not in machine.program.scope.globals:
        raise Unsupported(f"the global {name}")
    return pointer_to(machine.domain.global_view(name))


# Addresses


@RUN.register(llvm.GEP)
def element_pointer(op: llvm.GEPOp, machine: Machine) -> Datum:
    if not isinstance(op.result.type, llvm.PointerType):
        raise Unsupported("a vector of pointers")
    if access.is_poisoned(op, machine):
        return POISON
    base, type = as_pointer(machine[op.base]), op.elem_type
    first, *rest = machine.numbers(op.indices)
    distance = first * _size_of(type)
    for index in rest:
        if not isinstance(type, llvm.ArrayType):
            raise Unsupported(f"a pointer into a '{type}'")
        type = type.element
        distance = distance + index * _size_of(type)
    offset, whole, flags = base.offset + distance, base.allocation, op.no_wrap_flags.value
    is_kept: Int = distance >= 0 if flags & llvm.GEP_NUW else True
    if flags & llvm.INBOUNDS == llvm.INBOUNDS and whole is not None:
        is_kept &= (offset >= 0) & (offset <= whole.size * byte_size(whole.store.element))
    return Pointer(whole, offset) if is_kept else POISON


def _address(pointer: Pointer, machine: Machine) -> Int:
    return pointer.offset + (machine.heap.pointer(pointer.allocation) if pointer.allocation else 0)


@RUN.register(llvm.PTRTOINT)
def pointer_to_integer(op: llvm.CastOp, machine: Machine) -> Datum:
    if machine[op.arg] is POISON:
        return POISON
    return wrapped(_address(as_pointer(machine[op.arg]), machine), op.result.type)


@RUN.register(llvm.INTTOPTR)
def integer_to_pointer(op: llvm.CastOp, machine: Machine) -> Datum:
    """It points into the allocation whose address it was computed from, as in aligning one."""
    address, source = machine.number(op.arg, "the address"), op.arg.op
    while source is not None and source.definition in (llvm.ADD, llvm.SUB, llvm.AND):
        source = source.operands[0].op
    if source is not None and source.definition is llvm.PTRTOINT:
        whole = as_pointer(machine[source.operands[0]]).allocation
        return Pointer(whole, address - _address(Pointer(whole), machine))
    if source is None or source.definition is not llvm.CONSTANT:
        raise Unsupported("a pointer that is made of an integer of unknown origin")
    return Pointer(None, address)


# Access


def _lanes_at(op: Operation, address: Value, type: Type, machine: Machine, first: int = 0) -> View:
    """The lanes from `first` on. Those before it may lie outside the allocation."""
    if isinstance(op, llvm.LoadOrStoreOp) and (op.is_volatile or op.is_ordered):
        raise Unsupported("a volatile or atomic access")
    lanes = shape_of(type)[0] if isinstance(type, VectorType) else 1
    pointer, element = as_pointer(machine[address]), _number(element_type(type))
    if first:
        pointer = Pointer(pointer.allocation, pointer.offset + first * byte_size(element))
    view = view_at(machine, pointer, element, 0, [lanes - first], [1])
    if access.alignment_of(op) > byte_size(view.element):
        machine.heap.require_aligned(view, [-first], access.alignment_of(op))
    return view


def _enabled_lanes(
    op: Operation, address: Value, mask: Value, type: Type, machine: Machine
) -> list[tuple[int, View, list[int]]]:
    """Each lane that the mask enables, with its place. No other lane is accessed."""
    flags = machine.grid(mask).items
    lanes = [lane for lane, is_on in enumerate(flags) if defined(is_on, "a lane of the mask")]
    if not lanes:
        return []
    view = _lanes_at(op, address, type, machine, lanes[0])
    return [(lane, view, [lane - lanes[0]]) for lane in lanes]


@RUN.register(llvm.LOAD)
def load(op: llvm.LoadOp, machine: Machine) -> Datum:
    type = op.result.type
    view = _lanes_at(op, op.addr, type, machine)
    if isinstance(type, VectorType):
        return access.load_block(machine, view, [0], shape_of(type))
    return access.load(machine, view, [0])


@RUN.register(llvm.STORE)
def store(op: llvm.StoreOp, machine: Machine) -> None:
    view = _lanes_at(op, op.addr, op.value.type, machine)
    for lane, scalar in enumerate(scalars_of(machine[op.value])):
        access.store(machine, view, [lane], scalar)


@RUN.register(llvm.intrinsic("masked.load"))
def masked_load(op: Operation, machine: Machine) -> Datum:
    address, mask, *otherwise = op.operands
    result = (
        machine.grid(otherwise[0]).copy() if otherwise else Grid.filled(shape_of(mask.type), POISON)
    )
    for lane, view, at in _enabled_lanes(op, address, mask, op.result.type, machine):
        result.items[lane] = as_scalar(access.load(machine, view, at))
    return result


@RUN.register(llvm.intrinsic("masked.store"))
def masked_store(op: Operation, machine: Machine) -> None:
    value, address, mask = op.operands
    for lane, view, at in _enabled_lanes(op, address, mask, value.type, machine):
        access.store(machine, view, at, machine.grid(value).items[lane])


@RUN.register(llvm.intrinsic("memcpy"), llvm.intrinsic("memmove"))
def copy(op: Operation, machine: Machine) -> None:
    pointers, size = (
        [as_pointer(machine[value]) for value in op.operands[:2]],
        machine.number(op.operands[2], "a size"),
    )
    if getattr(op.attrs.get("isVolatile"), "value", 0):
        raise Unsupported("a volatile copy")
    held = [pointer.allocation.store.element for pointer in pointers if pointer.allocation]
    element = max(held, key=byte_size, default=I8)
    if size % byte_size(element) != 0:
        raise Unsupported("a copy of a part of an element")
    if size != 0:
        sizes = [size // byte_size(element)]
        target, source = (view_at(machine, pointer, element, 0, sizes, [1]) for pointer in pointers)
        is_one_store = target.allocation.store.root is source.allocation.store.root
        if is_one_store and op.definition is llvm.intrinsic("memcpy"):
            distance = abs(_address(pointers[0], machine) - _address(pointers[1], machine))
            machine.require((distance == 0) | (distance >= size), "the two places overlap")
        copy_elements(machine, source, target, sizes)
