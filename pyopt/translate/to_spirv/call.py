"""A call of a builtin function, and the builtin variables that it may read."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I32, Type
from pyopt.translate.llvm.module import Global, Instruction, Scalar, without_casts
from pyopt.translate.llvm.types import VOID, PointerType
from pyopt.translate.mangling import demangle
from pyopt.translate.spirv.grammar import BUILT_IN, OPENCL_STD, STORAGE_CLASS
from pyopt.translate.to_spirv.writer import Writer


class BuiltinVariables:
    def __init__(self, w: Writer, note_use: Callable[[Global], None]) -> None:
        self.w = w
        self.note_use = note_use
        self.declared: dict[str, Global] = {}

    def get(self, name: str, type: Type) -> int:
        w = self.w
        if name not in self.declared:
            variable = self.declared[name] = Global(type, f"__spirv_BuiltIn{name}", w.loc)
            result, pointer = w.id(variable), w.pointer_type("Input", type)
            w.write(w.declarations, "Variable", pointer, result, STORAGE_CLASS["Input"])
            w.name(result, variable.name)
            w.link(result, variable.name, "Import")
            w.decorate(result, "Constant")
            w.decorate(result, "BuiltIn", BUILT_IN[name])
        self.note_use(self.declared[name])
        return w.id(self.declared[name])


class Call:
    """A call of a builtin. `is_signed` describes its first parameter."""

    def __init__(self, w: Writer, op: Instruction, variables: BuiltinVariables) -> None:
        self.w = w
        self.op = op
        self.variables = variables
        self.name, self.is_signed = demangle(op.callee.name) or (op.callee.name, True)
        self.type = op.result.type if op.results else VOID

    def require(self, condition: object) -> None:
        if not condition:
            raise self.op.error(f"has the wrong signature for '{self.name}'")

    def arguments(self, fewest: int, most: int = 0) -> list[Value]:
        self.require(fewest <= len(self.op.operands) <= max(fewest, most))
        return self.op.operands

    def pointer(self, value: Value, pointee: Type) -> int:
        """An opaque pointer does not say what a builtin needs it to point to."""
        self.require(isinstance(value.type, PointerType))
        source = without_casts(value)
        assert isinstance(source.type, PointerType)
        if source.type.pointee is pointee:
            return self.w.id(source)
        type = PointerType.get(pointee, source.type.space)
        return self.w.compute("Bitcast", type, self.w.id(source))

    def extended(self, name: str, *operands: int) -> None:
        self.w.define(self.op, "ExtInst", self.w.opencl_set, OPENCL_STD[name], *operands)

    def look_up(self, key: Value, table: dict[int, int], extra_bits: int = 0) -> int:
        """Map the value of an enumeration, now or at run time."""
        w = self.w
        self.require(key.type is I32)
        if isinstance(key, Scalar):
            if key.bits not in table:
                raise self.op.error(f"passes '{self.name}' the invalid value {key.bits}")
            return w.i32(table[key.bits] | extra_bits)
        result = w.i32(extra_bits)
        for case, value in table.items():
            matches = w.compute("IEqual", I1, w.id(key), w.i32(case))
            result = w.compute("Select", I32, matches, w.i32(value | extra_bits), result)
        return result


Emit = Callable[[Call], None]
