"""Symbolic execution: explores every path of a run, by replaying it from the start.

When the evaluator asks for the truth of a term that could go either way, the path takes one side
and leaves the choices so far, with the other side, for a later run.
"""

from __future__ import annotations

from collections import deque
from typing import Final, NamedTuple

from pyopt.execute.checker.symbolic.solver import Solver, Unsettled
from pyopt.execute.interpreter.terms import VARIABLE, Int, Table, Term, negation

_CHOICES_IN_A_TURN: Final = 32
_MOST_FORCED_ITERATIONS: Final = 128


class Choice(NamedTuple):
    answer: bool
    is_fork: bool  # whether the other answer was possible too


Prefix = tuple[Choice, ...]


class Postponed(Exception):
    """The path ends for now. The explorer has kept it."""


class Explorer:
    """`pending` paths keep to the `bound` on iterations; those `beyond` need a higher one."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.table = Table(self._decide, solver.deadline)
        self.bound = 1
        self.pending: deque[Prefix] = deque([()])
        self.beyond: list[Prefix] = []
        # The current path.
        self.prefix: Prefix = ()
        self.choices: list[Choice] = []
        self.conditions: list[Int] = []
        self.decided: dict[Term, Choice] = {}
        self.has_just_forked = False

    def start_next(self) -> None:
        self.prefix = self.pending.popleft()
        self.choices, self.conditions, self.decided = [], [], {}

    def raise_bound(self) -> None:
        self.bound += 1
        self.pending.extend(self.beyond)
        self.beyond.clear()

    def assume(self, condition: Int) -> bool:
        """Narrows the path to the inputs on which a condition holds; False if plainly none does."""
        if not isinstance(condition, Term):
            return bool(condition)
        if condition not in self.decided:
            self._learn(condition, Choice(True, False))
        return self.decided[condition].answer

    def knows(self, condition: Int) -> bool:
        if isinstance(condition, Term):
            return condition in self.decided and self.decided[condition].answer
        return bool(condition)

    def limit_iterations(self, count: int) -> None:
        """A loop that the path leaves no choice about may go past the bound."""
        if count > self.bound and (self.has_just_forked or count > _MOST_FORCED_ITERATIONS):
            self.beyond.append(max(tuple(self.choices), self.prefix, key=len))
            raise Postponed

    def _decide(self, condition: Term) -> bool:
        if condition not in self.decided:
            position = len(self.choices)
            is_replay = position < len(self.prefix)
            self.choices.append(self.prefix[position] if is_replay else self._choose(condition))
            self._learn(condition, self.choices[-1])
        answer, self.has_just_forked = self.decided[condition]
        return answer

    def _choose(self, condition: Term) -> Choice:
        if len(self.choices) > 2 * len(self.prefix) + _CHOICES_IN_A_TURN:
            self.pending.append(tuple(self.choices))  # or an endless loop would starve the rest
            raise Postponed
        is_free = condition.kind == VARIABLE  # at worst, a path is followed for nothing
        if not (is_free or self._is_possible(negation(condition))):
            return Choice(True, False)
        if not (is_free or self._is_possible(condition)):
            return Choice(False, False)
        self.pending.append((*self.choices, Choice(True, True)))
        return Choice(False, True)  # which is what leaves a loop, or breaks a requirement

    def _is_possible(self, condition: Int) -> bool:
        try:
            return self.solver.solve([*self.conditions, condition]) is not None
        except Unsettled:
            return True

    def _learn(self, condition: Term, choice: Choice) -> None:
        opposite = negation(condition)
        self.conditions.append(condition if choice.answer else opposite)
        self.decided[condition] = choice
        if isinstance(opposite, Term):
            self.decided[opposite] = choice._replace(answer=not choice.answer)
