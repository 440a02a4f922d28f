"""Bufferizing branches. A block's argument aliases each tensor that is passed to it."""

from __future__ import annotations

from functools import cached_property

from pyopt.dialects import cf
from pyopt.ir.core import Value
from pyopt.ir.interfaces import BranchLike
from pyopt.ir.types import MemRefType
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Alias, Bufferizable, is_tensor
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.state import is_known
from pyopt.transforms.bufferization.type_inference import BufferTypes


@BUFFERIZABLE.register(cf.BR, cf.COND_BR, cf.SWITCH)
class Branch(Bufferizable[BranchLike]):
    @cached_property
    def _targets(self) -> dict[int, Value]:
        """The argument that each operand goes to. The edges' operands are the last, in order."""
        arguments = [argument for block in self.op.successors for argument in block.args]
        return dict(enumerate(arguments, len(self.op.operands) - len(arguments)))

    def aliases(self, position: int) -> list[Alias]:
        return [Alias(self._targets[position])]

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        incoming = [
            branch.operands_to(successor)[value.index]
            for branch, successor in value.block.incoming()
            if isinstance(branch, BranchLike)
        ]
        message = "incoming operands of block argument have inconsistent memory spaces"
        return types.join(value, incoming, value.block.region.op, message)

    def bufferize(self, rewriter: BufferRewriter) -> None:
        for position, argument in self._targets.items():
            if is_tensor(argument) and is_known(self.state.owner(argument)):
                rewriter.retype(argument, rewriter.types.of(argument))
            if is_tensor(self.op.operands[position]) and isinstance(argument.type, MemRefType):
                rewriter.pass_buffer(self.op, position, argument.type)
