"""Affine maps and integer sets. Both are attributes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.ir.affine_expr import AffineDim, AffineExpr, as_expr, dim, symbol
from pyopt.ir.attributes import Attribute, Show, intern


class AffineMap(Attribute):
    __slots__ = ("num_dims", "num_symbols", "num_inputs", "results", "_positions")

    def __init__(self, num_dims: int, num_symbols: int, results: tuple[AffineExpr, ...]) -> None:
        self.num_dims = num_dims
        self.num_symbols = num_symbols
        self.num_inputs = num_dims + num_symbols
        self.results = results
        self._positions = [r.position if isinstance(r, AffineDim) else None for r in results]

    @staticmethod
    def get(num_dims: int, num_symbols: int, results: Iterable[AffineExpr | int]) -> AffineMap:
        return intern(AffineMap, num_dims, num_symbols, tuple([as_expr(r) for r in results]))

    @staticmethod
    def selecting(num_dims: int, positions: Iterable[int]) -> AffineMap:
        """The map whose results are the dimensions at these positions."""
        return AffineMap.get(num_dims, 0, [dim(position) for position in positions])

    @staticmethod
    def identity(rank: int) -> AffineMap:
        return AffineMap.selecting(rank, range(rank))

    @staticmethod
    def minor_identity(num_dims: int, rank: int) -> AffineMap:
        """The map onto the last `rank` dimensions."""
        return AffineMap.selecting(num_dims, range(num_dims - rank, num_dims))

    @property
    def is_identity(self) -> bool:
        return self.dim_positions() == list(range(self.num_dims))

    @property
    def is_minor_identity(self) -> bool:
        rank = len(self.results)
        return rank <= self.num_dims and self is AffineMap.minor_identity(self.num_dims, rank)

    @property
    def is_projected_permutation(self) -> bool:
        """Whether the results are distinct dimensions."""
        positions = self.dim_positions()
        if self.num_symbols or None in positions:
            return False
        return len(set(positions)) == len(positions)

    @property
    def is_permutation(self) -> bool:
        return len(self.results) == self.num_dims and self.is_projected_permutation

    def dim_positions(self) -> list[int | None]:
        """For each result, its position if it is a plain dimension."""
        return self._positions.copy()

    def with_results(self, results: Iterable[AffineExpr | int]) -> AffineMap:
        return AffineMap.get(self.num_dims, self.num_symbols, results)

    def substitute(
        self,
        dims: Sequence[AffineExpr],
        symbols: Sequence[AffineExpr],
        num_dims: int,
        num_symbols: int,
    ) -> AffineMap:
        results = [result.substitute(dims, symbols) for result in self.results]
        return AffineMap.get(num_dims, num_symbols, results)

    def compose(self, inner: AffineMap) -> AffineMap:
        """`self(inner(x))`. The symbols are this map's, then `inner`'s."""
        shifted = [symbol(self.num_symbols + i) for i in range(inner.num_symbols)]
        dims = [result.substitute((), shifted) for result in inner.results]
        return self.substitute(dims, (), inner.num_dims, self.num_symbols + inner.num_symbols)

    def evaluate(self, inputs: Sequence[int]) -> list[int | None]:
        dims, symbols = inputs[: self.num_dims], inputs[self.num_dims :]
        return [result.evaluate(dims, symbols) for result in self.results]

    def format_body(self) -> str:
        results = ", ".join([result.to_text() for result in self.results])
        return f"{_format_inputs(self.num_dims, self.num_symbols)} -> ({results})"

    def to_text(self, show: Show) -> str:
        return f"affine_map<{self.format_body()}>"

    def alias(self) -> str | None:
        return "map"


class IntegerSet(Attribute):
    """The points at which each result of `map` is zero (if `is_equality`) or not negative."""

    __slots__ = ("map", "is_equality")

    def __init__(self, map: AffineMap, is_equality: tuple[bool, ...]) -> None:
        self.map = map
        self.is_equality = is_equality

    @staticmethod
    def get(map: AffineMap, is_equality: Iterable[bool]) -> IntegerSet:
        return intern(IntegerSet, map, tuple(is_equality))

    def to_text(self, show: Show) -> str:
        constraints = [
            f"{expr.to_text()} {'==' if is_equality else '>='} 0"
            for expr, is_equality in zip(self.map.results, self.is_equality)
        ]
        inputs = _format_inputs(self.map.num_dims, self.map.num_symbols)
        return f"affine_set<{inputs} : ({', '.join(constraints)})>"

    def alias(self) -> str | None:
        return "set"


def _format_inputs(num_dims: int, num_symbols: int) -> str:
    dims = ", ".join([f"d{i}" for i in range(num_dims)])
    symbols = ", ".join([f"s{i}" for i in range(num_symbols)])
    return f"({dims})[{symbols}]" if symbols else f"({dims})"
