"""Pairs up the functions of two modules, and shares the time among those that have changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.strategy import Effort, decide
from pyopt.execute.checker.verdicts import (
    COUNTEREXAMPLE,
    PROVED,
    SAMPLED,
    STRENGTHS,
    UNDECIDED,
    Verdict,
)
from pyopt.execute.interpreter.budget import clock
from pyopt.execute.interpreter.calling import can_call
from pyopt.execute.interpreter.descriptors import is_lowered
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import Scopes, functions_in
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.equivalence import kind_key, region_key
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import references_in, visibility
from pyopt.ir.types import FunctionType

Progress = Callable[[], None]


def check(
    before: Operation,
    after: Operation,
    assumptions: Iterable[str] = (),
    effort: Effort | None = None,
    progress: Progress = lambda: None,
) -> Iterator[Verdict]:
    """A verdict for each function of `before`, as soon as it is reached.

    `progress` is called often. A function that is not public may be gone from `after`.
    """
    pairs = Pairs(before, after, assumptions, Scopes())
    changed = [name for name in pairs.comparisons if pairs.has_changed(name, with_callees=True)]
    verdicts = pairs.verdicts(changed, effort or Effort(), progress)
    unchanged = pairs.comparisons.keys() - changed
    for name, function in functions_in(before).items():
        if name in unchanged:
            yield Verdict(name, PROVED, reason="unchanged")
        elif name in pairs.comparisons:
            yield next(verdicts)
        elif visibility(function) == "public":
            yield Verdict(name, UNDECIDED, reason="AFTER does not define it")


class Pairs:
    """The functions that two ops have in common, by name."""

    def __init__(
        self,
        before: Operation,
        after: Operation,
        assumptions: Iterable[str],
        scopes: Scopes,
        signatures: Mapping[str, FunctionType] | None = None,
    ) -> None:
        new, assumptions, signatures = functions_in(after), frozenset(assumptions), signatures or {}
        self.roots = before, after
        self.comparisons = {
            name: Comparison(
                function, new[name], assumptions, scopes, _signature(function, signatures.get(name))
            )
            for name, function in functions_in(before).items()
            if name in new
        }
        self.keys: dict[Operation, Hashable] = {}
        self.decided: dict[str, Verdict] = {}

    def has_changed(self, name: str, with_callees: bool) -> bool:
        """Whether the function, a global that it reaches, or the data layout has changed."""
        pair = self.comparisons[name]
        return self._keys(pair.before, with_callees) != self._keys(pair.after, with_callees)

    def _keys(self, program: Program, with_callees: bool) -> list[object]:
        function, *others = program.reached
        symbols = [op for op in others if with_callees or not isinstance(op, FunctionLike)]
        return [program.scope.data_layout, *[self._key(symbol) for symbol in [function, *symbols]]]

    def _key(self, symbol: Operation) -> Hashable:
        if symbol not in self.keys:
            self.keys[symbol] = kind_key(symbol), *map(region_key, symbol.regions)
        return self.keys[symbol]

    def verdicts(self, names: list[str], effort: Effort, progress: Progress) -> Iterator[Verdict]:
        deadline = clock() + effort.timeout

        def own_verdict(name: str) -> Verdict:
            if name not in self.decided:
                # Most functions need less than their share of the time, so each may take two.
                share = min(2 / (max(len(names) - len(self.decided), 1) + 1), 1)
                seconds = (deadline - clock()) * share
                self.decided[name] = decide(name, self.comparisons[name], effort, seconds, progress)
            return self.decided[name]

        for name in names:
            verdict = own_verdict(name)
            if verdict.kind in (COUNTEREXAMPLE, UNDECIDED) and (entries := self._entries(name)):
                verdict = _through_callers(verdict, [own_verdict(entry) for entry in entries])
            yield verdict

    def _entries(self, name: str) -> list[str]:
        """The entry points that call a private function. A rewrite may specialize it for them."""
        if name not in self._only_called:
            return []
        function = self.comparisons[name].before.function
        return [
            other
            for other, pair in self.comparisons.items()
            if other not in self._only_called and function in pair.before.reached
        ]

    @cached_property
    def _only_called(self) -> set[str]:
        """The private functions that functions call, and that nothing mentions in any other way."""
        called: set[str] = set()
        escaping: set[str] = set()
        for root in self.roots:
            for op in root.walk():
                is_call = isinstance(op, CallLike)
                for attr in op.attrs.values():
                    (called if is_call else escaping).update(
                        r.path[-1] for r in references_in(attr)
                    )
        return {
            name
            for name, pair in self.comparisons.items()
            if pair.before.function.sym_name.value in called - escaping
            and visibility(pair.before.function) == "private"
        }


def _signature(function: FunctionLike, earlier: FunctionType | None) -> FunctionType | None:
    """The earlier type is needed only where the function's own no longer tells what to pass."""
    if earlier is None or not can_call(earlier, function):
        return None
    return earlier if is_lowered(function) else None


def _through_callers(own: Verdict, callers: list[Verdict]) -> Verdict:
    """The verdict on a private function is that of the weakest of its callers."""
    if any(caller.kind == COUNTEREXAMPLE for caller in callers):
        return own
    order = [*STRENGTHS, UNDECIDED]
    weakest = max(callers, key=lambda caller: order.index(caller.kind))
    note = f"as {format_symbol(weakest.function)} calls it"
    if weakest.kind in (PROVED, SAMPLED):
        return weakest._replace(function=own.function, reason=note)
    return weakest._replace(function=own.function, caveats=(note, *weakest.caveats))
