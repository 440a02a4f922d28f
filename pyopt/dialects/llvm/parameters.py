"""The attributes of a function's arguments and result: `%p: !llvm.ptr {llvm.noalias}`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

from pyopt.dialects.llvm.attributes import CONSTANT_RANGE
from pyopt.dialects.llvm.types import is_pointer
from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import IntegerType, Type

_UNIT: Final = ("a unit", c.UNIT_ATTR)
_TYPE: Final = ("a type", c.TYPE_ATTR)
_INTEGER: Final = ("an integer", c.instance(IntegerAttr, ""))

# By name: the kind of value, and the kind of type that may have the attribute.
PARAMETER_ATTRIBUTES: Final[dict[str, tuple[tuple[str, c.Constraint[Any]], str]]] = {
    f"llvm.{name}": (value, type)
    for value, type, names in [
        (_UNIT, "pointer", "noalias readonly readnone writeonly nest nocapture nofree nonnull"),
        (_TYPE, "pointer", "sret byval byref elementtype inalloca preallocated"),
        (_UNIT, "integer", "signext zeroext"),
        (_INTEGER, "pointer", "align dereferenceable dereferenceable_or_null"),
        (_UNIT, "", "noundef inreg returned allocalign allocptr"),
        (_INTEGER, "", "alignstack"),
        (("a range", CONSTANT_RANGE), "", "range"),
    ]
    for name in names.split()
}
_ONLY_ON_ARGUMENTS: Final = (
    "allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone "
    "readonly returned alignstack sret writeonly"
)


def parameter_fault(attrs: Mapping[str, Attribute], type: Type, is_result: bool) -> str | None:
    for name, attr in attrs.items():
        if name not in PARAMETER_ATTRIBUTES:
            continue
        (noun, constraint), needed = PARAMETER_ATTRIBUTES[name]
        if is_result and name.removeprefix("llvm.") in _ONLY_ON_ARGUMENTS.split():
            return f'"{name}" is not a valid result attribute'
        if not constraint.admits(attr):
            return f'"{name}" should be {noun} attribute'
        if needed and not (
            is_pointer(type) if needed == "pointer" else isinstance(type, IntegerType)
        ):
            return f'"{name}" attribute attached to non-{needed} LLVM type'
    return None
