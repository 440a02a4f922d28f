"""The ways to combine two values that `memref.atomic_rmw` and `affine.parallel` can name."""

from __future__ import annotations

from typing import Final

from pyopt.ir.enums import IntegerEnum

ATOMIC_RMW_KIND: Final = IntegerEnum(
    "allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
    "addf addi andi assign maximumf maxnumf maxs maxu "
    "minimumf minnumf mins minu mulf muli ori xori",
)
