"""Finds the ops and values that an effect, a branch or a visible result depends on.

To pass a value on, to a block, a region, a function or its caller, does not make it live: the
argument or result that receives it must be.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pyopt.analysis.dataflow.control import known_edges
from pyopt.dialects.common.region_flow import exits
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import is_removable
from pyopt.ir.interfaces import BranchLike, CallLike, FunctionLike
from pyopt.rewrite.blocks import can_change_arguments

# A value, an op, or a function with the position of one of its results.
Node = Value | Operation | tuple[FunctionLike, int]


def find_live(root: Operation, calls_to: Mapping[FunctionLike, Sequence[CallLike]]) -> set[Node]:
    """`calls_to` has all the calls of each function whose signature may change."""
    flow = _Flow(root, calls_to)
    live: set[Node] = set()
    pending: list[Node] = [root, *root.results]
    while pending:
        node = pending.pop()
        if node in live:
            continue
        live.add(node)
        pending += flow.sources.get(node, ())
        if isinstance(node, Value) and node.op is not None:
            pending.append(node.op)
        elif isinstance(node, Operation):
            passed = flow.passed.get(node)
            pending += Counter(node.operands) - Counter(passed) if passed else node.operands
            pending += [inner for inner in node.children() if not is_removable(inner)]
    return live


class _Flow:
    def __init__(
        self, root: Operation, calls_to: Mapping[FunctionLike, Sequence[CallLike]]
    ) -> None:
        self.sources: dict[Node, list[Node]] = defaultdict(list)
        self.passed: dict[Operation, list[Value]] = {}  # the operands that an op only passes on
        branches: list[BranchLike] = []
        changeable: set[Block] = set()
        for op in root.walk():
            for edge in known_edges(op) or ():
                self._connect(edge.operands, edge.inputs)
                self.passed[edge.source] = edge.operands
            for region in op.regions:
                changeable.update(filter(can_change_arguments, region.blocks))
            if isinstance(op, BranchLike):
                branches.append(op)
        for branch in branches:
            for block, operands in zip(branch.successors, branch.edge_operands()):
                if block in changeable:
                    self._connect(operands, block.args)
                    self.passed.setdefault(branch, []).extend(operands)
        for function, calls in calls_to.items():
            results = [(function, k) for k in range(len(function.function_type.results))]
            for end in exits(function.body):
                self._connect(end.operands, results)
                self.passed[end] = end.operands
            for call in calls:
                self._connect(call.arguments, function.body.entry.args)
                self._connect(results, call.results)
                self.passed[call] = call.arguments

    def _connect(self, sources: Iterable[Node], receivers: Iterable[Node]) -> None:
        for source, receiver in zip(sources, receivers):
            self.sources[receiver].append(source)
