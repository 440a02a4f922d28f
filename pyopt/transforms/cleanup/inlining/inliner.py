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
from pyopt.transforms.cleanup.inlining.legality import calls_in_loops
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
        self.callees = {f: self.graph.callees_of(f) for f in self.graph.calls_to}
        self.refused: dict[Operation, NotApplicable] = {}

    def run(self) -> None:
        for component in components(self.callees):
            for _ in range(max(self.policy.max_iterations, 1)):
                for function in component:
                    self.policy.simplify(function)
                inlined = [self._inline_into(function) for function in component]
                if not any(inlined):
                    break
        for call, reason in self.refused.items():
            if call.parent is not None:
                self.rewriter.context.remark(call.loc, f"call not inlined: {reason}")

    def _inline_into(self, caller: FunctionLike) -> bool:
        ops = caller.body.walk()
        calls = [op for op in ops if isinstance(op, CallLike)]
        repeated = calls_in_loops(caller) if calls else set()
        sites = deque([_Site(call, call in repeated, ()) for call in calls])
        size, changed = len(ops), False
        while sites:
            site = sites.popleft()
            try:
                callee = self._worthwhile_callee(site, caller, size)
                copies = inline_call(site.call, callee, site.may_repeat, self.rewriter)
            except NotApplicable as reason:
                self.refused[site.call] = reason
                continue
            size, changed = size + len(copies) - 1, True
            repeated = calls_in_loops(callee)
            new_calls = [op for op in copies if isinstance(op, CallLike)]
            for original, copy in zip(callee.find(CallLike), new_calls):
                may_repeat = site.may_repeat or original in repeated
                sites.append(_Site(copy, may_repeat, (*site.history, callee)))
        return changed

    def _worthwhile_callee(self, site: _Site, caller: FunctionLike, size: int) -> FunctionLike:
        callee, threshold = self.graph.callee(site.call), self.policy.threshold
        if callee is None:
            raise NotApplicable("the body that it runs is not known")
        is_recursive = callee in self.callees[callee] or caller in self.callees[callee]
        if is_recursive or callee in site.history or callee.contains(site.call):
            raise NotApplicable("the callee is recursive")
        if threshold >= 0 and (not threshold or len(callee.body.walk()) * 100 // size > threshold):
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
