"""Gives each loop that carries hints the shape that SPIR-V's loop controls need.

header: br %c, exit, body          header: OpLoopMerge merge latch
body:   br %d, header, more   ->           br %c, merge, body
more:   br header                  body:   br %d, latch, more
exit:   (shared with other code)   more:   br latch
                                   latch:  br header
                                   merge:  br exit
"""

from collections.abc import Callable, Iterable
from functools import partial

from pyopt.ir.core import Block, Value
from pyopt.ir.dominance import DominatorTree
from pyopt.ir.locations import Location
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.loops import find_latches, loop_blocks
from pyopt.translate.llvm.module import Function, Node, phis, terminator
from pyopt.translate.loop_controls import UNSTRUCTURED_EXTENSION, Hints
from pyopt.translate.target import Target

Report = Callable[[Location, str], None]


class Loop:
    """One with no `merge` block is unstructured, and takes OpLoopControlINTEL."""

    def __init__(self, hints: Hints, latch: Block, merge: Block | None) -> None:
        self.hints = hints
        self.latch = latch
        self.merge = merge


def structure_loops(function: Function, target: Target, report: Report) -> dict[Block, Loop]:
    """The loops with hints, by header."""
    marked = [block for block in function.body.blocks if "llvm.loop" in terminator(block).metadata]
    if not marked:
        return {}
    shaper = _Shaper(function)
    # A branch that closes two loops speaks for the inner one, which comes later.
    closed = {latch: header for header, latches in shaper.latches.items() for latch in latches}
    hinted: dict[Block, Hints] = {}
    loop_ids: dict[Block | None, Node] = {}
    for block in marked:
        branch = terminator(block)
        loop_id, header = branch.metadata["llvm.loop"], closed.get(block)
        if loop_ids.get(header) is loop_id:
            continue
        hints = Hints(loop_id, branch.loc, target, partial(report, branch.loc))
        if header is None:
            hints.drop_all("the branch does not close a natural loop")
        elif header in hinted:
            hints.drop_all("another branch of the loop has other hints")
        else:
            hinted[header], loop_ids[header] = hints, loop_id

    loops = {}
    for header, latches in shaper.latches.items():
        if header not in hinted or not hinted[header]:
            continue
        is_structured = any(terminator(block).operands for block in (header, *latches))
        if is_structured or UNSTRUCTURED_EXTENSION in target.extensions:
            loops[header] = shaper.shape(header, hinted[header], is_structured)
        else:
            hinted[header].drop_all(
                "a loop whose header and latch branch unconditionally needs "
                f"--spirv-ext=+{UNSTRUCTURED_EXTENSION}"
            )
    shaper.place_new_blocks()
    return loops


class _Shaper:
    """Takes the loops from the outside in, so that a new block never upsets a finished loop."""

    def __init__(self, function: Function) -> None:
        self.body = function.body
        self.latches = find_latches(DominatorTree(self.body))
        self.position = {block: index for index, block in enumerate(self.body.blocks)}
        self.followers: dict[int, list[Block]] = {}  # the new blocks, by position
        self.claimed: set[Block] = set()  # as a merge block or a continue target

    def shape(self, header: Block, hints: Hints, is_structured: bool) -> Loop:
        if terminator(header).name == "switch":
            self.split_off_terminator(header)
        latches = list(self.latches[header])
        latch = latches[0]
        if len(latches) > 1 or not self.can_continue(latch, header):
            latch = self.gather_edges(latches, header)
        self.claimed.add(latch)
        return Loop(hints, latch, self.merge_block(header, latch) if is_structured else None)

    def can_continue(self, latch: Block, header: Block) -> bool:
        """Whether the latch ends in a plain branch, and has no part in another loop."""
        closes_another = any(
            latch in self.latches.get(target, ()) for target in latch.successors if target != header
        )
        heads_another = latch is not header and latch in self.latches
        return terminator(latch).name == "br" and not closes_another and not heads_another

    def merge_block(self, header: Block, latch: Block) -> Block:
        inside = loop_blocks(header, [latch])
        exits = [
            target
            for block in (header, latch, *sorted(inside, key=self.position.__getitem__))
            for target in block.successors
            if target not in inside
        ]
        if not exits:
            merge = self.new_block(inside)
            Builder(terminator(header).loc, merge).add("unreachable")
            return merge
        merge = exits[0]
        leaving = [block for block in inside if merge in block.successors]
        if merge in self.claimed or len(leaving) < len(merge.users):
            merge = self.gather_edges(leaving, merge, after=inside)
        self.claimed.add(merge)
        return merge

    def new_block(self, after: Iterable[Block]) -> Block:
        block = Block()
        block.parent = self.body
        self.position[block] = max(map(self.position.__getitem__, after))
        self.followers.setdefault(self.position[block], []).append(block)
        return block

    def place_new_blocks(self) -> None:
        self.body.blocks = [
            block
            for index, old in enumerate(self.body.blocks)
            for block in (old, *self.followers.get(index, ()))
        ]

    def gather_edges(
        self, sources: list[Block], target: Block, after: Iterable[Block] = ()
    ) -> Block:
        """Lead the edges from `sources` to `target` through a new block."""
        block = self.new_block([*sources, *after])
        builder = Builder(terminator(sources[0]).loc, block)
        for phi in phis(target):
            incoming: dict[Block, Value] = dict(zip(phi.incoming, phi.operands))
            moved = {source: incoming.pop(source) for source in sources}
            if len(set(moved.values())) == 1:
                incoming[block] = moved[sources[0]]
            else:
                incoming[block] = builder.phi(phi.result.type, moved).result
            phi.incoming = list(incoming)
            phi.set_operands(incoming.values())
        builder.jump(target)
        for branch in map(terminator, sources):
            branch.set_successors([block if old is target else old for old in branch.successors])
        self.rename_latches(sources, block, [target])
        return block

    def split_off_terminator(self, block: Block) -> None:
        """OpLoopMerge cannot stand before a switch."""
        branch, tail = terminator(block), self.new_block([block])
        branch.detach()
        tail.insert(branch)
        Builder(branch.loc, block).jump(tail)
        for target in set(branch.successors):
            for phi in phis(target):
                phi.incoming = [tail if source is block else source for source in phi.incoming]
        self.rename_latches([block], tail, set(branch.successors))

    def rename_latches(self, old: list[Block], new: Block, targets: Iterable[Block]) -> None:
        gone = set(old)
        for header in targets:
            latches = self.latches.get(header, [])
            if not gone.isdisjoint(latches):
                latches[:] = [latch for latch in latches if latch not in gone] + [new]
