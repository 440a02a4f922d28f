"""The bodies that named ops leave unwritten, built from a formula and the element types.

linalg.matmul on i8, i8 and i32:    out + extsi(a) * extsi(b)
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Final, NamedTuple

from pyopt.dialects.linalg.structured import INDEX, YIELD, scalar_type
from pyopt.ir import dialects, types
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.enums import Enum
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import F64, I1, I32, ComplexType, FloatType, IntegerType, Type

UNARY: Final = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"


class _Variants(NamedTuple):
    """The op for each kind of operand, or "" if there is none."""

    floats: str
    integers: str
    bools: str
    complexes: str = ""


BINARY: Final = {
    "add": _Variants("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": _Variants("arith.subf", "arith.subi", "", "complex.sub"),
    "mul": _Variants("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": _Variants("arith.divf", "arith.divsi", "", "complex.div"),
    "div_unsigned": _Variants("", "arith.divui", ""),
    "max_signed": _Variants("arith.maximumf", "arith.maxsi", "arith.maxsi"),
    "min_signed": _Variants("arith.minimumf", "arith.minsi", "arith.minsi"),
    "max_unsigned": _Variants("", "arith.maxui", ""),
    "min_unsigned": _Variants("", "arith.minui", ""),
    "powf": _Variants("math.powf", "", ""),
}


def enum(name: str, cpp_name: str, cases: str) -> Enum:
    numbers = ", ".join(map(str, range(len(cases.split()))))
    summary = f"allowed 32-bit signless integer cases: {numbers}"
    return Enum(f"linalg.{name}", summary, cases, cpp_name=f"::mlir::linalg::{cpp_name}")


TYPE_FN: Final = enum("type_fn", "TypeFn", "cast_signed cast_unsigned")
UNARY_FN: Final = enum("unary_fn", "UnaryFn", UNARY)
BINARY_FN: Final = enum("binary_fn", "BinaryFn", " ".join(BINARY))
TERNARY_FN: Final = enum("ternary_fn", "TernaryFn", "select")


class Scalars:
    """Appends scalar arithmetic to a body, choosing each op by its operands' types."""

    def __init__(self, block: Block, loc: Location, is_unsigned: bool) -> None:
        self.block = block
        self.loc = loc
        self.is_unsigned = is_unsigned

    def emit(self, name: str, type: Type, *operands: Value, **attrs: Attribute) -> Value:
        self.block.insert(dialects.known_op(name).create(self.loc, operands, [type], attrs))
        return self.block.terminator.result

    def constant(self, attr: IntegerAttr | FloatAttr) -> Value:
        return self.emit("arith.constant", attr.type, value=attr)

    def index(self, loop: int) -> Value:
        return self.emit(INDEX.name, types.INDEX, dim=IntegerAttr.get(loop))

    def cast(self, value: Value, to: Type) -> Value:
        """Where no op converts it, `value` stays as it is, and the verifier objects."""
        name = _conversion(value.type, to, "u" if self.is_unsigned else "s")
        return self.emit(f"arith.{name}", to, value) if name else value

    def unary(self, function: str, x: Value) -> Value:
        if not isinstance(x.type, FloatType):
            raise error(self.loc, "unsupported non numeric type")
        if function == "reciprocal":
            return self.binary("div", self.constant(FloatAttr.get(1.0, x.type)), x)
        if function == "square":
            return self.binary("mul", x, x)
        name = {"abs": "math.absf", "negf": "arith.negf"}.get(function, f"math.{function}")
        return self.emit(name, x.type, x)

    def binary(self, function: str, a: Value, b: Value) -> Value:
        kind, variants = type(a.type), BINARY[function]
        names: dict[type[Type], str] = {
            FloatType: variants.floats,
            IntegerType: variants.bools if a.type is b.type is I1 else variants.integers,
            ComplexType: variants.complexes,
        }
        if kind is not type(b.type) or kind not in names:
            raise error(
                self.loc,
                "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, "
                f"or allInteger, got '{a.type}' and '{b.type}'",
            )
        if not names[kind]:
            raise error(self.loc, f"unsupported operation: {_refusal(function, a.type)}")
        return self.emit(names[kind], a.type, a, b)


def _refusal(function: str, type: Type) -> str:
    """In mlir-opt's words."""
    if function.endswith("_unsigned"):
        return f"unsigned {function.removesuffix('_unsigned')} not on uint"
    return f"{function} with {'bools' if type is I1 else type}"


def _conversion(source: Type, target: Type, sign: str) -> str:
    """The arith op's name, or "" if there is none. `sign` is "s" or "u"."""
    if isinstance(target, IntegerType):
        if isinstance(source, FloatType):
            return f"fpto{sign}i"
        if source is types.INDEX:
            return "index_cast"
        if isinstance(source, IntegerType) and source.width != target.width:
            return f"ext{sign}i" if source.width < target.width else "trunci"
    elif isinstance(target, FloatType):
        if isinstance(source, IntegerType):
            return f"{sign}itofp"
        if isinstance(source, FloatType) and source.width != target.width:
            return "extf" if source.width < target.width else "truncf"
    return ""


class Formula(NamedTuple):
    """`compute(scalars, *inputs, out)` gives the output's new element."""

    arity: int
    compute: Callable[..., Value]


def build_body(
    formula: Formula, operands: Sequence[Value], attrs: Mapping[str, Attribute], loc: Location
) -> Region:
    block = Block([scalar_type(operand) for operand in operands], loc)
    scalars = Scalars(block, loc, attrs.get("cast") is TYPE_FN.get("cast_unsigned"))
    block.insert(YIELD.create(loc, [formula.compute(scalars, *block.args)]))
    return Region(block)


def elementwise(function: str) -> Formula:
    if function == "select":
        return Formula(3, lambda s, cond, a, b, out: s.emit("arith.select", a.type, cond, a, b))
    if function in BINARY:
        return Formula(2, lambda s, a, b, out: s.binary(function, a, b))
    return Formula(1, lambda s, x, out: s.unary(function, x))


def pooling(function: str) -> Formula:
    """out = function(out, x), whatever the window holds"""

    def compute(s: Scalars, x: Value, window: Value, out: Value) -> Value:
        s.is_unsigned = function.endswith("_unsigned")
        return s.binary(function, out, s.cast(x, out.type))

    return Formula(2, compute)


def _multiply_add(s: Scalars, a: Value, b: Value, out: Value) -> Value:
    """out + a * b"""
    return s.binary("add", out, s.binary("mul", s.cast(a, out.type), s.cast(b, out.type)))


def is_multiply_add(body: Block) -> bool:
    """Whether `body` yields `out + a * b`, in any order and with any conversions in between."""
    a, b, out = body.args
    total = _unconverted(body.terminator.operands[0]).op if body.terminator.operands else None
    terms = [_unconverted(value) for value in total.operands] if total else []
    if total is None or len(terms) != 2 or out not in terms:
        return False
    product = terms[1 - terms.index(out)].op
    if product is None or (total.name, product.name) not in zip(BINARY["add"], BINARY["mul"]):
        return False
    return {_unconverted(value) for value in product.operands} == {a, b}


def _unconverted(value: Value) -> Value:
    seen: set[Value] = set()  # dominance has not been checked yet
    while value.op is not None and len(value.op.operands) == 1 and value not in seen:
        seen.add(value)
        value = value.op.operands[0]
    return value


def _quantized(s: Scalars, a: Value, b: Value, a_zero: Value, b_zero: Value, out: Value) -> Value:
    """out + (a - a_zero) * (b - b_zero)"""
    a = s.binary("sub", s.cast(a, out.type), s.cast(a_zero, out.type))
    b = s.binary("sub", s.cast(b, out.type), s.cast(b_zero, out.type))
    return _multiply_add(s, a, b, out)


def _random(s: Scalars, low: Value, high: Value, seed: Value, out: Value) -> Value:
    """A linear congruential generator, fed the seed and both subscripts, scaled to the range."""

    def number(value: int, type: Type) -> Value:
        return s.cast(s.constant(IntegerAttr.get(value)), type)

    def mix(a: Value, b: Value) -> Value:
        product = s.binary("mul", s.binary("add", a, b), number(1103515245, I32))
        return s.binary("add", product, number(12345, I32))

    offset = number(2**31 - 1, F64)
    column, row = s.cast(s.index(1), I32), s.cast(s.index(0), I32)
    drawn = s.binary("add", offset, s.cast(mix(column, mix(row, seed)), F64))
    scale = s.binary("mul", s.binary("sub", high, low), s.constant(FloatAttr.get(2.3283064e-10)))
    return s.cast(s.binary("add", s.binary("mul", drawn, scale), low), out.type)


FORWARD: Final = Formula(1, lambda s, x, out: x)
CONVERT: Final = Formula(1, lambda s, x, out: s.cast(x, out.type))
MULTIPLY_ADD: Final = Formula(2, _multiply_add)
QUANTIZED_MULTIPLY_ADD: Final = Formula(4, _quantized)
RANDOM: Final = Formula(3, _random)
