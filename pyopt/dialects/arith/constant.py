"""`arith.constant`, which is how most dialects represent a folded value."""

from __future__ import annotations

from pyopt.dialects import ub
from pyopt.ir import traits
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr
from pyopt.ir.fields import Attr, Result
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import I1, INDEX, NONE, IntegralType, Type, VectorType


class ConstantOp(Operation):
    value: Attr[IntegerAttr | FloatAttr | ElementsAttr] = Attr(
        Constraint("TypedAttr instance", lambda attr: hasattr(attr, "type"))
    )
    result = Result()


CONSTANT = define(
    "arith.constant", ConstantOp, "attr-dict $value", traits.CONSTANT, traits.NO_POISON
)


@CONSTANT.result_types
def type_of_value(op: ConstantOp) -> list[Type]:
    return [op.value.type or NONE]


@CONSTANT.type_verifier
def verify_constant(op: ConstantOp) -> None:
    value, type = op.value, op.result.type
    if [type] != type_of_value(op):
        raise op.error("failed to verify that all of {value, result} have same type")
    if isinstance(type, IntegralType) and type.signedness:
        raise op.error("integer return type must be signless")
    if not isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)):
        raise op.error("value must be an integer, float, or elements attribute")
    is_splat = isinstance(value, DenseElementsAttr) and value.is_splat
    if isinstance(type, VectorType) and type.is_scalable and not is_splat:
        raise op.error(
            "intializing scalable vectors with elements attribute is not supported "  # sic
            "unless it's a vector splat"
        )


@CONSTANT.result_names
def name_constant(op: ConstantOp) -> list[str]:
    value = op.value
    if not isinstance(value, IntegerAttr):
        return ["cst"]
    if value.type is I1:
        return ["true" if value.value else "false"]
    return [f"c{value.value}" if value.type is INDEX else f"c{value.value}_{value.type}"]


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if not isinstance(attr, (IntegerAttr, FloatAttr, ElementsAttr)):
        return ub.materialize(attr, type, loc)
    if attr.type is not type or (isinstance(type, IntegralType) and type.signedness):
        return None
    return CONSTANT.create(loc, types=[type], attrs={"value": attr})


MATERIALIZERS["arith"] = materialize
