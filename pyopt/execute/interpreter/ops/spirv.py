"""Running SPIR-V's ops on scalars and vectors, its calls and its plain branches.

Integer arithmetic needs nothing here, since the dialect gives its lane functions.
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects import arith, spirv
from pyopt.dialects.spirv import meanings, products
from pyopt.dialects.spirv.counterparts import FLOAT_PREDICATES, SAME_AS
from pyopt.execute.interpreter.access import extract_lane, insert_lane
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.ops import cf, func, ub
from pyopt.execute.interpreter.ops.arith import run_constant, run_select
from pyopt.execute.interpreter.ops.vector.shapes import bitcast
from pyopt.execute.interpreter.program import ELEMENTWISE, RUN, SUCCESSOR, refuse
from pyopt.execute.interpreter.rules import Rule, rule_like
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Scalar,
    poison_of,
    scalars_of,
    shape_of,
)
from pyopt.ir.constraints import integers_in
from pyopt.ir.core import Operation
from pyopt.ir.types import VectorType, bit_width, element_type

RUN.register(spirv.CONSTANT)(run_constant)
RUN.register(spirv.UNDEF)(ub.undefined)
RUN.register(spirv.SELECT)(run_select)
RUN.register(spirv.BITCAST)(bitcast)
RUN.register(spirv.FUNCTION_CALL)(func.call)
RUN.register(spirv.UNREACHABLE)(ub.unreachable)
RUN.register(spirv.KILL)(refuse)
SUCCESSOR.register(spirv.UNCONDITIONAL_BRANCH)(cf.branch)
SUCCESSOR.register(spirv.BRANCH_CONDITIONAL)(cf.conditional_branch)
SUCCESSOR.register(spirv.SWITCH)(cf.switch)


@ELEMENTWISE.register(*SAME_AS)
def same_as(op: Operation) -> Rule:
    return rule_like(SAME_AS[op.definition], *op.operand_types, op.result.type)


@ELEMENTWISE.register(*FLOAT_PREDICATES)
def compare_floats(op: Operation) -> Rule:
    predicate = arith.FLOAT_PREDICATE.get(FLOAT_PREDICATES[op.definition])
    return rule_like(arith.CMPF, *op.operand_types, op.result.type, predicate=predicate)


@RUN.register(*meanings.HALVES)
def halves(op: spirv.BinaryOp, machine: Machine) -> Datum:
    """The struct is a grid with a row for each member."""
    type, width = op.operand1.type, bit_width(op.operand1.type)

    def member(function: Callable[[int, int, int], int]) -> list[Scalar]:
        rule = Rule(lambda a, b: function(a, b, width), (function, width), element_type(type))
        return scalars_of(machine.map(rule, *machine.all(op.operands)))

    low, high = map(member, meanings.HALVES[op.definition])
    return Grid([2, *shape_of(type)], low + high)


@RUN.register(products.VECTOR_TIMES_SCALAR)
def scale(op: Operation, machine: Machine) -> Datum:
    vector, factor, type = (
        machine.grid(op.operands[0]),
        machine.scalar(op.operands[1]),
        op.result.type,
    )
    return machine.map(
        rule_like(arith.MULF, type, type, type), vector, Grid.filled(vector.shape, factor)
    )


# Lanes


@RUN.register(spirv.COMPOSITE_CONSTRUCT)
def construct(op: spirv.CompositeConstructOp, machine: Machine) -> Datum:
    if not isinstance(op.result.type, VectorType):
        refuse(op, machine)
    parts = machine.all(op.constituents)
    return Grid(shape_of(op.result.type), [scalar for part in parts for scalar in scalars_of(part)])


@RUN.register(spirv.COMPOSITE_EXTRACT)
def extract(op: spirv.CompositeExtractOp, machine: Machine) -> Datum:
    composite, indices = machine[op.composite], integers_in(op.indices)
    if not isinstance(composite, Grid):
        return poison_of(op.result.type)
    if len(indices) == len(composite.shape):
        return composite[indices]
    return Grid.of(shape_of(op.result.type), lambda lane: composite[[*indices, *lane]])


@RUN.register(spirv.COMPOSITE_INSERT)
def insert(op: spirv.CompositeInsertOp, machine: Machine) -> Datum:
    if not isinstance(op.result.type, VectorType):
        refuse(op, machine)
    result = machine.grid(op.composite).copy()
    result[integers_in(op.indices)] = machine.scalar(op.object)
    return result


@RUN.register(spirv.VECTOR_EXTRACT_DYNAMIC)
def extract_dynamic(op: spirv.VectorExtractDynamicOp, machine: Machine) -> Datum:
    return extract_lane(machine, op.vector, op.index)


@RUN.register(spirv.VECTOR_INSERT_DYNAMIC)
def insert_dynamic(op: spirv.VectorInsertDynamicOp, machine: Machine) -> Datum:
    return insert_lane(machine, op.vector, op.index, op.component)


@RUN.register(spirv.VECTOR_SHUFFLE)
def shuffle(op: spirv.VectorShuffleOp, machine: Machine) -> Datum:
    """The component -1 is undefined."""
    lanes: list[Scalar] = [*machine.grid(op.vector1).items, *machine.grid(op.vector2).items, POISON]
    return Grid(shape_of(op.result.type), [lanes[i] for i in integers_in(op.components)])
