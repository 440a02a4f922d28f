"""The order in which an op's patterns are tried, and sets of patterns that run together.

LOWER_MASKS = PatternSet()

@LOWER_MASKS.add(vector.MASK)
@benefit(2)
def unmask_transfer(op: vector.MaskOp, rewriter: Rewriter) -> PatternResult: ...
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pyopt.ir.definition import OpDef

F = TypeVar("F", bound=Callable[..., Any])


def benefit(amount: int) -> Callable[[F], F]:
    """A pattern of higher benefit is tried first. The default is 1; equals keep their order."""

    def mark(pattern: F) -> F:
        vars(pattern)["benefit"] = amount
        return pattern

    return mark


def add_pattern(
    patterns: list[Callable[..., Any]], pattern: Callable[..., Any], dialect: str = ""
) -> None:
    """Several dialects may add to the canonicalization patterns of an op of `dialect`. Those of
    equal benefit are ordered by who added them, as in MLIR, and not by who was imported first."""
    if pattern not in patterns:
        patterns.append(pattern)
        if dialect:
            patterns.sort(key=lambda known: _origin(known, dialect))
        patterns.sort(key=lambda known: -getattr(known, "benefit", 1))


def _origin(pattern: Callable[..., Any], dialect: str) -> tuple[bool, str]:
    """Whether the pattern is a plugin's, and otherwise the dialect that it belongs to."""
    module: str = getattr(pattern, "__module__", "")
    if not module.startswith("pyopt.dialects."):
        return True, ""
    home = module.split(".")[2]
    return False, dialect if home == "common" else home


class PatternSet(dict["OpDef[Any]", list[Callable[..., Any]]]):
    """The patterns for each kind of op, for the greedy driver or the conversion driver."""

    def add(self, *definitions: OpDef[Any]) -> Callable[[F], F]:
        """Decorator that adds a pattern for these ops."""

        def register(pattern: F) -> F:
            for definition in definitions:
                add_pattern(self.setdefault(definition, []), pattern)
            return pattern

        return register

    def __add__(self, other: PatternSet) -> PatternSet:
        both = PatternSet()
        for definition, patterns in [*self.items(), *other.items()]:
            for pattern in patterns:
                both.add(definition)(pattern)
        return both
