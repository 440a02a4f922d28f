"""Writes what the analysis has found into the IR, as the attributes that MLIR's tests read."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from pyopt.dialects import func
from pyopt.dialects.common.region_flow import exits
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, StringAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I64
from pyopt.syntax.names import Names
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.conflicts import Conflict, ReadAfterWrite, WriteToReadOnly
from pyopt.transforms.bufferization.functions import (
    ACCESS,
    argument_attrs,
    as_dictionaries,
    tensor_positions,
)
from pyopt.transforms.bufferization.interface import tensor_uses, tensors_in
from pyopt.transforms.bufferization.state import FunctionSummary


def annotate_in_place(analysis: Analysis) -> None:
    for op in analysis.scope.post_order:
        words = ["none"] * len(op.operands)
        for use in tensor_uses(op):
            words[use.position] = "true" if analysis.is_in_place(use) else "false"
        if tensor_uses(op):
            op.set_attr("__inplace_operands_attr__", _strings(words))


def annotate_function(function: func.FuncOp, summary: FunctionSummary) -> None:
    attrs = argument_attrs(function)
    for index in tensor_positions(function.function_type.inputs):
        words = ["read"] * (index in summary.read) + ["write"] * (index in summary.written)
        attrs[index][ACCESS] = StringAttr.get("-".join(words) or "none")
    function.set_attr("arg_attrs", as_dictionaries(attrs))
    for end in exits(function.body) if summary.equivalent else []:
        positions = [summary.equivalent.get(index, -1) for index in range(len(end.operands))]
        numbers = [IntegerAttr.get(position, I64) for position in positions]
        end.set_attr("__equivalent_func_args__", ArrayAttr.get(numbers))


def annotate_conflicts(conflicts: Iterable[Conflict]) -> None:
    read_after_write, read_only = count(), count()
    for conflict in conflicts:
        if isinstance(conflict, ReadAfterWrite):
            read, write, definition = conflict
            name = f"C_{next(read_after_write)}"
            write.op.set_attr(f"{name}[CONFL-WRITE: {write.position}]", UNIT)
            read.op.set_attr(f"{name}[READ: {read.position}]", UNIT)
            _mark(definition, name, "DEF")
        elif isinstance(conflict, WriteToReadOnly):
            _mark(conflict.tensor, f"W_{next(read_only)}", "NOT-WRITABLE")


def _mark(value: Value, name: str, role: str) -> None:
    kind, owner = ("result", value.op) if value.op else ("bbArg", value.block.region.op)
    owner.set_attr(f"{name}[{role}: {kind} {value.index}]", UNIT)


def annotate_alias_sets(analysis: Analysis, root: Operation) -> None:
    names = Names(root, generic=False, keep=False)

    def sets_of(values: list[Value]) -> Attribute:
        sets = [analysis.alias_set(value).values for value in tensors_in(values)]
        return ArrayAttr.get([_strings([names.values[v] for v in members]) for members in sets])

    for op in analysis.scope.post_order:
        if tensors_in(op.results):
            op.set_attr("__opresult_alias_set_attr__", sets_of(op.results))
        if any(tensors_in(block.args) for region in op.regions for block in region.blocks):
            regions = [ArrayAttr.get([sets_of(b.args) for b in r.blocks]) for r in op.regions]
            op.set_attr("__bbarg_alias_set_attr__", ArrayAttr.get(regions))


def _strings(words: list[str]) -> ArrayAttr:
    return ArrayAttr.get([StringAttr.get(word) for word in words])
