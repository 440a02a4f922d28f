"""Systems of linear inequalities over the integers.

Fourier-Motzkin elimination settles nearly every question. Where it loses exactness or grows too
large, isl decides.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import gcd

# The coefficients and then the constant of a sum that is not negative.
Row = tuple[int, ...]

_MOST_ROWS = 200


@lru_cache(maxsize=4096)
def is_feasible(rows: tuple[Row, ...]) -> bool:
    """Whether integers satisfy every row. Programs repeat their loops, so questions recur."""
    remaining, is_exact = eliminate(rows, range(len(rows[0]) - 1))
    if any(row[-1] < 0 for row in remaining):
        return False
    return is_exact or _isl_finds_point(rows)


def eliminate(rows: Iterable[Row], columns: Iterable[int]) -> tuple[list[Row], bool]:
    """Rows without these columns that follow from the given ones, and whether nothing was lost."""
    system = _tightened(rows)
    pending = set(columns)
    is_exact = True
    while pending and system:
        coefficients = list(zip(*system))
        costs = {column: _cost(coefficients[column]) for column in pending}
        # Rows that bound a column from one side only can always be met, so all those go at once.
        free = [column for column, (_, pairs) in costs.items() if not pairs]
        if free:
            pending.difference_update(free)
            system = [row for row in system if not any(row[column] for column in free)]
            continue
        column = min(costs, key=costs.__getitem__)
        pending.remove(column)
        lower = [row for row in system if row[column] > 0]
        upper = [row for row in system if row[column] < 0]
        pairs = [(low, high) for low in lower for high in upper]
        is_exact = is_exact and len(pairs) <= _MOST_ROWS and _is_exact(pairs, column)
        combined = [
            tuple([a * -high[column] + b * low[column] for a, b in zip(low, high)])
            for low, high in pairs[:_MOST_ROWS]
        ]
        system = _tightened([row for row in system if not row[column]] + combined)
    return system, is_exact


def _cost(column: tuple[int, ...]) -> tuple[bool, int]:
    """Prefer a column that can go exactly, and then one that adds few rows."""
    lower = [n for n in column if n > 0]
    upper = [-n for n in column if n < 0]
    return max(lower, default=1) > 1 and max(upper, default=1) > 1, len(lower) * len(upper)


def _is_exact(pairs: list[tuple[Row, Row]], column: int) -> bool:
    """With a unit coefficient, an integer lies between the bounds whenever they are in order."""
    return all(low[column] == 1 or high[column] == -1 for low, high in pairs)


def _tightened(rows: Iterable[Row]) -> list[Row]:
    """Divide by common factors, rounding the constant down, and keep the strongest of each kind."""
    strongest: dict[Row, int] = {}
    for row in rows:
        factor = gcd(*row[:-1])
        if factor or row[-1] < 0:
            *coefficients, constant = [n // factor for n in row] if factor > 1 else row
            key = tuple(coefficients)
            strongest[key] = min(constant, strongest.get(key, constant))
    return [(*coefficients, constant) for coefficients, constant in strongest.items()]


def _isl_finds_point(rows: tuple[Row, ...]) -> bool:
    import islpy

    names = [f"x{column}" for column in range(len(rows[0]) - 1)]
    sums = [" + ".join([*[f"{n}*{x}" for n, x in zip(row, names)], str(row[-1])]) for row in rows]
    constraints = " and ".join([f"{sum} >= 0" for sum in sums])
    return not islpy.BasicSet(f"{{ [{', '.join(names)}] : {constraints} }}").is_empty()
