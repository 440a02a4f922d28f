"""The cells of each memref that the affine loads and stores of a loop touch, as polyhedra."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import prod
from typing import NamedTuple

from pyopt.analysis.bounds import Linear
from pyopt.dialects import affine
from pyopt.dialects.common.loops import BoundedLoop
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, FloatType, IntegralType, VectorType, bit_width, element_type
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.transforms.reordering.iteration_space import Forms
from pyopt.transforms.reordering.scan import Level, new_variables, project


class Cells(NamedTuple):
    """Those that meet `facts` include all that are touched. If `is_exact`, there are no others."""

    facts: list[Linear]
    is_exact: bool


class Side(NamedTuple):
    start: Linear
    size: int


class MemoryRegion:
    """What a loop touches of one memref. `subscripts` are the variables of its polyhedra."""

    def __init__(self, memref: Value) -> None:
        self.memref = memref
        self.type = memref_type(memref)
        self.subscripts = new_variables(self.type.rank)
        self.cells: dict[affine.AccessOp, Cells] = {}

    @cached_property
    def box(self) -> list[Side] | None:
        """A box of constant size around all its cells, if there is one."""
        sides = [self._side(*pair) for pair in zip(self.subscripts, self.type.shape)]
        return None if None in sides else [side for side in sides if side]

    @property
    def size_in_bytes(self) -> int | None:
        element, scalar = self.type.element, element_type(self.type.element)
        if self.box is None or not isinstance(scalar, (IntegralType, FloatType)):
            return None
        lanes = prod(element.shape) if isinstance(element, VectorType) else 1
        return prod(side.size for side in self.box) * -(-lanes * bit_width(scalar) // 8)

    def _side(self, subscript: Value, size: int) -> Side | None:
        others = [other for other in self.subscripts if other is not subscript]
        facts = hull([project(cells.facts, others)[0] for cells in self.cells.values()])
        _, lower, upper = Level.of(subscript, facts)
        spans = [(low, (high - low).value) for low in lower for high in upper]
        sides = [Side(low, max(span, 0)) for low, span in spans if span is not None]
        sides += [Side(Linear.of(0), size)] * (size != DYNAMIC)
        return min(sides, key=lambda side: side.size, default=None)


def hull(polyhedra: Sequence[Sequence[Linear]]) -> list[Linear]:
    """A polyhedron around all of them: x >= 0, x < 4 and x >= 2, x < 8  ->  x >= 0, x < 8"""
    peers = [
        [[other for other in facts if other.terms == fact.terms] for facts in polyhedra]
        for fact in polyhedra[0]
    ]
    weakest = [[found[0] for found in row] for row in peers if all(row)]
    return [max(row, key=lambda fact: fact.constant) for row in weakest]


def regions_of(loop: Operation, context: Context) -> list[MemoryRegion]:
    """For the memrefs from outside the loop."""
    forms, regions = Forms(loop, context), {}
    domains: dict[Operation | None, Cells] = {loop.parent_op: Cells([], True)}
    for op in loop.walk():
        if op.regions:
            domains[op] = _domain_inside(op, domains[op.parent_op], forms)
        elif isinstance(op, affine.AccessOp) and op.definition in (affine.LOAD, affine.STORE):
            if loop.defines(op.memref):
                continue
            if op.memref not in regions:
                regions[op.memref] = MemoryRegion(op.memref)
            region = regions[op.memref]
            region.cells[op] = _touched(op, region.subscripts, domains[op.parent_op], forms)
    return list(regions.values())


def footprint(loop: Operation, context: Context) -> int | None:
    """In bytes, if every region has a constant size."""
    sizes = [region.size_in_bytes for region in regions_of(loop, context)]
    return None if None in sizes else sum(filter(None, sizes))


def _domain_inside(op: Operation, outside: Cells, forms: Forms) -> Cells:
    if isinstance(op, BoundedLoop):
        with suppress(NotApplicable):
            added = map(forms.add_loop, op.induction_vars, op.loop_ranges)
            return outside._replace(facts=outside.facts + [f for facts in added for f in facts])
    return outside._replace(is_exact=False)


def _touched(op: affine.AccessOp, subscripts: list[Value], domain: Cells, forms: Forms) -> Cells:
    facts, is_exact = list(domain.facts), domain.is_exact
    for subscript, expr in zip(subscripts, op.map.results):
        try:
            (form,) = forms.of_map(op.subscripts.with_results([expr]))
            facts += [forms.plain(fact) for fact in Linear.of(subscript).equals(form)]
        except NotApplicable:
            is_exact = False
    facts, is_whole = project(facts, forms.variables)
    return Cells(facts, is_exact and is_whole)
