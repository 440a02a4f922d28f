"""Reads barriers and atomic instructions as calls of OpenCL C's functions."""

from functools import partial, reduce
from operator import or_

from pyopt.ir.core import Value
from pyopt.ir.types import I1, Type
from pyopt.translate import correspondence as names
from pyopt.translate.correspondence import inverse
from pyopt.translate.llvm import types
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Scalar, i32, number
from pyopt.translate.llvm.types import VOID, PointerType, width
from pyopt.translate.spirv.grammar import SCOPE
from pyopt.translate.to_llvm.call import Argument, argument, builtin_value, call_builtin
from pyopt.translate.to_llvm.reader import Read, Reader


def _look_up(r: Reader, bits: Value, table: dict[int, int]) -> Value:
    """The key whose value `bits` holds, among the bits that the table's values use."""
    b, mask = r.builder, reduce(or_, table.values())
    if isinstance(bits, Scalar):
        if bits.bits & mask not in table.values():
            raise r.error(f"has the unsupported scope or memory semantics {bits.bits:#x}")
        return i32(inverse(table)[bits.bits & mask])
    result: Value = i32(0)
    masked = b.binary("and", bits, mask)
    for key, value in table.items():
        result = b.select(b.icmp("eq", masked, value), i32(key), result)
    return result


def _flags(r: Reader, index: int) -> Argument:
    return _look_up(r, r.operand(index), names.FENCE_FLAGS), ("j",)


def _order(r: Reader, index: int) -> Argument:
    return _look_up(r, r.operand(index), names.MEMORY_ORDERS), ("12memory_order",)


def _scope(r: Reader, index: int) -> Argument:
    return _look_up(r, r.operand(index), names.MEMORY_SCOPES), ("12memory_scope",)


def _known(value: Value) -> int | None:
    return value.bits if isinstance(value, Scalar) else None


def _control_barrier(r: Reader) -> None:
    execution, memory = _known(r.operand(0)), _known(r.operand(1))
    if execution not in names.BARRIERS.values():
        raise r.error("must make a work-group or a sub-group wait")
    if execution == memory == SCOPE["Workgroup"]:
        call_builtin(r, "barrier", VOID, _flags(r, 2))
    else:
        name = next(name for name, scope in names.BARRIERS.items() if scope == execution)
        call_builtin(r, name, VOID, _flags(r, 2), _scope(r, 1))


def _memory_barrier(r: Reader) -> None:
    order = _order(r, 1)
    fences = [name for name, kind in names.FENCES.items() if kind == _known(order[0])]
    if fences and _known(r.operand(0)) == SCOPE["Workgroup"]:
        call_builtin(r, fences[0], VOID, _flags(r, 1))
    else:
        call_builtin(r, "atomic_work_item_fence", VOID, _flags(r, 1), order, _scope(r, 0))


def _legacy_atomic(r: Reader, name: str, is_signed: bool, *values: Value) -> Value | None:
    """OpenCL 1.2's function, where that is enough: it is relaxed, and spans the device."""
    pointer, scope, semantics = map(r.operand, range(3))
    type, space = r.result_type(), r.builder.pointer_type(pointer).space
    is_enough = _known(semantics) == 0 and _known(scope) in (SCOPE["Device"], SCOPE["Workgroup"])
    if not is_enough or space not in (types.GLOBAL, types.LOCAL):
        return None
    arguments = [argument(r, value, is_signed, "V") for value in (pointer, *values)]
    return builtin_value(r, f"{'atom' if width(type) == 64 else 'atomic'}_{name}", type, *arguments)


def _generic(r: Reader, pointer: Value) -> Value:
    type = r.builder.pointer_type(pointer)
    if type.space == types.GENERIC:
        return pointer
    return r.builder.value("addrspacecast", PointerType.get(type.pointee, types.GENERIC), pointer)


def _explicit_atomic(
    r: Reader, name: str, result: Type, is_signed: bool, *values: Value, orders: int = 1
) -> Value | None:
    pointer, layers = argument(r, _generic(r, r.operand(0)), is_signed, "V")
    arguments = [
        (pointer, (*layers[:2], "U7_Atomic", *layers[2:])),
        *[argument(r, value, is_signed) for value in values],
        *[_order(r, 2 + index) for index in range(orders)],
        _scope(r, 1),
    ]
    return call_builtin(r, f"atomic_{name}_explicit", result, *arguments)


def _atomic_update(name: str, r: Reader) -> Value | None:
    name, is_signed, value = name.removeprefix("u"), name[0] != "u", r.operand(3)
    explicit = "exchange" if name == "xchg" else f"fetch_{name}"
    return _legacy_atomic(r, name, is_signed, value) or _explicit_atomic(
        r, explicit, r.result_type(), is_signed, value
    )


def _atomic_step(name: str, r: Reader) -> Value | None:
    type = r.result_type()
    step = number(type, 1 if name == "inc" else -1)
    return _legacy_atomic(r, name, True) or _explicit_atomic(r, "fetch_add", type, True, step)


def _compare_exchange(r: Reader) -> Value:
    desired, expected = r.operand(4), r.operand(5)
    if actual := _legacy_atomic(r, "cmpxchg", True, expected, desired):
        return actual
    assert r.builder.block is not None
    entry = r.builder.block.region.entry
    place = Builder(r.current.loc, entry, entry.first).alloca(expected.type)
    r.builder.add("store", (expected, place))
    _explicit_atomic(r, "compare_exchange_strong", I1, True, _generic(r, place), desired, orders=2)
    return r.builder.value("load", expected.type, place)


READERS: dict[str, Read] = {
    **{op: partial(_atomic_update, name) for name, op in names.ATOMIC_UPDATES.items()},
    **{op: partial(_atomic_step, name) for name, op in names.ATOMIC_STEPS.items()},
    **dict.fromkeys(["AtomicCompareExchange", "AtomicCompareExchangeWeak"], _compare_exchange),
    "AtomicLoad": lambda r: _explicit_atomic(r, "load", r.result_type(), True),
    "AtomicStore": lambda r: _explicit_atomic(r, "store", VOID, True, r.operand(3)),
    "AtomicFlagTestAndSet": lambda r: _explicit_atomic(r, "flag_test_and_set", I1, True),
    "AtomicFlagClear": lambda r: _explicit_atomic(r, "flag_clear", VOID, True),
    "ControlBarrier": _control_barrier,
    "MemoryBarrier": _memory_barrier,
}
