"""Variables, pointer arithmetic, loads and stores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.enums import MEMORY_ACCESS, STORAGE_CLASS, parse_case
from pyopt.dialects.spirv.types import (
    Composite,
    PointerType,
    StructType,
    member_type,
    pointee_of,
    pointer_type,
)
from pyopt.ir import constraints as c
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import Attr, Operand, Operands, OptionalAttr, OptionalOperand, Result
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.traits import PURE
from pyopt.ir.types import I32, Type

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer
    from pyopt.syntax.value_parser import Ref


class VariableOp(Operation):
    storage_class = Attr(STORAGE_CLASS)
    initializer = OptionalOperand()
    result = Result(s.POINTER)


VARIABLE = define("spirv.Variable", VariableOp)


@VARIABLE.parser
def parse_variable(p: Parser, state: OpState) -> None:
    refs = p.operands("()") if p.accept("init") else []
    state.attrs = p.attr_dict()
    at, type = p.pos + 1, p.colon_type()
    if not isinstance(type, PointerType):
        raise p.error("expected spirv.ptr type", at)
    state.operands, state.types = p.resolve_all(refs, type.pointee), [type]
    state.attrs["storage_class"] = type.storage


@VARIABLE.printer
def print_variable(op: VariableOp, p: Printer) -> str:
    initializer = f" init({p.name(op.initializer)})" if op.initializer else ""
    return f"{initializer}{p.attr_dict(op.discardable_attrs())} : {p.show(op.result.type)}"


@VARIABLE.verifier
def verify_variable(op: VariableOp) -> None:
    if op.storage_class.keyword != "Function":
        raise op.error(
            "can only be used to model function-level variables. "
            "Use spirv.GlobalVariable for module-level variables."
        )
    if op.storage_class is not pointer_type(op.result.type).storage:
        raise op.error("storage class must match result pointer's storage class")
    constants = ("spirv.Constant", "spirv.mlir.referenceof", "spirv.mlir.addressof")
    if op.initializer and not (op.initializer.op and op.initializer.op.name in constants):
        raise op.error("initializer must be the result of a constant or spirv.GlobalVariable op")
    for name in ("descriptor_set", "binding", "built_in"):
        if name in op.attrs:
            raise op.error(f"cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)")


# Pointer arithmetic


class AccessChainOp(Operation):
    base_ptr = Operand(s.POINTER)
    indices = Operands(s.INTEGER)
    result = Result(s.POINTER)


class PtrAccessChainOp(Operation):
    base_ptr = Operand(s.POINTER)
    element = Operand(s.INTEGER)
    indices = Operands(s.INTEGER)
    result = Result(s.POINTER)


ACCESS_CHAIN = define(
    "spirv.AccessChain",
    AccessChainOp,
    "$base_ptr `[` $indices `]` attr-dict `:` type($base_ptr) `,` type($indices) "
    "`->` type($result)",
    PURE,
)
PTR_ACCESS_CHAIN, IN_BOUNDS_PTR_ACCESS_CHAIN = (
    define(
        name,
        PtrAccessChainOp,
        "$base_ptr `[` $element ($indices^)? `]` attr-dict `:` type($base_ptr) `,` type($element) "
        "(`,` type($indices)^)? `->` type($result)",
        PURE,
    )
    for name in ("spirv.PtrAccessChain", "spirv.InBoundsPtrAccessChain")
)


def _member_at(op: Operation, type: Type, index: Value) -> Type:
    if not isinstance(type, Composite):
        raise op.error(f"cannot extract from non-composite type '{type}' with index 0")
    if not isinstance(type, StructType):
        return type.element
    position = constant_int(index)
    if position is None:
        raise op.error("index must be an integer spirv.Constant to access element of spirv.struct")
    if not 0 <= position < len(type.members):
        raise op.error(f"index {position} out of bounds for '{type}'")
    return member_type(type, position)


@ACCESS_CHAIN.verifier
@PTR_ACCESS_CHAIN.verifier
@IN_BOUNDS_PTR_ACCESS_CHAIN.verifier
def verify_chain(op: AccessChainOp | PtrAccessChainOp) -> None:
    base = pointer_type(op.base_ptr.type)
    type = base.pointee
    for index in op.indices:
        type = _member_at(op, type, index)
    if op.result.type is not (expected := PointerType.get(type, base.storage)):
        raise op.error(
            f"invalid result type: expected '{expected}', but provided '{op.result.type}'"
        )


# Accesses: `"StorageClass" %pointer ... ["Volatile|Aligned", 4] : pointee`

_ALIGNMENT = c.IntegerOf(
    I32,
    "32-bit signless integer attribute whose value is positive "
    "and whose value is a power of two > 0",
    lambda value: value > 0 and value.bit_count() == 1,
)


class AccessOp(Operation):
    ptr = Operand(s.POINTER)
    memory_access = OptionalAttr(MEMORY_ACCESS)
    alignment = OptionalAttr(_ALIGNMENT)


class LoadOp(AccessOp):
    result = Result(s.ANY)


class StoreOp(AccessOp):
    value = Operand(s.ANY)


class CopyMemoryOp(AccessOp):
    source = Operand(s.POINTER)
    source_memory_access = OptionalAttr(MEMORY_ACCESS)
    source_alignment = OptionalAttr(_ALIGNMENT)


LOAD = define("spirv.Load", LoadOp)
STORE = define("spirv.Store", StoreOp)
COPY_MEMORY = define("spirv.CopyMemory", CopyMemoryOp)
SUBGROUP_BLOCK_READ = define(
    "spirv.INTEL.SubgroupBlockRead", LoadOp, "$ptr attr-dict `:` type($ptr) `->` type($result)"
)
SUBGROUP_BLOCK_WRITE = define(
    "spirv.INTEL.SubgroupBlockWrite", StoreOp, "$ptr `,` $value attr-dict `:` type($value)"
)


def _parse_access(p: Parser, state: OpState, prefix: str = "") -> None:
    if not p.accept("["):
        return
    access = state.attrs[f"{prefix}memory_access"] = parse_case(p, MEMORY_ACCESS)
    if access.has("Aligned"):
        p.expect(",")
        state.attrs[f"{prefix}alignment"] = IntegerAttr.get(p.integer(), I32)
    p.expect("]")


def _print_access(op: AccessOp, prefix: str = "") -> str:
    access = getattr(op, f"{prefix}memory_access")
    alignment = getattr(op, f"{prefix}alignment")
    if access is None:
        return ""
    return f' ["{access.keyword}", {alignment.value}]' if alignment else f' ["{access.keyword}"]'


def _print_pointer(pointer: Value, p: Printer) -> str:
    return f' "{pointer_type(pointer.type).storage.keyword}" {p.name(pointer)}'


def _print_pointee(op: AccessOp, p: Printer) -> str:
    return f" : {p.show(pointee_of(op.ptr.type))}"


def _parse_pointee(p: Parser, state: OpState, pointers: Sequence[tuple[EnumAttr, Ref]]) -> Type:
    """`: type`, which completes the type of each pointer."""
    type = p.colon_type()
    state.operands = [p.resolve(ref, PointerType.get(type, storage)) for storage, ref in pointers]
    return type


def _parse_pointer(p: Parser) -> tuple[EnumAttr, Ref]:
    return parse_case(p, STORAGE_CLASS), p.operand()


@LOAD.parser
def parse_load(p: Parser, state: OpState) -> None:
    pointer = _parse_pointer(p)
    _parse_access(p, state)
    state.attrs |= p.attr_dict()
    state.types = [_parse_pointee(p, state, [pointer])]


@LOAD.printer
def print_load(op: LoadOp, p: Printer) -> str:
    attrs = p.attr_dict(op.discardable_attrs())
    return f"{_print_pointer(op.ptr, p)}{_print_access(op)}{attrs}{_print_pointee(op, p)}"


@STORE.parser
@SUBGROUP_BLOCK_WRITE.parser
def parse_store(p: Parser, state: OpState) -> None:
    pointer = _parse_pointer(p)
    p.expect(",")
    value = p.operand()
    _parse_access(p, state)
    type = _parse_pointee(p, state, [pointer])
    state.operands.append(p.resolve(value, type))
    state.attrs |= p.attr_dict()


@STORE.printer
def print_store(op: StoreOp, p: Printer) -> str:
    operands = f"{_print_pointer(op.ptr, p)}, {p.name(op.value)}{_print_access(op)}"
    return f"{operands}{_print_pointee(op, p)}{p.attr_dict(op.discardable_attrs())}"


@COPY_MEMORY.parser
def parse_copy(p: Parser, state: OpState) -> None:
    target = _parse_pointer(p)
    p.expect(",")
    source = _parse_pointer(p)
    _parse_access(p, state)
    if p.accept(","):
        _parse_access(p, state, "source_")
    _parse_pointee(p, state, [target, source])
    state.attrs |= p.attr_dict()


@COPY_MEMORY.printer
def print_copy(op: CopyMemoryOp, p: Printer) -> str:
    pointers = f" {_print_pointer(op.ptr, p)}, {_print_pointer(op.source, p)}"
    accesses = f"{_print_access(op)}, {_print_access(op, 'source_')}"
    return f"{pointers}{accesses}{_print_pointee(op, p)}{p.attr_dict(op.discardable_attrs())}"


@LOAD.type_verifier
@STORE.type_verifier
@SUBGROUP_BLOCK_READ.type_verifier
@SUBGROUP_BLOCK_WRITE.type_verifier
def verify_value_type(op: LoadOp | StoreOp) -> None:
    value = op.value if isinstance(op, StoreOp) else op.result
    if value.type is not pointee_of(op.ptr.type):
        raise op.error("mismatch in result type and pointer type")


@COPY_MEMORY.type_verifier
def verify_copy(op: CopyMemoryOp) -> None:
    if pointee_of(op.ptr.type) is not pointee_of(op.source.type):
        raise op.error("both operands must be pointers to the same type")
    _verify_alignment(op, op.source_memory_access, op.source_alignment)


@LOAD.type_verifier
@STORE.type_verifier
@COPY_MEMORY.type_verifier
def verify_access(op: AccessOp) -> None:
    _verify_alignment(op, op.memory_access, op.alignment)


def _verify_alignment(op: AccessOp, access: EnumAttr | None, alignment: IntegerAttr | None) -> None:
    if access and access.has("Aligned"):
        if alignment is None:
            raise op.error("missing alignment value")
    elif alignment:
        raise op.error(
            f"invalid alignment specification {'with non-' if access else 'without '}aligned "
            "memory access specification"
        )
