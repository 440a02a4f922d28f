"""Gives each loop that carries hints the shape that SPIR-V's loop controls need.

header: br %c, exit, body          header: OpLoopMerge merge latch
body:   br %d, header, more   ->           br %c, merge, body
more:   br header                  body:   br %d, latch, more
exit:   (shared with other code)   more:   br latch
                                   latch:  br header
                                   merge:  br exit
"""

from collections.abc import Iterable
from functools import partial

from pyopt.ir.core import Block, Region
from pyopt.ir.dominance import DominatorTree
from pyopt.translate.legalize.edges import lead_through
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.loops import find_latches, loop_blocks
from pyopt.translate.llvm.module import Node, phis, predecessors, terminator
from pyopt.translate.loop_controls import UNSTRUCTURED_EXTENSION, Hints
from pyopt.translate.remarks import Report
from pyopt.translate.target import Target


class Loop:
    """One with no `merge` block is unstructured, and takes OpLoopControlINTEL."""

    def __init__(self, hints: Hints, latch: Block, merge: Block | None) -> None:
        self.hints = hints
        self.latch = latch
        self.merge = merge


def structure_loops(body: Region, target: Target, report: Report) -> dict[Block, Loop]:
    """The loops with hints, by header. The blocks must be sorted by dominance."""
    hinted = _find_hints(body, target, report)
    if not hinted:
        return {}
    shaper = _Shaper(body)
    loops = {}
    for header, latches in shaper.latches.items():
        if header not in hinted:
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


def _find_hints(body: Region, target: Target, report: Report) -> dict[Block, Hints]:
    """By header. The optimiser may leave nested loops with one header, and then only the metadata
    on their latches tells them apart: each gets a header of its own, the earliest innermost."""
    hinted: dict[Block, Hints] = {}
    for header, marks in _marked_latches(body).items():
        nest = []
        for loop_id, latches in marks.items():
            loc = terminator(latches[0]).loc
            nest.append((Hints(loop_id, loc, target, partial(report, loc)), latches))
        if header is None:
            for hints, _ in nest:
                hints.drop_all("the branch does not close a natural loop")
        elif any(hints for hints, _ in nest):
            *inner, (outermost, _) = nest
            for hints, latches in inner:
                hinted[header] = hints
                header = _enclose(header, latches)
            hinted[header] = outermost
    return {header: hints for header, hints in hinted.items() if hints}


def _marked_latches(body: Region) -> dict[Block | None, dict[Node, list[Block]]]:
    """The blocks that end with `llvm.loop`, by the header that they go back to and by that node."""
    marked = [block for block in body.blocks if "llvm.loop" in terminator(block).metadata]
    loops = find_latches(DominatorTree(body)) if marked else {}
    # A branch that closes two loops speaks for the inner one, which comes later.
    closed = {latch: header for header, latches in loops.items() for latch in latches}
    found: dict[Block | None, dict[Node, list[Block]]] = {}
    for block in marked:
        loop_id = terminator(block).metadata["llvm.loop"]
        found.setdefault(closed.get(block), {}).setdefault(loop_id, []).append(block)
    return found


def _enclose(header: Block, latches: list[Block]) -> Block:
    """Give all edges into `header`, but those of `latches`, to a new header before it."""
    others = [block for block in dict.fromkeys(predecessors(header)) if block not in latches]
    outer = header.region.insert(Block(), before=header)
    lead_through(outer, others, header)
    return outer


class _Shaper:
    """Takes the loops from the outside in, so that a new block never upsets a finished loop."""

    def __init__(self, body: Region) -> None:
        self.body = body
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
        lead_through(block, sources, target)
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
