"""A function's arguments and globals in a proof by dataflow, and concrete sizes for a mismatch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple

import islpy as isl

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.dataflow.graph import Input
from pyopt.execute.checker.dataflow.heap import LARGEST
from pyopt.execute.checker.dataflow.integer_sets import IntegerSets
from pyopt.execute.checker.dataflow.machine import DataflowMachine
from pyopt.execute.checker.dataflow.tensors import initial_contents
from pyopt.execute.checker.dataflow.views import OUTSIDE_CHAIN
from pyopt.execute.interpreter.inputs import Window, own_buffer
from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.memory import CONSTANT, OUTSIDE, VARIABLE, Lifetime, View
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Term
from pyopt.execute.interpreter.values import Datum, Grid, Shape, scalar_range, shape_of
from pyopt.ir.attributes import UNIT
from pyopt.ir.types import (
    DYNAMIC,
    IntegralType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)
from pyopt.rewrite.context import NO_ALIAS

_LEAST_SIZES: Final = (0, 2, 5)  # at the very least size, a fault may still leave no trace


class Sizes(NamedTuple):
    """Integers and shapes, by the positions of the arguments."""

    integers: Mapping[int, int]
    shapes: Mapping[int, Shape]


class Parameters:
    def __init__(self, comparison: Comparison, sets: IntegerSets) -> None:
        self.comparison = comparison
        self.sets = sets
        self.types = comparison.before.signature.inputs
        arguments = {
            own_buffer(k): type for k, type in enumerate(self.types) if isinstance(type, MemRefType)
        }
        self.memrefs = arguments | {
            name: comparison.before.scope.variables[name].type for name in comparison.variables
        }

    def _scalar(self, position: int, type: Type, lane: Shape = ()) -> Term:
        return self.sets.table.variable(f"{own_buffer(position)}{lane}", *scalar_range(type))

    def _sizes(self, position: int, type: ShapedType) -> list[Int]:
        name, table = own_buffer(position), self.sets.table
        return [
            table.variable(f"size {k} of {name}", 0, LARGEST) if n == DYNAMIC else n
            for k, n in enumerate(type.shape)
        ]

    def lay_out(self, machine: DataflowMachine) -> tuple[list[Datum], dict[str, View]]:
        """The arguments, and the memory that the caller can see."""
        arguments = [
            self._argument(machine, position, type) for position, type in enumerate(self.types)
        ]
        shared = {
            own_buffer(k): a
            for k, a in enumerate(arguments)
            if own_buffer(k) in self.memrefs and isinstance(a, View)
        }
        domain, scope = machine.domain, machine.program.scope
        for name, found in scope.globals.items():
            if name in self.memrefs:
                view = shared[name] = machine.heap.make(
                    name, found.type, found.type.shape, Input(name), Lifetime(VARIABLE)
                )
            elif found.is_constant and not isinstance(found.type.element, ShapedType):
                initial = (
                    Input(name)
                    if found.initial is None
                    else domain.unset
                    if found.initial is UNIT
                    else initial_contents(found.initial)
                )
                # Its name must differ with its contents, in case that it is chained.
                view = machine.heap.make(
                    f"{name} {id(found.initial)}",
                    found.type,
                    found.type.shape,
                    initial,
                    Lifetime(CONSTANT),
                )
                view.allocation.store.alignment = max(
                    found.alignment, view.allocation.store.alignment
                )
            else:
                continue
            domain.globals[name] = view
        return arguments, shared

    def _argument(self, machine: DataflowMachine, position: int, type: Type) -> Datum:
        name = own_buffer(position)
        if isinstance(type, VectorType):
            return Grid.of(shape_of(type), lambda lane: self._scalar(position, type.element, lane))
        if isinstance(type, ShapedType) and not type.has_rank:
            raise Unsupported(f"an argument of type '{type}' in a proof by dataflow")
        if isinstance(type, TensorType):
            return machine.heap.tensor(type.element, self._sizes(position, type), Input(name))
        if isinstance(type, MemRefType):
            return machine.heap.make(
                name, type, self._sizes(position, type), Input(name), Lifetime(OUTSIDE)
            )
        return self._scalar(position, type)

    # Overlap

    def may_overlap(self, a: str, b: str) -> bool:
        if (
            a not in self.memrefs
            or b not in self.memrefs
            or self.memrefs[a].element is not self.memrefs[b].element
        ):
            return False
        if {a, b} & set(map(own_buffer, self.comparison.before.exclusive)):
            return False
        arguments = sum([name.startswith("%") for name in (a, b)])
        return arguments == 1 or (
            arguments == 2 and NO_ALIAS not in self.comparison.before.assumptions
        )

    def always_chained(self) -> dict[str, str]:
        if self.comparison.calls_outside:
            return dict.fromkeys(self.memrefs, OUTSIDE_CHAIN)
        chained: dict[str, str] = {}
        for name, type in self.memrefs.items():
            chained = self.chained_with(chained, name) if _may_repeat_elements(type) else chained
        return chained

    def chained_with(self, chained: dict[str, str], name: str) -> dict[str, str]:
        """One chain takes the array and all that may overlap it."""
        group = [name]
        for member in group:
            group += [
                other
                for other in self.memrefs
                if other not in group and self.may_overlap(member, other)
            ]
        if all(chained.get(member) == min(group) for member in group):
            raise Unsupported("arrays that overlap")
        return chained | dict.fromkeys(group, min(group))

    # Candidates

    def least(self, parameters: isl.Set) -> list[Sizes]:
        """Some small points of a set of parameters."""
        names = [
            parameters.get_dim_name(isl.dim_type.param, k)
            for k in range(parameters.dim(isl.dim_type.param))
        ]
        points = isl.Set.from_params(parameters).move_dims(
            isl.dim_type.set, 0, isl.dim_type.param, 0, len(names)
        )
        found: list[Sizes] = []
        for least in (*_LEAST_SIZES, -(1 << 16)):
            bounded = points
            for k in range(len(names)):
                narrower = bounded.lower_bound_val(isl.dim_type.set, k, self.sets.value(least))
                bounded = bounded if narrower.is_empty() else narrower
            point = bounded.lexmin().sample_point()
            values = {
                name: int(point.get_coordinate_val(isl.dim_type.set, k).to_str())
                for k, name in enumerate(names)
            }
            sizes = self._as_sizes(values, max(least, 1))
            found += [sizes] * (sizes not in found)
        return found

    def _as_sizes(self, values: Mapping[str | None, int], default: int) -> Sizes:
        def value(x: Int) -> int:
            return values.get(self.sets.parameters.get(x), default) if isinstance(x, Term) else x

        integers = {
            k: self._scalar(k, t) for k, t in enumerate(self.types) if isinstance(t, IntegralType)
        }
        shaped = {k: t for k, t in enumerate(self.types) if isinstance(t, (MemRefType, TensorType))}
        return Sizes(
            {k: value(x) for k, x in integers.items() if x in self.sets.parameters},
            {k: tuple(map(value, self._sizes(k, type))) for k, type in shaped.items()},
        )


def _may_repeat_elements(type: MemRefType) -> bool:
    """Whether the strides that the type states give two indices one element."""
    if type.layout is None or not type.has_rank:
        return False
    pairs = zip(type.shape, static_layout(type, type.rank)[0])
    stated = [
        (2 if size == DYNAMIC else size, stride) for size, stride in pairs if stride != DYNAMIC
    ]
    return Window(
        "", 0, tuple([size for size, _ in stated]), tuple([stride for _, stride in stated])
    ).repeats_elements
