"""A sparse conditional analysis: a state for each value, found together with which blocks can run.

It starts from the guess that nothing runs, and a state only ever grows. So a state holds only once
`run` has returned, and a value that is left without one is never computed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Generic, TypeVar

from pyopt.analysis.calls import CallGraph, has_known_exits
from pyopt.analysis.dataflow.control import known_edges, taken_edges, taken_successors
from pyopt.dialects.common.region_flow import Edge, exits
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.dominance import is_graph
from pyopt.ir.interfaces import BranchLike, CallLike, FunctionLike
from pyopt.rewrite.regions import fed_by_cycles

State = TypeVar("State")

# Where values meet, the state is given up after it has grown this often by one op, or by all.
# That ends every loop after a few rounds.
_MOST_GROWTH_BY_ONE = 2
_MOST_GROWTH = 16


class ForwardAnalysis(Generic[State]):
    """A subclass says what a state is by the methods up to `run`."""

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.states: dict[Value, State] = {}
        self._calls = CallGraph(root)
        self._ops = root.walk()
        self._places = {op: place for place, op in enumerate(self._ops)}
        self._queue: list[int] = []  # earliest first, so that a loop settles before what follows
        self._queued: set[Operation] = set()
        self._live: set[Block] = set()
        self._readers: dict[Value, set[Operation]] = defaultdict(set)
        self._grown_by: dict[Value, list[Operation]] = defaultdict(list)
        self._edges_from: dict[Operation, list[Edge]] = defaultdict(list)
        self._fed: set[Value] = set()  # by edges or returns, and so not by their own op
        self._callees: dict[Operation, FunctionLike] = {}
        self._returns_to: dict[Operation, list[CallLike]] = {}

    def unknown(self, value: Value) -> State:
        """The state that says nothing."""
        raise NotImplementedError

    def join(self, a: State, b: State) -> State:
        """A state that holds wherever one of the two does."""
        raise NotImplementedError

    def results_of(self, op: Operation, operands: list[State]) -> Sequence[State]:
        raise NotImplementedError

    def argument_of(self, op: Operation, argument: Value) -> State:
        """For an argument of a region of `op` that nothing is passed to."""
        return self.unknown(argument)

    def number(self, value: Value) -> int | None:
        """The signed number that the state of `value` says it is."""
        raise NotImplementedError

    def run(self) -> dict[Value, State]:
        self._connect()
        for region in self.root.regions:
            for entry in region.blocks[:1]:
                self._give_up(entry.args)
                self._reach(entry)
        while self._queue:
            op = self._ops[heappop(self._queue)]
            self._queued.remove(op)
            if all(operand in self.states for operand in op.operands):
                self._visit(op)
        return self.states

    def read(self, value: Value, reader: Operation) -> State:
        """The state of any value in scope. `reader` is visited again when that grows."""
        self._readers[value].add(reader)
        return self.states[value] if value in self.states else self.unknown(value)

    def _connect(self) -> None:
        for op in self._ops[1:]:
            for edge in known_edges(op) or ():
                self._edges_from[edge.source].append(edge)
                self._fed.update(edge.inputs)
        for function, calls in self._calls.calls_to.items():
            if self._calls.has_known_callers(function):
                self._callees.update(dict.fromkeys(calls, function))
            if has_known_exits(function.body):
                self._returns_to.update(dict.fromkeys(exits(function.body), calls))
                self._fed.update([result for call in calls for result in call.results])

    def _visit(self, op: Operation) -> None:
        if op.results and op.results[0] not in self._fed:
            states = self.results_of(op, [self.states[operand] for operand in op.operands])
            for result, state in zip(op.results, states):
                self._grow(result, state)
        if op in self._edges_from:
            self._follow_edges(op)
        elif op.regions and not (
            isinstance(op, FunctionLike) and self._calls.has_known_callers(op)
        ):
            for region in op.regions:
                for entry in region.blocks[:1]:
                    self._enter(op, entry)
        if op.successors:
            self._follow_branch(op)
        if isinstance(op, CallLike) and op in self._callees:
            entry = self._callees[op].body.entry
            self._pass(op, op.arguments, entry.args)
            self._reach(entry)
        for call in self._returns_to.get(op, ()):
            self._pass(op, op.operands, call.results)

    def _follow_edges(self, source: Operation) -> None:
        for edge in taken_edges(source, self._edges_from[source], self.number):
            self._pass(source, edge.operands, edge.inputs)
            if edge.target is not None and edge.target.op is source:
                self._enter(source, edge.target.entry)
            elif edge.target is not None:
                self._reach(edge.target.entry)

    def _follow_branch(self, op: Operation) -> None:
        passed = op.edge_operands() if isinstance(op, BranchLike) else None
        for position in taken_successors(op, self.number):
            block = op.successors[position]
            if passed is None:
                self._give_up(block.args)
            else:
                self._pass(op, passed[position], block.args)
            self._reach(block)

    def _enter(self, op: Operation, entry: Block) -> None:
        for argument in entry.args:
            if argument not in self._fed:
                self._grow(argument, self.argument_of(op, argument))
        self._reach(entry)

    def _reach(self, block: Block) -> None:
        if block not in self._live:
            self._live.add(block)
            self._push(block.ops)
            if is_graph(block.region):  # ops that wait for each other would never be visited
                self._give_up([result for op in fed_by_cycles(block) for result in op.results])

    def _pass(self, source: Operation, operands: list[Value], inputs: list[Value]) -> None:
        for operand, input in zip(operands, inputs):
            if self._grow(input, self.states[operand]):
                sources = self._grown_by[input]
                sources.append(source)
                if len(sources) > _MOST_GROWTH or sources.count(source) > _MOST_GROWTH_BY_ONE:
                    self._give_up([input])

    def _give_up(self, values: list[Value]) -> None:
        for value in values:
            self._grow(value, self.unknown(value))

    def _grow(self, value: Value, state: State) -> bool:
        if value in self.states:
            state = self.join(self.states[value], state)
            if state == self.states[value]:
                return False
        self.states[value] = state
        self._push(value.users)
        self._push(self._readers.get(value, ()))
        return True

    def _push(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            if op not in self._queued and op.parent in self._live:
                self._queued.add(op)
                heappush(self._queue, self._places[op])
