"""Bufferizing across functions: callees are analyzed first, and summarized for their callers."""

from __future__ import annotations

from itertools import combinations
from typing import Final

from pyopt.dialects import func, memref
from pyopt.dialects.common.region_flow import exits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr
from pyopt.ir.core import Value
from pyopt.ir.diagnostics import error
from pyopt.ir.numbers import FALSE, TRUE
from pyopt.ir.types import FunctionType, StridedLayout, TensorType, Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.interface import tensors_in
from pyopt.transforms.bufferization.state import FunctionSummary

# The attributes of an argument
ACCESS: Final = "bufferization.access"
BUFFER_LAYOUT: Final = "bufferization.buffer_layout"
WRITABLE: Final = "bufferization.writable"


def tensor_positions(types: tuple[Type, ...]) -> list[int]:
    return [position for position, type in enumerate(types) if isinstance(type, TensorType)]


def check_argument_attrs(function: func.FuncOp) -> None:
    for attrs in argument_attrs(function):
        for name, attr in attrs.items():
            if name.startswith("bufferization.") and (
                message := _attribute_error(name, attr, function)
            ):
                raise error(function.loc, message)


def _attribute_error(name: str, attr: Attribute, function: func.FuncOp) -> str:
    if name == WRITABLE:
        if attr not in (TRUE, FALSE):
            return f"'{name}' is expected to be a boolean attribute"
        return f"'{name}' is invalid on external functions" if function.is_external else ""
    if name == ACCESS:
        if not isinstance(attr, StringAttr):
            return f"'{name}' is expected to be a string attribute"
        is_valid = attr.value in ("none", "read", "write", "read-write")
        return "" if is_valid else f"invalid value for '{name}'"
    if name == BUFFER_LAYOUT:
        is_valid = isinstance(attr, (AffineMap, StridedLayout))
        return "" if is_valid else f"'{name}' is expected to be a memref layout attribute"
    return (
        f"attribute '{name}' not supported as a region arg attribute by the bufferization dialect"
    )


def conservative_summary(function: func.FuncOp) -> FunctionSummary:
    """For a function that is external, recursive or not analyzed."""
    type = function.function_type
    arguments, results = set(tensor_positions(type.inputs)), tensor_positions(type.results)
    aliasing = [arguments if index in results else set() for index in range(len(type.results))]
    shared = [results] if results else []
    return _with_stated_access(
        function, FunctionSummary(set(arguments), set(arguments), aliasing, {}, shared, set())
    )


def summarize(function: func.FuncOp, analysis: Analysis) -> FunctionSummary:
    state, body = analysis.state, function.body
    arguments, ends = tensors_in(body.entry.args), exits(body)
    count = len(function.function_type.results)
    origins: list[set[Value]] = [set() for _ in range(count)]
    equivalent: dict[int, int] = {}
    for index in tensor_positions(function.function_type.results):
        returned = [end.operands[index] for end in ends]
        origins[index].update(*[analysis.origins(value, body) for value in returned])
        for argument in arguments:
            if returned and all(analysis.are_equivalent(value, argument) for value in returned):
                equivalent[index] = argument.index
    summary = FunctionSummary(
        read={argument.index for argument in arguments if state.is_read(argument)},
        written={argument.index for argument in arguments if analysis.alias_set(argument).writes},
        aliasing=[{value.index for value in found.intersection(arguments)} for found in origins],
        equivalent=equivalent,
        shared=[[a, b] for a, b in combinations(range(count), 2) if origins[a] & origins[b]],
        read_only={
            index
            for index, found in enumerate(origins)
            if not all(state.owner(v).is_private(v) for v in found.difference(arguments))
        },
    )
    return _with_stated_access(function, summary)


def _with_stated_access(function: func.FuncOp, summary: FunctionSummary) -> FunctionSummary:
    for index in tensor_positions(function.function_type.inputs):
        access = function.attrs_of_argument(index).get(ACCESS)
        if isinstance(access, StringAttr):
            for word, arguments in [("read", summary.read), ("write", summary.written)]:
                (arguments.add if word in access.value else arguments.discard)(index)
    return summary


def infer_result_layouts(function: func.FuncOp, positions: list[int], rewriter: Rewriter) -> None:
    """return cast(m) -> return m, at these positions, where all returns agree on the type."""
    ends, type = exits(function.body), function.function_type
    results = list(type.results)
    for position in positions:
        returned = [end.operands[position] for end in ends]
        sources = [cast.source if (cast := v.defined_by(memref.CAST)) else v for v in returned]
        if len({source.type for source in sources}) == 1:
            results[position] = sources[0].type
            for end, source in zip(ends, sources):
                end.set_operand(position, source)
                rewriter.notify_modified(end)
    rewriter.update(function, function_type=FunctionType.get(type.inputs, results))


def as_dictionaries(attrs: list[dict[str, Attribute]]) -> ArrayAttr | None:
    """For `arg_attrs` or `res_attrs`, which are left out when they are empty."""
    return ArrayAttr.get(list(map(DictionaryAttr.get, attrs))) if any(attrs) else None


def argument_attrs(function: func.FuncOp) -> list[dict[str, Attribute]]:
    count = len(function.function_type.inputs)
    return [dict(function.attrs_of_argument(index)) for index in range(count)]


def drop_bufferization_attrs(function: func.FuncOp) -> None:
    attrs = argument_attrs(function)
    for entries in attrs:
        entries.pop(WRITABLE, None)
        entries.pop(BUFFER_LAYOUT, None)
    function.set_attr("arg_attrs", as_dictionaries(attrs))
