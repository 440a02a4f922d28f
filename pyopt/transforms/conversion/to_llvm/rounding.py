"""Narrows a float in a given rounding mode.

MLIR calls LLVM's constrained `fptrunc`, for which the mode is only a promise about the processor's
state, so that it rounds to nearest. Here the nearest float moves to its neighbour where needed:

%r = arith.truncf %x toward_zero    ->    %near = llvm.fptrunc %x
                                          %r = the bits of %near, less 1 if |%near| > |%x|
"""

from __future__ import annotations

from pyopt.dialects import llvm
from pyopt.ir.core import Value
from pyopt.ir.types import IntegerType, Type, bit_width, with_element
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder, compare, select


def truncate(b: Builder, x: Value, type: Type, mode: str) -> Value:
    """`mode` is one of arith's, other than the default."""
    bits_type = with_element(type, IntegerType.get(bit_width(type)))

    def magnitude(bits: Value) -> Value:
        wide = b.value(llvm.FPEXT, b.value(llvm.BITCAST, bits, result=type), result=x.type)
        return build.intrinsic(b, "fabs", wide)

    size, one = build.intrinsic(b, "fabs", x), build.constant(b, 1, bits_type)
    near = b.value(llvm.BITCAST, b.value(llvm.FPTRUNC, x, result=type), result=bits_type)
    # Adding 1 to a float's bits increases its magnitude, whatever its sign.
    inner = select(b, compare(b, "ogt", magnitude(near), size), b.value(llvm.SUB, near, one), near)
    if mode == "toward_zero":
        return b.value(llvm.BITCAST, inner, result=type)
    outer, excess = b.value(llvm.ADD, inner, one), b.value(llvm.FSUB, size, magnitude(inner))
    zero = build.constant(b, 0, x.type)
    if mode == "to_nearest_away":
        is_tie = compare(b, "oeq", excess, b.value(llvm.FSUB, magnitude(outer), size))
        return b.value(llvm.BITCAST, select(b, is_tie, outer, near), result=type)
    is_outward = compare(b, "ogt" if mode == "upward" else "olt", x, zero)
    moves = b.value(llvm.AND, is_outward, compare(b, "ogt", excess, zero))
    return b.value(llvm.BITCAST, select(b, moves, outer, inner), result=type)
