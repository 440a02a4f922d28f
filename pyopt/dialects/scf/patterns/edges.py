"""Patterns for any op with regions, which follow values along its control-flow edges.

An *input* is a result or a region argument that an edge feeds. The first two patterns take the uses
away from inputs that say nothing new, and the third removes inputs that have no uses.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from pyopt.dialects.common.region_flow import Carrying, Edge, RegionBranch
from pyopt.ir.core import Operation, Value
from pyopt.rewrite.rewriter import Rewriter


def _feeds(op: RegionBranch) -> dict[Value, list[Value]]:
    """For each input, the value that each of its edges brings."""
    feeds: dict[Value, list[Value]] = defaultdict(list)
    for edge in op.edges():
        for operand, input in zip(edge.operands, edge.inputs):
            feeds[input].append(operand)
    return dict(feeds)


def _origins(feeds: dict[Value, list[Value]]) -> dict[Value, set[Value]]:
    """For each input, the values other than inputs that can reach it; two stand for any more."""
    fed: dict[Value, list[Value]] = defaultdict(list)
    for input, operands in feeds.items():
        for operand in operands:
            fed[operand].append(input)
    origins: dict[Value, set[Value]] = {input: set() for input in feeds}
    pending = [(value, value) for value in fed if value not in feeds]
    while pending:
        value, origin = pending.pop()
        for input in fed.get(value, ()):
            if origin not in origins[input] and len(origins[input]) < 2:
                origins[input].add(origin)
                pending.append((input, origin))
    return origins


def forward_invariant_inputs(op: RegionBranch, rewriter: Rewriter) -> bool:
    """An input that only one value from outside the op can reach is that value."""
    changed = False
    for input, origins in _origins(_feeds(op)).items():
        if input.users and len(origins) == 1 and not op.defines(origin := origins.pop()):
            rewriter.replace_uses(input, origin)
            changed = True
    return changed


def merge_duplicate_inputs(op: RegionBranch, rewriter: Rewriter) -> bool:
    """Two results, or two arguments of a block, that every edge feeds alike are the first one."""
    if isinstance(op, Carrying) and len(op.results) < 2:
        return False
    changed = False
    first: dict[Hashable, Value] = {}
    for input, operands in _feeds(op).items():
        original = first.setdefault((input.op or input.block, *operands), input)
        if original is not input and input.users:
            rewriter.replace_uses(input, original)
            changed = True
    return changed


def remove_unused_inputs(op: RegionBranch, rewriter: Rewriter) -> bool:
    """Inputs that share an operand are tied. Where all are unused, they go with their operands."""
    if isinstance(op, Carrying) and all(result.users for result in op.results):
        return False  # each argument is tied to a result
    edges = op.edges()
    unused = _unused_inputs(edges)
    if not unused:
        return False
    for source, operands, _, inputs in {edge.source: edge for edge in edges}.values():
        fixed = source.operands[: len(source.operands) - len(operands)]
        passed = [operand for operand, input in zip(operands, inputs) if input not in unused]
        rewriter.set_operands(source, fixed + passed)
    for region in op.regions:
        for entry in region.blocks[:1]:
            entry.set_arguments([arg for arg in entry.args if arg not in unused])
    op.set_results([result for result in op.results if result not in unused])
    rewriter.notify_modified(op)
    return True


def _unused_inputs(edges: list[Edge]) -> set[Value]:
    unused = {input for edge in edges for input in edge.inputs if not input.users}
    ties: dict[tuple[Operation, int], set[Value]] = defaultdict(set)
    for edge in edges:
        for position, input in enumerate(edge.inputs):
            ties[edge.source, position].add(input)
    while needed := [tie for tie in ties.values() if tie & unused and not tie <= unused]:
        unused.difference_update(*needed)
    return unused
