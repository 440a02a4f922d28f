"""Writes calls of OpenCL C's barriers, fences and atomic functions."""

from functools import partial

from pyopt.ir.types import I1, I32, IntegerType, Type
from pyopt.translate import correspondence as names
from pyopt.translate.llvm.module import Scalar
from pyopt.translate.llvm.types import VOID, PointerType, is_float, width
from pyopt.translate.spirv.grammar import SCOPE
from pyopt.translate.to_spirv.call import Call, Emit
from pyopt.translate.to_spirv.instructions import require_atomics


def _barrier(call: Call) -> None:
    flags, *scope = call.arguments(1, 2)
    call.require(call.type is VOID)
    execution = call.w.i32(names.BARRIERS.get(call.name, SCOPE["Workgroup"]))
    memory = call.look_up(scope[0], names.MEMORY_SCOPES) if scope else execution
    semantics = call.look_up(flags, names.FENCE_FLAGS, names.MEMORY_ORDERS[names.SEQUENTIAL])
    call.w.statement("ControlBarrier", execution, memory, semantics)


def _fence(call: Call) -> None:
    (flags,) = call.arguments(1)
    call.require(call.type is VOID)
    semantics = call.look_up(flags, names.FENCE_FLAGS, names.MEMORY_ORDERS[names.FENCES[call.name]])
    call.w.statement("MemoryBarrier", call.w.i32(SCOPE["Workgroup"]), semantics)


def _work_item_fence(call: Call) -> None:
    flags, order, scope = call.arguments(3)
    call.require(call.type is VOID)
    if isinstance(order, Scalar) and order.bits in names.MEMORY_ORDERS:
        semantics = call.look_up(flags, names.FENCE_FLAGS, names.MEMORY_ORDERS[order.bits])
    else:
        parts = call.look_up(flags, names.FENCE_FLAGS), call.look_up(order, names.MEMORY_ORDERS)
        semantics = call.w.compute("BitwiseOr", I32, *parts)
    call.w.statement("MemoryBarrier", call.look_up(scope, names.MEMORY_SCOPES), semantics)


def _atomic_operands(call: Call, type: Type, values: int, orders: int = 1) -> list[int]:
    """The pointer, scope and semantics of a function with `values` arguments after its pointer.

    OpenCL 1.2's functions are relaxed. Those of 2.0 are sequentially consistent unless `_explicit`.
    """
    w, fixed = call.w, 1 + values
    if call.name.endswith("_explicit"):
        arguments = call.arguments(fixed + orders, fixed + orders + 1)
        semantics = [
            call.look_up(order, names.MEMORY_ORDERS) for order in arguments[fixed:][:orders]
        ]
    else:
        arguments = call.arguments(fixed)
        order = names.RELAXED if call.name in _LEGACY_ATOMICS else names.SEQUENTIAL
        semantics = [w.i32(names.MEMORY_ORDERS[order])] * orders
    given = arguments[fixed + orders :]
    scope = call.look_up(given[0], names.MEMORY_SCOPES) if given else w.i32(SCOPE["Device"])
    require_atomics(w, PointerType.get(type))
    return [call.pointer(arguments[0], type), scope, *semantics]


def _atomic_update(operation: str, call: Call) -> None:
    if not call.is_signed and f"u{operation}" in names.ATOMIC_UPDATES:
        operation = f"u{operation}"
    operands, value = _atomic_operands(call, call.type, 1), call.op.operands[1]
    call.require(value.type is call.type and (operation == "xchg" or not is_float(call.type)))
    call.w.define(call.op, names.ATOMIC_UPDATES[operation], *operands, call.w.id(value))


def _atomic_read(name: str, call: Call) -> None:
    call.w.define(call.op, name, *_atomic_operands(call, call.type, 0))


def _atomic_store(call: Call) -> None:
    value = call.arguments(2, 4)[1]
    call.require(call.type is VOID)
    call.w.statement("AtomicStore", *_atomic_operands(call, value.type, 1), call.w.id(value))


def _atomic_init(call: Call) -> None:
    pointer, value = call.arguments(2)
    call.require(call.type is VOID)
    call.w.statement("Store", call.pointer(pointer, value.type), call.w.id(value))


def _legacy_compare_exchange(call: Call) -> None:
    operands = _atomic_operands(call, call.type, 2, orders=2)
    expected, desired = call.w.ids(call.op.operands[1:])
    call.w.define(call.op, "AtomicCompareExchange", *operands, desired, expected)


def _compare_exchange(call: Call) -> None:
    """The second argument points to the expected value, and receives the actual one."""
    w, (_, place, desired, *_) = call.w, call.arguments(3, 6)
    call.require(call.type is I1)
    type = IntegerType.get(width(desired.type))  # floats are compared by their bits
    operands, pointer = _atomic_operands(call, type, 2, orders=2), call.pointer(place, type)
    new = w.id(desired) if desired.type is type else w.compute("Bitcast", type, w.id(desired))
    expected = w.compute("Load", type, pointer)
    actual = w.compute("AtomicCompareExchange", type, *operands, new, expected)
    w.statement("Store", pointer, actual)
    w.define(call.op, "IEqual", actual, expected)


def _flag_test_and_set(call: Call) -> None:
    call.require(call.type is I1)
    call.w.define(call.op, "AtomicFlagTestAndSet", *_atomic_operands(call, I32, 0))


def _flag_clear(call: Call) -> None:
    call.require(call.type is VOID)
    call.w.statement("AtomicFlagClear", *_atomic_operands(call, I32, 0))


_UPDATES = [name for name in names.ATOMIC_UPDATES if name not in ("umin", "umax")]
_LEGACY_OPERATIONS: dict[str, Emit] = {
    **{name: partial(_atomic_update, name) for name in _UPDATES},
    **{name: partial(_atomic_read, op) for name, op in names.ATOMIC_STEPS.items()},
    "cmpxchg": _legacy_compare_exchange,
}
_OPERATIONS: dict[str, Emit] = {
    **{f"fetch_{name}": partial(_atomic_update, name) for name in _UPDATES if name != "xchg"},
    "exchange": partial(_atomic_update, "xchg"),
    "load": partial(_atomic_read, "AtomicLoad"),
    "store": _atomic_store,
    "compare_exchange_strong": _compare_exchange,
    "compare_exchange_weak": _compare_exchange,
    "flag_test_and_set": _flag_test_and_set,
    "flag_clear": _flag_clear,
}
_LEGACY_ATOMICS = {
    prefix + name: emit
    for name, emit in _LEGACY_OPERATIONS.items()
    for prefix in ("atomic_", "atom_")
}
_ATOMICS = {
    f"atomic_{name}{suffix}": emit
    for name, emit in _OPERATIONS.items()
    for suffix in ("", "_explicit")
}


SYNCHRONIZATION: dict[str, Emit] = {
    **dict.fromkeys(["barrier", *names.BARRIERS], _barrier),
    **dict.fromkeys(names.FENCES, _fence),
    **_LEGACY_ATOMICS,
    **_ATOMICS,
    "atomic_work_item_fence": _work_item_fence,
    "atomic_init": _atomic_init,
}
