"""The ub dialect: poison, and places that control never reaches."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute, Show
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.fields import Attr, Result
from pyopt.ir.locations import Location
from pyopt.ir.traits import CONSTANT, TERMINATOR
from pyopt.ir.types import Type
from pyopt.syntax.type_parser import DIALECT_PARSERS


class PoisonAttr(Attribute):
    __slots__ = ()

    def to_text(self, show: Show) -> str:
        return "#ub.poison"


POISON_ATTR = PoisonAttr()
DIALECT_PARSERS["#ub.poison"] = lambda p: POISON_ATTR


class PoisonOp(Operation):
    value = Attr(c.instance(PoisonAttr, "PoisonAttrInterface instance"), default=POISON_ATTR)
    result = Result()


POISON = define("ub.poison", PoisonOp, "attr-dict (`<` $value^ `>`)? `:` type($result)", CONSTANT)
UNREACHABLE = define("ub.unreachable", Operation, "attr-dict", TERMINATOR)


def is_poison(value: Value) -> bool:
    return constant_of(value) is POISON_ATTR


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    return POISON.create(loc, types=[type]) if attr is POISON_ATTR else None


MATERIALIZERS["ub"] = materialize
