import pyopt
from pyopt.dialects import arith


@pyopt.register_pattern("divide-by-shift", arith.DIVSI)
def divide_by_shift(op, rewriter):
    """x / 2^k -> x >> k"""
    divisor = pyopt.constant_int(op.rhs)
    if divisor is None or divisor < 2 or divisor.bit_count() != 1:
        raise pyopt.NotApplicable("the divisor is not a constant power of two")
    shift = rewriter.constant(divisor.bit_length() - 1, op.lhs.type)
    return rewriter.value(arith.SHRSI, op.lhs, shift)
