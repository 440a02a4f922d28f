"""Which functions call which."""

from __future__ import annotations

from pyopt.dialects import func
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.symbols import SymbolTables, references_in


class CallGraph:
    """Of the `func.func` and `func.call` ops in `root`."""

    def __init__(self, root: Operation) -> None:
        symbols = SymbolTables()
        self.callee: dict[func.CallOp, func.FuncOp] = {}
        self.calls: dict[func.FuncOp, list[func.CallOp]] = {f: [] for f in root.find(func.FuncOp)}
        # The functions that something other than such a call refers to.
        self.address_taken: set[Operation | None] = set()
        for op in root.walk():
            if isinstance(op, func.CallOp):
                callee = symbols.lookup(op, op.callee)
                if isinstance(callee, func.FuncOp) and callee in self.calls:
                    self.callee[op] = callee
                    self.calls[callee].append(op)
                continue
            for attr in op.attrs.values():
                if isinstance(attr, (SymbolRefAttr, ArrayAttr, DictionaryAttr)):
                    self.address_taken.update(symbols.lookup(op, r) for r in references_in(attr))

    def callees_first(self) -> tuple[list[func.FuncOp], list[func.FuncOp]]:
        """The functions with callees before callers; and those that are or call recursive ones."""
        waiting = dict.fromkeys(self.calls, 0)
        callers = {call: call.enclosing(func.FuncOp) for call in self.callee}
        for caller in callers.values():
            if caller:
                waiting[caller] += 1
        ordered = [function for function, count in waiting.items() if not count]
        for function in ordered:
            for call in self.calls[function]:
                if caller := callers[call]:
                    waiting[caller] -= 1
                    if not waiting[caller]:
                        ordered.append(caller)
        return ordered, [function for function, count in waiting.items() if count]
