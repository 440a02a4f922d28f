"""`#complex.number<:f32 1.0, 0.0>`. No op of pyopt's reads one, so it is kept as MLIR prints it."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute, OpaqueAttr
from pyopt.ir.numbers import format_scalar
from pyopt.ir.types import ComplexType, FloatType
from pyopt.syntax import literals
from pyopt.syntax.parser import Parser
from pyopt.syntax.type_parser import DIALECT_PARSERS


def _parse_number(p: Parser) -> Attribute:
    p.expect("<")
    at, element = p.pos, p.colon_type()
    if not isinstance(element, FloatType):
        raise p.syntax_error("element type of the complex attribute must be float like type.", at)
    parts = []
    for closer in ",>":
        number = literals.skip_number(p, "expected floating point literal")
        parts.append(format_scalar(literals.float_at(p, number, element), element))
        p.expect(closer)
    text = f"#complex.number<:{element} {', '.join(parts)}>"
    return OpaqueAttr.get(text, ComplexType.get(element))


DIALECT_PARSERS["#complex.number"] = _parse_number
