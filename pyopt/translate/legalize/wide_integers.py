"""Computes with integers of 65 to 128 bits as pairs: a low i64, and a high half for the rest.

LLVM makes them for the closed form of a sum over a 64-bit counter, which is straight-line code:

    %a = zext i64 %n to i65
    %p = mul i65 %a, %b
    %h = lshr i65 %p, 1
    %s = trunc i65 %h to i64
"""

from collections.abc import Callable

from pyopt.ir.core import Value
from pyopt.ir.dominance import reverse_post_order
from pyopt.ir.types import I64, IntegerType, Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Function, Instruction, Scalar, instructions

Pair = tuple[Value, Value]


def is_wide(type: Type) -> bool:
    return isinstance(type, IntegerType) and 64 < type.width <= 128


def _high_type(type: Type) -> IntegerType:
    assert isinstance(type, IntegerType)
    return IntegerType.get(type.width - 64)


def _bitwise(name: str) -> Callable[[Builder, Pair, Pair], Pair]:
    return lambda b, x, y: (b.binary(name, x[0], y[0]), b.binary(name, x[1], y[1]))


def _carrying(name: str) -> Callable[[Builder, Pair, Pair], Pair]:
    def compute(b: Builder, x: Pair, y: Pair) -> Pair:
        low, high = _bitwise(name)(b, x, y)
        carry = b.icmp("ult" if name == "add" else "ugt", low, x[0])
        return low, b.binary(name, high, b.resize(carry, high.type))

    return compute


def _upper_product(b: Builder, x: Value, y: Value) -> Value:
    """The upper 64 bits of x * y, from the products of their 32-bit halves."""

    def halves(value: Value) -> Pair:
        return b.binary("and", value, (1 << 32) - 1), b.binary("lshr", value, 32)

    def product_plus(left: Value, right: Value, addend: Value | int) -> Value:
        return b.binary("add", b.binary("mul", left, right), addend)

    (x0, x1), (y0, y1) = halves(x), halves(y)
    middle, carry = halves(product_plus(x1, y0, halves(b.binary("mul", x0, y0))[1]))
    return b.binary("add", product_plus(x1, y1, carry), halves(product_plus(x0, y1, middle))[1])


def _multiply(b: Builder, x: Pair, y: Pair) -> Pair:
    high = b.resize(_upper_product(b, x[0], y[0]), x[1].type)
    for low, other in ((x[0], y[1]), (y[0], x[1])):
        high = b.binary("add", high, b.binary("mul", b.resize(low, other.type), other))
    return b.binary("mul", x[0], y[0]), high


def _shift(b: Builder, name: str, x: Pair, amount: int) -> Pair:
    def moved(value: Value, left: int) -> Value:
        if abs(left) >= 64:
            return Scalar(I64, 0)
        return b.binary("shl" if left > 0 else "lshr", value, abs(left))

    left = amount if name == "shl" else -amount
    low, high = x[0], b.resize(x[1], I64)
    return (
        b.binary("or", moved(low, left), moved(high, left + 64)),
        b.resize(b.binary("or", moved(low, left - 64), moved(high, left)), x[1].type),
    )


_ARITHMETIC = {
    **{name: _bitwise(name) for name in ("and", "or", "xor")},
    **{name: _carrying(name) for name in ("add", "sub")},
    "mul": _multiply,
}


def split_wide_integers(function: Function) -> None:
    """What it does not know stays as it is, for the writer to refuse."""
    pairs: dict[Value, Pair] = {}
    for block in reverse_post_order(function.body):
        for op in instructions(block):
            if op.name == "trunc" and op.operands[0] in pairs and not is_wide(op.result.type):
                low, _ = pairs[op.operands[0]]
                op.result.replace_uses(Builder.at(op).resize(low, op.result.type))
                op.erase()
            elif op.results and is_wide(op.results[0].type) and (pair := _split(op, pairs)):
                pairs[op.result] = pair
    for value in reversed(pairs):
        if value.op is not None and not value.users:
            value.op.erase()


def _split(op: Instruction, pairs: dict[Value, Pair]) -> Pair | None:
    b, name, high_type = Builder.at(op), op.name, _high_type(op.result.type)
    for value in op.operands:
        if isinstance(value, Scalar) and is_wide(value.type):
            pairs[value] = Scalar(I64, value.bits), Scalar(_high_type(value.type), value.bits >> 64)
    if name in ("zext", "sext") and not is_wide(op.operands[0].type):
        low = b.resize(op.operands[0], I64, name)
        fill = b.binary("ashr", low, 63) if name == "sext" else Scalar(I64, 0)
        return low, b.resize(fill, high_type)
    if not all(value in pairs for value in op.operands):
        return None
    if name in ("zext", "sext", "trunc"):
        low, high = pairs[op.operands[0]]
        return low, b.resize(high, high_type, name)
    if name in _ARITHMETIC:
        return _ARITHMETIC[name](b, pairs[op.operands[0]], pairs[op.operands[1]])
    if name in ("shl", "lshr") and isinstance(op.operands[1], Scalar):
        return _shift(b, name, pairs[op.operands[0]], op.operands[1].bits)
    return None
