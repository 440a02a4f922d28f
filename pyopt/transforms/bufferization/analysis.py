"""One-Shot Analysis: decides for each tensor operand whether its buffer is used in place.

    %b = tensor.insert %x into %a[%i]    // out of place: %a is read below
    %c = tensor.insert %y into %b[%j]    // in place
    %v = tensor.extract %a[%i]

Bufferizing an operand in place merges the alias set of its tensor with those of its aliasing
results. That is allowed unless the merged set has a conflict: see `conflicts`.
"""

from __future__ import annotations

from functools import cached_property
from itertools import permutations, product

from pyopt.ir import traits
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.interfaces import CallLike
from pyopt.transforms.bufferization.alias_sets import AliasSet, Read, Write
from pyopt.transforms.bufferization.conflicts import (
    Conflict,
    ParallelWrite,
    ReadAfterWrite,
    WriteDuringWrite,
    WriteToReadOnly,
)
from pyopt.transforms.bufferization.heuristics import analysis_order
from pyopt.transforms.bufferization.interface import Use, tensor_uses, tensors_in
from pyopt.transforms.bufferization.ordering import Order, Ordering
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State
from pyopt.transforms.bufferization.use_def import UseDefChains


class Analysis:
    """The constructor runs the analysis. `conflicts` has the operands that are out of place."""

    def __init__(self, scope: Scope, state: State) -> None:
        self.scope = scope
        self.state = state
        self.chains = UseDefChains(scope, state)
        self.conflicts: dict[Use, Conflict] = {}
        self._ordering = Ordering(scope, state)
        self._sets: dict[Value, AliasSet] = {}

        for op in reversed(scope.post_order):
            for use in tensor_uses(op):
                self._add_reads(use)
        for op in scope.post_order:
            self._apply_constraints(op)
        for op in analysis_order(scope, self.chains, state.options):
            for use in tensor_uses(op):
                if not state.model(op).must_be_in_place(use.position):
                    self._decide(use)

    # Results

    def is_in_place(self, use: Use) -> bool:
        return use not in self.conflicts

    def alias_set(self, value: Value) -> AliasSet:
        found = self._sets.get(value)
        if found is None:
            found = self._sets[value] = AliasSet(value)
            if not self.state.owner(value).is_writable(value):
                found.read_only = value
        return found

    def may_run_before_read(self, op: Operation, definition: Value) -> bool:
        """Whether `op` may run after `definition`, and before another op reads what that holds."""
        reads = [read for read in self.alias_set(definition).reads if read.definition is definition]
        orders = {self._ordering.order(definition, op, read.reader) for read in reads}
        return bool(orders - {Order.NEVER, Order.SAME_OP})

    def are_equivalent(self, a: Value, b: Value) -> bool:
        """Whether the two are sure to get the same buffer."""
        return self._roots.get(a, a) is self._roots.get(b, b)

    def origins(self, value: Value, region: Region) -> set[Value]:
        """`value` and the tensors whose buffer it may get, traced back until outside `region`."""
        found, pending = {value}, [value]
        while pending:
            value = pending.pop()
            if region.contains(value.block):
                new = {use.value for use, _ in self.chains.sources(value) if self.is_in_place(use)}
                for group in self.state.owner(value).shared_results():
                    new.update(group if value in group else ())
                pending += new - found
                found |= new
        return found

    @cached_property
    def _roots(self) -> dict[Value, Value]:
        return self.chains.equivalence_roots(self.is_in_place)

    # Deciding

    def _add_reads(self, use: Use) -> None:
        if self.state.needs_contents(use):
            aliases = self.alias_set(use.value)
            aliases.is_read = True
            if _is_asynchronous(use):
                aliases.read_only = aliases.read_only or use.value
            readers = [use.op, *self.state.model(use.op).later_readers()]
            for definition, reader in product(self.chains.definitions(use.value), readers):
                first, last = self._ordering.live_range(definition, reader)
                aliases.add_read(Read(use, reader, definition, first, last))

    def _apply_constraints(self, op: Operation) -> None:
        model = self.state.model(op)
        for group in model.shared_results():
            self._join(list(dict.fromkeys(map(self.alias_set, group))))
        for use in tensor_uses(op):
            if model.must_be_in_place(use.position) and (conflict := self._decide(use)):
                is_read_only = isinstance(conflict, WriteToReadOnly)
                why = (
                    "would write to read-only buffer"
                    if is_read_only
                    else "cannot avoid RaW conflict"
                )
                raise op.error(f"not bufferizable under the given constraints: {why}")

    def _decide(self, use: Use) -> Conflict | None:
        values = [use.value, *[alias.value for alias in self.state.aliases(use)]]
        sets = list(dict.fromkeys(map(self.alias_set, values)))
        if self.state.writes(use):
            sets.append(self._set_of_write(use))
        if len(sets) == 1:
            return None
        conflict = self._find_conflict(sets)
        if conflict is None:
            self._join(sets)
        else:
            self.conflicts[use] = conflict
        return conflict

    def _set_of_write(self, use: Use) -> AliasSet:
        op, scope, own = use.op, self.scope, AliasSet()
        own.writes.append(Write(use, scope.first[op]))
        # Inside the op or its callee, the buffer is a different value, in another alias set.
        if isinstance(op, CallLike) or any(tensors_in(o.operands) for o in op.walk()[1:]):
            own.add_read(Read(use, op, None, scope.first[op], scope.last[op]))
            own.is_read = True
        if self.state.options.check_parallel_regions:
            region_of = self._ordering.parallel_region
            threads = region_of(op.block)
            if threads and any(
                region_of(x.block) is not threads for x in self.chains.last_writes(use.value)
            ):
                own.parallel_write = use
        return own

    def _join(self, sets: list[AliasSet]) -> None:
        largest = max(sets, key=lambda aliases: aliases.size)
        for other in sets:
            if other is not largest:
                largest.absorb(other)
                self._sets.update(dict.fromkeys(other.values, largest))

    def _find_conflict(self, sets: list[AliasSet]) -> Conflict | None:
        """No set has a conflict of its own, so any is between two of them."""
        for first, second in permutations(sets, 2):
            if first.read_only and second.writes:
                return WriteToReadOnly(second.writes[0].use, first.read_only)
        for first, second in permutations(sets, 2):
            if first.is_read and second.parallel_write:
                return ParallelWrite(second.parallel_write)
        # The last set may be a write that is being decided, which may conflict with itself.
        if sets[-1].is_read and sets[-1].parallel_write:
            return ParallelWrite(sets[-1].parallel_write)
        for first, second in permutations(sets, 2):
            for read, write in first.reads_around(second):
                if read.definition is None:
                    return WriteDuringWrite(read.use, write)
                if self._overwrites(write, read.definition, read.use, read.reader):
                    return ReadAfterWrite(read.use, write, read.definition)
        return None

    def _overwrites(self, write: Use, definition: Value, read: Use, reader: Operation) -> bool:
        if write.op is definition.op and definition in [a.value for a in self.state.aliases(write)]:
            return False  # it is the write that defines the tensor
        if read == write and reader is not read.op:
            return False
        order = self._ordering.order(definition, write.op, reader)
        if order is Order.NEVER or (order is Order.SAME_OP and read == write):
            return False
        same_iteration = order is not Order.EARLIER_ITERATION
        return not any(
            self.state.model(op).is_not_conflicting(read, write, self.chains, same_iteration)
            for op in {read.op, write.op}
        )


def _is_asynchronous(use: Use) -> bool:
    """Whether it is in an asynchronous region, which may overlap with the ops after it."""
    tasks = [op for op in use.op.ancestors() if op.has(traits.SYNCHRONIZES)]
    return any(not (op.has(traits.SAME_THREAD) or op.defines(use.value)) for op in tasks)
