"""The statements that the scheduler moves: each is a store, with the loads and ops that feed it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property, reduce
from itertools import product

import islpy as isl

from pyopt.analysis.accesses import box_of
from pyopt.analysis.bounds import Linear
from pyopt.analysis.bounds.linear import value_of
from pyopt.analysis.polyhedral import Access, Model
from pyopt.dialects import memref
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.layouts import has_unit_last_stride
from pyopt.ir.types import bit_width
from pyopt.transforms.optimize.prepare import Dataflow, is_control, segments

# How much each induction variable grows from one iteration of a new loop to the next.
Direction = Mapping[Value, int]


class Stride(Enum):
    ZERO = auto()
    UNIT = auto()
    BACKWARD = auto()  # to the cell before
    NON_UNIT = auto()


class Reference:
    """A load or store in a statement. It has `subscripts` if they are affine."""

    def __init__(self, access: Access, statement: ScopStatement) -> None:
        self.op = access.statement.op
        self.base = access.base
        self.is_write = access.is_write
        self.relation = access.relation.set_tuple_name(isl.dim_type.in_, statement.name)
        self.subscripts: tuple[Linear, ...] | None = None
        expressions = access.statement.model.expressions
        box = box_of(self.op, expressions.forms)
        if box and access.is_exact and self.op in statement.ops:
            starts = tuple(side.start for side in box.sides)
            inputs = {value_of(q) for start in starts for q in start.quantities()}
            others = inputs.difference(statement.induction_vars)
            if all(s.is_affine for s in starts) and not any(map(expressions.is_inside, others)):
                self.subscripts = starts

    def is_same_cell(self, other: Reference) -> bool:
        is_known = self.subscripts is not None
        return is_known and self.base is other.base and self.subscripts == other.subscripts

    def stride(self, direction: Direction) -> Stride:
        if self.subscripts is None:
            return Stride.NON_UNIT
        steps = [_change(subscript, direction) for subscript in self.subscripts]
        if all(step == 0 for step in steps):
            return Stride.ZERO
        if any(step != 0 for step in steps[:-1]) or not has_unit_last_stride(
            memref_type(self.base)
        ):
            return Stride.NON_UNIT
        return (
            Stride.UNIT
            if steps[-1] == 1
            else Stride.BACKWARD
            if steps[-1] == -1
            else Stride.NON_UNIT
        )


def _change(form: Linear, direction: Direction) -> int | None:
    """None if it is not the same at every step."""
    change = 0
    for unknown, factor in form.terms.items():
        if isinstance(unknown, Value):
            change += factor * direction.get(unknown, 0)
        elif any(direction.get(value_of(q)) for q in Linear.of(unknown).quantities()):
            return None
    return change


class ScopStatement:
    """`ops` touch memory. Each pure op that they need is computed again where they run."""

    def __init__(self, ops: list[Operation], model: Model) -> None:
        self.ops = ops
        self.last = model.statement(ops[-1])
        self.name, self.space, self.domain = self.last.name, self.last.space, self.last.domain
        self.position = model.positions[ops[-1]]
        self.induction_vars = [dimension.induction_var for dimension in self.last.dimensions]
        self.references = [
            Reference(access, self)
            for op in ops
            for inner in op.walk()
            for access in model.statement(inner).accesses
        ]
        self.writes = [reference for reference in self.references if reference.is_write]

    @cached_property
    def element_bytes(self) -> int:
        widths = [bit_width(memref_type(reference.base).element) for reference in self.references]
        return (max(widths) + 7) // 8

    @cached_property
    def is_vectorizable(self) -> bool:
        """Whether vectors can hold what it moves as memory does."""
        widths = {bit_width(memref_type(reference.base).element) for reference in self.references}
        return not any(op.regions for op in self.ops) and widths <= {8, 16, 32, 64}


def find_statements(model: Model) -> list[ScopStatement]:
    flow = Dataflow(model.ops)
    found = [
        ScopStatement(ops, model)
        for root in model.ops
        for block in _blocks(root, model)
        for segment in segments(block, model)
        for ops in _split(segment, flow)
    ]
    return sorted((each for each in found if each.writes), key=lambda each: each.position)


def _blocks(op: Operation, model: Model) -> Iterator[Block]:
    if is_control(op, model):
        for block in [block for region in op.regions for block in region.blocks]:
            yield block
            for inner in block.ops:
                yield from _blocks(inner, model)


def _split(segment: list[Operation], flow: Dataflow) -> Iterator[list[Operation]]:
    """Cut wherever no loaded value is still needed."""
    positions = {inner: k for k, op in enumerate(segment) for inner in op.walk()}
    ops: list[Operation] = []
    needed_until = 0
    for position, op in enumerate(segment):
        if flow.touches_memory(op):
            ops.append(op)
        for result in filter(flow.is_loaded, op.results):
            needed_until = max([needed_until, *[positions[user] for user in result.users]])
        if ops and needed_until <= position and op.definition is not memref.LOAD:
            yield ops
            ops = []


def dependences_between(
    statements: list[ScopStatement],
) -> dict[tuple[ScopStatement, ScopStatement], isl.Map]:
    """For memrefs that do not overlap."""
    found = {}
    for source, sink in product(statements, repeat=2):
        conflicts = [
            a.relation.apply_range(b.relation.reverse())
            for a, b in product(source.references, sink.references)
            if a.base is b.base and (a.is_write or b.is_write)
        ]
        if conflicts:
            order = source.last.time.lex_lt_map(sink.last.time)
            relation = reduce(isl.Map.union, conflicts).coalesce().intersect(order).coalesce()
            if not relation.is_empty():
                found[source, sink] = relation
    return found
