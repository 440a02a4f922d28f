"""What a prefetch says about the access to come: `, read, locality<3>, data`."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.fields import Attr
from pyopt.ir.numbers import bool_attr
from pyopt.ir.types import I32
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser

_LOCALITY = c.IntegerOf(
    I32,
    "32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3",
    lambda value: 0 <= value <= 3,
)


class Hinted(Operation):
    is_write = Attr(c.BOOL_ATTR, "isWrite")
    locality_hint = Attr(_LOCALITY, "localityHint")
    is_data_cache = Attr(c.BOOL_ATTR, "isDataCache")


def parse_hints(p: Parser, state: OpState) -> None:
    p.expect(",")
    access = p.keyword()
    for token in (",", "locality", "<"):
        p.expect(token)
    state.attrs["localityHint"] = p.attribute(I32)
    p.expect(">")
    p.expect(",")
    cache = p.keyword()
    if access not in ("read", "write"):
        raise p.error("rw specifier has to be 'read' or 'write'", state.at)
    if cache not in ("data", "instr"):
        raise p.error("cache type has to be 'data' or 'instr'", state.at)
    state.attrs["isWrite"] = bool_attr(access == "write")
    state.attrs["isDataCache"] = bool_attr(cache == "data")


def print_hints(op: Hinted) -> str:
    access = "write" if op.is_write.value else "read"
    cache = "data" if op.is_data_cache.value else "instr"
    return f", {access}, locality<{op.locality_hint.value}>, {cache}"
