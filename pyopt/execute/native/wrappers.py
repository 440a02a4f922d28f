"""Gives every function one signature, `void (ptr arguments, ptr results)`, that Python can call.

Arguments and results are flattened to their scalars, each in whole words of memory. So a memref is
the numbers of its descriptor, whether it is passed in parts or returned as a struct.

    define i32 @f({ float, float } %c)
    ->  %0 = load float, ptr %arguments          ; word 0
        %1 = load float, ptr (%arguments + 8)    ; word 1
        %2 = call i32 @f({ %0, %1 })
        store i32 %2, ptr %results
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.ir.attributes import quote


class Signature(NamedTuple):
    """The width in bits of each scalar."""

    arguments: list[int]
    results: list[int]


def cell_size(width: int) -> int:
    return -(-width // 64) * 8


def pack(scalars: Sequence[int], widths: Sequence[int]) -> bytes:
    pairs = zip(scalars, widths, strict=True)
    return b"".join([(raw % (1 << w)).to_bytes(cell_size(w), "little") for raw, w in pairs])


def unpack(data: bytes, widths: Sequence[int]) -> list[int]:
    """Unsigned."""
    scalars, start = [], 0
    for width in widths:
        end = start + cell_size(width)
        scalars.append(int.from_bytes(data[start:end], "little") % (1 << width))
        start = end
    return scalars


def wrapper_name(function: str) -> str:
    return f"pyopt.call.{function}"


def write_wrapper(function: Any) -> tuple[str, Signature]:
    """The LLVM IR of the wrapper of a function in llvmlite's module."""
    type, writer = function.global_value_type, _Writer()
    arguments = [f"{t} {writer.load(t)}" for t in type.get_function_parameters()]
    result = type.get_function_return()
    call = f"call {result} @{quote(function.name)}({', '.join(arguments)}) noinline"
    if str(result) == "void":
        writer.lines.append(call)
    else:
        writer.offset = 0
        writer.store(writer.emit(call), result)
    body = "\n  ".join([*writer.lines, "ret void"])
    name = quote(wrapper_name(function.name))
    return f"define void @{name}(ptr %arguments, ptr %results) {{\n  {body}\n}}\n", writer.signature


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.signature = Signature([], [])
        self.offset = 0

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def load(self, type: Any) -> str:
        if (members := _members(type)) is None:
            cell = self._next_cell("%arguments", type, self.signature.arguments)
            return self.emit(f"load {type}, ptr {cell}, align 8")
        value = "poison"
        for position, member in enumerate(members):
            operands = f"{type} {value}, {member} {self.load(member)}"
            if type.is_vector:
                value = self.emit(f"insertelement {operands}, i64 {position}")
            else:
                value = self.emit(f"insertvalue {operands}, {position}")
        return value

    def store(self, value: str, type: Any) -> None:
        if (members := _members(type)) is None:
            cell = self._next_cell("%results", type, self.signature.results)
            self.lines.append(f"store {type} {value}, ptr {cell}, align 8")
            return
        for position, member in enumerate(members):
            if type.is_vector:
                part = self.emit(f"extractelement {type} {value}, i64 {position}")
            else:
                part = self.emit(f"extractvalue {type} {value}, {position}")
            self.store(part, member)

    def _next_cell(self, base: str, type: Any, widths: list[int]) -> str:
        cell = self.emit(f"getelementptr i8, ptr {base}, i64 {self.offset}")
        widths.append(64 if type.is_pointer else type.type_width)
        self.offset += cell_size(widths[-1])
        return cell


def _members(type: Any) -> list[Any] | None:
    if type.is_array or type.is_vector:
        return [next(iter(type.elements))] * int(type.element_count)
    return list(type.elements) if type.is_struct else None
