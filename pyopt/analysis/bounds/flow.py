"""Facts about values that control flow produces: induction variables, iter_args and selections."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.analysis.bounds.analysis import Bounds, Knowledge, signed_range
from pyopt.analysis.bounds.linear import Dim, Linear, Quantity, value_of
from pyopt.dialects.common.poison import may_be_poison
from pyopt.ir.core import Operation, Value

if TYPE_CHECKING:
    from pyopt.dialects import affine, scf


def same_part(quantity: Quantity, value: Value) -> Quantity:
    """`value`, or the dimension of it that `quantity` is of its own value."""
    return Dim(value, quantity.position) if isinstance(quantity, Dim) else value


def induction_facts(
    induction_var: Value, lowers: list[Linear], uppers: list[Linear], step: Linear
) -> list[Linear]:
    """For a signed loop from the greatest of `lowers` to the least of `uppers`."""
    i = Linear.of(induction_var)
    facts = [*[i >= lower for lower in lowers], *[i < upper for upper in uppers], step >= 1]
    facts.append(i + step <= signed_range(induction_var.type)[1])  # or the loop would be undefined
    if len(lowers) == 1 and (step.value or 0) > 1:
        facts += ((i - lowers[0]) % step).equals(0)
    return facts


def carried_facts(
    loop: scf.ForOp | affine.ForOp,
    quantity: Quantity,
    inits: list[Value],
    trips: int | None,
    bounds: Bounds,
) -> Knowledge:
    """For a carried value or a result, from how much one iteration changes it."""
    value = value_of(quantity)
    k = value.index if value.op else value.index - 1
    before, after = same_part(quantity, loop.iter_args[k]), same_part(quantity, loop.yielded[k])
    body = bounds.in_iteration(loop, loop.iter_args)
    change = body.of(after) - body.of(before)
    least, greatest = body.least(change), body.greatest(change)
    if least == greatest == 0:
        return bounds.of(same_part(quantity, inits[k]))
    if trips is None or value.op is not loop:
        return None
    start = bounds.of(same_part(quantity, inits[k]))
    facts = [] if least is None else [Linear.of(quantity) >= start + trips * least]
    return facts if greatest is None else [*facts, Linear.of(quantity) <= start + trips * greatest]


def choice_facts(
    op: Operation, quantity: Quantity, a: Value, b: Value, bounds: Bounds
) -> Knowledge:
    """For a result of `op` that is `a` or `b`, which may be defined inside `op`."""
    x = Linear.of(quantity)
    first, second = bounds.of(same_part(quantity, a)), bounds.of(same_part(quantity, b))
    is_outside = not any(op.defines(value_of(q)) for q in first.quantities() + second.quantities())
    if is_outside and first == second:
        return first
    # A fact that names an option brings in what is known of it, which must hold even when the other
    # is chosen. That is not so for poison, nor for a remainder, which implies a positive divisor.
    is_sound = isinstance(quantity, Dim) or not may_be_poison(a, b, stop_at_unknown=True)
    if is_outside and is_sound and first.is_affine and second.is_affine:
        for low, high in ((first, second), (second, first)):
            if bounds.proves(low <= high):
                return [x >= low, x <= high]
    facts: list[Linear] = []
    for sign in (1, -1):
        one, other = bounds.least(first * sign), bounds.least(second * sign)
        if one is not None and other is not None:
            facts.append(x * sign >= min(one, other))
    return facts


def min_max_facts(result: Value, options: list[Linear], is_min: bool, bounds: Bounds) -> Knowledge:
    """For the least or the greatest of `options`."""
    if len(options) == 1:
        return options[0]
    sign = 1 if is_min else -1
    x = Linear.of(result) * sign
    facts = [x <= option * sign for option in options]
    floors = [bounds.least(option * sign) for option in options]
    known = [floor for floor in floors if floor is not None]
    return [*facts, x >= min(known)] if len(known) == len(options) else facts
