"""What the entries of a data layout may be. In a message, `{entry}` stands for the entry."""

from __future__ import annotations

from typing import Final

from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I64, INDEX, FloatType, IntegerType, Type

_NAMES: Final = (
    "mangling_mode default_memory_space alloca_memory_space program_memory_space "
    "global_memory_space stack_alignment function_pointer_alignment legal_int_widths"
)


def numbers(value: Attribute) -> list[int] | None:
    """The sizes and alignments in the entry of a type, in bits."""
    if not isinstance(value, DenseElementsAttr) or not isinstance(value.type.element, IntegerType):
        return None
    return value.scalars() * (min(value.type.size, 5) if value.is_splat else 1)


def entry_fault(key: Type | StringAttr, value: Attribute) -> str | None:
    if isinstance(key, StringAttr):
        return _named_fault(key.value, value)
    if key is INDEX:
        is_width = isinstance(value, IntegerAttr)
        return (
            None if is_width else "expected integer attribute in the data layout entry for 'index'"
        )
    if isinstance(key, (IntegerType, FloatType)):
        return _number_fault(value)
    if str(key).startswith("!llvm.ptr"):
        return _pointer_fault(key, value)
    return None if str(key).startswith("!") else "unexpected data layout for a built-in type"


def _named_fault(name: str, value: Attribute) -> str | None:
    if name == "dlti.endianness":
        if value in (StringAttr.get("big"), StringAttr.get("little")):
            return None
        return "'dlti.endianness' data layout entry is expected to be either 'big' or 'little'"
    if name.startswith("dlti.") and name.removeprefix("dlti.") not in _NAMES.split():
        return f"unknown data layout entry name: {name}"
    return None


def _is_of_i64(value: Attribute) -> bool:
    return isinstance(value, DenseElementsAttr) and value.type.element is I64


def _number_fault(value: Attribute) -> str | None:
    alignments = numbers(value)
    if alignments is None or not _is_of_i64(value):
        return "expected a dense i64 elements attribute in the data layout entry {entry}"
    if len(alignments) not in (1, 2):
        return "expected 1 or 2 elements in the data layout entry {entry}"
    if alignments[-1] < alignments[0]:
        return (
            "preferred alignment is expected to be greater than or equal to the abi alignment "
            "in data layout entry {entry}"
        )
    return None


def _pointer_fault(type: Type, value: Attribute) -> str | None:
    """Its size, ABI alignment, preferred alignment, and maybe the width of an index."""
    sizes = numbers(value)
    if sizes is None or len(sizes) not in (3, 4):
        return (
            f"expected layout attribute for '{type}' to be a dense integer elements attribute "
            "with 3 or 4 elements"
        )
    if not _is_of_i64(value):
        return f"expected i64 parameters for '{type}'"
    if sizes[1] > sizes[2]:
        return "preferred alignment is expected to be at least as large as ABI alignment"
    return None
