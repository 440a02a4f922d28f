"""Drops the results of a private function that are its own arguments.

func private @f(%m) -> memref { ...  return %m }    ->    func private @f(%m) { ...  return }
%r = call @f(%a)   use(%r)                                call @f(%a)   use(%a)
"""

from __future__ import annotations

from itertools import chain

from pyopt.dialects import func, memref
from pyopt.dialects.common.functions import entries_of
from pyopt.dialects.common.region_flow import exits
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.slices import without
from pyopt.dialects.memref.views import can_cast
from pyopt.ir.core import Operation, Value
from pyopt.ir.symbols import visibility
from pyopt.ir.types import FunctionType, MemRefType
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.call_graph import CallGraph
from pyopt.transforms.bufferization.functions import as_dictionaries


def drop_equivalent_results(root: Operation, context: Context) -> None:
    graph, rewriter = CallGraph(root), Rewriter(context)
    for function in chain(*graph.callees_first()):
        is_internal = visibility(function) != "public" and function not in graph.address_taken
        if function is root or not is_internal or function.is_interposable:
            continue
        if not (arguments := _returned_arguments(function)):
            continue
        dropped, type = list(arguments), function.function_type
        for end in exits(function.body):
            rewriter.set_operands(end, without(end.operands, dropped))
        _drop_result_attrs(function, dropped)
        results = without(type.results, dropped)
        rewriter.update(function, function_type=FunctionType.get(type.inputs, results))
        for call in graph.calls[function]:
            rewriter.after(call)
            for position, argument in arguments.items():
                result = call.results[position]
                rewriter.replace_uses(result, cast_to(rewriter, call.args[argument], result.type))
            call.set_results(without(call.results, dropped))
            _drop_result_attrs(call, dropped)
            rewriter.notify_modified(call)


def _returned_arguments(function: func.FuncOp) -> dict[int, int]:
    """From the position of a result to that of the argument that is always returned in it."""
    ends, found = exits(function.body), {}
    for position, type in enumerate(function.function_type.results):
        value, *others = {_uncast(end.operands[position]) for end in ends} or [None]
        if value is None or others or value not in function.body.entry.args:
            continue
        given = value.type
        if given is type or (
            isinstance(given, MemRefType) and isinstance(type, MemRefType) and can_cast(given, type)
        ):
            found[position] = value.index
    return found


def _uncast(value: Value) -> Value:
    while cast := value.defined_by(memref.CAST):
        value = cast.source
    return value


def _drop_result_attrs(op: func.FuncOp | func.CallOp, dropped: list[int]) -> None:
    op.set_attr("res_attrs", as_dictionaries(without(entries_of(op.res_attrs, 0), dropped)))
