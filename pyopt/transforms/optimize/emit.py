"""Writes a plan out as `scf` loops."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import reduce

from pyopt.analysis.bounds import Linear
from pyopt.dialects import arith, memref, scf
from pyopt.dialects.scf.build import make_for, make_if, make_parallel
from pyopt.ir.core import Block, Operation, Value, types_of
from pyopt.ir.types import I1
from pyopt.transforms.loops.versioning import all_of
from pyopt.transforms.optimize.emit_index import IndexEmitter
from pyopt.transforms.optimize.instances import RunEmitter
from pyopt.transforms.optimize.plan import (
    Branch,
    Buffer,
    Copy,
    Element,
    InRegisters,
    Loop,
    Node,
    Run,
)

_CACHE_LINE = 64


class Emitter:
    """Inserts where its rewriter does. `nest` holds the ops that the plan's runs copy from."""

    def __init__(self, indices: IndexEmitter, nest: Collection[Operation]) -> None:
        self.indices = indices
        self.b = indices.rewriter
        self.nest = nest
        self.registers: dict[Element, Value] = {}

    def emit_with_buffers(self, plan: list[Node]) -> None:
        buffers = {buffer: None for node in plan for buffer in _buffers(node)}
        for buffer in buffers:
            allocated = self.b.value(memref.ALLOC, memref=buffer.type, alignment=_CACHE_LINE)
            self.indices.values[buffer] = allocated
        self._emit_all(plan)
        for buffer in buffers:
            self.b.create(memref.DEALLOC, self.indices.values[buffer])

    def _emit_all(self, plan: list[Node]) -> None:
        for node in plan:
            match node:
                case Run():
                    self._instance(node).emit()
                case Copy():
                    instance = self._instance(node.run)
                    instance.store_cell(node.target, instance.load(node.reference))
                case Loop(is_parallel=True):
                    self._parallel(node)
                case Loop():
                    self._loop(node)
                case Branch():
                    self._branch(node)
                case InRegisters():
                    self._in_registers(node)

    def _instance(self, run: Run) -> RunEmitter:
        return RunEmitter(run, self.indices, self.nest, self.registers)

    @contextmanager
    def _inside(self, block: Block) -> Iterator[None]:
        with self.b.insertion_guard(), self.indices.scope():
            self.b.at_end(block)
            yield

    def _range(self, node: Loop) -> scf.Range:
        lower, upper, step = map(self.indices.bound, (node.lower, node.upper, Linear.of(node.step)))
        ends = map(self.indices.magnitude, (node.lower, node.upper))
        node.variable.magnitude = max(ends) + node.step
        return scf.Range(lower, upper, step)

    def _hold(self, values: list[Value]) -> None:
        self.registers.update(zip(list(self.registers), values))

    def _loop(self, node: Loop) -> None:
        loop = make_for(self.b, self._range(node), list(self.registers.values()))
        with self._inside(loop.body):
            self.indices.values[node.variable] = loop.induction_var
            self._hold(loop.iter_args)
            self._emit_all(node.body)
            self.b.create(scf.YIELD, self.registers.values())
        self._hold(loop.results)

    def _parallel(self, node: Loop) -> None:
        loop = make_parallel(self.b, [self._range(node)])
        with self._inside(loop.body):
            self.indices.values[node.variable] = loop.induction_vars[0]
            self.emit_with_buffers(node.body)
            self.b.create(scf.REDUCE)

    def _branch(self, node: Branch) -> None:
        b, before = self.b, list(self.registers.values())
        cases = [all_of(map(self._is_not_negative, forms), b) for forms in node.condition]
        holds = [b.constant(1, I1) if case is None else case for case in cases]
        condition = reduce(lambda x, y: b.value(arith.ORI, x, y), holds or [b.constant(0, I1)])
        branch = make_if(b, condition, types_of(before), with_else=bool(node.otherwise))
        for region, body in zip(branch.regions, (node.then, node.otherwise)):
            if region.blocks:
                with self._inside(region.entry):
                    self._hold(before)
                    self._emit_all(body)
                    b.create(scf.YIELD, self.registers.values())
        self._hold(branch.results)

    def _is_not_negative(self, form: Linear) -> Value:
        lhs, rhs = map(self.indices.bound, (form - form.constant, Linear.of(-form.constant)))
        return self.b.value(arith.CMPI, lhs, rhs, predicate="sge")

    def _in_registers(self, node: InRegisters) -> None:
        held = {}
        for run, reference in node.accumulators:
            instance = self._instance(run)
            cell = instance.cell(reference)
            assert cell is not None
            held[cell] = instance, reference
        self.registers.update({cell: instance.load(r) for cell, (instance, r) in held.items()})
        self._emit_all(node.body)
        for cell, (instance, reference) in held.items():
            instance.store(reference, self.registers.pop(cell))


def _buffers(node: Node) -> Iterator[Buffer]:
    """Those that are not a parallel iteration's own."""
    if isinstance(node, Copy) and isinstance(node.target.memref, Buffer):
        yield node.target.memref
    elif isinstance(node, Branch):
        for inner in node.then + node.otherwise:
            yield from _buffers(inner)
    elif isinstance(node, Loop) and not node.is_parallel:
        for inner in node.body:
            yield from _buffers(inner)
