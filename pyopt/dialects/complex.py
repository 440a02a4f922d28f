"""The one op of the complex dialect that folding needs: an element of a constant tensor."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Result
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import ComplexType


class ConstantOp(Operation):
    value = Attr(c.ARRAY_ATTR)
    result = Result(c.COMPLEX)


CONSTANT = define(
    "complex.constant",
    ConstantOp,
    "$value attr-dict `:` type($result)",
    traits.CONSTANT,
    traits.Named("cst"),
    traits.NO_POISON,
)


@CONSTANT.type_verifier
def verify_constant(op: ConstantOp) -> None:
    if len(op.value.items) != 2:
        raise op.error(
            "requires 'value' to be a complex constant, represented as array of two values"
        )
    real, imaginary = op.value.items
    if not (
        isinstance(real, (FloatAttr, IntegerAttr))
        and isinstance(imaginary, (FloatAttr, IntegerAttr))
    ):
        raise op.error("requires attribute's elements to be float or integer attributes")
    assert isinstance(op.result.type, ComplexType)
    element = op.result.type.element
    if real.type is not element or imaginary.type is not element:
        raise op.error(
            f"requires attribute's element types ('{real.type}', '{imaginary.type}') "
            f"to match the element type of the op's return type ('{element}')"
        )
