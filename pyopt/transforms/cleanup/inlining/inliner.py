"""Inlines calls from the leaves of the call graph up, simplifying each function on the way.

func.func private @one() -> i32 { ... return %c1 }
func.func @f() -> i32 {                               func.func @f() -> i32 {
  %0 = call @one()                              =>      return %c1 : i32
  return %0 : i32                                     }
}
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from pyopt.analysis.calls import CallGraph
from pyopt.analysis.components import components
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.inlining.callee import Callee
from pyopt.transforms.cleanup.inlining.splice import inline_call


class Policy(NamedTuple):
    simplify: Callable[[FunctionLike], None]
    max_iterations: int  # of simplifying and inlining, for functions that call each other
    threshold: int  # the largest callee, in percent of its caller's ops; negative for any


class _Site(NamedTuple):
    call: CallLike
    may_repeat: bool
    history: tuple[FunctionLike, ...]  # the functions whose inlining brought the call here


def inline_calls(table: Operation, policy: Policy, rewriter: Rewriter) -> None:
    """It also erases the hidden functions that nothing refers to."""
    _Inliner(table, policy, rewriter).run()
    _erase_unreferenced(table, rewriter)


class _Inliner:
    def __init__(self, table: Operation, policy: Policy, rewriter: Rewriter) -> None:
        self.policy = policy
        self.rewriter = rewriter
        self.graph = CallGraph(table)
        self.edges = {function: self.graph.callees_of(function) for function in self.graph.calls_to}
        self.known: dict[FunctionLike, Callee] = {}
        self.refused: dict[Operation, NotApplicable] = {}

    def run(self) -> None:
        for component in components(self.edges):
            for _ in range(max(self.policy.max_iterations, 1)):
                for function in component:
                    self.policy.simplify(function)
                    self.known.pop(function, None)
                inlined = [self._inline_into(function) for function in component]
                if not any(inlined):
                    break
        for call, reason in self.refused.items():
            if call.parent is not None:
                self.rewriter.context.remark(call.loc, f"call not inlined: {reason}")

    def _inline_into(self, caller: FunctionLike) -> bool:
        before = Callee(caller)
        sites = deque([_Site(call, may_repeat, ()) for call, may_repeat in before.calls.items()])
        size, changed = len(before.ops), False
        while sites:
            site = sites.popleft()
            try:
                callee = self._worthwhile_callee(site, caller, size)
                copies = inline_call(site.call, callee, site.may_repeat, self.rewriter)
            except NotApplicable as reason:
                self.refused[site.call] = reason
                continue
            size, changed = size + len(copies) - 1, True
            history = (*site.history, callee.function)
            calls = [op for op in copies if isinstance(op, CallLike)]
            for call, may_repeat in zip(calls, callee.calls.values()):
                sites.append(_Site(call, may_repeat or site.may_repeat, history))
        self.known.pop(caller, None)
        return changed

    def _worthwhile_callee(self, site: _Site, caller: FunctionLike, size: int) -> Callee:
        function, threshold = self.graph.callee(site.call), self.policy.threshold
        if function is None:
            raise NotApplicable("the body that it runs is not known")
        is_recursive = function in self.edges[function] or caller in self.edges[function]
        if is_recursive or function in site.history or function.contains(site.call):
            raise NotApplicable("the callee is recursive")
        if function not in self.known:
            self.known[function] = Callee(function)
        callee = self.known[function]
        if threshold >= 0 and (not threshold or len(callee.ops) * 100 // size > threshold):
            raise NotApplicable(f"the callee is larger than {threshold}% of the caller")
        return callee


def _erase_unreferenced(table: Operation, rewriter: Rewriter) -> None:
    graph = CallGraph(table)
    counts = graph.reference_counts
    pending = [function for function, count in counts.items() if not count]
    while pending:
        function = pending.pop()
        if function.parent is None or not graph.is_hidden(function):
            continue
        for other in [other for op in function.walk() for other in graph.referenced_by(op)]:
            counts[other] -= 1
            if not counts[other]:
                pending.append(other)
        rewriter.erase(function)
