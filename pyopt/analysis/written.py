"""Whether a function may change the memory behind one of its memref arguments."""

from __future__ import annotations

from pyopt.analysis.memref_flow import MemRefFlow, memrefs_in
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Value
from pyopt.ir.effects import own_effects
from pyopt.ir.fields import READ
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import SymbolTables


def is_written(argument: Value) -> bool:
    """Follows it through views, branches and calls. If it escapes, it counts as written."""
    flow, symbols = MemRefFlow(), SymbolTables()
    pending, seen = [argument], {argument}
    while pending:
        value = pending.pop()
        for user in value.users:
            targets = flow.targets(value, user)
            if isinstance(user, CallLike) and isinstance(user.target, SymbolRefAttr):
                callee = symbols.lookup(user, user.target)
                if isinstance(callee, FunctionLike) and not callee.is_external:
                    pairs = zip(user.arguments, callee.body.entry.args)
                    targets = [inner for given, inner in pairs if given is value]
                    targets += memrefs_in(user.results)
            effects = own_effects(user) or ()
            if targets is None or any(on is value and kind != READ for kind, on in effects):
                return True
            pending += [target for target in targets if target not in seen]
            seen.update(targets)
    return False
