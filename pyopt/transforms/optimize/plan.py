"""A loop nest as the scheduler decides it, before any op is made.

Integers are `Linear` forms. Their unknowns are the nest's parameters and `Variable`s.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from pyopt.analysis.bounds import Linear
from pyopt.analysis.bounds.linear import Quotient, Unknown
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX, MemRefType

if TYPE_CHECKING:
    from pyopt.transforms.optimize.statements import Reference, ScopStatement


class Variable(Value):
    """The induction variable of a planned loop, or else the least or greatest of `options`."""

    def __init__(self, options: tuple[Linear, ...] = (), is_min: bool = False) -> None:
        super().__init__(INDEX, None, 0)
        self.options = options
        self.is_min = is_min
        self.magnitude = 0  # how far from zero its loop may take it, once that is emitted


def extremum(options: list[Linear], is_min: bool) -> Linear:
    distinct = tuple(dict.fromkeys(options))
    return distinct[0] if len(distinct) == 1 else Linear.of(Variable(distinct, is_min))


def substitute(form: Linear, forms: Mapping[Value, Linear]) -> Linear:
    def of(unknown: Unknown) -> Linear:
        if isinstance(unknown, Quotient):
            return substitute(unknown.dividend, forms) // unknown.divisor
        if isinstance(unknown, Value) and unknown in forms:
            return forms[unknown]
        return Linear.of(unknown)

    return sum((of(u) * n for u, n in form.terms.items()), Linear.of(form.constant))


class Element(NamedTuple):
    memref: Value
    subscripts: tuple[Linear, ...]


class Buffer(Value):
    """A private memref, which lives as long as the parallel iteration or the nest that uses it."""

    def __init__(self, type: MemRefType) -> None:
        super().__init__(type, None, 0)


@dataclass
class Run:
    """A statement at one point, or at `width` points that follow one another along `lanes`.

    `point` gives the original induction variables. The references in `packed` read a copy. Those
    in `transposed` read a square block row by row, of which this run takes `column`.
    """

    statement: ScopStatement
    point: dict[Value, Linear]
    lanes: Variable | None = None
    width: int = 1
    shift: dict[Value, Linear] = field(default_factory=dict)  # of variables, in an unrolled copy
    packed: dict[Reference, Element] = field(default_factory=dict)
    transposed: frozenset[Reference] = frozenset()
    column: int = 0


@dataclass
class Copy:
    """Stores what `reference` would read in `run` to `target`."""

    run: Run
    reference: Reference
    target: Element


@dataclass
class Loop:
    variable: Variable
    lower: Linear
    upper: Linear
    step: int
    body: list[Node]
    is_parallel: bool = False


@dataclass
class Branch:
    """The condition holds if, in one of the lists, no form is negative."""

    condition: list[list[Linear]]
    then: list[Node]
    otherwise: list[Node] = field(default_factory=list)


@dataclass
class InRegisters:
    """While `body` runs, the cells that these references name in these runs stay in registers."""

    accumulators: list[tuple[Run, Reference]]
    body: list[Node]


Node = Run | Copy | Loop | Branch | InRegisters
