"""Which functions call which, and of which functions all the callers are known."""

from __future__ import annotations

from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation, Region, types_of
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import SYMBOL_TABLE, SymbolTables, references_in, symbol_name, visibility


class CallGraph:
    """Of the functions inside `root`. Calls and references are listed as they are when it is made.

    The functions outside count as unknown, since a pass on `root` may not rely on them.
    """

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.symbols = SymbolTables()
        ops = root.walk()
        self.calls_to: dict[FunctionLike, list[CallLike]] = {
            op: [] for op in ops[1:] if isinstance(op, FunctionLike) and not op.is_external
        }
        self.reference_counts = dict.fromkeys(self.calls_to, 0)
        for op in ops:
            for function in self.referenced_by(op):
                self.reference_counts[function] += 1
            if isinstance(op, CallLike) and (callee := self.callee(op)):
                self.calls_to[callee].append(op)

    def callee(self, call: CallLike) -> FunctionLike | None:
        """The function whose body `call` is certain to run, on just the values that it passes."""
        target = call.target
        function = self._function(call, target) if isinstance(target, SymbolRefAttr) else None
        if function is None or function.is_interposable or _copies_arguments(function):
            return None
        return function if types_of(call.arguments) == function.body.entry.arg_types else None

    def referenced_by(self, op: Operation) -> list[FunctionLike]:
        """The functions that the attributes of `op` name, once for each time."""
        # What a symbol table says of itself may be meant inside it or outside.
        users = [op, *op.children()[:1]] if op.attrs and op.has(SYMBOL_TABLE) else [op]
        return [
            function
            for attr in op.attrs.values()
            for reference in references_in(attr)
            for user in users
            if (function := self._function(user, reference))
        ]

    def is_hidden(self, function: FunctionLike) -> bool:
        """Whether nothing outside `root` can name it."""
        if visibility(function) != "nested":
            return visibility(function) == "private"
        for table in function.ancestors():
            if table.parent is None or not symbol_name(table) or visibility(table) == "private":
                return True
            if table is self.root:
                break
        return False

    def has_known_callers(self, function: FunctionLike) -> bool:
        """Whether only `calls_to[function]` can run it."""
        calls = self.calls_to.get(function)
        if calls is None or len(calls) != self.reference_counts[function]:
            return False
        return self.is_hidden(function) and not function.is_interposable

    def callees_of(self, function: FunctionLike) -> list[FunctionLike]:
        callees = map(self.callee, function.find(CallLike))
        return list(dict.fromkeys(filter(None, callees)))

    def _function(self, user: Operation, reference: SymbolRefAttr) -> FunctionLike | None:
        found = self.symbols.lookup(user, reference)
        return found if isinstance(found, FunctionLike) and found in self.calls_to else None


def _copies_arguments(function: FunctionLike) -> bool:
    """Whether a pointer that is passed stands for a copy of the memory behind it."""
    attrs = map(function.attrs_of_argument, range(len(function.body.entry.args)))
    return function.arg_attrs is not None and any("llvm.byval" in entries for entries in attrs)


def has_known_exits(region: Region) -> bool:
    """False if an unregistered terminator may hand anything to the op around `region`."""
    ends = [block.last for block in region.blocks]
    return all(end is not None and end.definition.is_registered for end in ends)
