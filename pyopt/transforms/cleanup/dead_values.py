"""Removes the ops, arguments and results that nothing observable depends on.

func.func private @f(%a: i32, %b: i32) -> (i32, i32) {       func.func private @f(%a: i32) -> i32 {
  %0 = arith.muli %b, %b : i32                                 return %a : i32
  return %a, %0 : i32, i32                             =>    }
}
%r:2 = call @f(%x, %y)  // only %r#0 is used                 %r = call @f(%x)
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from pyopt.analysis.calls import CallGraph, has_known_exits
from pyopt.analysis.dataflow.control import known_edges
from pyopt.analysis.dataflow.liveness import Node, find_live
from pyopt.dialects import func, ub
from pyopt.dialects.common.region_flow import RegionBranch, exits
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_dead
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.types import FunctionType
from pyopt.rewrite.blocks import drop_arguments, passed_values
from pyopt.rewrite.folding import load_rules
from pyopt.rewrite.rewriter import Rewriter

_MOST_REWRITES = 16  # of one op; in a block that cannot be reached, patterns need not settle


def remove_dead_values(root: Operation, rewriter: Rewriter) -> None:
    """An op with regions keeps its dead arguments and results, and passes poison to them."""
    graph = CallGraph(root)
    calls_to: dict[FunctionLike, list[CallLike]] = {
        function: calls
        for function, calls in graph.calls_to.items()
        if graph.has_known_callers(function)
        and isinstance(function, func.FuncOp)
        and has_known_exits(function.body)
    }
    live = find_live(root, calls_to)
    ops = root.walk()
    for op in ops:
        if op in live and op.regions:
            _poison_dead_operands(op, live, rewriter)
            for region in op.regions:
                drop_arguments(
                    region, {a for a in passed_values(region) if a not in live}, rewriter
                )
    for function, calls in calls_to.items():
        _shrink_signature(function, calls, live, rewriter)
    for op in reversed(ops):
        if op not in live and op.parent_op in live:
            rewriter.erase(op)


def canonicalize_region_branches(root: Operation, rewriter: Rewriter) -> None:
    """Their own patterns drop the arguments and results that `remove_dead_values` left unused."""
    for op in root.walk_post_order()[:-1]:
        if not isinstance(op, RegionBranch) or op.parent is None:
            continue
        load_rules(op.definition)
        operands = op.operands
        for _ in range(_MOST_REWRITES):
            if op.parent is None or not any(rewriter.apply(p, op) for p in op.definition.patterns):
                break
        for producer in [operand.op for operand in operands if op.parent is None]:
            if producer is not None and producer.parent is not None and is_dead(producer):
                rewriter.erase(producer)


def _poison_dead_operands(op: Operation, live: set[Node], rewriter: Rewriter) -> None:
    edges = known_edges(op) or []
    needed: dict[Operation, set[int]] = defaultdict(set)
    for edge in edges:
        needed[edge.source].update(k for k, input in enumerate(edge.inputs) if input in live)
    for source, passed in {edge.source: edge.operands for edge in edges}.items():
        rewriter.before(source)
        kept = [
            value
            if k in needed[source] or (value in live and ub.is_poison(value))
            else rewriter.value(ub.POISON, result=value.type)
            for k, value in enumerate(passed)
        ]
        if kept != passed:
            fixed = source.operands[: len(source.operands) - len(passed)]
            rewriter.set_operands(source, fixed + kept)


def _shrink_signature(
    function: FunctionLike, calls: Sequence[CallLike], live: set[Node], rewriter: Rewriter
) -> None:
    entry, type = function.body.entry, function.function_type
    arguments = [argument in live for argument in entry.args]
    results = [(function, k) in live for k in range(len(type.results))]
    if all(arguments) and all(results):
        return
    entry.set_arguments(compress(entry.args, arguments))
    for end in exits(function.body):
        rewriter.set_operands(end, list(compress(end.operands, results)))
    for call in calls:
        call.set_operands(compress(call.operands, arguments))
        call.set_results(compress(call.results, results))
    for op in [function, *calls]:
        _keep_attributes(op, "arg_attrs", arguments)
        _keep_attributes(op, "res_attrs", results)
        rewriter.notify_modified(op)
    shrunk = FunctionType.get(entry.arg_types, compress(type.results, results))
    rewriter.update(function, function_type=shrunk)


def _keep_attributes(op: Operation, name: str, kept: list[bool]) -> None:
    attrs = op.attrs.get(name)
    if isinstance(attrs, ArrayAttr):
        op.set_attr(name, ArrayAttr.get(compress(attrs.items, kept)) if any(kept) else None)
