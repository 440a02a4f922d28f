"""Terms as isl's sets and functions, where they are affine in induction variables and parameters.

Integers are exact here: where an op wraps, its term says so.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import Final, NamedTuple

import islpy as isl

from pyopt.analysis.polyhedral.isl_context import parse_set
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.stops import Stop, Unsupported
from pyopt.execute.interpreter.terms import Int, Table, Term

_MOST_PIECES: Final = 24  # of the set of parameters for which BEFORE is defined
_MOST_WRAPS: Final = 3  # that are written as cases, and not as a division
_WIDE: Final = 256  # a modulus from here on is likely to be that of a type


class Dependence(IntEnum):
    """What the value of a term depends on."""

    PARAMETERS = 0
    INDUCTION_VARIABLES = 1  # affinely
    DATA = 2  # memory, floats, or induction variables in some other way


class Site(NamedTuple):
    """Where an op runs: the loops around it, and their iterations in which it is reached.

    `positions` orders each loop among its neighbours. `guards` are conditions on data, with whether
    they hold. `parallel` has the dimensions of each parallel loop.
    """

    domain: isl.Set
    variables: tuple[Term, ...] = ()
    positions: tuple[int, ...] = ()
    guards: tuple[tuple[Term, bool], ...] = ()
    parallel: tuple[range, ...] = ()

    @property
    def depth(self) -> int:
        return len(self.variables)


class Mismatch(Stop):
    """There is no proof, and the two versions may differ for these `parameters`."""

    def __init__(self, reason: str, parameters: isl.Set) -> None:
        super().__init__(reason)
        self.parameters = parameters


class IntegerSets:
    """`defined` holds all the values of the parameters for which BEFORE is defined, or more."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.defined = parse_set("{ : }")
        self.context = self.defined.get_ctx()
        self.parameters: dict[Term, str] = {}
        self.depths: dict[Term, int] = {}  # of the induction variables
        self.addresses: set[Term] = set()  # the variables that stand for them
        self.overlap_tests: list[
            Term
        ] = []  # conditions on addresses, which are parameters as wholes
        self._dependences: dict[Term, Dependence] = {}
        self._functions: dict[tuple[Term, int], isl.PwAff] = {}
        self._sets: dict[tuple[Term, bool, int], isl.Set] = {}
        self._on_addresses: dict[Term, bool] = {}

    def universe(self, depth: int) -> isl.Set:
        return isl.Set.universe(isl.Space.set_alloc(self.context, 0, depth))

    def variable(self, name: str, depth: int, low: int, high: int) -> Term:
        """An induction variable."""
        variable = self.table.variable(f"{name} {len(self.depths)}", low, high)
        self.depths[variable] = depth
        return variable

    def dependence(self, x: Int) -> Dependence:
        if not isinstance(x, Term):
            return Dependence.PARAMETERS
        if x not in self._dependences:
            self._dependences[x] = self._find_dependence(x)
        return self._dependences[x]

    def _find_dependence(self, x: Term) -> Dependence:
        if x.kind == t.VARIABLE:
            return Dependence.INDUCTION_VARIABLES if x in self.depths else Dependence.PARAMETERS
        if x.kind in (t.CALL, t.READ):
            return Dependence.DATA
        most = max(map(self.dependence, x.operands))
        return most if _is_affine_op(x) or most is Dependence.PARAMETERS else Dependence.DATA

    def is_affine(self, x: Int) -> bool:
        return self.dependence(x) is not Dependence.DATA

    def is_in_scope(self, x: Int, site: Site) -> bool:
        if self.dependence(x) is Dependence.PARAMETERS or not isinstance(x, Term):
            return True
        if x in self.depths:
            return any(x is variable for variable in site.variables)
        return all(self.is_in_scope(operand, site) for operand in x.operands)

    def less(self, variable: Int, bound: Int) -> Term:
        """`variable < bound`, even where the variable's range says so: isl does not know that."""
        return self.table.make(t.LESS, (variable, bound), 0, 1)

    # Functions

    def function(self, x: Int, depth: int) -> isl.PwAff:
        """Of the parameters and `depth` induction variables."""
        if not isinstance(x, Term):
            return isl.PwAff.val_on_domain(self.universe(depth), self.value(x))
        if (x, depth) not in self._functions:
            self._functions[x, depth] = self._make_function(x, depth)
        return self._functions[x, depth]

    def value(self, number: int) -> isl.Val:
        return isl.Val.read_from_str(self.context, str(int(number)))

    def _make_function(self, x: Term, depth: int) -> isl.PwAff:
        if not self.is_affine(x) or self.depths.get(x, -1) >= depth:
            raise Unsupported("a bound, condition or subscript that is not affine")
        if x in self.depths:
            space = isl.LocalSpace.from_space(self.universe(depth).get_space())
            return isl.PwAff.var_on_domain(space, isl.dim_type.set, self.depths[x])
        if not _is_affine_op(x):
            return self._parameter(x, depth)
        if x.kind in (t.LESS, t.EQUAL):
            return self.where(x, True, depth).indicator_function()
        if x.kind == t.CHOICE:
            condition, *options = x.operands
            a, b = (
                self.function(option, depth).intersect_domain(self.where(condition, truth, depth))
                for option, truth in zip(options, (True, False))
            )
            return a.union_add(b).coalesce()
        lhs, rhs = x.operands
        if x.kind == t.ADD:
            return self.function(lhs, depth).add(self.function(rhs, depth))
        assert isinstance(rhs, int)
        if x.kind == t.MUL:
            return self.function(lhs, depth).scale_val(self.value(rhs))
        quotient = self._quotient(lhs, rhs, depth)
        if x.kind == t.DIV:
            return quotient
        return self.function(lhs, depth).sub(quotient.scale_val(self.value(rhs)))

    def _quotient(self, dividend: Int, divisor: int, depth: int) -> isl.PwAff:
        if divisor < 0:
            return self._quotient(-dividend, -divisor, depth)
        low, high = (bound // divisor for bound in t.bounds(dividend))
        if divisor < _WIDE or high - low >= _MOST_WRAPS:
            return self.function(dividend, depth).scale_down_val(self.value(divisor)).floor()
        cases: Int = low
        for quotient in range(low + 1, high + 1):
            cases = cases + (dividend >= quotient * divisor)
        return self.function(cases, depth)

    def _parameter(self, x: Term, depth: int) -> isl.PwAff:
        """What is not affine, but does not change either, is known only by its range."""
        if x not in self.parameters:
            name = self.parameters[x] = f"p{len(self.parameters)}"
            in_range = parse_set(f"[{name}] -> {{ : {x.low} <= {name} <= {x.high} }}")
            self.defined = self.defined.intersect(in_range)
        identifier = isl.Id.read_from_str(self.context, self.parameters[x])
        return isl.PwAff.param_on_domain_id(self.universe(depth), identifier)

    def relation(self, numbers: Sequence[Int], domain: isl.Set) -> isl.Map:
        """Takes each point of `domain` to the values that the numbers have there."""
        result, depth = isl.Map.from_domain(domain), domain.dim(isl.dim_type.set)
        for number in numbers:
            result = result.flat_range_product(isl.Map.from_pw_aff(self.function(number, depth)))
        return result

    # Sets

    def where(self, condition: Int, truth: bool, depth: int) -> isl.Set:
        """The points at which `condition` is not zero, or with `truth` False, zero."""
        if not isinstance(condition, Term):
            whole = self.universe(depth)
            return whole if bool(condition) == truth else isl.Set.empty(whole.get_space())
        key = condition, truth, depth
        if key not in self._sets:
            self._sets[key] = self._make_set(condition, truth, depth)
        return self._sets[key]

    def _make_set(self, x: Term, truth: bool, depth: int) -> isl.Set:
        if not self.is_affine(x):
            raise Unsupported("a bound, condition or subscript that is not affine")
        if x.kind == t.EQUAL and _is_zero(x.operands[1]):
            return self.where(x.operands[0], not truth, depth)
        if x.kind == t.MUL and isinstance(x.operands[1], int):
            return self.where(x.operands[0], truth, depth)
        if self._tests_addresses(x):
            self.overlap_tests += [x] * (x not in self.parameters)
            value = self._parameter(x, depth)
            return value.non_zero_set() if truth else value.zero_set()
        if x.kind == t.CHOICE:
            condition, *options = x.operands
            a, b = (
                self.where(condition, taken, depth).intersect(self.where(option, truth, depth))
                for option, taken in zip(options, (True, False))
            )
            return a.union(b).coalesce()
        if x.kind == t.LESS:
            return self._less(x.operands[0], x.operands[1], truth, depth)
        if x.kind == t.EQUAL:
            lhs, rhs = (self.function(operand, depth) for operand in x.operands)
            return lhs.eq_set(rhs) if truth else lhs.ne_set(rhs)
        return (
            self.function(x, depth).non_zero_set() if truth else self.function(x, depth).zero_set()
        )

    def _less(self, a: Int, b: Int, truth: bool, depth: int) -> isl.Set:
        """A `min` or `max` is taken apart, so that a loop's bounds make one convex set."""
        lows, highs = (
            (_options(a, False), _options(b, True))
            if truth
            else (_options(b, False), _options(a, True))
        )
        result = self.universe(depth)
        for low in lows:
            for high in highs:
                lhs, rhs = self.function(low, depth), self.function(high, depth)
                result = result.intersect(lhs.lt_set(rhs) if truth else lhs.le_set(rhs))
        return result

    def _tests_addresses(self, x: Int) -> bool:
        """Whether a condition is made of nothing but comparisons of addresses."""
        if not isinstance(x, Term) or self.dependence(x) is not Dependence.PARAMETERS:
            return False
        if x.kind == t.LESS:
            return self._has_address(x)
        parts = [operand for operand in x.operands if isinstance(operand, Term)]
        return x.high - x.low <= 1 and bool(parts) and all(map(self._tests_addresses, parts))

    def _has_address(self, x: Int) -> bool:
        if not (isinstance(x, Term) and self.addresses):
            return False
        if x not in self._on_addresses:
            self._on_addresses[x] = x in self.addresses or any(map(self._has_address, x.operands))
        return self._on_addresses[x]

    # What is known of the parameters

    def reachable(self, points: isl.Set) -> isl.Set | None:
        """The parameters for which there are such points and BEFORE may be defined, if any."""
        if points.is_empty():
            return None
        points = points.intersect_params(self.defined)
        return None if points.is_empty() else points.params()

    def counterexamples(self, condition: Int, site: Site) -> isl.Set | None:
        if condition is True:
            return None
        return self.reachable(site.domain.intersect(self.where(condition, False, site.depth)))

    def is_sure(self, condition: Int, site: Site) -> bool:
        return self.is_affine(condition) and self.counterexamples(condition, site) is None

    def assume(self, condition: Int, site: Site) -> None:
        """Leaves out the parameters for which the condition fails in some iteration."""
        excluded = self.counterexamples(condition, site)
        if excluded is not None:
            rest = self.defined.subtract(excluded).coalesce()
            self.defined = rest if rest.n_basic_set() <= _MOST_PIECES else self.defined

    def without_wraps(self, x: Int, operands: Sequence[Int], site: Site) -> Int:
        """`x`, which is made of `operands`, without the wrap-arounds that cannot happen here."""
        if not isinstance(x, Term) or x.kind not in (t.ADD, t.MUL, t.DIV, t.MOD, t.LESS, t.EQUAL):
            return x
        if any(x is operand for operand in operands):
            return x
        a, b = (self.without_wraps(operand, operands, site) for operand in x.operands)
        if (
            x.kind == t.MOD
            and isinstance(b, int)
            and b >= _WIDE
            and self.is_sure(t.is_within(a, b), site)
        ):
            return a
        return x if a is x.operands[0] and b is x.operands[1] else t.OPERATORS[x.kind](a, b)


def is_linear(x: Int) -> bool:
    if not isinstance(x, Term) or x.kind == t.VARIABLE:
        return True
    return x.kind in (t.ADD, t.MUL) and all(map(is_linear, x.operands))


def _is_zero(x: Int) -> bool:
    return isinstance(x, int) and x == 0


def _is_affine_op(x: Term) -> bool:
    if x.kind in (t.MUL, t.DIV, t.MOD):
        return isinstance(x.operands[1], int)
    return x.kind in (t.ADD, t.LESS, t.EQUAL, t.CHOICE)


def _options(x: Int, is_min: bool) -> list[Int]:
    """The numbers of which `x` is the least, or the greatest."""
    if isinstance(x, Term) and x.kind == t.ADD and isinstance(x.operands[1], int):
        return [option + x.operands[1] for option in _options(x.operands[0], is_min)]
    if isinstance(x, Term) and x.kind == t.CHOICE:
        test, a, b = x.operands
        if isinstance(test, Term) and test.kind == t.LESS:
            lesser, greater = (a, b) if is_min else (b, a)
            if (test.operands[0] == lesser) is True and (test.operands[1] == greater) is True:
                return _options(a, is_min) + _options(b, is_min)
    return [x]
