"""The flags and predicates of arith's ops, which other dialects borrow."""

from __future__ import annotations

from pyopt.ir.enums import Enum, IntegerEnum
from pyopt.ir.types import I32

OVERFLOW = Enum(
    "arith.overflow",
    "Integer overflow arith flags",
    {"none": 0, "nsw": 1, "nuw": 2},
    ", ",
    cpp_name="::mlir::arith::IntegerOverflowFlags",
    def_name="Arith_IntegerOverflowAttr",
)
FASTMATH = Enum(
    "arith.fastmath",
    "Floating point fast math flags",
    {"none": 0, "reassoc": 1, "nnan": 2, "ninf": 4, "nsz": 8, "arcp": 16, "contract": 32}
    | {"afn": 64, "fast": 127},
    ",",
    cpp_name="::mlir::arith::FastMathFlags",
    def_name="Arith_FastMathAttr",
)
ROUNDING_MODE = IntegerEnum(
    "Floating point rounding mode",
    "to_nearest_even downward upward toward_zero to_nearest_away",
    I32,
)


def _numbered(keywords: str) -> IntegerEnum:
    numbers = ", ".join([str(number) for number, _ in enumerate(keywords.split())])
    return IntegerEnum(f"allowed 64-bit signless integer cases: {numbers}", keywords)


INT_PREDICATE = _numbered("eq ne slt sle sgt sge ult ule ugt uge")
FLOAT_PREDICATE = _numbered("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
ATOMIC_RMW_KIND = _numbered(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
)

# For each integer predicate p: `a p b` is `b SWAPPED[p] a`, and is `not (a INVERSE[p] b)`.
SWAPPED = {"eq": "eq", "ne": "ne", "slt": "sgt", "sle": "sge", "ult": "ugt", "ule": "uge"}
SWAPPED |= {second: first for first, second in SWAPPED.items()}
INVERSE = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
INVERSE |= {second: first for first, second in INVERSE.items()}
