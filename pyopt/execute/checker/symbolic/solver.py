"""Asks z3 whether some conditions can hold together.

Terms are exact integers, and so they go to z3 first: the arithmetic of loop bounds is easy there,
and hopeless in 64-bit vectors. That theory has no bit operations, so those are left unknown, and
bit-vectors get the queries that it cannot decide.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final, Self

import z3

from pyopt.execute.checker.symbolic.interrupts import HeldInterrupt, Watchdog
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.budget import clock
from pyopt.execute.interpreter.terms import Int, Term

_MOST_TERMS: Final = 20_000
_SECONDS_A_QUESTION: Final = 1.5

_BITWISE: Final = {t.AND: operator.and_, t.OR: operator.or_, t.XOR: operator.xor}
_UNKNOWNS: Final = (t.VARIABLE, t.READ, t.CALL, *_BITWISE)


class Unsettled(Exception):
    """The solver could not answer."""


class Model:
    """Values for the unknowns under which the conditions hold."""

    def __init__(self, model: Any, theory: _Theory, terms: Sequence[Term]) -> None:
        self.model = model
        self.theory = theory
        self.terms = terms

    def value(self, x: Int) -> int:
        """An unknown that the conditions do not mention is as near to zero as it can be."""
        if not isinstance(x, Term):
            return x
        if x not in self.theory.lowered:
            self.theory.lower(_in_order([x]))
        value = self.theory.number(self.model.eval(self.theory.lowered[x], model_completion=True))
        return max(x.low, min(value, x.high))

    def cells(self, array: Term) -> dict[int, int]:
        """What an unknown array holds at each address that the conditions touch."""
        accesses = [term for term in self.terms if term.kind in (t.READ, t.WRITE)]
        addresses = {self.value(access.operands[1]) for access in accesses}
        reads = {a: array.table.make(t.READ, (array, a), array.low, array.high) for a in addresses}
        return {address: self.value(read) for address, read in reads.items()}


class Solver:
    """Each has a z3 context of its own, since a context must not be used from two threads.

    Only within a `with` block does it keep to its time.
    """

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.context = z3.Context()
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())  # any thread may collect garbage
        self.integers = _Integers(self.context)
        self.watchdog = Watchdog(self.context.interrupt)
        self.ctrl_c = HeldInterrupt()

    def __enter__(self) -> Self:
        self.watchdog.thread.start()
        self.ctrl_c.install()
        return self

    def __exit__(self, *exception: object) -> None:
        self.watchdog.close()
        del self.integers, self.context, self.watchdog  # the terms hold the solver in a cycle
        self.ctrl_c.close()

    def solve(self, conditions: Sequence[Int]) -> Model | None:
        """None if the conditions cannot all hold."""
        if any(not isinstance(condition, Term) and not condition for condition in conditions):
            return None
        open_conditions = [condition for condition in conditions if isinstance(condition, Term)]
        terms = _in_order(open_conditions)
        try:
            model = self._ask(self.integers, open_conditions, terms)
            if model is None or not any(term.kind in _BITWISE for term in terms):
                return model
        except Unsettled:
            pass
        return self._ask(_BitVectors(self.context, terms), open_conditions, terms)

    def _ask(self, theory: _Theory, conditions: list[Term], terms: list[Term]) -> Model | None:
        theory.lower(terms)
        self.ctrl_c.deliver()
        if clock() > self.deadline:
            raise Unsettled
        solver = theory.solver()
        solver.set(ctrl_c=False)
        facts = [theory.ranges[term] for term in terms if term in theory.ranges]
        for fact in facts + [theory.truth(condition) for condition in conditions]:
            z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, fact.as_ast())  # `add` is slow
        self.watchdog.allow(min(self.deadline - clock(), _SECONDS_A_QUESTION))
        try:
            answer = solver.check()
            self.watchdog.allow(None)
            model = solver.model() if answer == z3.sat else None
        except z3.Z3Exception:  # it was interrupted just as it had finished
            answer = z3.unknown
        self.watchdog.allow(None)
        self.ctrl_c.deliver()
        if answer == z3.unknown:
            raise Unsettled
        return None if model is None else Model(model, theory, terms)


def _in_order(roots: Iterable[Term]) -> list[Term]:
    """All the terms in `roots`, each after its operands."""
    found = set(roots)
    pending = list(found)
    while pending:
        for operand in pending.pop().operands:
            if isinstance(operand, Term) and operand not in found:
                found.add(operand)
                pending.append(operand)
        if len(found) > _MOST_TERMS:
            raise Unsettled
    return sorted(found, key=lambda term: term.key)


class _Theory:
    def __init__(self, context: Any) -> None:
        self.context = context
        self.lowered: dict[Term, Any] = {}
        self.ranges: dict[Term, Any] = {}  # what is known of each unknown
        self.truths: dict[Term, Any] = {}
        self.functions: dict[object, Any] = {}

    def lower(self, terms: Iterable[Term]) -> None:
        for term in terms:
            if term not in self.lowered:
                lowered = self.lowered[term] = self.translate(term)
                if term.kind in _UNKNOWNS:
                    self.ranges[term] = z3.And(lowered >= term.low, lowered <= term.high)

    def truth(self, condition: Any) -> Any:
        if condition not in self.truths:
            self.truths[condition] = self.lowered[condition] != 0
        return self.truths[condition]

    def function(self, label: object, sort: Any, arguments: Sequence[Any]) -> Any:
        if label not in self.functions:
            sorts = [sort] * (len(arguments) + 1)
            self.functions[label] = z3.Function(f"f{len(self.functions)}", *sorts)
        return self.functions[label](*arguments)

    def translate(self, term: Term) -> Any:
        raise NotImplementedError

    def number(self, value: Any) -> int:
        raise NotImplementedError

    def solver(self) -> Any:
        raise NotImplementedError


def _translate_array(term: Term, sort: Any, operand: Callable[[Int], Any]) -> Any:
    if term.kind == t.ARRAY:
        return z3.Array(term.label, sort, sort)
    if term.kind == t.FILLED:
        return z3.K(sort, operand(term.operands[0]))
    access = z3.Select if term.kind == t.READ else z3.Store
    return access(*map(operand, term.operands))


_ARRAY_KINDS: Final = (t.ARRAY, t.FILLED, t.READ, t.WRITE)


class _Integers(_Theory):
    def translate(self, term: Term) -> Any:
        kind = term.kind
        if kind == t.VARIABLE:
            return z3.Int(term.label, self.context)
        if kind in _ARRAY_KINDS:
            return _translate_array(term, z3.IntSort(self.context), self._operand)
        operands = list(map(self._operand, term.operands))
        if kind == t.CALL or kind in _BITWISE:
            return self.function(term.label or kind, z3.IntSort(self.context), operands)
        if kind == t.CHOICE:
            return z3.If(self.truth(term.operands[0]), *operands[1:])
        a, b = operands
        if kind in (t.LESS, t.EQUAL):
            truth = self.truths[term] = a < b if kind == t.LESS else a == b
            return z3.If(truth, 1, 0)
        if kind in (t.ADD, t.MUL):
            return a + b if kind == t.ADD else a * b
        return self._divide(term, a, b)

    def _divide(self, term: Term, a: Any, b: Any) -> Any:
        (low, high), divisor = t.bounds(term.operands[0]), term.operands[1]
        if t.bounds(divisor)[0] <= 0:  # z3 rounds down only for a positive divisor
            if term.kind == t.DIV:
                return z3.If(b > 0, a / b, -a / -b)
            return z3.If(b > 0, a % b, -(-a % -b))
        if term.kind == t.DIV:
            return a / b
        if isinstance(divisor, int) and high // divisor - low // divisor <= 2:
            # A sum that may wrap around once: choosing among the cases keeps it simple.
            result = a - low // divisor * divisor
            for multiple in range(low // divisor * divisor + divisor, high + 1, divisor):
                result = z3.If(a >= multiple, a - multiple, result)
            return result
        return a % b

    def _operand(self, x: Int) -> Any:
        return self.lowered[x] if isinstance(x, Term) else z3.IntVal(int(x), self.context)

    def number(self, value: Any) -> int:
        return int(value.as_long()) if z3.is_int_value(value) else 0

    def solver(self) -> Any:
        return z3.SimpleSolver(self.context)


def _width(*numbers: Int) -> int:
    """Of a signed vector that holds any value of the numbers."""
    ends = [end for number in numbers for end in t.bounds(number)]
    return max([(~end if end < 0 else end).bit_length() for end in ends], default=0) + 1


class _BitVectors(_Theory):
    """Each term is as wide as its interval needs. Arrays and functions share the widest width."""

    def __init__(self, context: Any, terms: Sequence[Term]) -> None:
        super().__init__(context)
        shared = [term for term in terms if term.kind == t.CALL or term.kind in _ARRAY_KINDS]
        self.wide = _width(*shared, *[operand for term in shared for operand in term.operands])

    def translate(self, term: Term) -> Any:
        kind, width, sort = term.kind, _width(term), z3.BitVecSort(self.wide, self.context)
        if kind == t.VARIABLE:
            return z3.BitVec(term.label, width, self.context)
        if kind in _ARRAY_KINDS:
            return _translate_array(term, sort, lambda x: self._operand(x, self.wide))
        if kind == t.CALL:
            return self.function(
                term.label, sort, [self._operand(x, self.wide) for x in term.operands]
            )
        if kind == t.CHOICE:
            condition, *options = term.operands
            return z3.If(self.truth(condition), *[self._operand(x, width) for x in options])
        if kind in (t.ADD, t.MUL, *_BITWISE):
            a, b = (self._operand(x, width) for x in term.operands)
            return {t.ADD: operator.add, t.MUL: operator.mul, **_BITWISE}[kind](a, b)
        return self._compare_or_divide(term)

    def _compare_or_divide(self, term: Term) -> Any:
        kind, divisor, width = term.kind, term.operands[1], _width(term, *term.operands)
        a, b = (self._operand(x, width) for x in term.operands)
        if kind in (t.LESS, t.EQUAL):
            truth = self.truths[term] = a < b if kind == t.LESS else a == b
            return z3.If(truth, self._operand(1, 2), self._operand(0, 2))
        if isinstance(divisor, int) and divisor > 0 and divisor.bit_count() == 1:
            shift = divisor.bit_length() - 1
            return a >> shift if kind == t.DIV else z3.ZeroExt(1, z3.Extract(shift - 1, 0, a))
        # z3's `%` has the sign of the divisor, and its `/` rounds toward zero.
        return a % b if kind == t.MOD else z3.If(a % b == z3.SRem(a, b), a / b, a / b - 1)

    def _operand(self, x: Int, width: int) -> Any:
        if not isinstance(x, Term):
            return z3.BitVecVal(int(x), width, self.context)
        lowered = self.lowered[x]
        if z3.is_array(lowered) or lowered.size() == width:
            return lowered
        if lowered.size() > width:
            return z3.Extract(width - 1, 0, lowered)
        return z3.SignExt(width - lowered.size(), lowered)

    def number(self, value: Any) -> int:
        return int(value.as_signed_long()) if z3.is_bv_value(value) else 0

    def solver(self) -> Any:
        return z3.Solver(ctx=self.context)
