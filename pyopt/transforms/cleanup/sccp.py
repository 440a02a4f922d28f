"""Sparse conditional constant propagation, through branches, regions and calls.

  cf.cond_br %true, ^a, ^join(%x : i32)            cf.cond_br %true, ^a, ^join(%x : i32)
^a:                                              ^a:
  cf.br ^join(%one : i32)                   =>     cf.br ^join(%one : i32)
^join(%v: i32):                                  ^join(%v: i32):
  return %v : i32                                  return %one : i32
"""

from __future__ import annotations

from pyopt.analysis.dataflow.constants import ConstantAnalysis
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import is_removable
from pyopt.rewrite.constant_pool import ConstantPool
from pyopt.rewrite.rewriter import Rewriter


def propagate_constants(root: Operation, rewriter: Rewriter) -> None:
    """Branches and blocks stay as they are, for `--canonicalize` to remove."""
    constants = ConstantAnalysis(root).run()
    pool = ConstantPool(rewriter)

    def replace(value: Value) -> bool:
        constant = constants.get(value)
        if constant is None:
            return False
        copy = rewriter.at_start(value.block).clone(constant)
        rewriter.replace_uses(value, copy.results[0])
        pool.add(copy, to_front=True)
        return True

    pending = _blocks_in(root)
    while pending:
        block = pending.pop()
        for op in block.ops:
            replaced = [replace(result) for result in op.results]
            if replaced and all(replaced) and is_removable(op):
                rewriter.erase(op)
            else:
                pending += _blocks_in(op)
        for argument in block.args:
            replace(argument)


def _blocks_in(op: Operation) -> list[Block]:
    """In the order that leaves the constants where MLIR puts them."""
    return [block for region in op.regions for block in reversed(region.blocks)]
