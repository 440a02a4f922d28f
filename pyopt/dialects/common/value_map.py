"""An affine map together with the values that it is applied to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pyopt.ir.affine_expr import (
    ADD,
    MUL,
    AffineBinary,
    AffineExpr,
    constant,
    constant_value,
    dim,
    symbol,
)
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value

_SYMBOL = AffineMap.get(0, 1, [symbol(0)])


class ValueMap(NamedTuple):
    """An affine map applied to values: its dimensions, then its symbols."""

    map: AffineMap
    operands: list[Value]

    @staticmethod
    def of(value: Value | int) -> ValueMap:
        """The map whose one result is this number, or this value as a symbol."""
        if isinstance(value, int):
            return ValueMap(AffineMap.get(0, 0, [value]), [])
        return ValueMap(_SYMBOL, [value])

    @staticmethod
    def of_dim(value: Value) -> ValueMap:
        return ValueMap(AffineMap.identity(1), [value])

    def with_dims_only(self) -> ValueMap:
        """Outside affine loops, any value may be a dimension, but not any a symbol.

        A semi-affine map stays as it is: only a symbol may be a factor or a divisor.
        """
        map, count = self.map, self.map.num_inputs
        parts = [e for result in map.results for e in result.walk() if isinstance(e, AffineBinary)]
        if any(part.kind != ADD and constant_value(part.rhs) is None for part in parts):
            return self
        dims = [dim(k) for k in range(map.num_dims, count)]
        return ValueMap(map.substitute((), dims, count, 0), self.operands)

    @property
    def dims(self) -> list[Value]:
        return self.operands[: self.map.num_dims]

    @property
    def symbols(self) -> list[Value]:
        return self.operands[self.map.num_dims :]

    def with_results(self, results: Sequence[AffineExpr | int]) -> ValueMap:
        return ValueMap(self.map.with_results(results), self.operands)

    def folded(self) -> AffineMap:
        """The map with its constant operands written into it. It keeps its inputs."""
        numbers = [constant_int(operand) if operand.op else None for operand in self.operands]
        return _with_numbers(self.map, tuple(numbers))

    def has_positive_divisors(self) -> bool:
        divisors = _doubtful_divisors(self.map)
        return not divisors.results or all(
            (number := constant_value(result)) is not None and number > 0
            for result in ValueMap(divisors, self.operands).folded().results
        )


@cache
def inputs_of(map: AffineMap) -> tuple[AffineExpr, ...]:
    """The dimension or symbol that stands for each operand."""
    return (*[dim(i) for i in range(map.num_dims)], *[symbol(i) for i in range(map.num_symbols)])


@cache
def _with_numbers(map: AffineMap, numbers: tuple[int | None, ...]) -> AffineMap:
    """`map` with a number in place of each input that has one."""
    inputs = [x if n is None else constant(n) for x, n in zip(inputs_of(map), numbers)]
    dims, symbols = inputs[: map.num_dims], inputs[map.num_dims :]
    return map.substitute(dims, symbols, map.num_dims, map.num_symbols)


@cache
def _doubtful_divisors(map: AffineMap) -> AffineMap:
    return map.with_results(
        expr.rhs
        for result in map.results
        for expr in result.walk()
        if isinstance(expr, AffineBinary) and expr.kind not in (ADD, MUL)
        if (constant_value(expr.rhs) or 0) <= 0
    )
