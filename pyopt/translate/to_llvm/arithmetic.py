"""Reads the arithmetic of SPIR-V that takes several instructions in LLVM."""

from functools import partial

from pyopt.ir.core import Value
from pyopt.ir.types import IntegerType
from pyopt.translate.llvm.module import Undefined
from pyopt.translate.llvm.types import is_float, is_integer, shaped_like, width
from pyopt.translate.to_llvm.reader import Read, Reader


def _signed_modulo(r: Reader) -> Value:
    """Its result has the sign of the divisor, and that of `srem` the sign of the dividend."""
    b, (x, y) = r.builder, r.exactly(2)
    rest = b.binary("srem", x, y)
    signs_differ = b.icmp("slt", b.binary("xor", rest, y), 0)
    is_off = b.binary("and", signs_differ, b.icmp("ne", rest, 0))
    return b.select(is_off, b.binary("add", rest, y), rest)


def _float_modulo(r: Reader) -> Value:
    b, (x, y) = r.builder, r.exactly(2)
    if not is_float(x.type):
        raise r.error("takes floats")
    rest = b.binary("frem", x, y)
    signs_differ = b.binary(
        "xor", b.compare("fcmp", "olt", rest, 0), b.compare("fcmp", "olt", y, 0)
    )
    is_off = b.binary("and", signs_differ, b.compare("fcmp", "one", rest, 0))
    return b.select(is_off, b.binary("fadd", rest, y), rest)


def _extended(name: str, extension: str, r: Reader) -> Value:
    """A struct of the low half of the exact result, and its high half, carry or borrow."""
    b, (x, y) = r.builder, r.exactly(2)
    if not is_integer(x.type) or x.type is not y.type:
        raise r.error("takes two integers of one type")
    wide = shaped_like(x.type, IntegerType.get(2 * width(x.type)))
    exact = b.binary(name, b.resize(x, wide, extension), b.resize(y, wide, extension))
    high = b.resize(b.binary("lshr", exact, width(x.type)), x.type)
    high = b.binary("and", high, 1) if name == "sub" else high
    empty = Undefined(b.sized(r.result_type()))
    return b.insert_value(b.insert_value(empty, b.resize(exact, x.type), [0]), high, [1])


READERS: dict[str, Read] = {
    "SMod": _signed_modulo,
    "FMod": _float_modulo,
    "IAddCarry": partial(_extended, "add", "zext"),
    "ISubBorrow": partial(_extended, "sub", "zext"),
    "UMulExtended": partial(_extended, "mul", "zext"),
    "SMulExtended": partial(_extended, "mul", "sext"),
}
