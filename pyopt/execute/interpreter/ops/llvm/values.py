"""The llvm dialect's constants, aggregates, lanes and branches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import arith, llvm
from pyopt.execute.interpreter import descriptors
from pyopt.execute.interpreter.access import extract_lane, insert_lane
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import Pointer
from pyopt.execute.interpreter.ops import cf, ub
from pyopt.execute.interpreter.ops.vector import shapes
from pyopt.execute.interpreter.program import RUN, SUCCESSOR, Results
from pyopt.execute.interpreter.rules import rule_like
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import (
    POISON,
    Aggregate,
    Datum,
    Grid,
    Scalar,
    constant,
    poison_of,
    shape_of,
    wrapped,
)
from pyopt.ir.core import Operation
from pyopt.ir.types import IntegralType, Type, VectorType

SUCCESSOR.register(llvm.BR)(cf.branch)
SUCCESSOR.register(llvm.COND_BR)(cf.conditional_branch)
SUCCESSOR.register(llvm.SWITCH)(cf.switch)
RUN.register(llvm.UNREACHABLE)(ub.unreachable)


def _built(type: Type, leaf: Callable[[Type], Datum]) -> Datum:
    if isinstance(type, llvm.StructType):
        return Aggregate([_built(member, leaf) for member in type.members])
    if isinstance(type, llvm.ArrayType):
        return Aggregate([_built(type.element, leaf)] * type.size)
    return leaf(type)


@RUN.register(llvm.POISON)
def poison(op: Operation, machine: Machine) -> Datum:
    return _built(op.result.type, poison_of)


@RUN.register(llvm.UNDEF)
def undefined(op: Operation, machine: Machine) -> Results:
    is_aggregate = isinstance(op.result.type, (llvm.StructType, llvm.ArrayType))
    return poison(op, machine) if is_aggregate else ub.undefined(op, machine)


@RUN.register(llvm.ZERO)
def zero(op: Operation, machine: Machine) -> Datum:
    def leaf(type: Type) -> Datum:
        if isinstance(type, llvm.PointerType):
            return Pointer(None)
        return Grid.filled(shape_of(type), 0) if isinstance(type, VectorType) else 0

    return _built(op.result.type, leaf)


@RUN.register(llvm.CONSTANT)
def run_constant(op: llvm.ConstantOp, machine: Machine) -> Datum:
    datum, type = constant(op.value), op.result.type
    if isinstance(datum, Grid):
        return descriptors.lower(datum, VectorType.get(datum.shape, scalar_in(type)))
    return wrapped(datum, type) if isinstance(type, IntegralType) else datum


def scalar_in(type: Type) -> Type:
    """The scalar within arrays and vectors."""
    while isinstance(type, (llvm.ArrayType, VectorType)):
        type = type.element
    return type


@RUN.register(llvm.BITCAST)
def bitcast(op: llvm.CastOp, machine: Machine) -> Results:
    old, new = op.arg.type, op.result.type
    if isinstance(new, llvm.PointerType):
        return machine[op.arg]
    if shape_of(old) != shape_of(new):
        return shapes.bitcast(op, machine)
    return machine.map(rule_like(arith.BITCAST, old, new), machine[op.arg])


# Aggregates


@RUN.register(llvm.EXTRACT_VALUE)
def extract_value(op: llvm.ExtractValueOp, machine: Machine) -> Datum:
    datum = machine[op.container]
    for index in op.position.values:
        datum = descriptors.members_of(datum)[index]
    return datum


@RUN.register(llvm.INSERT_VALUE)
def insert_value(op: llvm.InsertValueOp, machine: Machine) -> Datum:
    def inserted(container: Datum, position: Sequence[int]) -> Datum:
        if not position:
            return machine[op.value]
        members = list(descriptors.members_of(container))
        members[position[0]] = inserted(members[position[0]], position[1:])
        return Aggregate(members)

    return inserted(machine[op.container], op.position.values)


# Lanes


@RUN.register(llvm.EXTRACT_ELEMENT)
def extract_element(op: llvm.ExtractElementOp, machine: Machine) -> Datum:
    return extract_lane(machine, op.vector, op.position)


@RUN.register(llvm.INSERT_ELEMENT)
def insert_element(op: llvm.InsertElementOp, machine: Machine) -> Datum:
    return insert_lane(machine, op.vector, op.position, op.value)


@RUN.register(llvm.SHUFFLE_VECTOR)
def shuffle(op: llvm.ShuffleVectorOp, machine: Machine) -> Datum:
    """The lane -1 is poison."""
    if isinstance(op.result.type, VectorType) and op.result.type.is_scalable:
        raise Unsupported("a shuffle of scalable vectors")
    lanes: list[Scalar] = [x for operand in op.operands for x in machine.grid(operand).items]
    return Grid(shape_of(op.result.type), [[*lanes, POISON][k] for k in op.mask.values])
