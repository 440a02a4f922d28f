"""The ways of combining two scalars that reductions, contractions and atomics name."""

from __future__ import annotations

from math import inf, nan
from typing import Any, Final

from pyopt.dialects import arith
from pyopt.execute.interpreter.rules import Rule, rule_like
from pyopt.execute.interpreter.values import scalar_range, wrapped
from pyopt.ir.attributes import Attribute
from pyopt.ir.definition import OpDef
from pyopt.ir.types import FloatType, Type

# By the keywords of `#vector.kind` and of `memref.atomic_rmw`: the op and its identity.
_Kinds = dict[tuple[str, ...], tuple[OpDef[Any], float]]

_FLOAT: Final[_Kinds] = {
    ("add", "addf"): (arith.ADDF, 0.0),
    ("mul", "mulf"): (arith.MULF, 1.0),
    ("minimumf",): (arith.MINIMUMF, inf),
    ("maximumf",): (arith.MAXIMUMF, -inf),
    ("minnumf",): (arith.MINNUMF, nan),
    ("maxnumf",): (arith.MAXNUMF, nan),
}
_INTEGER: Final[_Kinds] = {
    ("add", "addi"): (arith.ADDI, 0),
    ("mul", "muli"): (arith.MULI, 1),
    ("and", "andi"): (arith.ANDI, -1),
    ("or", "ori"): (arith.ORI, 0),
    ("xor", "xori"): (arith.XORI, 0),
    ("minui", "minu"): (arith.MINUI, -1),
    ("maxui", "maxu"): (arith.MAXUI, 0),
    ("minsi", "mins"): (arith.MINSI, inf),
    ("maxsi", "maxs"): (arith.MAXSI, -inf),
}


def combiner(kind: str, element: Type, **attrs: Attribute) -> tuple[Rule, int]:
    """The rule for a kind, and the scalar with which a reduction starts."""
    if kind == "assign":
        return Rule(lambda old, new: new, kind, element), 0
    table = _FLOAT if isinstance(element, FloatType) else _INTEGER
    definition, identity = next(row for kinds, row in table.items() if kind in kinds)
    rule = rule_like(definition, element, element, element, **attrs)
    if isinstance(element, FloatType):
        return rule, element.format.from_float(identity)
    is_limit = abs(identity) == inf
    return rule, scalar_range(element)[identity > 0] if is_limit else wrapped(
        int(identity), element
    )
