"""Whether the dependences allow a new order of iterations. A refusal names the one in the way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile

from pyopt.analysis.polyhedral.dependences import Cause, Dependence, Dependences
from pyopt.analysis.polyhedral.describe import describe, notes_on
from pyopt.analysis.polyhedral.isl_context import isl_budget
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.rewrite.context import NO_ALIAS, Context, NotApplicable, allowed_by

# The part of a dependence that a transform would reverse, if any.
Reversed = Callable[[Dependence], Dependence | None]

_RANKS = {Cause.EXACT: 0, Cause.NOT_AFFINE: 1, Cause.OPAQUE: 2, Cause.OVERLAP: 3}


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
        dependences = Dependences(ops, context)
        require_none(map(reversed_part, dependences.all), dependences, remedy)


def require_none(
    reversed_parts: Iterable[Dependence | None],
    dependences: Dependences,
    remedy: Callable[[Dependence], str] = lambda _: "",
) -> None:
    """Refuse if there are any of these parts of `dependences`. Use it inside an `isl_budget`."""
    violations = [*filter(None, reversed_parts)]
    if not violations:
        return
    # A sure dependence is the better reason, and no promise removes it.
    worst = min(violations, key=lambda found: _RANKS[found.cause])
    if worst.cause is not Cause.OVERLAP:
        raise DependenceInTheWay(worst, remedy(worst), only_overlap=False)
    without_aliases = Dependences(dependences.model.ops, dependences.context.assuming(NO_ALIAS))
    pairs = [[access.base for access in found.accesses] for found in violations]
    would_do = not any(without_aliases.may_overlap(*pair) for pair in pairs)
    raise DependenceInTheWay(worst, allowed_by(NO_ALIAS) if would_do else "", only_overlap=True)


def require_parallel(loop: Operation, context: Context) -> None:
    """Refuse if one iteration depends on another through memory."""
    require_kept([loop], context, lambda found: found.carried_at(0))


def require_forward(
    band: Sequence[SequentialLoop],
    context: Context,
    backward: Sequence[str],
    remedy: Callable[[Dependence], str],
    is_waived: Callable[[Dependence], bool] = lambda _: False,
) -> None:
    """Refuse if a dependence meets one of these conditions, as `Dependence.where` takes them."""
    require_no_carried_values(band)

    def reversed_part(found: Dependence) -> Dependence | None:
        conditions = [*backward, *found.across_sign_bit(len(band))]
        return None if is_waived(found) else found.where_any(conditions)

    if backward:
        require_kept(band[:1], context, reversed_part, remedy)


def lexically_negative(depths: Sequence[int]) -> list[str]:
    """The ways in which the first distance along these loops that is not 0 is negative."""
    return [
        " and ".join([*[f"d{outer} = 0" for outer in depths[:position]], f"d{depth} < 0"])
        for position, depth in enumerate(depths)
    ]


def require_interleavable(
    loop: SequentialLoop,
    context: Context,
    count: int,
    shared: Collection[Operation],
    part_of: Callable[[Operation], int] | None = None,
) -> None:
    """Refuse unless `count` consecutive iterations may run side by side.

    They go through the `shared` inner loops together. Between those, each runs a whole part of the
    body in its turn, and `part_of` numbers the parts. Without it, they all run each op at once.
    """
    step = loop.loop_range.constant_step
    near = "d0 > 0" if step is None else f"0 < d0 < {count * step}"

    def reversed_part(found: Dependence) -> Dependence | None:
        source, sink = found.source.op, found.sink.op
        common = found.source.dimensions[1 : found.common_depth]
        depths = range(1, 1 + len([*takewhile(lambda d: d.loop in shared, common)]))
        backward = lexically_negative(depths)
        positions = found.source.model.positions
        if part_of(source) > part_of(sink) if part_of else positions[source] >= positions[sink]:
            backward.append(" and ".join(f"d{k} = 0" for k in depths) or "0 = 0")
        backward = [f"{near} and {condition}" for condition in backward]
        return found.where_any([*backward, *found.across_sign_bit(1 + len(depths))])

    require_kept([loop], context, reversed_part)


def require_no_carried_values(loops: Iterable[SequentialLoop]) -> None:
    if any(loop.iter_args for loop in loops):
        raise NotApplicable("it carries values from each iteration to the next")
