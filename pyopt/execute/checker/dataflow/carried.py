"""The values that a loop carries, as arrays that each iteration reads and then writes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.execute.checker.dataflow import tensors, vectors
from pyopt.execute.checker.dataflow.graph import Array
from pyopt.execute.checker.dataflow.heap import array_of
from pyopt.execute.interpreter.access import as_view
from pyopt.execute.interpreter.memory import View
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum, Grid, Scalar, scalars_of
from pyopt.ir.types import Type, element_type

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.machine import DataflowMachine


class Carried:
    """A memref or the like, which must be the same in each iteration."""

    def __init__(self, datum: Datum) -> None:
        self.datum = datum

    def get(self) -> Datum:
        return self.datum

    def kept(self, datum: Datum) -> Datum:
        """A snapshot of the yielded value, which updating the other iter_args cannot change."""
        return datum

    def set(self, datum: Datum) -> None:
        if datum is not self.datum:
            raise Unsupported("a loop that carries a memref, in a proof by dataflow")


class CarriedLanes(Carried):
    def __init__(self, machine: DataflowMachine, datum: Datum, type: Type) -> None:
        super().__init__(datum)
        self.machine, self.type, domain = machine, type, machine.domain
        self.lanes = [
            Array("", element_type(type), [], domain.site, domain.unset) for _ in scalars_of(datum)
        ]
        for lane in self.lanes:
            lane.is_memory = False
        self.set(datum)

    def get(self) -> Datum:
        scalars: list[Scalar] = [self.machine.domain.read(lane, []) for lane in self.lanes]
        return Grid(self.datum.shape, scalars) if isinstance(self.datum, Grid) else scalars[0]

    def kept(self, datum: Datum) -> Datum:
        return vectors.as_lanes(self.machine, datum, self.type)

    def set(self, datum: Datum) -> None:
        for lane, scalar in zip(self.lanes, scalars_of(datum), strict=True):
            self.machine.domain.write(lane, [], self.machine.as_term(scalar))


class CarriedTensor(Carried):
    def __init__(self, machine: DataflowMachine, view: View) -> None:
        super().__init__(view)
        self.machine = machine
        self.view = view
        array_of(view).is_carried = True

    def kept(self, datum: Datum) -> Datum:
        datum = vectors.as_array(self.machine, datum, self.view.element)
        may_change = array_of(as_view(datum)).is_carried and not self._is_own(datum)
        return tensors.copied(self.machine, datum) if may_change else datum

    def set(self, datum: Datum) -> None:
        if not self._is_own(datum):
            for size, other in zip(self.view.sizes, as_view(datum).sizes, strict=True):
                self.machine.domain.prove(size == other, "a loop may change the size of a tensor")
            tensors.copy(self.machine, as_view(datum), self.view)

    def _is_own(self, datum: Datum) -> bool:
        return array_of(as_view(datum)) is array_of(self.view)
