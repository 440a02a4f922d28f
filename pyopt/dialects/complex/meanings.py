"""The ops that make a complex number or take it apart. Its raw scalar is its bits in memory."""

from __future__ import annotations

from pyopt.dialects import complex
from pyopt.dialects.common.lanewise import MEANING, LaneFunction
from pyopt.ir.twos_complement import to_signed, to_unsigned
from pyopt.ir.types import IntegerType, bit_width


@MEANING.register(complex.CREATE)
def _create(op: complex.CreateOp) -> list[LaneFunction]:
    scale = 1 << bit_width(op.real.type)
    return [lambda real, imaginary: real + imaginary * scale]


@MEANING.register(complex.RE, complex.IM)
def _part(op: complex.UnaryOp) -> list[LaneFunction]:
    scale = 1 << bit_width(op.result.type)
    return [(lambda z: z % scale) if op.definition is complex.RE else (lambda z: z // scale)]


@MEANING.register(complex.BITCAST)
def _bitcast(op: complex.BitcastOp) -> list[LaneFunction]:
    type = op.result.type
    if type is op.operand.type:
        return [lambda bits: bits]
    width, read = bit_width(type), to_signed if isinstance(type, IntegerType) else to_unsigned
    return [lambda bits: read(bits, width)]
