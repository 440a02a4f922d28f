"""Running the scf dialect. Parallel loops run one iteration after another."""

from __future__ import annotations

from pyopt.dialects import scf
from pyopt.dialects.semantics.integers import signed_max
from pyopt.execute.machine import Machine
from pyopt.execute.program import RUN
from pyopt.execute.terms import Int, Term, choose
from pyopt.execute.values import Datum, defined
from pyopt.ir.types import bit_width


def _bounds(bounds: scf.Range, machine: Machine) -> list[Int]:
    return machine.numbers([bounds.lower, bounds.upper, bounds.step], "a bound of the loop")


@RUN.register(scf.FOR)
def run_for(op: scf.ForOp, machine: Machine) -> Datum:
    lower, upper, step = _bounds(op.range, machine)
    width = bit_width(op.step.type)
    greatest, modulus = signed_max(width), 1 << width
    if op.unsigned_cmp:
        unsigned = machine.iterate(lower % modulus, upper % modulus, step % modulus, modulus - 1)
        values = (choose(value > greatest, value - modulus, value) for value in unsigned)
    else:
        values = (value for value in machine.iterate(lower, upper, step, greatest))
    carried, body = machine.all(op.init_args), op.body
    for value in values:
        carried = machine.run_block(body, [value, *carried])
    return carried


@RUN.register(scf.WHILE)
def run_while(op: scf.WhileOp, machine: Machine) -> Datum:
    carried, iteration = machine.all(op.inits), 1
    while True:
        condition, *forwarded = machine.run_block(op.before_body, carried)
        if not defined(condition, "the condition"):
            return forwarded
        if isinstance(condition, Term):
            machine.domain.note_iteration(iteration)
        carried, iteration = machine.run_block(op.after_body, forwarded), iteration + 1


@RUN.register(scf.IF)
def run_if(op: scf.IfOp, machine: Machine) -> Datum:
    block = op.then_block if machine.number(op.condition, "the condition") else op.else_block
    return machine.run_block(block) if block else None


@RUN.register(scf.INDEX_SWITCH)
def index_switch(op: scf.IndexSwitchOp, machine: Machine) -> Datum:
    selector = machine.number(op.arg, "the selector")
    cases = zip(op.cases.values, op.case_regions)
    region = next((region for case, region in cases if selector == case), op.default_region)
    return machine.run_region(region)


@RUN.register(scf.EXECUTE_REGION)
def execute_region(op: scf.ExecuteRegionOp, machine: Machine) -> Datum:
    return machine.run_region(op.region)


@RUN.register(scf.PARALLEL)
def run_parallel(op: scf.ParallelOp, machine: Machine) -> Datum:
    totals = machine.all(op.init_vals)
    for point in machine.iterate_in_parallel([_bounds(each, machine) for each in op.ranges]):
        parts = zip(op.reduce_op.reductions, totals, machine.run_block(op.body, point))
        totals = [machine.run_region(region, [total, part])[0] for region, total, part in parts]
    return totals


@RUN.register(scf.FORALL)
def run_forall(op: scf.ForallOp, machine: Machine) -> Datum:
    """The ops in the terminator replace the values of the shared outputs."""
    shared = machine.all(op.outputs)
    for point in machine.iterate_in_parallel([_bounds(each, machine) for each in op.ranges]):
        machine.run_block(op.body, [*point, *shared])
        shared = machine.all(op.shared_outs)
    return shared


@RUN.register(scf.IN_PARALLEL)
def in_parallel(op: scf.InParallelOp, machine: Machine) -> None:
    machine.run_block(op.region.entry)
