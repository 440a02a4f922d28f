"""Affine expressions, interned, and simplified as they are built exactly where MLIR does it.

Build them with `dim`, `symbol`, `constant` and the operators `+ - * // %` and `ceildiv`.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import Final

ADD: Final = "+"
MUL: Final = "*"
MOD: Final = "mod"
FLOORDIV: Final = "floordiv"
CEILDIV: Final = "ceildiv"

# Its magnitude is too large for a literal, so MLIR prints it in a form that it cannot read back.
_LEAST: Final = -(2**63)


class AffineExpr:
    __slots__ = ("is_symbolic", "is_constant", "is_pure", "depth", "size")

    def __init__(self, is_symbolic: bool, is_constant: bool = False) -> None:
        self.is_symbolic = is_symbolic  # holds no dimension
        self.is_constant = is_constant  # nor a symbol, but it may overflow or divide by zero
        self.is_pure = True  # multiplies and divides by constants only
        self.depth = 0
        self.size = 1  # in nodes, counting a shared one each time

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return combine(ADD, self, as_expr(other))

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -as_expr(other)

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return combine(MUL, self, as_expr(other))

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return combine(MOD, self, as_expr(other))

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return combine(FLOORDIV, self, as_expr(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return combine(CEILDIV, self, as_expr(other))

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        """Replace dimensions and symbols by position; those past the end of a list stay."""
        return self

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int]) -> int | None:
        """The exact value, or None if a divisor is zero or a modulus not positive."""
        raise NotImplementedError

    def walk(self) -> list[AffineExpr]:
        """Every subexpression, operands first."""
        return [self]

    def known_divisor(self) -> int:
        """A number that divides every value of the expression."""
        return 1

    def to_text(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        """The text, with these names in place of `d0` and `s0` where they are given."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.to_text()


class AffineConstant(AffineExpr):
    __slots__ = ("value",)

    def __init__(self, value: int) -> None:
        super().__init__(True, is_constant=True)
        self.value = value

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int]) -> int | None:
        return self.value

    def known_divisor(self) -> int:
        return abs(self.value)

    def to_text(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        return f"({_LEAST + 1} - 1)" if self.value == _LEAST else str(self.value)


class AffineDim(AffineExpr):
    __slots__ = ("position",)

    def __init__(self, position: int) -> None:
        super().__init__(False)
        self.position = position

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        return dims[self.position] if self.position < len(dims) else self

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int]) -> int | None:
        return dims[self.position]

    def to_text(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        return dims[self.position] if dims else f"d{self.position}"


class AffineSymbol(AffineExpr):
    __slots__ = ("position",)

    def __init__(self, position: int) -> None:
        super().__init__(True)
        self.position = position

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        return symbols[self.position] if self.position < len(symbols) else self

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int]) -> int | None:
        return symbols[self.position]

    def to_text(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        return symbols[self.position] if symbols else f"s{self.position}"


class AffineBinary(AffineExpr):
    __slots__ = ("kind", "lhs", "rhs")

    def __init__(self, kind: str, lhs: AffineExpr, rhs: AffineExpr) -> None:
        super().__init__(lhs.is_symbolic and rhs.is_symbolic, lhs.is_constant and rhs.is_constant)
        self.is_pure = lhs.is_pure and (
            rhs.is_pure if kind == ADD else isinstance(rhs, AffineConstant)
        )
        self.depth = max(lhs.depth, rhs.depth) + 1
        self.size = lhs.size + rhs.size + 1
        self.kind = kind
        self.lhs = lhs
        self.rhs = rhs

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        lhs, rhs = self.lhs.substitute(dims, symbols), self.rhs.substitute(dims, symbols)
        return self if lhs is self.lhs and rhs is self.rhs else combine(self.kind, lhs, rhs)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int]) -> int | None:
        lhs, rhs = self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols)
        return None if lhs is None or rhs is None else calculate(self.kind, lhs, rhs)

    def walk(self) -> list[AffineExpr]:
        return [*self.lhs.walk(), *self.rhs.walk(), self]

    def known_divisor(self) -> int:
        lhs = self.lhs.known_divisor()
        if self.kind == MUL:
            return lhs * self.rhs.known_divisor()
        if self.kind in (ADD, MOD):
            return gcd(lhs, self.rhs.known_divisor())
        divisor = constant_value(self.rhs)
        return abs(lhs // divisor) if divisor and lhs % divisor == 0 else 1

    def to_text(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        def tight(expr: AffineExpr) -> str:
            text = expr.to_text(dims, symbols)
            return f"({text})" if isinstance(expr, AffineBinary) else text

        lhs, rhs = self.lhs, self.rhs
        if self.kind == MUL and constant_value(rhs) == -1:
            return f"-{tight(lhs)}"
        if self.kind != ADD:
            return f"{tight(lhs)} {self.kind} {tight(rhs)}"
        left = lhs.to_text(dims, symbols)
        term, factor = split_constant(rhs, MUL, 1)
        if factor == -1:
            return f"{left} - {tight(term) if is_kind(term, ADD) else term.to_text(dims, symbols)}"
        if _LEAST < factor < -1:
            return f"{left} - {tight(term)} * {-factor}"
        if isinstance(rhs, AffineConstant) and _LEAST < rhs.value < 0:
            return f"{left} - {-rhs.value}"
        return f"{left} + {rhs.to_text(dims, symbols)}"


_constants: Final[dict[int, AffineConstant]] = {}
_dims: Final[dict[int, AffineDim]] = {}
_symbols: Final[dict[int, AffineSymbol]] = {}
_binaries: Final[dict[tuple[str, AffineExpr, AffineExpr], AffineBinary]] = {}
_combined: Final[dict[tuple[str, AffineExpr, AffineExpr], AffineExpr]] = {}


def constant(value: int) -> AffineExpr:
    return _constants.get(value) or _constants.setdefault(value, AffineConstant(value))


def dim(position: int) -> AffineExpr:
    return _dims.get(position) or _dims.setdefault(position, AffineDim(position))


def symbol(position: int) -> AffineExpr:
    return _symbols.get(position) or _symbols.setdefault(position, AffineSymbol(position))


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return constant(value) if isinstance(value, int) else value


def constant_value(expr: AffineExpr) -> int | None:
    return expr.value if isinstance(expr, AffineConstant) else None


def is_kind(expr: AffineExpr, kind: str) -> bool:
    return isinstance(expr, AffineBinary) and expr.kind == kind


def split_constant(expr: AffineExpr, kind: str, neutral: int) -> tuple[AffineExpr, int]:
    """`x <kind> c` as (x, c); anything else as (expr, neutral)."""
    if isinstance(expr, AffineBinary) and expr.kind == kind:
        rhs = expr.rhs
        if isinstance(rhs, AffineConstant):
            return expr.lhs, rhs.value
    return expr, neutral


def summands(expr: AffineExpr) -> list[AffineExpr]:
    if isinstance(expr, AffineBinary) and expr.kind == ADD:
        return summands(expr.lhs) + summands(expr.rhs)
    return [expr]


def fits_index(value: int) -> bool:
    return _LEAST <= value <= ~_LEAST


def calculate(kind: str, lhs: int, rhs: int) -> int | None:
    if kind == ADD:
        return lhs + rhs
    if kind == MUL:
        return lhs * rhs
    if kind == MOD:
        return lhs % rhs if rhs > 0 else None
    if rhs == 0:
        return None
    return lhs // rhs if kind == FLOORDIV else -(-lhs // rhs)


def combine(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """`lhs <kind> rhs`, simplified."""
    key = (kind, lhs, rhs)
    expr = _combined.get(key)
    if expr is None:
        expr = _combined[key] = _simplify(kind, lhs, rhs) or _binary(kind, lhs, rhs)
    return expr


def _binary(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if kind in (ADD, MUL) and _out_of_order(lhs, rhs):
        lhs, rhs = rhs, lhs
    return _binaries.setdefault((kind, lhs, rhs), AffineBinary(kind, lhs, rhs))


def _out_of_order(lhs: AffineExpr, rhs: AffineExpr) -> bool:
    if isinstance(lhs, AffineDim):
        return isinstance(rhs, AffineDim) and lhs.position > rhs.position
    if isinstance(lhs, AffineSymbol) and isinstance(rhs, AffineSymbol):
        return lhs.position > rhs.position
    return False


def _simplify(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, AffineConstant) and isinstance(rhs, AffineConstant):
        value = calculate(kind, lhs.value, rhs.value)
        return constant(value) if value is not None and fits_index(value) else None
    if kind in (ADD, MUL):
        # Constants go last, and symbols after dimensions.
        if isinstance(lhs, AffineConstant) or (lhs.is_symbolic and not rhs.is_symbolic):
            return combine(kind, rhs, lhs)
        return _simplify_sum(lhs, rhs) if kind == ADD else _simplify_product(lhs, rhs)
    if not isinstance(rhs, AffineConstant) or rhs.value == 0:
        return None
    if kind == MOD:
        return _simplify_remainder(lhs, rhs.value) if rhs.value > 0 else None
    return _simplify_quotient(kind, lhs, rhs.value)


def _simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    base, offset = split_constant(lhs, ADD, 0)
    if isinstance(rhs, AffineConstant):
        if rhs.value == 0:
            return lhs
        # (x + 2) + 3 -> x + 5
        total = _simplify(ADD, constant(offset), rhs)
        return base + total if offset and total else None

    # x * 2 + x * 3 -> x * 5
    (left, left_factor), (right, right_factor) = (
        split_constant(lhs, MUL, 1),
        split_constant(rhs, MUL, 1),
    )
    if left is right:
        return left * (constant(left_factor) + right_factor)
    # (x + 2) + y -> (x + y) + 2
    if offset:
        return base + rhs + offset

    if not isinstance(right, AffineBinary):
        return None
    # x - (x floordiv q) * q -> x mod q, for a symbolic q
    if right.kind == MUL and right_factor == -1:
        return lhs % right.rhs if right.lhs is _binaries.get((FLOORDIV, lhs, right.rhs)) else None
    if right.kind != FLOORDIV or right is rhs:
        return None
    # x + (x floordiv c) * -c -> x mod c
    if right.lhs is lhs and right_factor < 0 and constant_value(right.rhs) == -right_factor:
        return lhs % right.rhs
    # (y + x) + (x floordiv c) * -c -> y + x mod c
    if isinstance(lhs, AffineBinary) and lhs.kind == ADD:
        tail = _simplify(ADD, lhs.rhs, rhs)
        return lhs.lhs + tail if tail else None
    return None


def _simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    base, factor = split_constant(lhs, MUL, 1)
    if not isinstance(rhs, AffineConstant):
        # (x * 2) * s -> (x * s) * 2
        return base * rhs * factor if factor != 1 and rhs.is_symbolic else None
    if rhs.value in (0, 1):
        return lhs if rhs.value else rhs
    # (x * 2) * 3 -> x * 6
    total = _simplify(MUL, constant(factor), rhs)
    return base * total if factor != 1 and total else None


def _simplify_quotient(kind: str, lhs: AffineExpr, divisor: int) -> AffineExpr | None:
    if divisor == 1:
        return lhs
    # (x * 8) floordiv 4 -> x * 2
    base, factor = split_constant(lhs, MUL, 1)
    if base is not lhs and factor % divisor == 0:
        return base * (constant(factor) // divisor)
    # (x * 8 + y) floordiv 4 -> x * 2 + y floordiv 4
    if kind == FLOORDIV and isinstance(lhs, AffineBinary) and lhs.kind == ADD:
        left, right = lhs.lhs, lhs.rhs
        if left.known_divisor() % divisor == 0 or right.known_divisor() % divisor == 0:
            return left // divisor + right // divisor
    return None


def _simplify_remainder(lhs: AffineExpr, modulus: int) -> AffineExpr | None:
    if lhs.known_divisor() % modulus == 0:
        return constant(0)
    # (x * 8 + y) mod 4 -> y mod 4
    if isinstance(lhs, AffineBinary) and lhs.kind == ADD:
        if lhs.lhs.known_divisor() % modulus == 0:
            return lhs.rhs % modulus
        if lhs.rhs.known_divisor() % modulus == 0:
            return lhs.lhs % modulus
    # (x mod 8) mod 4 -> x mod 4
    base, inner = split_constant(lhs, MOD, 0)
    return base % modulus if inner > 0 and inner % modulus == 0 else None
