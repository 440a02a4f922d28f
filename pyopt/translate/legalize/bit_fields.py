"""Bit fields and reversals in shifts and masks. A kernel may use SPIR-V's own instructions for
them only with an extension, and LLVM has none for bit fields.

    bitfield_extract_unsigned(x, 4, 3)   ->   (x << 25) >> 29
"""

from collections.abc import Callable
from functools import partial

from pyopt.ir.core import Value
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Instruction, number, replace
from pyopt.translate.llvm.types import is_integer, lanes, scalar, width


def reverse(unit: int, b: Builder, x: Value) -> Value:
    """The order of the groups of `unit` bits."""
    result: Value = number(x.type, 0)
    for shift in range(0, width(x.type), unit):
        piece = b.binary("and", b.binary("lshr", x, shift), (1 << unit) - 1)
        result = b.binary("or", result, b.binary("shl", piece, width(x.type) - unit - shift))
    return result


def _in_each_lane(b: Builder, amount: Value, model: Value) -> Value:
    amount = b.resize(amount, scalar(model.type))
    return b.vector([amount] * lanes(model.type)) if lanes(model.type) else amount


def _complement(b: Builder, amount: Value) -> Value:
    return b.binary("sub", number(amount.type, width(amount.type)), amount)


def extract(shift: str, b: Builder, base: Value, offset: Value, count: Value) -> Value:
    """`shift` is `ashr` for a signed field. One of no bits would be shifted by the whole width."""
    offset, count = _in_each_lane(b, offset, base), _in_each_lane(b, count, base)
    at_top = b.binary("shl", base, _complement(b, b.binary("add", offset, count)))
    return b.select(b.icmp("ne", count, 0), b.binary(shift, at_top, _complement(b, count)), 0)


def insert(b: Builder, base: Value, field: Value, offset: Value, count: Value) -> Value:
    offset, count = _in_each_lane(b, offset, base), _in_each_lane(b, count, base)
    mask = b.binary("shl", b.binary("lshr", number(base.type, -1), _complement(b, count)), offset)
    flips = b.binary("and", b.binary("xor", base, b.binary("shl", field, offset)), mask)
    return b.select(b.icmp("ne", count, 0), b.binary("xor", base, flips), base)


# For each builtin of OpenCL C: how many operands have the result's type, how many are scalar
# amounts after those, and its expansion.
BUILTIN_EXPANSIONS: dict[str, tuple[int, int, Callable[..., Value]]] = {
    "bit_reverse": (1, 0, partial(reverse, 1)),
    "bitfield_extract_signed": (1, 2, partial(extract, "ashr")),
    "bitfield_extract_unsigned": (1, 2, partial(extract, "lshr")),
    "bitfield_insert": (2, 2, insert),
}


def expand(name: str, b: Builder, operands: list[Value]) -> Value | None:
    """None if the operands do not fit the builtin."""
    values, amounts, expansion = BUILTIN_EXPANSIONS[name]
    types = [operand.type for operand in operands]
    if len(types) != values + amounts or not all(map(is_integer, types)):
        return None
    if len(set(types[:values])) > 1 or any(map(lanes, types[values:])):
        return None
    return expansion(b, *operands)


def expand_builtin(name: str, op: Instruction) -> None:
    result = expand(name, Builder.at(op), op.operands)
    if result is None or [result.type] != op.result_types:
        raise op.error(f"has the wrong signature for '{name}'")
    replace(op, result)
