import pyopt
from pyopt.dialects import arith


@pyopt.register_pattern("divide-by-shift", arith.DIVSI)
def divide_by_shift(op, rewriter):
    """x / 2^k -> (x < 0 ? x + 2^k - 1 : x) >> k"""
    divisor = pyopt.constant_int(op.rhs)
    if divisor is None or divisor < 2 or divisor.bit_count() != 1:
        raise pyopt.NotApplicable("the divisor is not a constant power of two")
    x, type = op.lhs, op.lhs.type
    is_negative = rewriter.value(arith.CMPI, x, rewriter.constant(0, type), predicate="slt")
    biased = rewriter.value(arith.ADDI, x, rewriter.constant(divisor - 1, type))
    dividend = rewriter.value(arith.SELECT, is_negative, biased, x)
    return rewriter.value(arith.SHRSI, dividend, rewriter.constant(divisor.bit_length() - 1, type))
