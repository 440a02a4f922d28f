"""Decides which buffers the deallocation pass frees, and who owns each function's results.

By MLIR's calling convention a caller owns every returned memref, so a function that would return a
buffer it does not own returns a clone. That is observable: a write to the clone misses the
original. So callers in the module get an ownership flag with each result instead of a clone.
"""

from __future__ import annotations

from typing import Final

from pyopt.analysis.memref_flow import MemRefFlow, memrefs_in
from pyopt.dialects import bufferization, func, memref
from pyopt.dialects.common.functions import entries_of
from pyopt.dialects.common.region_flow import exits
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import SYMBOL_TABLE, SymbolTables, visibility
from pyopt.ir.types import MemRefType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.buffer_flow import BufferFlow
from pyopt.transforms.bufferization.call_graph import CallGraph

# On an allocation, a call or a function's result: the program frees the buffer itself.
MANUAL: Final = "bufferization.manual_deallocation"


def managed_results(function: FunctionLike) -> list[int]:
    types = function.function_type.results
    attrs = entries_of(function.res_attrs, len(types))
    return [i for i, t in enumerate(types) if isinstance(t, MemRefType) and MANUAL not in attrs[i]]


class Owners:
    def __init__(self, root: Operation) -> None:
        self.graph = CallGraph(root)
        self._symbols = SymbolTables()
        self._flow = MemRefFlow()
        candidates = [value for op in root.walk() for value in self._new_buffers(op)]
        flow = BufferFlow(candidates)
        self.escaping = {
            value: flow.escapes[value] for value in candidates if value in flow.escapes
        }
        # The allocations and call results that the block which defines them must free.
        self.managed = {value: None for value in candidates if value not in self.escaping}
        self.may_be_owned = flow.aliases(self.managed)
        # The functions that return a flag for each memref.
        self.flagged: set[Operation] = set()

    def _new_buffers(self, op: Operation) -> list[Value]:
        if MANUAL in op.attrs:
            return []
        if isinstance(op, (memref.AllocOp, bufferization.CloneOp)):
            return op.results
        if not isinstance(op, CallLike):
            return []
        callee = (
            self._symbols.lookup(op, op.target) if isinstance(op.target, SymbolRefAttr) else None
        )
        if isinstance(callee, FunctionLike):
            return [op.results[index] for index in managed_results(callee)]
        return memrefs_in(op.results)

    def is_always_owned(self, value: Value) -> bool:
        """Whether its function owns the buffer, on every path that leads to `value`."""
        seen, pending = {value}, [value]
        while pending:
            value = pending.pop()
            sources = self._flow.sources(value)
            if sources is None and (value not in self.managed or self._has_flag(value)):
                return False
            new = set(sources or ()) - seen
            seen |= new
            pending += new
        return True

    def _has_flag(self, value: Value) -> bool:
        return isinstance(value.op, func.CallOp) and self.graph.callee.get(value.op) in self.flagged

    def is_internal(self, function: func.FuncOp) -> bool:
        return visibility(function) == "private" and function not in self.graph.address_taken

    def choose_flagged(self, all_private: bool) -> None:
        functions = [f for f in self.graph.calls if not f.is_external and managed_results(f)]
        self.flagged = {f for f in functions if all_private and self.is_internal(f)}
        called = [f for f in functions if self.graph.calls[f] and not f.is_interposable]
        while new := [f for f in called if f not in self.flagged and self._may_borrow(f)]:
            self.flagged.update(new)

    def _may_borrow(self, function: func.FuncOp) -> bool:
        positions = managed_results(function)
        returned = [end.operands[index] for end in exits(function.body) for index in positions]
        return not all(map(self.is_always_owned, returned))


def find_owners(root: Operation, all_private: bool, rewriter: Rewriter) -> Owners:
    """Where a function that needs flags must keep its type, its callers get a private copy."""
    owners = Owners(root)
    if not root.has(SYMBOL_TABLE):
        return owners
    owners.choose_flagged(all_private)
    exposed = [f for f in owners.graph.calls if f in owners.flagged and not owners.is_internal(f)]
    if not exposed:
        return owners
    names = {function: _add_private_copy(function, rewriter) for function in exposed}
    for call, callee in CallGraph(root).callee.items():
        if callee in names:
            rewriter.update(call, callee=SymbolRefAttr.get(*call.callee.path[:-1], names[callee]))
    owners = Owners(root)
    owners.choose_flagged(all_private)
    return owners


def _add_private_copy(function: func.FuncOp, rewriter: Rewriter) -> str:
    taken = SymbolTables().members(function.block.region.op)
    name = f"{function.sym_name.value}_with_ownership"
    while name in taken:
        name += "_"
    rewriter.update(
        rewriter.after(function).clone(function), sym_name=name, sym_visibility="private"
    )
    return name
