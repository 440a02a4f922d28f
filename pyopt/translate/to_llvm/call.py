"""Calls a builtin of OpenCL C by its mangled name, which says more than LLVM's types do."""

from pyopt.ir.core import Value
from pyopt.ir.types import F16, F32, F64, I8, I16, I32, I64, Type, VectorType
from pyopt.translate.llvm import types
from pyopt.translate.llvm.types import VOID, PointerType, format_type, lanes, scalar
from pyopt.translate.mangling import Parameter, mangle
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
        return format_type(type)
    return _SCALARS[scalar(type)][0] + str(lanes(type) or "")


def _parameter(r: Reader, type: Type, is_signed: bool, qualifiers: str = "") -> Parameter:
    if isinstance(type, PointerType):
        qualifiers = f"U3AS{type.space}" * bool(type.space) + qualifiers
        return ("P", *[qualifiers] * bool(qualifiers), *_parameter(r, type.pointee, is_signed))
    if isinstance(type, VectorType):
        return (f"Dv{type.size}_", *_parameter(r, type.element, is_signed))
    if type not in _SCALARS:
        raise r.error(f"cannot work on '{format_type(type)}'")
    return (_SCALARS[type][1 if is_signed else 2],)


def argument(r: Reader, value: Value, is_signed: bool = True, qualifiers: str = "") -> Argument:
    return value, _parameter(r, value.type, is_signed, qualifiers)


def call_builtin(r: Reader, name: str, result: Type, *arguments: Argument) -> Value | None:
    values = [value for value, _ in arguments]
    symbol = mangle(name, [parameter for _, parameter in arguments])
    callee = r.declare(symbol, result, [value.type for value in values])
    op = r.builder.call(callee, values, result if result is VOID else r.builder.sized(result))
    return op.result if op.results else None


def builtin_value(r: Reader, name: str, result: Type, *arguments: Argument) -> Value:
    value = call_builtin(r, name, r.builder.sized(result), *arguments)
    assert value is not None
    return value
