"""Writes the ops of one run: a statement at one point, or at several as vector ops."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from pyopt.dialects import arith, memref, vector
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import INDEX, VectorType, element_type
from pyopt.rewrite.builder import Builder
from pyopt.transforms.optimize.emit_index import IndexEmitter
from pyopt.transforms.optimize.plan import Element, Run, substitute
from pyopt.transforms.optimize.prepare import is_scalar
from pyopt.transforms.optimize.statements import Reference, Stride


class RunEmitter:
    """`nest` holds the ops that runs copy from. `registers` are the cells held in values."""

    def __init__(
        self,
        run: Run,
        indices: IndexEmitter,
        nest: Collection[Operation],
        registers: dict[Element, Value],
    ) -> None:
        self.run = run
        self.indices = indices
        self.b = indices.rewriter
        self.nest = nest
        self.registers = registers
        self.point = {v: substitute(form, run.shift) for v, form in run.point.items()}
        self.direction = {
            v: form.terms.get(run.lanes, 0) if run.lanes and run.width > 1 else 0
            for v, form in run.point.items()
        }
        self._scalars: dict[tuple[Value, int], Value] = {}
        self._vectors: dict[Value, Value] = {}
        self._varies: dict[Value, bool] = {v: step != 0 for v, step in self.direction.items()}

    def emit(self) -> None:
        references = {reference.op: reference for reference in self.run.statement.references}
        for op in self.run.statement.ops:
            self.b.loc = op.loc
            if op.regions:
                self._clone(op, 0)
            elif op.results:
                self._define(op.result, self.load(references[op]))
            else:
                value = op.operands[0]
                is_wide = self.run.width > 1
                self.store(
                    references[op], self._vector(value) if is_wide else self._scalar(value, 0)
                )

    # Memory

    def cell(self, reference: Reference, lane: int = 0) -> Element | None:
        if reference.subscripts is None:
            return None
        point = {v: form + self.direction[v] * lane for v, form in self.point.items()}
        return Element(reference.base, tuple(substitute(s, point) for s in reference.subscripts))

    def load(self, reference: Reference) -> Value:
        """A scalar, if all lanes read the same cell."""
        cell, stride = self.cell(reference), reference.stride(self.direction)
        if cell in self.registers and cell is not None:
            return self.registers[cell]
        if reference in self.run.packed:
            return self.load_cell(self.run.packed[reference])
        if self.run.width == 1 or stride is Stride.ZERO:
            return self.b.value(memref.LOAD, *self._address(reference, 0))
        if stride is Stride.UNIT and cell is not None:
            return self.load_cell(cell)
        if reference in self.run.transposed:
            return self._column(reference)
        lanes = range(self.run.width)
        return self._joined(
            [self.b.value(memref.LOAD, *self._address(reference, k)) for k in lanes]
        )

    def store(self, reference: Reference, value: Value) -> None:
        cell = self.cell(reference)
        if cell in self.registers and cell is not None:
            self.registers[cell] = value
        elif self.run.width == 1:
            self.b.create(memref.STORE, value, *self._address(reference, 0))
        elif reference.stride(self.direction) is Stride.UNIT and cell is not None:
            self.store_cell(cell, value)
        else:
            for lane in range(self.run.width):
                self.b.create(
                    memref.STORE, self._lane(value, lane), *self._address(reference, lane)
                )

    def load_cell(self, cell: Element) -> Value:
        base, indices = self._address_of(cell)
        if self.run.width == 1:
            return self.b.value(memref.LOAD, base, indices)
        type = VectorType.get([self.run.width], memref_type(base).element)
        return self.b.value(vector.LOAD, base, indices, result=type)

    def store_cell(self, cell: Element, value: Value) -> None:
        store: OpDef[Any] = memref.STORE if self.run.width == 1 else vector.STORE
        self.b.create(store, value, *self._address_of(cell))

    def _column(self, reference: Reference) -> Value:
        """The first run of a block transposes it for all."""
        width, rows = self.run.width, []
        for lane in range(width):
            cell = self.cell(reference, lane)
            assert cell is not None
            *row, position = cell.subscripts
            rows.append(cell._replace(subscripts=(*row, position - self.run.column)))
        made = self.indices.values
        if (*rows, 0) not in made:
            columns = _transpose([self.load_cell(row) for row in rows], self.b)
            made.update({(*rows, k): column for k, column in enumerate(columns)})
        return made[(*rows, self.run.column)]

    def _address(self, reference: Reference, lane: int) -> tuple[Value, list[Value]]:
        cell = self.cell(reference, lane)
        if cell is not None:
            return self._address_of(cell)
        base, *indices = reference.op.operands[reference.is_write :]
        return self._scalar(base, lane), [self._scalar(index, lane) for index in indices]

    def _address_of(self, cell: Element) -> tuple[Value, list[Value]]:
        base = self.indices.values.get(cell.memref) or self._scalar(cell.memref, 0)
        return base, [self.indices.local(subscript) for subscript in cell.subscripts]

    # Values

    def _define(self, old: Value, new: Value) -> None:
        self._varies[old] = new.type is not old.type
        if self._varies[old]:
            self._vectors[old] = new
        else:
            self._scalars[old, 0] = new

    def _differs_by_lane(self, value: Value) -> bool:
        if value not in self._varies:
            op = value.op
            is_ours = op is not None and op in self.nest
            self._varies[value] = is_ours and any(
                map(self._differs_by_lane, op.operands if op else ())
            )
        return self._varies[value]

    def _scalar(self, value: Value, lane: int) -> Value:
        lane = lane if self._differs_by_lane(value) else 0
        if (value, lane) not in self._scalars:
            if value in self.point:
                index = self.indices.local(self.point[value] + self.direction[value] * lane)
                if value.type is not INDEX:
                    index = self.b.value(arith.INDEX_CAST, index, result=value.type)
                self._scalars[value, lane] = index
            elif value in self._vectors:
                self._scalars[value, lane] = self._lane(self._vectors[value], lane)
            elif value.op is not None and value.op in self.nest:
                self._clone(value.op, lane)
            else:
                return value
        return self._scalars[value, lane]

    def _clone(self, op: Operation, lane: int) -> None:
        used = [v for inner in op.walk() for v in inner.operands if not op.defines(v)]
        copy = self.b.clone(op, {value: self._scalar(value, lane) for value in used})
        self._scalars.update({(old, lane): new for old, new in zip(op.results, copy.results)})

    def _vector(self, value: Value) -> Value:
        if value not in self._vectors:
            op, width = value.op, self.run.width
            if not self._differs_by_lane(value):
                type = VectorType.get([width], value.type)
                return self.b.value(vector.BROADCAST, self._scalar(value, 0), vector=type)
            if op is not None and _has_vector_form(op):
                operands = [self._vector(operand) for operand in op.operands]
                types = [VectorType.get([width], type) for type in op.result_types]
                copy = self.b.insert(op.definition.create(op.loc, operands, types, op.attrs))
                self._vectors.update(zip(op.results, copy.results))
            else:
                self._vectors[value] = self._joined([self._scalar(value, k) for k in range(width)])
        return self._vectors[value]

    def _joined(self, lanes: list[Value]) -> Value:
        type = VectorType.get([len(lanes)], lanes[0].type)
        return self.b.value(vector.FROM_ELEMENTS, lanes, dest=type)

    def _lane(self, value: Value, lane: int) -> Value:
        element = element_type(value.type)
        return self.b.value(vector.EXTRACT, value, static_position=[lane], result=element)


def _transpose(rows: list[Value], b: Builder) -> list[Value]:
    """Interleaving the upper half of the rows with the lower, log2(n) times over, transposes."""
    n, half = len(rows), len(rows) // 2
    masks = [[k + n * side for k in range(at, at + half) for side in (0, 1)] for at in (0, half)]
    for _ in range(n.bit_length() - 1):
        rows = [
            b.value(vector.SHUFFLE, upper, lower, mask=mask)
            for upper, lower in zip(rows[:half], rows[half:])
            for mask in masks
        ]
    return rows


def _has_vector_form(op: Operation) -> bool:
    return op.has(traits.ELEMENTWISE) and all(map(is_scalar, op.operand_types + op.result_types))
