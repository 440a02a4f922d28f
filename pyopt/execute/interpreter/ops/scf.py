"""Running the scf dialect. Parallel loops run in order, and are watched for races."""

from __future__ import annotations

from pyopt.dialects import scf
from pyopt.dialects.common.semantics.integers import signed_max
from pyopt.execute.interpreter.machine import Loop, Machine
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.terms import Int, Term, choose
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.types import INDEX, bit_width


def _bounds(bounds: scf.Range, machine: Machine) -> list[Int]:
    return machine.numbers([bounds.lower, bounds.upper, bounds.step], "a bound of the loop")


@RUN.register(scf.FOR)
def run_for(op: scf.ForOp, machine: Machine) -> Results:
    bounds, block, width = _bounds(op.range, machine), op.body, bit_width(op.step.type)
    greatest, modulus, is_unsigned = signed_max(width), 1 << width, op.unsigned_cmp

    def body(point: list[Int], carried: list[Datum]) -> list[Datum]:
        if is_unsigned:
            point = [choose(point[0] > greatest, point[0] - modulus, point[0])]
        return machine.run_block(block, [*point, *carried])

    if is_unsigned:
        loop = Loop(op, [[bound % modulus for bound in bounds]], body, modulus - 1)
    else:
        loop = Loop(op, [bounds], body, greatest)
    loop = loop._replace(is_index=op.step.type is INDEX)
    return machine.run_loop(loop, machine.all(op.init_args))


@RUN.register(scf.WHILE)
def run_while(op: scf.WhileOp, machine: Machine) -> Results:
    carried, iteration = machine.all(op.inits), 1
    while True:
        condition, *forwarded = machine.run_block(op.before_body, carried)
        if not machine.number(op.before_body.terminator.operands[0], "the condition"):
            return forwarded
        if iteration == 2:
            machine.outcome.repeated.add(op)
        if isinstance(condition, Term):
            machine.domain.note_iteration(iteration)
        carried, iteration = machine.run_block(op.after_body, forwarded), iteration + 1


@RUN.register(scf.IF)
def run_if(op: scf.IfOp, machine: Machine) -> Results:
    block = op.then_block if machine.number(op.condition, "the condition") else op.else_block
    return machine.run_block(block) if block else None


@RUN.register(scf.INDEX_SWITCH)
def index_switch(op: scf.IndexSwitchOp, machine: Machine) -> Results:
    selector = machine.number(op.arg, "the selector")
    cases = zip(op.cases.values, op.case_regions)
    region = next((region for case, region in cases if selector == case), op.default_region)
    return machine.run_region(region)


@RUN.register(scf.EXECUTE_REGION)
def execute_region(op: scf.ExecuteRegionOp, machine: Machine) -> Results:
    return machine.run_region(op.region)


@RUN.register(scf.PARALLEL)
def run_parallel(op: scf.ParallelOp, machine: Machine) -> Results:
    def body(point: list[Int], totals: list[Datum]) -> list[Datum]:
        parts = zip(op.reduce_op.reductions, totals, machine.run_block(op.body, point))
        with machine.reducing():
            return [machine.run_region(region, [total, part])[0] for region, total, part in parts]

    ranges = [_bounds(each, machine) for each in op.ranges]
    return machine.run_loop(Loop(op, ranges, body, is_parallel=True), machine.all(op.init_vals))


@RUN.register(scf.FORALL)
def run_forall(op: scf.ForallOp, machine: Machine) -> Results:
    def body(point: list[Int], shared: list[Datum]) -> list[Datum]:
        machine.run_block(op.body, [*point, *shared])
        return machine.all(op.shared_outs)  # the ops in the terminator have replaced them

    ranges = [_bounds(each, machine) for each in op.ranges]
    return machine.run_loop(Loop(op, ranges, body, is_parallel=True), machine.all(op.outputs))


@RUN.register(scf.IN_PARALLEL)
def in_parallel(op: scf.InParallelOp, machine: Machine) -> None:
    machine.run_block(op.region.entry)
