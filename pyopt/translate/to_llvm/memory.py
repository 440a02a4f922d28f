"""Reads variables, loads, stores, copies and access chains."""

from collections.abc import Sequence
from functools import partial

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I8, I64
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import Instruction, Scalar, i32
from pyopt.translate.llvm.types import VOID, PointerType
from pyopt.translate.spirv.grammar import MEMORY_ACCESS, STORAGE_CLASS
from pyopt.translate.to_llvm import builtins
from pyopt.translate.to_llvm.reader import Read, Reader


def alignment(r: Reader, id: int) -> int:
    decoration = r.decoration(id, "Alignment")
    return _checked_alignment(r, decoration.word(2)) if decoration else 0


def _checked_alignment(r: Reader, align: int) -> int:
    if align.bit_count() > 1:
        raise r.error("has an alignment that is not a power of two")
    return align


def _memory_access(r: Reader, start: int) -> tuple[bool, int]:
    """Whether the access is volatile, and its alignment. A copy may describe each side."""
    is_volatile, alignments = False, []
    while start < len(r.current.operands):
        mask = r.current.operands[start]
        if mask >= 2 * MEMORY_ACCESS["Nontemporal"]:
            raise r.error(f"has the unsupported memory access {mask:#x}")
        is_aligned = bool(mask & MEMORY_ACCESS["Aligned"])
        is_volatile |= bool(mask & MEMORY_ACCESS["Volatile"])
        alignments.append(_checked_alignment(r, r.current.word(start + 1)) if is_aligned else 0)
        start += 1 + is_aligned
    return is_volatile, min(alignments, default=0)


def _is_volatile(r: Reader, pointers: Sequence[int]) -> bool:
    """Whether one of them points into an object that is decorated as volatile."""
    pending, seen = list(pointers), set(pointers)
    while pending:
        id = pending.pop()
        if r.decoration(id, "Volatile"):
            return True
        source = r.definitions.get(id)
        if source and source.name != "Load" and isinstance(r.types.get(source.type), PointerType):
            is_derived = source.name not in ("Variable", "FunctionParameter")
            fresh = set(source.operands if is_derived else ()) - seen
            seen |= fresh
            pending += fresh
    return False


def _describe_access(r: Reader, op: Instruction, start: int) -> None:
    is_volatile, op.align = _memory_access(r, start)
    if is_volatile or (r.has_volatile_objects and _is_volatile(r, r.current.operands[:start])):
        op.flags = frozenset(["volatile"])


def _variable(r: Reader) -> Value:
    type = r.result_type()
    if r.current.enumerant(0, STORAGE_CLASS) != "Function" or not isinstance(type, PointerType):
        raise r.error("in a function must be a pointer of the storage class Function")
    variable = r.builder.alloca(type.pointee, alignment(r, r.current.result))
    for initializer in r.operands(1):
        r.builder.add("store", (initializer, variable))
    return variable


def _load(r: Reader) -> Value:
    if r.current.operands[0] in r.builtin_variables:
        return builtins.load_variable(r)
    op = r.builder.add("load", [r.operand(0)], r.builder.sized(r.result_type()))
    _describe_access(r, op, 1)
    return op.result


def _store(r: Reader) -> None:
    _describe_access(r, r.builder.add("store", (r.operand(1), r.operand(0))), 2)


def _copy_object_in_memory(r: Reader) -> None:
    source = r.operand(1)
    load = r.builder.add("load", [source], r.builder.sized(r.builder.pointer_type(source).pointee))
    for op in (load, r.builder.add("store", (load.result, r.operand(0)))):
        _describe_access(r, op, 2)


def call_intrinsic(r: Reader, name: str, *arguments: Value) -> Instruction:
    """Its pointers are to bytes; the verifier casts the arguments to fit."""
    parameters = [
        PointerType.get(I8, value.type.space) if isinstance(value.type, PointerType) else value.type
        for value in arguments
    ]
    return r.builder.call(r.declare(name, VOID, parameters), arguments, VOID)


def suffix(r: Reader, pointer: Value) -> str:
    return f"p{r.builder.pointer_type(pointer).space}i8"


def _copy_memory(r: Reader) -> None:
    target, source, size = map(r.operand, range(3))
    is_volatile, align = _memory_access(r, 3)
    name = f"llvm.memcpy.{suffix(r, target)}.{suffix(r, source)}.i64"
    arguments = target, source, r.builder.resize(size, I64), Scalar(I1, is_volatile)
    call_intrinsic(r, name, *arguments).align = align


def _lifetime(name: str, r: Reader) -> None:
    pointer, size = r.operand(0), Scalar(I64, r.current.operands[1] or -1)
    call_intrinsic(r, f"llvm.lifetime.{name}.{suffix(r, pointer)}", size, pointer)


def _access_chain(r: Reader) -> Value:
    name, base = r.current.name, r.operand(0)
    indices = r.operands(1) if "Ptr" in name else [i32(0), *r.operands(1)]
    pointee = inner = r.builder.pointer_type(base).pointee
    for position, index in enumerate(indices[1:], 1):
        field = index.bits if isinstance(index, Scalar) else -1
        if isinstance(inner, types.StructType):
            indices[position] = i32(field)  # LLVM takes no other width here
        inner = r.builder.member(inner, field)
    op = r.builder.element_pointer(pointee, base, indices)
    if name.startswith("InBounds"):
        op.flags = frozenset(["inbounds"])
    return op.result


CHAINS = [f"{a}{b}AccessChain" for a in ("", "InBounds") for b in ("", "Ptr")]

READERS: dict[str, Read] = {
    **dict.fromkeys(CHAINS, _access_chain),
    "Variable": _variable,
    "Load": _load,
    "Store": _store,
    "CopyMemory": _copy_object_in_memory,
    "CopyMemorySized": _copy_memory,
    "LifetimeStart": partial(_lifetime, "start"),
    "LifetimeStop": partial(_lifetime, "end"),
}
