"""`llvm.range` on the arguments and results of a function or a call: other numbers are poison."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from pyopt.dialects.common.semantics import BrokenPromise
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr
from pyopt.ir.core import Operation
from pyopt.ir.types import Type, element_type

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

RANGE_ATTRIBUTE: Final = "llvm.range"
ARGUMENTS: Final = "arg_attrs"
RESULTS: Final = "res_attrs"


def attributes_of(op: Operation, side: str) -> list[dict[str, Attribute]]:
    """Those of each of its `ARGUMENTS` or `RESULTS`. Empty if none has any."""
    lists = op.attrs.get(side)
    items = lists.items if isinstance(lists, ArrayAttr) else ()
    return [attrs.entries if isinstance(attrs, DictionaryAttr) else {} for attrs in items]


def within_ranges(
    op: Operation, side: str, data: Sequence[Datum], types: Sequence[Type], machine: Machine
) -> list[Datum]:
    passed = list(data)
    for position, (attrs, type) in enumerate(zip(attributes_of(op, side), types)):
        if RANGE_ATTRIBUTE in attrs:
            passed[position] = machine.map(_rule(attrs[RANGE_ATTRIBUTE], type), data[position])
    return passed


def _rule(attr: Attribute, type: Type) -> Rule:
    """The range is half open, and may wrap around. From -1 to -1 is the whole type."""
    from pyopt.dialects.llvm.attributes import CONSTANT_RANGE
    from pyopt.dialects.llvm.records import RecordAttr

    element = element_type(type)
    is_range = isinstance(attr, RecordAttr) and attr.record is CONSTANT_RANGE
    if not (is_range and isinstance(attr, RecordAttr) and attr["range"][0] is element):
        raise Unsupported(f"'{attr}' as the range of a '{type}'")
    integer, lower, upper = attr["range"]
    modulus = 1 << integer.width
    size = modulus if lower == upper == -1 else (upper - lower) % modulus

    def checked(number: int) -> int:
        if (number - lower) % modulus >= size:
            raise BrokenPromise(f"the number is outside its '{RANGE_ATTRIBUTE}'", number)
        return number

    return Rule(checked, attr, element, sources=(element,))
