"""Calls: of functions, of inline assembly, and of the intrinsics that ops stand for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from pyopt.dialects import llvm
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.bundles import Bundled
from pyopt.dialects.llvm.calls import FunctionCall
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.fields import AttrField, OperandGroup
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import Type
from pyopt.translate.export import attributes
from pyopt.translate.export.attributes import parameter_attributes, words
from pyopt.translate.export.constants import constant, symbol
from pyopt.translate.export.instructions import fastmath, holds_floats
from pyopt.translate.export.metadata import string
from pyopt.translate.export.types import Untranslatable, mangle
from pyopt.translate.export.writer import Writer
from pyopt.translate.llvm.types import format_string

_RENAMED: Final = {"vastart": "va_start", "vaend": "va_end", "vacopy": "va_copy"}
# With the number of their fixed parameters.
_VARIADIC: Final = {
    "localescape": 0,
    "fake.use": 0,
    "icall.branch.funnel": 0,
    "coro.suspend.retcon": 0,
    "experimental.deoptimize": 0,
    "experimental.guard": 1,
    "experimental.stackmap": 2,
    "experimental.patchpoint": 4,
    "experimental.gc.statepoint": 5,
}

# The type of an argument, its attributes and its value.
_Argument = tuple[str, str, str]


def call(op: Operation, w: Writer) -> str | None:
    """None if the op is no call. An `invoke` still lacks its successors."""
    if isinstance(op, FunctionCall):
        return _function_call(op, w)
    if isinstance(op, llvm.IntrinsicOp):
        return _intrinsic_call(op, w)
    if isinstance(op, llvm.CallIntrinsicOp):
        # LLVM declares an intrinsic at its first call, and completes an overloaded name.
        callee = f"{_type_of_intrinsic(op, w)} {symbol(op.intrin.value)}"
        return _call(op, callee, _arguments(op, op.args, w), w)
    if isinstance(op, llvm.InlineAsmOp):
        return _inline_assembly(op, w)
    return None


def _result(op: Operation, w: Writer) -> str:
    return w.type(op.results[0].type) if op.results else "void"


def _type_of_intrinsic(op: llvm.CallIntrinsicOp, w: Writer) -> str:
    """A call gives the whole type of a variadic function, and only the result of any other."""
    for stem, count in _VARIADIC.items():
        if f"{op.intrin.value}.".startswith(f"llvm.{stem}."):
            fixed = [w.type(argument.type) for argument in op.args[:count]]
            return f"{_result(op, w)} ({', '.join([*fixed, '...'])})"
    return _result(op, w)


def _arguments(op: Operation, values: Sequence[Value], w: Writer) -> list[_Argument]:
    return [
        (w.type(value.type), parameter_attributes(op, "arg_attrs", index, w.type), w.value(value))
        for index, value in enumerate(values)
    ]


def _call(
    op: Operation, callee: str, arguments: Sequence[_Argument], w: Writer, *trailing: str
) -> str:
    tail, convention = getattr(op, "tail_call_kind", None), getattr(op, "cconv", None)
    bundles = [
        f"{format_string(tag.value)}({w.listed(values)})"  # type: ignore[attr-defined]
        for tag, values in (op.bundles if isinstance(op, Bundled) else ())
    ]
    return words(
        tail.keyword if tail and tail.value else "",
        "invoke" if op.successors else "call",
        fastmath(op) if holds_floats(op) else "",
        attributes.calling_convention(convention) if convention else "",
        parameter_attributes(op, "res_attrs", 0, w.type),
        f"{callee}({', '.join([words(*argument) for argument in arguments])})",
        *trailing,
        f"[ {', '.join(bundles)} ]" if bundles else "",
    )


def _function_call(op: FunctionCall, w: Writer) -> str:
    type = w.type(op.var_callee_type) if op.var_callee_type else _result(op, w)
    target = symbol(op.callee.value) if op.callee else w.value(op.args[0])
    if not op.callee and isinstance(pointer := op.args[0].type, llvm.PointerType):
        type = words(f"addrspace({pointer.address_space})" * bool(pointer.address_space), type)
    arguments = _arguments(op, op.arguments, w)
    return _call(op, f"{type} {target}", arguments, w, *attributes.function_attributes(op))


def _inline_assembly(op: llvm.InlineAsmOp, w: Writer) -> str:
    callee = words(
        _result(op, w),
        "asm",
        "sideeffect" * op.has_side_effects,
        "alignstack" * op.is_align_stack,
        "inteldialect" if op.asm_dialect is enums.ASM_DIALECT.get("intel") else "",
        f"{format_string(op.asm_string.value)}, {format_string(op.constraints.value)}",
    )
    arguments = _arguments(op, op.args, w)
    for index, attrs in enumerate(
        op.operand_attrs.items[: len(op.args)] if op.operand_attrs else ()
    ):
        element = attrs.entries.get("elementtype") if isinstance(attrs, DictionaryAttr) else None
        if isinstance(element, Type):
            type, _, value = arguments[index]
            arguments[index] = type, f"elementtype({w.type(element)})", value
    return _call(op, callee, arguments, w)


def _overloaded_type(op: Operation, path: str) -> Type:
    name, _, member = path.partition(".")
    type: Type = getattr(op, name).type
    try:
        return llvm.member_type(type, [int(member)] if member else [])
    except LookupError as reason:
        raise Untranslatable(str(reason)) from None


def _intrinsic_call(op: llvm.IntrinsicOp, w: Writer) -> str:
    stem = op.name.removeprefix("llvm.intr.")
    suffixes = [mangle(_overloaded_type(op, path)) for path in op.overloaded]
    name = symbol(".".join(["llvm", _RENAMED.get(stem, stem), *suffixes]))
    callee, arguments = f"{_result(op, w)} {name}", list(_intrinsic_arguments(op, w))
    w.declarations[name] = f"declare {callee}({', '.join([type for type, _, _ in arguments])})"
    return _call(op, callee, arguments, w, "strictfp" * ("fpExceptionBehavior" in op.attrs))


def _intrinsic_arguments(op: llvm.IntrinsicOp, w: Writer) -> Iterator[_Argument]:
    operands = iter(_arguments(op, op.operands, w))
    alignment = op.attrs.get("alignment")
    for field in op.definition.schema.fields.values():
        if isinstance(field, OperandGroup) and field.name != "bundle_operands":
            if not field.values(op):  # a masked load's lanes that are off
                yield _result(op, w), "", "poison"
            for _, (type, attrs, value) in zip(field.values(op), operands):
                if field.name == "data" and isinstance(alignment, IntegerAttr):
                    attrs = f"align {alignment.value or 1}"
                yield type, attrs, value
        elif isinstance(field, AttrField) and field.is_required and field.key != "alignment":
            yield _immediate(op, field, w)


def _immediate(op: Operation, field: AttrField, w: Writer) -> _Argument:
    attr = op.attrs[field.key]
    if isinstance(attr, llvm.RecordAttr):
        return "metadata", "", w.metadata.node(w.metadata.alias_scope(attr))
    assert isinstance(attr, (IntegerAttr, FloatAttr))
    for enum, prefix in [(enums.ROUNDING_MODE, "round"), (enums.FP_EXCEPTIONS, "fpexcept")]:
        if field.constraint is enum and isinstance(attr, IntegerAttr):
            return "metadata", "", string(f"{prefix}.{enum.keyword(attr)}")
    return w.type(attr.type), "", constant(attr, attr.type, w.type)
