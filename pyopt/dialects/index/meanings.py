"""What each index op computes."""

from __future__ import annotations

from pyopt.dialects import index
from pyopt.dialects.common.lanewise import MEANING, LaneFunction, computes, converts
from pyopt.dialects.common.semantics import integers
from pyopt.ir.definition import OpDef
from pyopt.ir.types import INDEX

BINARY: dict[OpDef[index.BinaryOp], integers.Binary] = {
    index.ADD: integers.add,
    index.SUB: integers.sub,
    index.MUL: integers.mul,
    index.DIVS: integers.div_signed,
    index.DIVU: integers.div_unsigned,
    index.CEILDIVS: integers.ceil_div_signed,
    index.CEILDIVU: integers.ceil_div_unsigned,
    index.FLOORDIVS: integers.floor_div_signed,
    index.REMS: integers.rem_signed,
    index.REMU: integers.rem_unsigned,
    index.MAXS: integers.max_signed,
    index.MAXU: integers.max_unsigned,
    index.MINS: integers.min_signed,
    index.MINU: integers.min_unsigned,
    index.SHL: integers.shift_left,
    index.SHRS: integers.shift_right_signed,
    index.SHRU: integers.shift_right_unsigned,
    index.AND: integers.bit_and,
    index.OR: integers.bit_or,
    index.XOR: integers.bit_xor,
}
CASTS = {index.CASTS: integers.cast_signed, index.CASTU: integers.cast_unsigned}

for binary, function in BINARY.items():
    computes(binary, function)
for cast, function in CASTS.items():
    converts(cast, function)


@MEANING.register(index.CMP)
def _cmp(op: index.CmpOp) -> list[LaneFunction]:
    compare = integers.COMPARISONS[op.pred.keyword]
    return [lambda a, b: -compare(a, b, INDEX.width)]


@MEANING.register(index.SIZEOF)
def _sizeof(op: index.SizeOfOp) -> list[LaneFunction]:
    return [lambda: INDEX.width]
