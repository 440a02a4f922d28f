"""What each math op computes in one lane."""

from __future__ import annotations

from pyopt.dialects import math
from pyopt.dialects.common.lanewise import as_bit, computes
from pyopt.dialects.common.semantics import elementary, floats, integers

for name, unary in math.FLOAT_UNARY.items():
    computes(unary, elementary.UNARY[name])
for name, binary in math.FLOAT_BINARY.items():
    computes(binary, elementary.BINARY[name])

computes(math.FMA, floats.fma)
computes(math.CLAMPF, floats.clamp)
computes(math.SINCOS, elementary.UNARY["sin"], elementary.UNARY["cos"])
computes(math.FPOWI, elementary.integer_power)

computes(math.ISFINITE, as_bit(lambda a, format: format.is_finite(a)))
computes(math.ISINF, as_bit(lambda a, format: format.is_infinite(a)))
computes(math.ISNAN, as_bit(lambda a, format: format.is_nan(a)))
computes(math.ISNORMAL, as_bit(floats.is_normal))

computes(math.ABSI, integers.absolute)
computes(math.CTLZ, integers.count_leading_zeros)
computes(math.CTTZ, integers.count_trailing_zeros)
computes(math.CTPOP, integers.count_ones)
computes(math.IPOWI, integers.power)
