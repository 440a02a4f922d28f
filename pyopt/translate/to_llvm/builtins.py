"""Reads the SPIR-V instructions that are calls of OpenCL C's builtin functions in LLVM."""

from collections.abc import Callable
from functools import partial

from pyopt.ir.core import Value
from pyopt.ir.types import F16, F32, F64, I1, I8, I16, I32, I64, IntegerType, Type, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.correspondence import inverse
from pyopt.translate.llvm import types
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Function, Scalar, defined_by, i32, number
from pyopt.translate.llvm.types import VOID, PointerType, lanes, scalar, shaped_like, spell, width
from pyopt.translate.mangling import Parameter, mangle
from pyopt.translate.spirv.grammar import OPENCL_STD, ROUNDING_MODE, SCOPE
from pyopt.translate.to_llvm.reader import Reader

Argument = tuple[Value, Parameter]

# Each scalar's name in OpenCL C, and its mangled codes when signed and when unsigned.
_SCALARS: dict[Type, tuple[str, str, str]] = {
    I8: ("char", "c", "h"),
    I16: ("short", "s", "t"),
    I32: ("int", "i", "j"),
    I64: ("long", "l", "m"),
    F16: ("half", "Dh", "Dh"),
    F32: ("float", "f", "f"),
    F64: ("double", "d", "d"),
}


def type_name(type: Type) -> str:
    """As OpenCL C writes it, taking integers to be signed."""
    if isinstance(type, PointerType):
        return type_name(type.pointee) + "*"
    if isinstance(type, types.StructType):
        return type.name.replace(".", " ", 1)
    if scalar(type) not in _SCALARS:
        return spell(type)
    return _SCALARS[scalar(type)][0] + str(lanes(type) or "")


def _parameter(r: Reader, type: Type, is_signed: bool, qualifiers: str = "") -> Parameter:
    if isinstance(type, PointerType):
        qualifiers = f"U3AS{type.space}" * bool(type.space) + qualifiers
        return ("P", *[qualifiers] * bool(qualifiers), *_parameter(r, type.pointee, is_signed))
    if isinstance(type, VectorType):
        return (f"Dv{type.size}_", *_parameter(r, type.element, is_signed))
    if type not in _SCALARS:
        raise r.error(f"cannot work on '{spell(type)}'")
    return (_SCALARS[type][1 if is_signed else 2],)


def _argument(r: Reader, value: Value, is_signed: bool = True, qualifiers: str = "") -> Argument:
    return value, _parameter(r, value.type, is_signed, qualifiers)


def _call(r: Reader, name: str, result: Type, *arguments: Argument) -> Value | None:
    values = [value for value, _ in arguments]
    symbol = mangle(name, [parameter for _, parameter in arguments])
    callee = r.declare(symbol, result, [value.type for value in values])
    op = r.builder.call(callee, values, result if result is VOID else r.builder.sized(result))
    return op.result if op.results else None


def _compute(r: Reader, name: str, result: Type, *arguments: Argument) -> Value:
    value = _call(r, name, r.builder.sized(result), *arguments)
    assert value is not None
    return value


# Work items

_VECTOR_FUNCTIONS = {variable: name for name, (variable, _) in names.WORK_ITEM_VECTORS.items()}
_SCALAR_FUNCTIONS = inverse(names.WORK_ITEM_SCALARS)
_WORK_ITEM_SYMBOLS = {mangle(name, [("j",)]) for name in names.WORK_ITEM_VECTORS}


def load_variable(r: Reader) -> Value:
    variable, type = r.builtin_variables[r.current.operands[0]], r.result_type()
    if variable in _SCALAR_FUNCTIONS:
        return _compute(r, _SCALAR_FUNCTIONS[variable], type)
    if variable not in _VECTOR_FUNCTIONS or not lanes(type):
        raise r.error(f"of the builtin variable {variable} is unsupported")
    ask = partial(_compute, r, _VECTOR_FUNCTIONS[variable], scalar(type))
    return r.builder.vector([ask((i32(lane), ("j",))) for lane in range(lanes(type))])


def work_item_lane(r: Reader, lane: Value) -> Value | None:
    """A call for one dimension, if the instruction extracts it from a loaded builtin variable."""
    source = r.definitions.get(r.current.operands[0])
    if source is None or source.name != "Load":
        return None
    name = _VECTOR_FUNCTIONS.get(r.builtin_variables.get(source.operands[0], ""))
    if name is None:
        return None
    return _compute(r, name, r.result_type(), (r.builder.resize(lane, I32), ("j",)))


def remove_unused_work_items(function: Function) -> None:
    """Erase the whole vectors that `load_variable` made, where `work_item_lane` did their job."""
    for op in reversed(function.instructions()):
        call = defined_by(op.operands[1], "call") if op.name == "insertelement" else op
        is_query = call and call.name == "call" and call.callee.name in _WORK_ITEM_SYMBOLS
        if is_query and not op.is_used():
            op.erase()


# Barriers and atomics


def _look_up(r: Reader, bits: Value, table: dict[int, int]) -> Value:
    """The key whose value `bits` holds, among the bits that the table's values use."""
    b, mask = r.builder, (1 << max(table.values()).bit_length()) - 1
    mask &= -min(value & -value for value in table.values() if value)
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
        _call(r, "barrier", VOID, _flags(r, 2))
    else:
        name = next(name for name, scope in names.BARRIERS.items() if scope == execution)
        _call(r, name, VOID, _flags(r, 2), _scope(r, 1))


def _memory_barrier(r: Reader) -> None:
    order = _order(r, 1)
    fences = [name for name, kind in names.FENCES.items() if kind == _known(order[0])]
    if fences and _known(r.operand(0)) == SCOPE["Workgroup"]:
        _call(r, fences[0], VOID, _flags(r, 1))
    else:
        _call(r, "atomic_work_item_fence", VOID, _flags(r, 1), order, _scope(r, 0))


def _legacy_atomic(r: Reader, name: str, is_signed: bool, *values: Value) -> Value | None:
    """OpenCL 1.2's function, where that is enough: it is relaxed, and spans the device."""
    pointer, scope, semantics = map(r.operand, range(3))
    type, space = r.result_type(), r.builder.pointer_type(pointer).space
    is_enough = _known(semantics) == 0 and _known(scope) in (SCOPE["Device"], SCOPE["Workgroup"])
    if not is_enough or space not in (types.GLOBAL, types.LOCAL):
        return None
    arguments = [_argument(r, value, is_signed, "V") for value in (pointer, *values)]
    return _compute(r, f"{'atom' if width(type) == 64 else 'atomic'}_{name}", type, *arguments)


def _generic(r: Reader, pointer: Value) -> Value:
    type = r.builder.pointer_type(pointer)
    if type.space == types.GENERIC:
        return pointer
    return r.builder.value("addrspacecast", PointerType.get(type.pointee, types.GENERIC), pointer)


def _explicit_atomic(
    r: Reader, name: str, result: Type, is_signed: bool, *values: Value, orders: int = 1
) -> Value | None:
    pointer, layers = _argument(r, _generic(r, r.operand(0)), is_signed, "V")
    arguments = [
        (pointer, (*layers[:2], "U7_Atomic", *layers[2:])),
        *[_argument(r, value, is_signed) for value in values],
        *[_order(r, 2 + index) for index in range(orders)],
        _scope(r, 1),
    ]
    return _call(r, f"atomic_{name}_explicit", result, *arguments)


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


# Math


def _float_test(name: str, r: Reader) -> Value:
    """The builtin answers with an int, or a vector of integers as wide as its argument's."""
    (value,) = r.exactly(1)
    argument = _argument(r, value)
    type = shaped_like(value.type, IntegerType.get(width(value.type))) if lanes(value.type) else I32
    return r.builder.icmp("ne", _compute(r, name, type, argument), 0)


def _named(name: str, r: Reader) -> Value:
    return _compute(r, name, r.result_type(), *[_argument(r, value) for value in r.operands()])


def convert(r: Reader) -> Value:
    name, id, type, (source,) = r.current.name, r.current.result, r.result_type(), r.exactly(1)
    is_source_signed = "UTo" not in name and name != "UConvert"
    target = "u" * (name.endswith("ToU") or name == "UConvert") + type_name(type)
    if name.startswith("Sat") or r.decoration(id, "SaturatedConversion"):
        target += "_sat"
    if rounding := r.decoration(id, "FPRoundingMode"):
        target += "_" + rounding.enumerant(2, ROUNDING_MODE).lower()
    return _compute(r, f"convert_{target}", type, _argument(r, source, is_source_signed))


_COMMON_FUNCTIONS = inverse(names.COMMON_FUNCTIONS)
# The arguments that are unsigned whatever the others are.
_UNSIGNED_ARGUMENT = {"upsample": 1, "shuffle": 1, "shuffle2": 2, "nan": 0, "prefetch": 1}


def _extended(r: Reader) -> Value | None:
    instruction = r.current
    library = r.definitions.get(instruction.operands[0])
    if library is None or library.name != "ExtInstImport":
        raise r.error("does not name an instruction set")
    if library.string(0)[0] != "OpenCL.std":
        raise r.error(f"is from the unsupported set '{library.string(0)[0]}'")
    name = instruction.enumerant(1, OPENCL_STD)
    if name == "printf":
        return _printf(r)
    if len(instruction.operands) != 2 + OPENCL_STD.fewest_operands(name):
        raise r.error(f"has the wrong number of operands for {name}")
    if name.startswith(("vload", "vstore")):
        return _transfer(r, name)
    if name == "mad":
        return _multiply_add(r)
    is_signed = not name.startswith("u_")
    name = _COMMON_FUNCTIONS.get(name) or name.removeprefix("s_").removeprefix("u_")
    arguments = [
        _argument(
            r,
            value,
            is_signed and index != _UNSIGNED_ARGUMENT.get(name),
            "K" * (name == "prefetch"),
        )
        for index, value in enumerate(r.operands(2))
    ]
    return _call(r, name, r.result_type(), *arguments)


def _multiply_add(r: Reader) -> Value:
    type = r.result_type()
    if not types.is_float(type):
        raise r.error(f"cannot work on '{spell(type)}'")
    name = f"llvm.fmuladd.{f'v{lanes(type)}' * bool(lanes(type))}f{width(type)}"
    return r.builder.call(r.declare(name, type, [type] * 3), r.operands(2), type).result


def _printf(r: Reader) -> Value:
    callee = r.declare("printf", I32, [PointerType.get(I8, types.CONSTANT)])
    callee.is_variadic = True
    return r.builder.call(callee, r.operands(2), I32).result


def _transfer(r: Reader, name: str) -> Value | None:
    """vloadn, vstore_halfn_r and their kin."""
    is_load = name.startswith("vload")
    *stored, offset, pointer = map(r.operand, range(2, 4 if is_load else 5))
    rounding = "_" + r.current.enumerant(5, ROUNDING_MODE).lower() if name.endswith("_r") else ""
    count = lanes(r.result_type() if is_load else stored[0].type)
    name = name.removesuffix("_r").removesuffix("n") + str(count or "") + rounding
    arguments = [
        *[_argument(r, value) for value in stored],
        _argument(r, offset, is_signed=False),
        _argument(r, pointer, qualifiers="K" * is_load),
    ]
    return _call(r, name, r.result_type(), *arguments)


READERS: dict[str, Callable[[Reader], Value | None]] = {
    **{op: partial(_atomic_update, name) for name, op in names.ATOMIC_UPDATES.items()},
    **{op: partial(_atomic_step, name) for name, op in names.ATOMIC_STEPS.items()},
    **{op: partial(_float_test, name) for name, op in names.FLOAT_TESTS.items()},
    **dict.fromkeys(["AtomicCompareExchange", "AtomicCompareExchangeWeak"], _compare_exchange),
    **dict.fromkeys(["SatConvertSToU", "SatConvertUToS"], convert),
    "AtomicLoad": lambda r: _explicit_atomic(r, "load", r.result_type(), True),
    "AtomicStore": lambda r: _explicit_atomic(r, "store", VOID, True, r.operand(3)),
    "AtomicFlagTestAndSet": lambda r: _explicit_atomic(r, "flag_test_and_set", I1, True),
    "AtomicFlagClear": lambda r: _explicit_atomic(r, "flag_clear", VOID, True),
    "ControlBarrier": _control_barrier,
    "MemoryBarrier": _memory_barrier,
    "Dot": partial(_named, "dot"),
    "BitCount": partial(_named, "popcount"),
    "ExtInst": _extended,
}
