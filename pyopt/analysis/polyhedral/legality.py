"""Whether the dependences allow a new order of iterations. A refusal names the one in the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import islpy as isl

from pyopt.analysis.polyhedral.dependences import Cause, Dependence, Dependences
from pyopt.analysis.polyhedral.describe import describe, notes_on
from pyopt.analysis.polyhedral.isl_context import isl_budget
from pyopt.analysis.polyhedral.model import Statement
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.rewrite.context import NO_ALIAS, Context, NotApplicable, allowed_by

# The part of a dependence that a transform would reverse, if any.
Reversed = Callable[[Dependence], Dependence | None]


class DependenceInTheWay(NotApplicable):
    """`only_overlap` says that nothing but a possible overlap of memrefs is in the way."""

    def __init__(self, dependence: Dependence, remedy: str, only_overlap: bool) -> None:
        super().__init__(describe(dependence) + remedy, notes=notes_on(dependence))
        self.dependence = dependence
        self.only_overlap = only_overlap


def require_kept(
    ops: Sequence[Operation],
    context: Context,
    reversed_part: Reversed,
    remedy: Callable[[Dependence], str] = lambda _: "",
) -> None:
    """Refuse if a transform of `ops` would reverse a dependence. `remedy` may end the reason."""
    with isl_budget():
        violations = [*filter(None, map(reversed_part, Dependences(ops, context).all))]
        if not violations:
            return
        # A sure dependence is the better reason, and no promise removes it.
        worst = min(violations, key=lambda found: _RANKS[found.cause])
        if worst.cause is not Cause.OVERLAP:
            raise DependenceInTheWay(worst, remedy(worst), only_overlap=False)
        hopeful = Dependences(ops, context.assuming(NO_ALIAS))
        pairs = [[access.base for access in found.accesses] for found in violations]
        would_do = not any(hopeful.may_overlap(*pair) for pair in pairs)
        raise DependenceInTheWay(worst, allowed_by(NO_ALIAS) * would_do, only_overlap=True)


_RANKS = {Cause.EXACT: 0, Cause.NOT_AFFINE: 1, Cause.OPAQUE: 2, Cause.OVERLAP: 3}


def require_order(
    ops: Sequence[Operation], context: Context, time: Callable[[Statement], isl.Map]
) -> None:
    """Refuse unless the statements may run in the lexicographic order of their new times.

    Iterations with equal times keep their order.
    """
    require_kept(
        ops,
        context,
        lambda found: found.restricted(time(found.source).lex_gt_map(time(found.sink))),
    )


def require_parallel(loop: Operation, context: Context) -> None:
    """Refuse if one iteration depends on another through memory."""
    require_kept([loop], context, lambda found: found.carried_at(0))


def require_permutable(band: Sequence[SequentialLoop], context: Context) -> None:
    """Refuse unless the loops of a band may be tiled, or put in any order."""
    require_no_carried_values(band)
    backward = " or ".join(f"d{k} < 0" for k in range(len(band)))

    def remedy(found: Dependence) -> str:
        is_bounded = all(least is not None for least, _ in found.distance_vector[: len(band)])
        return "; --skew-loops would allow it" if found.cause is Cause.EXACT and is_bounded else ""

    require_kept(band[:1], context, lambda found: found.where(backward), remedy)


def require_no_carried_values(loops: Iterable[SequentialLoop]) -> None:
    if any(loop.iter_args for loop in loops):
        raise NotApplicable("it carries values from each iteration to the next")
