"""Checks an op against its declared fields: counts, segment sizes and constraints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import (
    OPERAND_SEGMENTS,
    RESULT_SEGMENTS,
    AttrField,
    Group,
    RegionGroup,
    ValueGroup,
)
from pyopt.ir.traits import NO_TERMINATOR, SINGLE_BLOCK, require_inferred
from pyopt.ir.types import I32


def check_signature(op: Operation) -> None:
    """All that depends only on the op's types and attributes."""
    definition = op.definition
    schema = definition.schema
    _check_region_count(op)
    _check_count(op, schema.results, len(op.results), "result")
    _check_successor_count(op)
    _check_count(op, schema.operands, len(op.operands), "operand")
    if schema.has_result_segments:
        _check_segments(op, RESULT_SEGMENTS, schema.results, len(op.results), "result")
    check_inputs(op)
    _check_values(op, schema.results, "result")
    for check in definition.type_checks:
        check(op)


def check_inputs(op: Operation) -> None:
    """The attributes and operands, which is what inferring the result types relies on."""
    schema = op.definition.schema
    if schema.has_operand_segments:
        _check_segments(op, OPERAND_SEGMENTS, schema.operands, len(op.operands), "operand")
    for key, field in sorted(schema.attrs.items()):
        if field.is_required and key not in op.stored_attrs:
            raise op.error(f"requires attribute '{key}'")
    fault = attribute_fault(schema.attrs, op.stored_attrs)
    if fault:
        raise op.error(fault)
    _check_values(op, schema.operands, "operand")


def attribute_fault(fields: Mapping[str, AttrField], attrs: Mapping[str, Attribute]) -> str | None:
    """What is wrong with the first attribute that its field does not admit."""
    for key in sorted(attrs):
        if key in fields and not fields[key].constraint.admits(attrs[key]):
            summary = fields[key].constraint.summary
            return f"attribute '{key}' failed to satisfy constraint: {summary}"
    return None


def check_inferred_types(op: Operation) -> None:
    infer = op.definition.infer_types
    if infer is not None:
        require_inferred(op, infer(op))


def _check_single_block(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        if len(region.blocks) > 1:
            raise op.error(f"expects region #{index} to have 0 or 1 blocks")
        if region.blocks and region.entry.first is None and not op.has(NO_TERMINATOR):
            raise op.error("expects a non-empty block")


def check_block_counts(op: Operation) -> None:
    if op.has(SINGLE_BLOCK):
        _check_single_block(op)
    index = 0
    for group in op.definition.schema.regions:
        fewest, most = group.blocks
        for region in op.regions[group.place]:
            count = len(region.blocks)
            if count < fewest or (most is not None and count > most):
                raise op.error(
                    f"region #{index} ('{group.label or group.name}') failed to verify "
                    f"constraint: region with {_describe_blocks(group)} blocks"
                )
            index += 1


def _describe_blocks(group: RegionGroup) -> str:
    fewest, most = group.blocks
    if most is None:
        return f"at least {fewest}"
    return str(most) if fewest == most else f"at most {most}"


def _bounds(groups: Sequence[Group]) -> tuple[int, bool]:
    """How many the groups need, and whether they take more."""
    needed = sum([group.is_single for group in groups])
    return needed, needed < len(groups)


def _check_count(op: Operation, groups: Sequence[Group], count: int, noun: str) -> None:
    needed, takes_more = _bounds(groups)
    if count == needed or (takes_more and count > needed):
        return
    found = f", but found {count}" if noun == "operand" else ""
    if takes_more:
        raise op.error(f"expected {needed} or more {noun}s{found}")
    if needed == 0:
        raise op.error(f"requires zero {noun}s")
    if needed == 1:
        raise op.error("requires a single operand" if noun == "operand" else "requires one result")
    raise op.error(f"expected {needed} {noun}s{found}")


def _check_region_count(op: Operation) -> None:
    needed, takes_more = _bounds(op.definition.schema.regions)
    if takes_more and len(op.regions) < needed:
        raise op.error(f"expected {needed} or more regions")
    if not takes_more and len(op.regions) != needed:
        small = ["requires zero regions", "requires one region"]
        raise op.error(small[needed] if needed < 2 else f"expected {needed} regions")


def _check_successor_count(op: Operation) -> None:
    needed, takes_more = _bounds(op.definition.schema.successors)
    count = len(op.successors)
    if count < needed or (count > needed and not takes_more):
        amount = f"{'at least ' if takes_more else ''}{needed} successor"
        plural = "" if needed == 1 and not takes_more else "s"
        raise op.error(f"requires {amount}{plural} but found {count}")


def _check_segments(
    op: Operation, key: str, groups: Sequence[Group], count: int, noun: str
) -> None:
    attr = op.stored_attrs.get(key)
    if not isinstance(attr, DenseArrayAttr) or attr.element is not I32:
        raise op.error(f"requires dense i32 array attribute '{key}'")
    sizes = attr.values
    if len(sizes) != len(groups):
        raise op.error(
            f"'{key}' attribute for specifying {noun} segments must have "
            f"{len(groups)} elements, but got {len(sizes)}"
        )
    if min(sizes) < 0:
        raise op.error(f"'{key}' attribute cannot have negative elements")
    if sum(sizes) != count:
        raise op.error(
            f"{noun} count ({count}) does not match with the total size ({sum(sizes)}) "
            f"specified in attribute '{key}'"
        )
    for group, size in zip(groups, sizes):
        if group.is_single and size != 1:
            raise op.error(f"'{key}' must give the {noun} '{group.name}' the size 1")


def _check_values(op: Operation, groups: Sequence[ValueGroup], noun: str) -> None:
    index = 0
    for group in groups:
        values: list[Value] = group.values(op)
        if group.is_optional and len(values) > 1:
            raise op.error(
                f"{noun} group starting at #{index} requires 0 or 1 element, "
                f"but found {len(values)}"
            )
        for value in values:
            if not group.constraint.admits(value.type):
                summary = ("variadic of " if group.is_variadic else "") + group.constraint.summary
                raise op.error(f"{noun} #{index} must be {summary}, but got '{value.type}'")
            index += 1
