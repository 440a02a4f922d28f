"""How control, and values with it, pass between an op and its regions.

An op that derives from `RegionBranch` lists its edges. The trait `REGION_BRANCH` checks the types
along each of them, and rewrites follow them to learn where a value may have come from.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.traits import RETURN_LIKE, Trait


class Edge(NamedTuple):
    """`source`, the op itself or a terminator in it, hands `operands` to `inputs`.

    The operands are the last ones of `source`. The inputs are the last arguments of the entry of
    `target`, or the op's results if `target` is None.
    """

    source: Operation
    operands: list[Value]
    target: Region | None
    inputs: list[Value]


class RegionBranch(Operation):
    def edges(self) -> list[Edge]:
        """By default, whichever region runs yields the op's results."""
        return [
            Edge(end, end.operands, None, self.results)
            for region in self.regions
            for end in exits(region)
        ]


class Carrying(RegionBranch):
    """A loop of one block, whose arguments are its induction variable and then its `iter_args`."""

    @property
    def induction_var(self) -> Value:
        return self.regions[0].entry.args[0]

    @property
    def iter_args(self) -> list[Value]:
        return self.regions[0].entry.args[1:]

    @property
    def yielded(self) -> list[Value]:
        return self.regions[0].entry.terminator.operands


def exits(region: Region) -> list[Operation]:
    """The terminators that hand their operands out of `region`."""
    return [b.last for b in region.blocks if b.last is not None and b.last.has(RETURN_LIKE)]


def loop_edges(loop: Operation, inits: list[Value], iter_args: list[Value]) -> list[Edge]:
    """The edges of a loop of one region, which may run any number of times."""
    body = loop.regions[0]
    ends, results = exits(body), loop.results
    if not (inits or iter_args or results or any(end.operands for end in ends)):
        return []  # most loops carry nothing, and following their empty edges is slow
    edges = [Edge(loop, inits, body, iter_args), Edge(loop, inits, None, results)]
    for end in ends:
        edges += [Edge(end, end.operands, body, iter_args), Edge(end, end.operands, None, results)]
    return edges


def verify_edges(op: RegionBranch) -> None:
    for edge in op.edges():
        mismatch = _mismatch(edge)
        if mismatch:
            source = "parent" if edge.source is op else f"Operation {edge.source.name}"
            target = "parent" if edge.target is None else f"Region #{op.regions.index(edge.target)}"
            raise op.error(f"along control flow edge from {source} to {target}: {mismatch}").note(
                edge.source.loc, "region branch point"
            )


def _mismatch(edge: Edge) -> str:
    if len(edge.operands) != len(edge.inputs):
        return (
            f"region branch point has {len(edge.operands)} operands, "
            f"but region successor needs {len(edge.inputs)} inputs"
        )
    for index, (operand, input) in enumerate(zip(edge.operands, edge.inputs)):
        if operand.type is not input.type:
            return (
                f"successor operand type #{index} '{operand.type}' "
                f"should match successor input type #{index} '{input.type}'"
            )
    return ""


REGION_BRANCH: Final = Trait(check_regions=verify_edges)


def verify_carried(
    loop: Operation, inits: Sequence[Value], iter_args: Sequence[Value], yielded: Sequence[Value]
) -> None:
    """A loop's carried values agree in number and type. MLIR checks this before the edges."""
    _require_count(loop, "inits", inits, "region iter_args", iter_args)
    if yielded:
        _require_count(loop, "region iter_args", iter_args, "yielded values", yielded)
    _require_count(loop, "loop results", loop.results, "region iter_args", iter_args)
    for index, arg in enumerate(iter_args):
        _require_type(loop, index, "init", inits[index], "region iter_arg", arg)
        if yielded:
            _require_type(loop, index, "region iter_arg", arg, "yielded value", yielded[index])
    for index, arg in enumerate(iter_args):
        _require_type(loop, index, "region iter_arg", arg, "loop result", loop.results[index])


def _require_count(
    loop: Operation, these: str, a: Sequence[Value], those: str, b: Sequence[Value]
) -> None:
    if len(a) != len(b):
        raise loop.error(f"different number of {these} and {those}: {len(a)} != {len(b)}")


def _require_type(loop: Operation, index: int, this: str, a: Value, that: str, b: Value) -> None:
    if a.type is not b.type:
        raise loop.error(
            f"{index}-th {this} and {index}-th {that} have different type: '{a.type}' != '{b.type}'"
        )
