"""The arith and math ops that mean the same as SPIR-V's."""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import arith, math, spirv
from pyopt.dialects.spirv import casts
from pyopt.ir.definition import OpDef

# The functions of the extended sets whose names are not math's in another case.
_EXTENDED: Final[dict[str, OpDef[Any]]] = {
    "fabs": math.FLOAT_UNARY["absf"],
    "inversesqrt": math.FLOAT_UNARY["rsqrt"],
    "rint": math.FLOAT_UNARY["roundeven"],
    "pow": math.FLOAT_BINARY["powf"],
    "fma": math.FMA,
    "sabs": math.ABSI,
    "fmax": arith.MAXNUMF,
    "fmin": arith.MINNUMF,
    "smax": arith.MAXSI,
    "smin": arith.MINSI,
    "umax": arith.MAXUI,
    "umin": arith.MINUI,
    **math.FLOAT_UNARY,
    **math.FLOAT_BINARY,
}
SAME_AS: Final[dict[OpDef[Any], OpDef[Any]]] = {
    spirv.F_NEGATE: arith.NEGF,
    spirv.F_ADD: arith.ADDF,
    spirv.F_SUB: arith.SUBF,
    spirv.F_MUL: arith.MULF,
    spirv.F_DIV: arith.DIVF,
    spirv.F_REM: arith.REMF,
    spirv.BIT_COUNT: math.CTPOP,
    spirv.IS_FINITE: math.ISFINITE,
    spirv.IS_INF: math.ISINF,
    spirv.IS_NAN: math.ISNAN,
    casts.CONVERT_F_TO_S: arith.FPTOSI,
    casts.CONVERT_F_TO_U: arith.FPTOUI,
    casts.CONVERT_S_TO_F: arith.SITOFP,
    casts.CONVERT_U_TO_F: arith.UITOFP,
    casts.F_CONVERT: arith.EXTF,  # these three narrow as well
    casts.S_CONVERT: arith.EXTSI,
    casts.U_CONVERT: arith.EXTUI,
    **{
        definition: _EXTENDED[key]
        for name, definition in spirv.EXTENDED.items()
        if (key := name.partition(".")[2].lower().replace("_", "")) in _EXTENDED
    },
}
FLOAT_PREDICATES: Final = {definition: name for name, definition in spirv.FLOAT_COMPARISONS.items()}
