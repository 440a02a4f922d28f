"""Brings the copy of a nest to one form: loops in steps of 1, `memref.load` and `memref.store`.

%r = for %k iter_args(%s = %zero) {         store %zero, %cell[]
  yield %s + load %a[%k]             ->     for %k { %cell[] += load %a[%k] }
}                                           %r = load %cell[]

No value that depends on a load is then used beyond the next loop.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from pyopt.analysis.polyhedral import Model
from pyopt.dialects import affine, memref, scf
from pyopt.dialects.affine.compose import joined
from pyopt.dialects.common.loops import BoundedLoop, LoopRange, SequentialLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import INDEX, FloatType, IntegralType, MemRefType, Type
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.hints import hints_of
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.optimize.emit_index import apply

_ACCESSES = (affine.LOAD, affine.STORE, memref.LOAD, memref.STORE)


def require_supported(nest: Operation) -> None:
    for op in nest.walk():
        if isinstance(op, BoundedLoop):
            if op.results and not isinstance(op, SequentialLoop):
                raise NotApplicable(f"its '{op.name}' has results")
            if hints_of(op) or (isinstance(op, scf.ForallOp) and op.is_mapped):
                raise NotApplicable("a loop in it has hints or a mapping, which would be lost")
        elif op.definition in _ACCESSES:
            moved = op.results[0] if op.results else op.operands[0]
            if not is_scalar(moved.type):
                raise NotApplicable(f"it loads or stores values of type '{moved.type}'")
        elif isinstance(op, affine.IfOp) and op.results:
            raise NotApplicable("its 'affine.if' has results")
        elif (
            isinstance(op, (affine.IfOp, scf.IfOp))
            or op.definition.is_terminator
            or _is_temporary(op)
        ):
            continue
        elif op.regions or not is_effect_free(op):
            raise NotApplicable(f"it holds a '{op.name}', whose effects are not affine accesses")


def _is_temporary(op: Operation) -> bool:
    """A stack buffer of static size that is only loaded from and stored to."""
    if op.definition is not memref.ALLOCA or op.operands:
        return False
    return all(user.definition in _ACCESSES for user in op.result.users)


def is_scalar(type: Type) -> bool:
    return isinstance(type, (IntegralType, FloatType))


def is_control(op: Operation, model: Model) -> bool:
    """Whether the schedule replaces it. An `scf.if` on data stays inside its statement."""
    if not isinstance(op, scf.IfOp):
        return bool(op.regions)
    if any(isinstance(inner, (BoundedLoop, affine.IfOp)) for inner in op.walk()):
        return True
    return not op.results and model.statement(op.then_block.terminator).is_exact


def segments(block: Block, model: Model) -> Iterator[list[Operation]]:
    """The straight-line code between its loops and conditions."""
    for is_nested, ops in groupby(block.ops[:-1], lambda op: is_control(op, model)):
        if not is_nested:
            yield list(ops)


class Dataflow:
    """Tells the values that depend on memory from those that can be computed again anywhere."""

    def __init__(self, roots: Sequence[Operation]) -> None:
        self._loaded: set[Value] = set()
        for op in [inner for root in roots for inner in root.walk()]:
            if self.touches_memory(op) or not self._loaded.isdisjoint(op.operands):
                self._loaded.update(op.results)

    def touches_memory(self, op: Operation) -> bool:
        return bool(op.regions) or not is_effect_free(op)

    def is_loaded(self, value: Value) -> bool:
        return value in self._loaded


def use_plain_accesses(nest: Operation, rewriter: Rewriter) -> None:
    """Affine accesses are valid only in affine loops."""
    for op in nest.find(affine.AccessOp):
        rewriter.before(op)
        indices = [apply(rewriter, op.subscripts.with_results([e])) for e in op.map.results]
        if isinstance(op, affine.StoreOp):
            rewriter.replace(op, rewriter.create(memref.STORE, op.value, op.memref, indices))
        else:
            rewriter.replace(op, rewriter.create(memref.LOAD, op.memref, indices))


def use_unit_steps(nest: Operation, rewriter: Rewriter) -> None:
    for loop in nest.find(SequentialLoop):
        lower, upper, _, is_unsigned = range = loop.loop_range
        step = range.constant_step
        if step is None or step <= 1 or is_unsigned or len(lower.map.results) > 1:
            continue
        if loop.induction_var.type is not INDEX:  # the trip count might not fit
            continue
        ranges, users = range_builder(loop, rewriter), set(loop.induction_var.users)
        both = joined(lower, upper)
        start, *ends = both.map.results
        counts = both.with_results([(end - start).ceildiv(step) for end in ends])
        ranges.set_range(LoopRange(ValueMap.of(0), counts, 1))
        both = joined(lower, ValueMap.of_dim(loop.induction_var))
        start, number = both.map.results
        rewriter.at_start(loop.body)
        old = ranges.evaluate(both.with_results([start + number * step]))
        rewriter.replace_uses(loop.induction_var, old, users.__contains__)


class RegToMem:
    """Moves values into memory, where the polyhedral model sees them."""

    def __init__(self, nest: Operation, rewriter: Rewriter) -> None:
        self.nest = nest
        self.rewriter = rewriter
        self.made: list[Value] = []

    def new(self, type: Type) -> Value:
        if not is_scalar(type):
            raise NotApplicable(f"a value of type '{type}' passes between its loops")
        return self._allocate(MemRefType.get((), type))

    def _allocate(self, type: Type) -> Value:
        with self.rewriter.insertion_guard():
            self.rewriter.at_start(self.nest.block)
            self.made.append(self.rewriter.value(memref.ALLOC, memref=type))
        return self.made[-1]

    def take_temporaries(self) -> None:
        """One buffer serves all iterations, since what a fresh one holds is not defined."""
        for op in filter(_is_temporary, self.nest.walk()):
            self.rewriter.replace(op, self._allocate(op.result.type))

    def free(self) -> None:
        for cell in self.made:
            self.rewriter.before(self.nest.block.terminator)
            if cell.users:
                self.rewriter.create(memref.DEALLOC, cell)

    def take_carried_values(self) -> None:
        b = self.rewriter
        for loop in self.nest.find(SequentialLoop):
            cells, end = [self.new(init.type) for init in loop.inits], loop.body.terminator
            for cell, init, arg, result in zip(cells, loop.inits, loop.iter_args, loop.results):
                b.before(loop).create(memref.STORE, init, cell)
                b.replace_uses(arg, b.at_start(loop.body).value(memref.LOAD, cell))
                b.replace_uses(result, b.after(loop).value(memref.LOAD, cell))
            for cell, yielded in zip(cells, end.operands):
                b.before(end).create(memref.STORE, yielded, cell)
            end.set_operands([])
            loop.set_inits([])
            loop.set_results([])
            loop.body.set_arguments([loop.induction_var])

    def take_values_used_in_other_segments(self, model: Model) -> None:
        b, flow = self.rewriter, Dataflow([self.nest])
        controls = [op for op in self.nest.walk() if is_control(op, model)]
        if any(op.results for op in controls):
            raise NotApplicable("an 'scf.if' in it holds loops and has results")
        blocks = [block for op in controls for region in op.regions for block in region.blocks]
        if not all(model.statement(block.terminator).is_exact for block in blocks if block.ops):
            raise NotApplicable("a bound or a condition in it is not affine")
        for segment in [segment for block in blocks for segment in segments(block, model)]:
            near = {inner for op in segment for inner in op.walk()}
            for op in segment:
                for value in filter(flow.is_loaded, op.results):
                    far = [user for user in value.users if user not in near]
                    if far:
                        cell = self.new(value.type)
                        b.after(op).create(memref.STORE, value, cell)
                        for user in far:
                            loaded = b.before(user).value(memref.LOAD, cell)
                            b.replace_uses(value, loaded, {user}.__contains__)
