"""Expands the intrinsics that SPIR-V lacks into plain instructions, or into those that it has.

%m = call i32 @llvm.smax.i32(i32 %a, i32 %b)   ->   %c = icmp sgt i32 %a, %b
                                                    %m = select i1 %c, i32 %a, i32 %b
"""

from collections.abc import Callable
from functools import partial, reduce

from pyopt.ir.core import Value
from pyopt.ir.types import I1, IntegerType, Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Function, Instruction, number, replace
from pyopt.translate.llvm.types import is_float, is_integer, scalar, shaped_like, width
from pyopt.translate.target import container

# Takes the builder and the call's operands.
Expand = Callable[..., Value]


def _call(name: str, b: Builder, *operands: Value) -> Value:
    """Of an intrinsic that SPIR-V has."""
    return b.call(Function(f"llvm.{name}", b.loc), operands, operands[0].type).result


# Integers


def _extreme(predicate: str) -> Expand:
    return lambda b, x, y: b.select(b.icmp(predicate, x, y), x, y)


def _absolute(b: Builder, x: Value, _poison: Value) -> Value:
    return b.select(b.icmp("slt", x, 0), b.binary("sub", number(x.type, 0), x), x)


def _funnel_shift(is_left: bool) -> Expand:
    def expand(b: Builder, high: Value, low: Value, amount: Value) -> Value:
        """The part that moves by `width - n` takes two steps, since n may be 0."""
        bits = width(high.type)
        near = b.binary("urem", amount, bits)
        far = b.binary("sub", number(high.type, bits - 1), near)
        if is_left:
            low, amounts = b.binary("lshr", low, 1), (near, far)
        else:
            high, amounts = b.binary("shl", high, 1), (far, near)
        return b.binary("or", b.binary("shl", high, amounts[0]), b.binary("lshr", low, amounts[1]))

    return expand


def _reverse(unit: int) -> Expand:
    def expand(b: Builder, x: Value) -> Value:
        result: Value = number(x.type, 0)
        for shift in range(0, width(x.type), unit):
            piece = b.binary("and", b.binary("lshr", x, shift), (1 << unit) - 1)
            result = b.binary("or", result, b.binary("shl", piece, width(x.type) - unit - shift))
        return result

    return expand


def _count_bits(name: str, b: Builder, x: Value, _poison: Value | None = None) -> Value:
    """In the container, whose spare bits must not count."""
    wide = b.resize(x, container(x.type))
    spare = width(wide.type) - width(x.type)
    if spare and name == "cttz":
        wide = b.binary("or", wide, 1 << width(x.type))
    count = _call(name, b, wide)
    if spare and name == "ctlz":
        count = b.binary("sub", count, spare)
    return b.resize(count, x.type)


def _signed_product_wrapped(b: Builder, x: Value, y: Value, product: Value) -> Value:
    """product / x != y, but for the x by which a division may be undefined."""
    is_zero, negates = b.icmp("eq", x, 0), b.icmp("eq", x, -1)
    divisor = b.select(b.binary("or", is_zero, negates), number(x.type, 1), x)
    differs = b.icmp("ne", b.binary("sdiv", product, divisor), y)
    is_lowest = b.icmp("eq", y, 1 << width(y.type) - 1)
    return b.select(negates, is_lowest, b.select(is_zero, number(differs.type, 0), differs))


def _overflowing(b: Builder, kind: str, x: Value, y: Value) -> tuple[Value, Value]:
    """The wrapped result of `uadd`, `ssub` and so on, and whether it wrapped."""
    result = b.binary(kind[1:], x, y)
    if kind == "uadd":
        return result, b.icmp("ult", result, x)
    if kind == "usub":
        return result, b.icmp("ult", x, y)
    if kind == "umul":
        divisor = b.select(b.icmp("ne", x, 0), x, 1)
        return result, b.icmp("ugt", y, b.binary("udiv", number(x.type, -1), divisor))
    if kind == "smul":
        return result, _signed_product_wrapped(b, x, y, result)
    moved_down = b.icmp("slt", result, x)
    return result, b.binary("xor", moved_down, b.icmp("slt" if kind == "sadd" else "sgt", y, 0))


def _with_overflow(kind: str) -> Expand:
    return lambda b, x, y: b.pair(*_overflowing(b, kind, x, y))


def _saturating(kind: str) -> Expand:
    def expand(b: Builder, x: Value, y: Value) -> Value:
        result, wrapped = _overflowing(b, kind, x, y)
        limit: Value = number(x.type, -1 if kind == "uadd" else 0)
        if kind[0] == "s":  # a wrapped result has the wrong sign
            sign = width(x.type) - 1
            limit = b.binary("xor", b.binary("ashr", result, sign), 1 << sign)
        return b.select(wrapped, limit, result)

    return expand


# Floats


def _ieee_extreme(predicate: str, of_zeros: str) -> Expand:
    def expand(b: Builder, x: Value, y: Value) -> Value:
        """Unlike `minnum` and `maxnum`, it keeps a NaN, and puts -0 below +0."""
        bits = shaped_like(x.type, IntegerType.get(width(x.type)))
        tie = b.bitcast(b.binary(of_zeros, b.bitcast(x, bits), b.bitcast(y, bits)), x.type)
        result = b.select(b.compare("fcmp", predicate, x, y), x, y)
        result = b.select(b.compare("fcmp", "oeq", x, y), tie, result)
        return b.select(b.compare("fcmp", "uno", x, y), b.binary("fadd", x, y), result)

    return expand


# Vectors


def _reduction(combine: Expand) -> Expand:
    return lambda b, vector: reduce(partial(combine, b), b.elements(vector))


def _operation(name: str) -> Expand:
    return lambda b, x, y: b.binary(name, x, y)


def _ordered_reduction(name: str) -> Expand:
    return lambda b, start, vector: reduce(partial(b.binary, name), b.elements(vector), start)


_EXTREMES = {"smax": "sgt", "smin": "slt", "umax": "ugt", "umin": "ult"}
_SUMS = ["uadd", "usub", "sadd", "ssub"]

# For each intrinsic: its operands, and its expansion. An operand is of an integer type I or a float
# type F, which may be a vector; of that type's element, e; or a flag, b.
EXPANSIONS: dict[str, tuple[str, Expand]] = {
    **{name: ("II", _extreme(predicate)) for name, predicate in _EXTREMES.items()},
    **{f"{kind}.sat": ("II", _saturating(kind)) for kind in _SUMS},
    **{f"{kind}.with.overflow": ("II", _with_overflow(kind)) for kind in [*_SUMS, "umul", "smul"]},
    "abs": ("Ib", _absolute),
    "fshl": ("III", _funnel_shift(is_left=True)),
    "fshr": ("III", _funnel_shift(is_left=False)),
    "bswap": ("I", _reverse(8)),
    "bitreverse": ("I", _reverse(1)),
    "ctpop": ("I", partial(_count_bits, "ctpop")),
    "ctlz": ("Ib", partial(_count_bits, "ctlz")),
    "cttz": ("Ib", partial(_count_bits, "cttz")),
    "expect": ("II", lambda b, value, _likely: value),
    "is.constant": ("I", lambda b, _value: number(I1, False)),
    "minimum": ("FF", _ieee_extreme("olt", "or")),
    "maximum": ("FF", _ieee_extreme("ogt", "and")),
    **{f"vector.reduce.{n}": ("I", _reduction(_extreme(p))) for n, p in _EXTREMES.items()},
    **{
        f"vector.reduce.{n}": ("I", _reduction(_operation(n))) for n in "add mul and or xor".split()
    },
    **{f"vector.reduce.{n}": ("eF", _ordered_reduction(n)) for n in ("fadd", "fmul")},
    "vector.reduce.fmin": ("F", _reduction(partial(_call, "minnum"))),
    "vector.reduce.fmax": ("F", _reduction(partial(_call, "maxnum"))),
}


def expand_intrinsic(op: Instruction) -> None:
    signature, expand = EXPANSIONS[op.callee.intrinsic]
    if _fits(signature, op.operand_types):
        result = expand(Builder.at(op), *op.operands)
        if [result.type] == op.result_types:
            replace(op, result)
            return
    raise op.error(f"has the wrong signature for '{op.callee.name}'")


def _fits(signature: str, operands: list[Type]) -> bool:
    if len(operands) != len(signature):
        return False
    letter, is_of_kind = ("I", is_integer) if "I" in signature else ("F", is_float)
    type = operands[signature.index(letter)]
    meanings = {letter: type, "e": scalar(type), "b": I1}
    return is_of_kind(type) and operands == [meanings[each] for each in signature]
