"""A store whose addresses may be terms."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.terms import Int, Table, Term
from pyopt.execute.interpreter.values import POISON, Scalar, scalar_range


class SymbolicStore(Store):
    """`cells` holds the latest writes to known addresses, and `array`, if there is one, the rest.

    In an array, poison is the number just above the element's range.
    """

    def __init__(self, table: Table, like: Store) -> None:
        super().__init__(like.element, like.shape, like.cells.copy(), like.default)
        self.alignment = like.alignment
        self.table = table
        self.array: Term | None = None
        self.low, self.high = scalar_range(like.element)

    @property
    def may_hold_poison(self) -> bool:
        rest = self.default is POISON if self.array is None else self.array.high > self.high
        return rest or any(scalar is POISON for scalar in self.cells.values())

    def forget(self, name: str, with_poison: bool = False) -> None:
        """From here on, the contents are the unknown array of that name."""
        self.cells = {}
        self.array = self.table.array(name, self.low, self.high + with_poison)

    def load(self, address: Int) -> Scalar:
        if isinstance(address, Term):
            scalar = self._read(self._as_array(), address)
        elif self.array is None or address in self.cells:
            return super().load(address)
        else:
            scalar = self._read(self.array, address)
        return POISON if scalar > self.high else scalar

    def store(self, address: Int, scalar: Scalar) -> None:
        if isinstance(address, Term):
            self.array = self._written(self._as_array(), address, scalar)
        else:
            super().store(address, scalar)

    def differences(self, after: Store) -> Iterator[tuple[Int, Int]]:
        assert isinstance(after, SymbolicStore)
        if self.array is after.array:
            yield from super().differences(after)
            return
        old, new = self._as_array(), after._as_array()
        if old is not new:
            address = self.table.variable(f"address in {self.name}", 0, 1 << 512)
            before = self._read(old, address)
            yield address, (before <= self.high) & (before != self._read(new, address))

    def _as_array(self) -> Term:
        if self.array is None:
            default = self._encoded(self.default)
            self.array = self.table.make(
                t.FILLED, (default,), self.low, self._ceiling(self.default)
            )
        for address in sorted(self.cells):
            self.array = self._written(self.array, address, self.cells[address])
        self.cells = {}
        return self.array

    def _read(self, array: Term, address: Int) -> Term:
        return self.table.make(t.READ, (array, address), array.low, array.high)

    def _written(self, array: Term, address: Int, scalar: Scalar) -> Term:
        operands = array, address, self._encoded(scalar)
        return self.table.make(t.WRITE, operands, self.low, max(array.high, self._ceiling(scalar)))

    def _encoded(self, scalar: Scalar) -> Int:
        return self.high + 1 if scalar is POISON else scalar

    def _ceiling(self, scalar: Scalar) -> int:
        return self.high + (scalar is POISON)
