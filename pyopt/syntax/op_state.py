"""The parts of an op, gathered while its custom form is read."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.locations import Location
from pyopt.ir.types import Type


class OpState:
    """Result types may be left empty if the op infers them.

    An implicit terminator is added to each region that has a block.
    """

    __slots__ = ("loc", "at", "operands", "types", "attrs", "regions", "successors")

    def __init__(self, loc: Location, at: int) -> None:
        self.loc = loc
        self.at = at  # the position of the op's name
        self.operands: list[Value] = []
        self.types: list[Type] = []
        self.attrs: dict[str, Attribute] = {}
        self.regions: tuple[Region, ...] = ()
        self.successors: tuple[Block, ...] = ()
