"""Turns the loop controls in headers into metadata on latches, and on the accesses they name."""

from collections.abc import Hashable, Iterable
from functools import partial

from pyopt.ir.core import Block, Value
from pyopt.ir.dominance import DominatorTree
from pyopt.translate.llvm.loops import accessed_array, find_latches, loop_blocks
from pyopt.translate.llvm.module import (
    Function,
    Instruction,
    Node,
    Scalar,
    defined_by,
    instructions,
    terminator,
    without_casts,
)
from pyopt.translate.loop_controls import DEPENDENCY_ARRAY, loop_metadata, read_controls
from pyopt.translate.remarks import Remark, Report
from pyopt.translate.spirv import stream
from pyopt.translate.to_llvm.reader import Reader

MASK_POSITIONS = {"LoopMerge": 2, "LoopControlINTEL": 0}


def attach_loop_hints(
    r: Reader, function: Function, marks: dict[Block, stream.Instruction], report: Report
) -> None:
    """`marks` holds the OpLoopMerge or OpLoopControlINTEL of each block that has one."""
    loops = find_latches(DominatorTree(function.body)) if marks else {}
    for block, mark in marks.items():
        if block not in loops:
            report(mark.loc, "dropped loop controls: their block is not the header of a loop")
    groups: dict[Instruction, list[Node]] = {}  # of each access, the outermost loop's first
    for header, latches in loops.items():
        if header not in marks:
            continue
        r.start(marks[header])
        remark = partial(report, r.current.loc)
        controls = read_controls(r.current, MASK_POSITIONS[r.current.name])
        by_length = {}
        if DEPENDENCY_ARRAY in controls:
            _, *pairs = controls[DEPENDENCY_ARRAY]
            arrays = dict(zip(map(without_casts, map(r.value, pairs[::2])), pairs[1::2]))
            by_length = _group_accesses(arrays, loop_blocks(header, latches), groups, remark)
        loop_id = loop_metadata(controls, by_length, remark)
        for latch in latches:
            terminator(latch).metadata = {"llvm.loop": loop_id}
    lists: dict[tuple[Node, ...], Node] = {}
    for access, nodes in groups.items():
        node = nodes[0] if len(nodes) == 1 else lists.setdefault(tuple(nodes), Node(*nodes))
        access.metadata = {"llvm.index.group": node}


def _group_accesses(
    safe_lengths: dict[Value, int],
    blocks: Iterable[Block],
    groups: dict[Instruction, list[Node]],
    remark: Remark,
) -> dict[int, list[Node]]:
    """Put the accesses to each array in a new index group; returns those by their safe length."""
    accesses: dict[Value, list[Instruction]] = {array: [] for array in safe_lengths}
    for block in blocks:
        for op in instructions(block):
            if op.name == "getelementptr" and (array := accessed_array(op)) in accesses:
                accesses[array].append(op)
    made: dict[int, dict[Hashable, Node]] = {}
    for array, safe_length in safe_lengths.items():
        if not accesses[array]:
            remark("dropped an array of DependencyArrayINTEL: the loop does not index it")
            continue
        same_length = made.setdefault(safe_length, {})
        group = same_length.setdefault(_identity(array), Node(is_distinct=True))
        for access in accesses[array]:
            groups.setdefault(access, []).append(group)
    return {safe_length: list(nodes.values()) for safe_length, nodes in made.items()}


def _identity(array: Value) -> Hashable:
    """A field of a closure is one array, however often its address is computed."""
    field = defined_by(array, "getelementptr")
    if field is None:
        return array
    base, *indices = field.operands
    path = [index.bits if isinstance(index, Scalar) else index for index in indices]
    return field.element, without_casts(base), *path
