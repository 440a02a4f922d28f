"""Fuses the affine nests of a block pair by pair, in MLIR's order.

Producers with one consumer go first, then nests that read the same memref, and last the producers
with several consumers, since fusing siblings may have left them with one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Literal

from pyopt.dialects import affine
from pyopt.dialects.affine.memory import AccessOp, LoadOp, StoreOp
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.fields import READ, WRITE
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.affine.buffers import accessors, erase_if_unused
from pyopt.transforms.fusion.affine.pair import Options, fuse_producer, fuse_sibling
from pyopt.transforms.fusion.affine.sinking import restore, sink_sequential_loops

Mode = Literal["greedy", "producer", "sibling"]


def fuse_nests(block: Block, mode: Mode, options: Options, rewriter: Rewriter) -> None:
    fusion = _Fusion(block, options, rewriter)
    consumers = [nest for nest in _nests(block.ops) if mode != "sibling" and _producers(nest)]
    interchanged = [sink_sequential_loops(nest, rewriter) for nest in consumers]
    if mode == "greedy":
        fusion.sweep(partial(fusion.take_producer, single_use=True))
    if mode != "producer":
        fusion.sweep(fusion.take_sibling)
    if mode != "sibling":
        fusion.sweep(partial(fusion.take_producer, single_use=False))
    changed = {nest for pair in fusion.fused for nest in pair}
    for loops in filter(None, interchanged):
        if changed.isdisjoint(loops):
            restore(loops, rewriter)
    for buffer in fusion.touched:
        erase_if_unused(buffer, rewriter)
    for (source, destination, _), reason in fusion.refusals.items():
        if source.parent is not None and destination.parent is not None:
            rewriter.context.remark(source.loc, f"loop not fused: {reason}", reason.notes)


class _Fusion:
    def __init__(self, block: Block, options: Options, rewriter: Rewriter) -> None:
        self.block = block
        self.options = options
        self.rewriter = rewriter
        self.touched: dict[Value, None] = {}
        self.fused: set[tuple[Operation, Operation]] = set()
        # By source, destination, and the memref that siblings share.
        self.refusals: dict[tuple[Operation, Operation, Value | None], NotApplicable] = {}

    def sweep(self, take: Callable[[affine.ForOp], bool]) -> None:
        for destination in reversed(_nests(self.block.ops)):
            while destination.parent is not None and take(destination):
                pass

    def take_producer(self, destination: affine.ForOp, single_use: bool) -> bool:
        loaded = _memrefs(destination, LoadOp)
        last_but_one = cache(self._last_user_but_one)
        for source in reversed(_producers(destination)):
            passed = [memref for memref in _memrefs(source, StoreOp) if memref in loaded]
            if single_use and any(source.is_before(last_but_one(memref)) for memref in passed):
                continue
            fuse = partial(fuse_producer, source, destination, self.options, self.rewriter)
            if self._attempt(source, destination, None, fuse):
                return True
        return False

    def take_sibling(self, destination: affine.ForOp) -> bool:
        for source, shared in self._siblings(destination):
            fuse = partial(fuse_sibling, source, destination, shared, self.options, self.rewriter)
            if self._attempt(source, destination, shared, fuse):
                return True
        return False

    def _siblings(self, destination: affine.ForOp) -> Iterator[tuple[affine.ForOp, Value]]:
        """Nests that load a memref of the destination once, and store to at most one."""
        loaded, stored = _memrefs(destination, LoadOp), _memrefs(destination, StoreOp)
        for shared in loaded:
            for source in _nests(accessors(shared, self.block, READ)):
                loads = [load for load in source.find(LoadOp) if load.memref is shared]
                written = _memrefs(source, StoreOp)
                is_flow = any(m in loaded for m in written) or any(
                    m in stored for m in _memrefs(source, LoadOp)
                )
                if source is not destination and len(loads) == 1 and not (is_flow or written[1:]):
                    yield source, shared

    def _attempt(
        self,
        source: affine.ForOp,
        destination: affine.ForOp,
        shared: Value | None,
        fuse: Callable[[], None],
    ) -> bool:
        if (source, destination) in self.fused or (source, destination, shared) in self.refusals:
            return False
        used = _memrefs(source, AccessOp)
        try:
            fuse()
        except NotApplicable as reason:
            self.refusals[source, destination, shared] = reason
            return False
        self.rewriter.context.remark(source.loc, "loop fused")
        self.touched.update(dict.fromkeys(used))
        self.fused.add((source, destination))
        self.refusals = {key: why for key, why in self.refusals.items() if destination not in key}
        return True

    def _last_user_but_one(self, memref: Value) -> Operation:
        """Of a memref that one nest passes to another."""
        users = set(accessors(memref, self.block, READ, WRITE))
        return [op for op in self.block.ops if op in users][-2]


def _nests(ops: list[Operation]) -> list[affine.ForOp]:
    return [op for op in ops if isinstance(op, affine.ForOp) and not op.results]


def _producers(nest: affine.ForOp) -> list[affine.ForOp]:
    """The earlier nests that store to a memref that it loads, in order."""
    loaded, block = _memrefs(nest, LoadOp), nest.block
    writers = {op for memref in loaded for op in accessors(memref, block, WRITE)}
    earlier = _nests([op for op in block.ops if op in writers and op.is_before(nest)])
    return [op for op in earlier if any(memref in loaded for memref in _memrefs(op, StoreOp))]


def _memrefs(nest: Operation, kind: type[AccessOp]) -> list[Value]:
    return list({access.memref: None for access in nest.find(kind)})
