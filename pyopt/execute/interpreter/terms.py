"""Unknown integers that compute like Python's own, so that code written for `int` runs on them.

Arithmetic is exact and a comparison gives 0 or 1. Asking for the truth of a term asks its table
which way to go. Terms are shared, so two runs that do the same thing end with the same objects,
and each knows an interval, which settles most wrap-arounds and bounds checks without a solver.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable
from math import inf
from typing import Any, Final, TypeAlias

from pyopt.execute.interpreter.budget import keep_to
from pyopt.execute.interpreter.stops import OutOfBudget, Unsupported

# The kinds of term. Division and modulo round down, as Python's do.
VARIABLE: Final = "variable"
ADD: Final = "+"
MUL: Final = "*"
DIV: Final = "//"
MOD: Final = "%"
AND: Final = "&"
OR: Final = "|"
XOR: Final = "^"
LESS: Final = "<"
EQUAL: Final = "=="
CHOICE: Final = "choice"
CALL: Final = "call"  # of a function about which nothing is known
ARRAY: Final = "array"  # of unknown contents
FILLED: Final = "filled"  # an array that holds one value everywhere
READ: Final = "read"
WRITE: Final = "write"

OPERATORS: Final[dict[str, Callable[[Any, Any], Any]]] = {
    ADD: operator.add,
    MUL: operator.mul,
    DIV: operator.floordiv,
    MOD: operator.mod,
    LESS: operator.lt,
    EQUAL: operator.eq,
}

_WIDEST_SHIFT: Final = 256
_MOST_TERMS: Final = 500_000
_TERMS_BETWEEN_CLOCKS: Final = 4096

Int: TypeAlias = "int | Term"


class Table:
    """Makes each distinct term once. `decide` answers for the truth of a term."""

    def __init__(self, decide: Callable[[Term], bool], deadline: float = inf) -> None:
        self.decide = decide
        self.deadline = deadline
        self.limits: dict[Term, int] = {}  # exclusive, known only while a branch is taken
        self.terms: dict[tuple[object, ...], Term] = {}

    def make(
        self, kind: str, operands: tuple[Int, ...], low: int, high: int, label: Hashable = None
    ) -> Term:
        # A term's `==` builds a term, so keys name it by a number, in a tuple that no int equals.
        key = (kind, label, *[x.key if isinstance(x, Term) else x for x in operands])
        term = self.terms.get(key)
        if term is None:
            if len(self.terms) % _TERMS_BETWEEN_CLOCKS == 0:
                keep_to(self.deadline)
                if len(self.terms) > _MOST_TERMS:
                    raise OutOfBudget("the formula is too large")
            term = self.terms[key] = Term(self, kind, operands, low, high, label)
        return term

    def number(self, kind: str, operands: tuple[Int, ...], low: int, high: int) -> Int:
        return low if low == high else self.make(kind, operands, low, high)

    def array(self, name: str, low: int, high: int) -> Term:
        return self.make(ARRAY, (), low, high, f"{name} in {low}..{high}")

    def variable(self, name: str, low: int, high: int) -> Term:
        return self.make(VARIABLE, (), low, high, f"{name} in {low}..{high}")


class Term:
    __slots__ = ("table", "kind", "operands", "low", "high", "label", "key")

    def __init__(
        self,
        table: Table,
        kind: str,
        operands: tuple[Int, ...],
        low: int,
        high: int,
        label: Hashable,
    ) -> None:
        self.table = table
        self.kind = kind
        self.operands = operands
        self.low = low
        self.high = high
        self.label = label
        self.key = (len(table.terms),)

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "?"

    def __bool__(self) -> bool:
        if self.low > 0 or self.high < 0:
            return True
        return self.table.decide(self) if _is_truth(self) else not self == 0  # noqa: SIM201

    def __int__(self) -> int:
        if not _is_truth(self):
            raise TypeError("only a truth can be decided")
        return int(bool(self))

    # Arithmetic. A constant summand stays outermost, so that addresses fold.

    def __add__(self, other: Int) -> Int:
        x, offset = _without(ADD, self, 0)
        if isinstance(other, Term):
            y, other = _without(ADD, other, 0)
            x = self.table.make(ADD, in_order(x, y), x.low + y.low, x.high + y.high)
        offset += other
        return self.table.make(ADD, (x, offset), x.low + offset, x.high + offset) if offset else x

    def __mul__(self, other: Int) -> Int:
        if isinstance(other, Term):
            corners = [a * b for a in bounds(self) for b in bounds(other)]
            return self.table.number(MUL, in_order(self, other), min(corners), max(corners))
        x, offset = _without(ADD, self, 0)
        x, factor = _without(MUL, x, 1)
        factor *= other
        ends = sorted([x.low * factor, x.high * factor])
        return (x if factor == 1 else self.table.number(MUL, (x, factor), *ends)) + offset * other

    def __neg__(self) -> Int:
        return self * -1

    def __sub__(self, other: Int) -> Int:
        return 0 if other is self else self + -other

    def __rsub__(self, other: int) -> Int:
        return -self + other

    def __abs__(self) -> Int:
        return maximum(self, -self)

    def __floordiv__(self, other: Int) -> Int:
        if isinstance(other, Term):
            return _quotient(self, other)
        if other == 1:
            return self
        x, factor = _without(MUL, self, 1)
        if other and factor % other == 0:
            return x * (factor // other)
        ends = sorted([self.low // other, self.high // other])
        return self.table.number(DIV, (self, other), *ends)

    def __rfloordiv__(self, other: int) -> Int:
        return _quotient(other, self)

    def __mod__(self, other: Int) -> Int:
        if isinstance(other, int) and other and _without(MUL, self, 1)[1] % other == 0:
            return 0
        if isinstance(other, int) and self.low // other == self.high // other:
            return self - self.low // other * other
        return _remainder(self.table, self, other)

    def __rmod__(self, other: int) -> Int:
        return _remainder(self.table, other, self)

    def __divmod__(self, other: Int) -> tuple[Int, Int]:
        return self // other, self % other

    def __rdivmod__(self, other: int) -> tuple[Int, Int]:
        return other // self, other % self

    # Bits

    def __and__(self, other: Int) -> Int:
        if _is_truth(self) and _is_truth(other):
            return choose(self, other, 0)
        if isinstance(other, int) and other >= 0 and other & (other + 1) == 0:
            return self % (other + 1)
        if _is_mask(self):
            return choose(self, other, 0)
        return self if other is self else _bitwise(AND, self, other)

    def __or__(self, other: Int) -> Int:
        if _is_truth(self) and _is_truth(other):
            return choose(self, 1, other)
        if _is_mask(self):
            return choose(self, -1, other)
        return self if other is self else _bitwise(OR, self, other)

    def __xor__(self, other: Int) -> Int:
        if _is_mask(other):
            return choose(other, ~self, self)
        return 0 if other is self else _bitwise(XOR, self, other)

    def __invert__(self) -> Int:
        return -1 - self

    def __lshift__(self, other: Int) -> Int:
        return self * (1 << _amount(other))

    def __rlshift__(self, other: int) -> int:
        return other << _amount(self)

    def __rshift__(self, other: Int) -> Int:
        return self // (1 << _amount(other))

    def __rrshift__(self, other: int) -> int:
        return other >> _amount(self)

    __radd__ = __add__
    __rmul__ = __mul__
    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    # Order

    def __lt__(self, other: Int) -> Int:
        return _less(self.table, self, other)

    def __gt__(self, other: Int) -> Int:
        return _less(self.table, other, self)

    def __le__(self, other: Int) -> Int:
        return negation(self > other)

    def __ge__(self, other: Int) -> Int:
        return negation(self < other)

    def __eq__(self, other: Int) -> Int:  # type: ignore[override]
        low, high = bounds(other)
        if other is self or high < self.low or self.high < low:
            return other is self
        if isinstance(other, int):
            x, factor = _without(MUL, self, 1)
            if other == 0 and factor != 1:
                return x == 0
            if other == 0 and self.kind == EQUAL and _is_negation(self):
                return self.operands[0]
        return self.table.make(EQUAL, in_order(self, other), 0, 1)

    def __ne__(self, other: Int) -> Int:  # type: ignore[override]
        return negation(self == other)


def bounds(x: Int) -> tuple[int, int]:
    return (x.low, x.high) if isinstance(x, Term) else (x, x)


def negation(condition: Int) -> Int:
    return condition == 0


def choose(condition: Int, a: Int, b: Int) -> Int:
    """`a if condition else b`, without deciding the condition."""
    if isinstance(condition, Term) and not _is_truth(condition):
        condition = condition != 0
    if not isinstance(condition, Term):
        return a if condition else b
    if a is b:
        return a
    if isinstance(a, int) and isinstance(b, int) and abs(a - b) == 1:
        return condition * (a - b) + b
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    return condition.table.number(CHOICE, (condition, a, b), min(a_low, b_low), max(a_high, b_high))


def minimum(a: Int, b: Int) -> Int:
    return choose(b < a, b, a)


def maximum(a: Int, b: Int) -> Int:
    return choose(a < b, b, a)


def any_of(conditions: Iterable[Int]) -> Int:
    result: Int = False
    for condition in conditions:
        result = condition | result
    return result


def all_of(conditions: Iterable[Int]) -> Int:
    return negation(any_of(map(negation, conditions)))


def is_within(index: Int, size: Int) -> Int:
    return (index >= 0) & (index < size)


def in_order(a: Int, b: Int) -> tuple[Int, Int]:
    """The operands of a commutative operation, with any constant last."""
    if isinstance(b, Term) and (not isinstance(a, Term) or b.key < a.key):
        return b, a
    return a, b


def _is_truth(x: Int) -> bool:
    low, high = bounds(x)
    return low >= 0 and high <= 1


def _is_mask(x: Int) -> bool:
    """Whether all bits are equal, as in an `i1`."""
    low, high = bounds(x)
    return low >= -1 and high <= 0


def _is_negation(equality: Term) -> bool:
    x, y = equality.operands
    return isinstance(y, int) and y == 0 and _is_truth(x)


def _without(kind: str, term: Term, neutral: int) -> tuple[Term, int]:
    """Splits off a constant summand or factor."""
    if term.kind == kind:
        x, constant = term.operands
        if isinstance(x, Term) and isinstance(constant, int):
            return x, constant
    return term, neutral


def _less(table: Table, a: Int, b: Int) -> Int:
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    if a is b or a_high < b_low or a_low >= b_high:
        return a_high < b_low
    return table.make(LESS, (a, b), 0, 1)


def _quotient(a: Int, b: Term) -> Int:
    low, high = bounds(a)
    magnitude = max(-low, high)
    return b.table.number(DIV, (a, b), 0 if low >= 0 and b.low >= 0 else -magnitude, magnitude)


def _remainder(table: Table, a: Int, b: Int) -> Int:
    low, high = bounds(b)
    return table.number(MOD, (a, b), min(low + 1, 0), max(high - 1, 0))


def _bitwise(kind: str, a: Term, b: Int) -> Int:
    ends = [*bounds(a), *bounds(b)]
    limit = 1 << max([(~end if end < 0 else end).bit_length() for end in ends])
    return a.table.number(kind, in_order(a, b), -limit if min(ends) < 0 else 0, limit - 1)


def _amount(shift: Int) -> int:
    """Decides which of its few values a shift amount has. The caller has checked its range."""
    if isinstance(shift, int):
        return shift
    last = shift.table.limits.get(shift, shift.high + 1) - 1
    if last >= _WIDEST_SHIFT:
        raise Unsupported("a shift of so wide an integer by an unknown amount")
    return next((amount for amount in range(last) if shift == amount), last)
