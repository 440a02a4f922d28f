"""A module's `#dlti.dl_spec` as LLVM's data layout string: `e-p0:32:32:32:32-i64:64`."""

from __future__ import annotations

from typing import Final

from pyopt.dialects import dlti, llvm
from pyopt.dialects.dlti.layout import numbers
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, FloatType, IntegerType, Type
from pyopt.translate.export.types import Untranslatable

_LETTERS: Final = {
    "dlti.program_memory_space": "P",
    "dlti.global_memory_space": "G",
    "dlti.alloca_memory_space": "A",
    "dlti.stack_alignment": "S",
}


def layout_string(module: Operation) -> str:
    if isinstance(given := module.attrs.get("llvm.data_layout"), StringAttr):
        return given.value
    entries = dlti.data_layout(module).items()
    parts = [_named(key.value, value) for key, value in entries if isinstance(key, StringAttr)]
    parts += [_of_type(key, value) for key, value in entries if isinstance(key, Type)]
    return "-".join([part for part in parts if part])


def _named(name: str, value: Attribute) -> str:
    if name in _LETTERS and isinstance(value, IntegerAttr):
        return f"{_LETTERS[name]}{value.value}" if value.value else ""
    if name == "dlti.endianness":
        return "E" if value is StringAttr.get("big") else "e"
    if name == "dlti.mangling_mode" and isinstance(value, StringAttr):
        return f"m:{value.value}"
    if isinstance(value, dlti.FunctionPointerAlignmentAttr):
        kind = "n" if value.depends_on_function else "i"
        return f"F{kind}{value.alignment}" if value.alignment else ""
    if name == "dlti.legal_int_widths" and isinstance(value, DenseArrayAttr):
        return f"n{':'.join(map(str, value.values))}" if value.values else ""
    raise Untranslatable(f"LLVM's data layout has no entry '{name}' with the value {value}")


def _of_type(type: Type, value: Attribute) -> str:
    sizes = numbers(value) or []
    if type is INDEX:
        return ""
    if isinstance(type, llvm.PointerType):
        return ":".join(map(str, [f"p{type.address_space}", *[*sizes, sizes[0]][:4]]))
    if llvm.is_compatible(type) and isinstance(type, (IntegerType, FloatType)):
        letter = "i" if isinstance(type, IntegerType) else "f"
        return ":".join(map(str, [f"{letter}{type.width}", *dict.fromkeys(sizes)]))
    raise Untranslatable(f"LLVM's data layout has no entry for '{type}'")
