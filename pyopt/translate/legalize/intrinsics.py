"""Expands the intrinsics that SPIR-V lacks into plain instructions, or into those that it has.

%m = call i32 @llvm.smax.i32(i32 %a, i32 %b)   ->   %c = icmp sgt i32 %a, %b
                                                    %m = select i1 %c, i32 %a, i32 %b
"""

from collections.abc import Callable
from functools import partial, reduce

from pyopt.ir.core import Value
from pyopt.ir.types import I1, Type
from pyopt.translate.legalize.bit_fields import reverse
from pyopt.translate.legalize.floats import (
    Expand,
    call_intrinsic,
    ieee_extreme,
    is_in_class,
    number_extreme,
    rounded_to_integer,
    saturated_to_integer,
)
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Instruction, Scalar, number, replace
from pyopt.translate.llvm.types import (
    PointerType,
    is_float,
    is_integer,
    lanes,
    scalar,
    width,
)
from pyopt.translate.target import container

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


def _three_way(sign: str) -> Expand:
    def expand(b: Builder, type: Type, x: Value, y: Value) -> Value:
        is_greater = b.resize(b.icmp(f"{sign}gt", x, y), type)
        return b.select(b.icmp(f"{sign}lt", x, y), number(type, -1), is_greater)

    return expand


def _saturating_shift(undo: str) -> Expand:
    def expand(b: Builder, x: Value, amount: Value) -> Value:
        shifted, limit = b.binary("shl", x, amount), number(x.type, -1)
        sign = width(x.type) - 1
        highest = (
            b.binary("xor", b.binary("ashr", x, sign), (1 << sign) - 1) if undo == "ashr" else limit
        )
        return b.select(b.icmp("eq", b.binary(undo, shifted, amount), x), shifted, highest)

    return expand


def _count_bits(name: str, b: Builder, x: Value, _poison: Value | None = None) -> Value:
    """In the container, whose spare bits must not count."""
    wide = b.resize(x, container(x.type))
    spare = width(wide.type) - width(x.type)
    if spare and name == "cttz":
        wide = b.binary("or", wide, 1 << width(x.type))
    count = call_intrinsic(name, b, wide)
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


# Pointers


def _mask_pointer(b: Builder, pointer: Value, mask: Value) -> Value:
    address = b.binary("and", b.value("ptrtoint", mask.type, pointer), mask)
    return b.value("inttoptr", pointer.type, address)


# Vectors


def _reduction(combine: Expand) -> Expand:
    return lambda b, vector: reduce(partial(combine, b), b.elements(vector))


def _operation(name: str) -> Expand:
    return lambda b, x, y: b.binary(name, x, y)


def _ordered_reduction(name: str) -> Expand:
    return lambda b, start, vector: reduce(partial(b.binary, name), b.elements(vector), start)


_EXTREMES = {"smax": "sgt", "smin": "slt", "umax": "ugt", "umin": "ult"}
_MINIMUM, _MAXIMUM = ieee_extreme("olt", "or"), ieee_extreme("ogt", "and")
_SUMS = ["uadd", "usub", "sadd", "ssub"]

# For each intrinsic: its operands, and its expansion. An operand is of an integer type I or a float
# type F, which may be a vector; of that type's element, e; a flag, b; a constant, c; or a pointer,
# p. A leading R says that the result is an integer of its own type, which the expansion gets first.
EXPANSIONS: dict[str, tuple[str, Expand]] = {
    **{name: ("II", _extreme(predicate)) for name, predicate in _EXTREMES.items()},
    **{f"{kind}.sat": ("II", _saturating(kind)) for kind in _SUMS},
    **{f"{kind}.with.overflow": ("II", _with_overflow(kind)) for kind in [*_SUMS, "umul", "smul"]},
    **{f"{sign}cmp": ("RII", _three_way(sign)) for sign in "su"},
    "sshl.sat": ("II", _saturating_shift("ashr")),
    "ushl.sat": ("II", _saturating_shift("lshr")),
    "abs": ("Ib", _absolute),
    "fshl": ("III", _funnel_shift(is_left=True)),
    "fshr": ("III", _funnel_shift(is_left=False)),
    "bswap": ("I", partial(reverse, 8)),
    "bitreverse": ("I", partial(reverse, 1)),
    "ctpop": ("I", partial(_count_bits, "ctpop")),
    "ctlz": ("Ib", partial(_count_bits, "ctlz")),
    "cttz": ("Ib", partial(_count_bits, "cttz")),
    "expect": ("II", lambda b, value, _likely: value),
    "is.constant": ("I", lambda b, _value: number(I1, False)),
    "minimum": ("FF", _MINIMUM),
    "maximum": ("FF", _MAXIMUM),
    "minimumnum": ("FF", partial(number_extreme, _MINIMUM)),
    "maximumnum": ("FF", partial(number_extreme, _MAXIMUM)),
    "canonicalize": ("F", lambda b, x: call_intrinsic("minnum", b, x, x)),
    "is.fpclass": ("Fc", is_in_class),
    **{
        prefix + rounding: ("RF", partial(rounded_to_integer, rounding))
        for prefix in ("l", "ll")
        for rounding in ("round", "rint")
    },
    **{f"{n}.sat": ("RF", partial(saturated_to_integer, n)) for n in ("fptosi", "fptoui")},
    "ptrmask": ("pI", _mask_pointer),
    "vector.reduce.fminimum": ("F", _reduction(_MINIMUM)),
    "vector.reduce.fmaximum": ("F", _reduction(_MAXIMUM)),
    **{f"vector.reduce.{n}": ("I", _reduction(_extreme(p))) for n, p in _EXTREMES.items()},
    **{
        f"vector.reduce.{n}": ("I", _reduction(_operation(n))) for n in "add mul and or xor".split()
    },
    **{f"vector.reduce.{n}": ("eF", _ordered_reduction(n)) for n in ("fadd", "fmul")},
    "vector.reduce.fmin": ("F", _reduction(partial(call_intrinsic, "minnum"))),
    "vector.reduce.fmax": ("F", _reduction(partial(call_intrinsic, "maxnum"))),
}


def expand_intrinsic(op: Instruction) -> None:
    signature, expand = EXPANSIONS[op.callee.intrinsic]
    own_type = op.result_types if signature.startswith("R") else []
    if op.results and _fits(signature.removeprefix("R"), op.operands, own_type):
        result = expand(Builder.at(op), *own_type, *op.operands)
        if result.type is op.result.type:
            replace(op, result)
            return
    raise op.error(f"has the wrong signature for '{op.callee.name}'")


def _fits(signature: str, operands: list[Value], results: list[Type]) -> bool:
    if len(operands) != len(signature):
        return False
    letter, is_of_kind = ("I", is_integer) if "I" in signature else ("F", is_float)
    type = operands[signature.index(letter)].type
    tests: dict[str, Callable[[Value], bool]] = {
        letter: lambda value: value.type is type and is_of_kind(type),
        "e": lambda value: value.type is scalar(type),
        "b": lambda value: value.type is I1,
        "c": lambda value: isinstance(value, Scalar),
        "p": lambda value: isinstance(value.type, PointerType),
    }
    has_shape = all(is_integer(result) and lanes(result) == lanes(type) for result in results)
    return has_shape and all(tests[each](value) for each, value in zip(signature, operands))
