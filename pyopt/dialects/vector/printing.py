"""`vector.print`, which writes a value, a string or a punctuation mark to standard output."""

from __future__ import annotations

from typing import Final

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.effects import Effect
from pyopt.ir.enums import Enum
from pyopt.ir.fields import WRITE, Attr, OptionalAttr, OptionalOperand

PUNCTUATION: Final = Enum(
    "vector.punctuation",
    "Punctuation for separating vectors or vector elements",
    "no_punctuation newline comma open close",
    cpp_name="::mlir::vector::PrintPunctuation",
    def_name="Vector_PrintPunctuation",
)
_NEWLINE: Final = PUNCTUATION.get("newline")


class PrintOp(Operation):
    source = OptionalOperand(c.any_of(c.VECTOR, c.INTEGER, c.INDEX, c.FLOAT))
    punctuation = Attr(PUNCTUATION, default=_NEWLINE)
    string_literal = OptionalAttr(c.STRING_ATTR, "stringLiteral")


PRINT = define(
    "vector.print",
    PrintOp,
    "($source^ `:` type($source))? "
    "oilist(`str` $string_literal | `punctuation` $punctuation) attr-dict",
    traits.holds(
        lambda op: not op.string_literal or (not op.source and op.punctuation is _NEWLINE),
        "`source` or `punctuation` are not set when printing strings",
    ),
)


@PRINT.effects
def writes_output(op: PrintOp) -> list[Effect]:
    return [Effect(WRITE)]
