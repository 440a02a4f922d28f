"""Runs a region of several blocks as the nest of loops and conditions that it was lowered from."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from pyopt.dialects.common.slices import without
from pyopt.execute.interpreter.cases import Fork, all_cases
from pyopt.execute.interpreter.control_flow import ControlFlow
from pyopt.execute.interpreter.machine import Loop
from pyopt.execute.interpreter.program import lane_rules
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, maximum
from pyopt.execute.interpreter.values import Datum, defined, scalar_range
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import BranchLike

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.machine import DataflowMachine

_NOT_COUNTED: Final = "a loop of branches that does not count up, in a proof by dataflow"


def run_region(machine: DataflowMachine, region: Region, arguments: Sequence[Datum]) -> list[Datum]:
    flow = machine.program.flow(region)
    if not flow.is_reducible or not all(map(flow.exit_of, flow.loops)):
        raise Unsupported(_NOT_COUNTED)
    return _run(machine, flow, region.entry, list(arguments), None)


def _run(
    machine: DataflowMachine,
    flow: ControlFlow,
    start: Block,
    arguments: list[Datum],
    stop: Block | None,
) -> list[Datum]:
    """Returns the arguments of `stop`, or with None, what leaves the region."""
    block: Block | None = start
    while block is not stop:
        if block is None:
            raise Unsupported(_NOT_COUNTED)
        if block in flow.loops:
            block, arguments = _run_loop(machine, flow, block, arguments)
            continue
        arguments, branch = machine.run_block(block, arguments), block.terminator
        if not branch.definition.is_registered:
            raise Unsupported(f"the terminator '{branch.name}'")
        block = flow.join(block) if branch.successors else None
        if branch.successors:
            arguments = _follow(machine, flow, branch, block)
    return arguments


def _follow(
    machine: DataflowMachine, flow: ControlFlow, branch: Operation, join: Block | None
) -> list[Datum]:
    return machine.in_all_cases(lambda: _run(machine, flow, *machine.follow(branch), join), True)


def _run_loop(
    machine: DataflowMachine, flow: ControlFlow, header: Block, arguments: list[Datum]
) -> tuple[Block, list[Datum]]:
    """Returns the block after the loop, and its arguments."""
    variable, upper, step = _range(machine, flow, header)
    position, lower = variable.index, defined(arguments[variable.index], "a bound of the loop")

    def enter(index: Int, carried: list[Datum]) -> tuple[Block, list[Datum]]:
        machine.run_block(header, [*carried[:position], index, *carried[position:]])
        try:
            return machine.follow(header.terminator)
        except Fork:
            raise Unsupported(_NOT_COUNTED) from None

    def body(point: list[Int], carried: list[Datum]) -> list[Datum]:
        block, passed = enter(point[0], carried)
        if block not in flow.loops[header]:
            raise Unsupported(_NOT_COUNTED)
        return without(_run(machine, flow, block, passed, header), [position])

    types = without(header.arg_types, [position])
    loop = Loop(
        header.terminator,
        [(lower, upper, step)],
        body,
        scalar_range(variable.type)[1],
        carried_types=types,
    )
    carried = machine.run_loop(loop, without(arguments, [position]), may_wrap=True)
    block, passed = enter(lower + maximum((upper - lower + step - 1) // step, 0) * step, carried)
    if block in flow.loops[header]:
        raise Unsupported(_NOT_COUNTED)
    return block, passed


def _range(machine: DataflowMachine, flow: ControlFlow, header: Block) -> tuple[Value, Int, int]:
    """Finds i, bound and step in `^header(i): if i < bound ... br ^header(i + step)`."""
    loop, branch = flow.loops[header], header.terminator
    latches = [block.terminator for block in flow.predecessors[header] if block in loop]
    test = branch.operands[0].op if branch.operands else None
    if (
        test is None
        or len(latches) != 1
        or not _is_less(machine, test)
        or branch.successors[0] not in loop
    ):
        raise Unsupported(_NOT_COUNTED)
    (variable, bound), (latch,) = test.operands, latches
    if (
        variable not in header.args
        or not isinstance(latch, BranchLike)
        or len(latch.successors) != 1
    ):
        raise Unsupported(_NOT_COUNTED)
    add = latch.operands_to(0)[variable.index].op
    rules = lane_rules(add) if add else None
    if (
        add is None
        or not rules
        or rules[0].exact is not operator.add
        or add.operands[0] is not variable
    ):
        raise Unsupported(_NOT_COUNTED)
    upper, step = (_invariant(machine, value, loop) for value in (bound, add.operands[1]))
    # With a flag, the sum may be poison though it is in range.
    has_flags = any(getattr(attr, "value", 0) for attr in add.attrs.values())
    if not isinstance(step, int) or step < 1 or has_flags:
        raise Unsupported(_NOT_COUNTED)
    return variable, upper, step


def _is_less(machine: DataflowMachine, test: Operation) -> bool:
    """Whether the op is a signed `<`."""
    rules = lane_rules(test)
    if not rules or rules[0].is_opaque or len(rules[0].sources) != 2:
        return False
    table, function = machine.domain.table, rules[0].function
    a, b = (table.variable(name, *scalar_range(rules[0].sources[0])) for name in ("lhs", "rhs"))
    try:
        return all_cases(table, lambda: function(a, b), {}).value is -(a < b)
    except (TypeError, AttributeError):
        return False


def _invariant(machine: DataflowMachine, value: Value, loop: set[Block]) -> Int:
    if value.block in loop:
        op = value.op
        if op is None or op.operands or op.regions or not op.definition.has_no_effects:
            raise Unsupported(_NOT_COUNTED)
        machine.bind(op, machine.program.runner(op)(op, machine))
    return defined(machine[value], "a bound of the loop")
