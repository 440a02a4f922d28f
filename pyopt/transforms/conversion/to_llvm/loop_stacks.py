"""Frees what an iteration puts on the stack, so that a long loop does not overflow it.

scf.for ... {                       scf.for ... {
                                      %top = llvm.intr.stacksave
  %t = memref.alloca()        ->      %t = memref.alloca()
  ...                                 ...
                                      llvm.intr.stackrestore %top
}                                   }

The descriptor of an unranked memref is on the stack too.
"""

from __future__ import annotations

from pyopt.dialects import llvm, memref, scf
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import MemRefType
from pyopt.rewrite.builder import Builder


def free_stack_in_loops(root: Operation) -> None:
    loops = [_loop_around(op) for op in root.walk() if _takes_stack(op)]
    for loop in dict.fromkeys(loops):
        if loop is not None and not _keeps_memrefs(loop):
            b = Builder().before(loop).at_start(loop.body)
            top = b.value(llvm.intrinsic("stacksave"), result=llvm.PTR)
            b.before(loop.body.terminator).create(llvm.intrinsic("stackrestore"), top)


def _takes_stack(op: Operation) -> bool:
    types = [result.type for result in op.results]
    is_unranked = any(isinstance(type, MemRefType) and not type.has_rank for type in types)
    return is_unranked or isinstance(op, memref.AllocaOp)


def _loop_around(op: Operation) -> scf.CountedLoop | None:
    return next((outer for outer in op.ancestors() if isinstance(outer, scf.CountedLoop)), None)


def _keeps_memrefs(loop: scf.CountedLoop) -> bool:
    """Whether a memref may outlive its iteration: it is yielded, or stored in memory."""
    end = loop.body.terminator
    stored: list[Value] = [store.value for store in loop.find(memref.StoreOp)]
    used_by_end = [operand for op in end.walk() for operand in op.operands]
    return any(isinstance(value.type, MemRefType) for value in stored + used_by_end)
