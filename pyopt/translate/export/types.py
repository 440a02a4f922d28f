"""Types as LLVM writes them."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.llvm import types as t
from pyopt.ir.types import FloatType, IntegerType, Type, VectorType
from pyopt.translate.llvm.types import format_name, format_string

_FLOATS: Final = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "f128": "fp128",
}


class Untranslatable(Exception):
    """Something that LLVM IR cannot say. Whoever knows the op gives the message its location."""


class TypeWriter:
    """Formats types, and gathers the definitions of the identified structs among them."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._texts: dict[Type, str] = {}

    def __call__(self, type: Type) -> str:
        text = self._texts.get(type)
        if text is None:
            text = self._texts[type] = self._format(type)
        return text

    def _format(self, type: Type) -> str:
        if t.is_integer(type):
            return str(type)
        if isinstance(type, t.PointerType):
            return "ptr" + address_space(type.address_space)
        if isinstance(type, FloatType) and type.name in _FLOATS:
            return _FLOATS[type.name]
        if isinstance(type, VectorType) and type.rank == 1:
            return f"<{'vscale x ' * type.is_scalable}{type.size} x {self(type.element)}>"
        if isinstance(type, t.ArrayType):
            return f"[{type.size} x {self(type.element)}]"
        if isinstance(type, t.StructType):
            return self._struct(type)
        if isinstance(type, t.LLVMFunctionType):
            inputs = [*map(self, type.inputs), *["..."] * type.is_variadic]
            return f"{self(type.result)} ({', '.join(inputs)})"
        if isinstance(type, t.TargetType):
            parts = [format_string(type.name), *map(self, type.types), *map(str, type.integers)]
            return f"target({', '.join(parts)})"
        if isinstance(type, t.KeywordType):
            return type.keyword
        raise Untranslatable(f"LLVM has no type '{type}'")

    def _struct(self, type: t.StructType) -> str:
        body = "opaque" if type.is_opaque else enclose(type, ", ".join(map(self, type.members)))
        if not type.name:
            return body
        name = f"%{format_name(type.name)}"
        self.definitions.append(f"{name} = type {body}")
        return name


def address_space(space: int) -> str:
    return f" addrspace({space})" if space else ""


def enclose(type: Type, parts: str) -> str:
    """The brackets of an aggregate, around the types or the values of its parts."""
    if isinstance(type, t.StructType):
        braced = f"{{ {parts} }}" if parts else "{}"
        return f"<{braced}>" if type.is_packed else braced
    return f"<{parts}>" if isinstance(type, VectorType) else f"[{parts}]"


def mangle(type: Type) -> str:
    """The type in the name of an intrinsic: `v4f32`."""
    if isinstance(type, VectorType):
        return f"{'nx' * type.is_scalable}v{type.size}{mangle(type.element)}"
    if isinstance(type, t.PointerType):
        return f"p{type.address_space}"
    if isinstance(type, t.ArrayType):
        return f"a{type.size}{mangle(type.element)}"
    if isinstance(type, t.StructType):
        return f"s_{type.name}s" if type.name else f"sl_{''.join(map(mangle, type.members))}s"
    if isinstance(type, (IntegerType, FloatType)):
        return str(type)
    if type is t.PPC_FP128:
        return "ppcf128"
    raise Untranslatable(f"no intrinsic takes '{type}'")
