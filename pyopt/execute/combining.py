"""The ways of combining two scalars that reductions, contractions and atomics name."""

from __future__ import annotations

from math import inf, nan
from typing import Final

from pyopt.dialects.semantics import floats, integers
from pyopt.execute.rules import Rule, float_rule, integer_rule
from pyopt.execute.values import scalar_range, wrapped
from pyopt.ir.types import FloatType, Type

# By the keywords of `#vector.kind` and of `memref.atomic_rmw`: the function and its identity.
_FLOAT: Final = {
    ("add", "addf"): (floats.add, 0.0),
    ("mul", "mulf"): (floats.mul, 1.0),
    ("minimumf",): (floats.minimum, inf),
    ("maximumf",): (floats.maximum, -inf),
    ("minnumf",): (floats.min_number, nan),
    ("maxnumf",): (floats.max_number, nan),
}
_INTEGER: Final[dict[tuple[str, ...], tuple[integers.Binary, int | str]]] = {
    ("add", "addi"): (integers.add, 0),
    ("mul", "muli"): (integers.mul, 1),
    ("and", "andi"): (integers.bit_and, -1),
    ("or", "ori"): (integers.bit_or, 0),
    ("xor", "xori"): (integers.bit_xor, 0),
    ("minui", "minu"): (integers.min_unsigned, -1),
    ("maxui", "maxu"): (integers.max_unsigned, 0),
    ("minsi", "mins"): (integers.min_signed, "greatest"),
    ("maxsi", "maxs"): (integers.max_signed, "least"),
}


def combiner(kind: str, element: Type) -> tuple[Rule, int]:
    """The rule for a kind, and the scalar with which a reduction starts."""
    if kind == "assign":
        return Rule(_second), 0
    if isinstance(element, FloatType):
        combine, start = next(row for kinds, row in _FLOAT.items() if kind in kinds)
        return float_rule(combine, element), element.format.from_float(start)
    function, identity = next(row for kinds, row in _INTEGER.items() if kind in kinds)
    if isinstance(identity, str):
        identity = scalar_range(element)[identity == "greatest"]
    return integer_rule(function, element), wrapped(identity, element)


def _second(old: int, new: int) -> int:
    return new
