"""The memory that a kernel declares: `workgroup(%a : memref<...>) private(%b : memref<...>)`.

Each is an argument of the body, after those that the op has otherwise.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.gpu.attributes import ADDRESS_SPACE
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import MemRefType
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Argument

WORKGROUP_COUNT = "workgroup_attributions"
SPACES = ("workgroup", "private")


def workgroup_count(op: Operation) -> int:
    count = op.attrs.get(WORKGROUP_COUNT)
    return count.value if isinstance(count, IntegerAttr) else 0


def split_attributions(op: Operation, start: int) -> tuple[list[Value], list[Value]]:
    """Those of the workgroup and the private ones, which begin at the argument `start`."""
    arguments, end = op.regions[0].entry.args, start + workgroup_count(op)
    return arguments[start:end], arguments[end:]


def parse_attributions(p: Parser, space: str, allow_attrs: bool = False) -> list[Argument]:
    if not p.accept(space):
        return []
    return p.delimited("()", lambda: p.argument(allow_attrs=allow_attrs), " in argument list")


def print_attributions(
    p: Printer, space: str, values: Sequence[Value], attrs: ArrayAttr | None = None
) -> str:
    dictionaries = dict(enumerate(attrs.items if attrs else ()))
    parts = []
    for position, value in enumerate(values):
        own = dictionaries.get(position)
        entries = own.entries if isinstance(own, DictionaryAttr) else {}
        parts.append(f"{p.name(value)} : {p.show(value.type)}{p.attr_dict(entries)}")
    return f" {space}({', '.join(parts)})" if parts else ""


def verify_attributions(op: Operation, start: int) -> None:
    for space, values in zip(SPACES, split_attributions(op, start)):
        for value in values:
            if not isinstance(value.type, MemRefType) or not value.type.has_rank:
                raise op.error("expected memref type in attribution")
            given = value.type.space  # a number's meaning depends on the target
            if (
                given is not None
                and ADDRESS_SPACE.admits(given)
                and given is not ADDRESS_SPACE.get(space)
            ):
                raise op.error(f"expected memory space {space} in attribution")
