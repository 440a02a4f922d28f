"""Bufferizing the linalg dialect. Its ops take memrefs as they take tensors."""

from __future__ import annotations

from pyopt.dialects import linalg
from pyopt.dialects.common.shapes import shaped_type
from pyopt.ir.affine_expr import constant_value
from pyopt.ir.core import Block, Region, Value
from pyopt.rewrite.builder import Builder
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Use
from pyopt.transforms.bufferization.ops.common import Updating, only
from pyopt.transforms.bufferization.use_def import UseDefChains


@BUFFERIZABLE.register(*linalg.STRUCTURED_OPS)
class Structured(Updating[linalg.StructuredOp]):
    def destinations(self) -> range:
        count = len(self.op.operands)
        return range(count - self.op.num_inits, count)

    def reads(self, position: int) -> bool:
        arguments = self.op.region.entry.args
        if position < len(arguments) and arguments[position].users:
            return True
        return self.writes(position) and not self._writes_every_element(position)

    def _writes_every_element(self, position: int) -> bool:
        """Each dimension has a loop of its own, and no other loop may be empty."""
        map, shape = self.op.maps()[position], shaped_type(self.op.operands[position]).shape
        loops = [
            loop
            for loop, subscript, size in zip(map.dim_positions(), map.results, shape)
            if not (size == 1 and constant_value(subscript) == 0)
        ]
        if None in loops or len(set(loops)) < len(loops):
            return False
        if len(loops) == map.num_dims:
            return True
        return all(size > 0 or loop in loops for loop, size in enumerate(self.op.loop_sizes()))

    def is_not_conflicting(
        self, read: Use, write: Use, chains: UseDefChains, same_iteration: bool
    ) -> bool:
        """An elementwise op reads each element just before it writes it."""
        if read.op is not write.op or not same_iteration:
            return False
        maps = self.op.maps()
        is_elementwise = maps[read.position].is_identity and maps[write.position].is_identity
        return is_elementwise and chains.root(read.value) is chains.root(write.value)


@BUFFERIZABLE.register(linalg.SOFTMAX)
class Softmax(Updating[linalg.SoftmaxOp]):
    def destinations(self) -> range:
        return only(1)

    def reads(self, position: int) -> bool:
        return position == 0


def make_copy(builder: Builder, source: Value, target: Value) -> None:
    body = Block([shaped_type(source).element] * 2, builder.loc)
    body.insert(linalg.YIELD.build(builder.loc, body.args[:1]))
    builder.create(linalg.COPY, [source], [target], result_tensors=[], region=Region(body))
