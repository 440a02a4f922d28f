"""Checks a module's types, control flow and dominance, and brings it into the form that the
translators rely on:

- an operand that differs from the required type only in its pointee gets a `bitcast`;
- a constant expression that an instruction uses becomes an instruction.
"""

from collections.abc import Sequence

from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.dominance import Dominance
from pyopt.ir.types import Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import (
    Aggregate,
    Function,
    Instruction,
    Module,
    Undefined,
    Zero,
    constant_expression,
    instructions,
    phis,
    predecessors,
)
from pyopt.translate.llvm.signatures import RULES
from pyopt.translate.llvm.types import VOID, differ_in_pointee_at_most, format_type, member_count


def verify(module: Module) -> None:
    verifier = _Verifier()
    for variable in module.globals:
        if variable.initializer is not None:
            variable.initializer = verifier.conform(
                Builder(variable.loc), variable.initializer, variable.pointer.pointee
            )
    for function in module.functions:
        if not function.is_declaration:
            verifier.check_function(function)


class _Verifier:
    def __init__(self) -> None:
        self.checked: set[Value] = set()  # constants, which may be shared
        self.dominance = Dominance()
        self.first_ops: set[Operation] = set()  # of the entry block, which dominates all others

    def check_function(self, function: Function) -> None:
        for branch in function.body.entry.users:
            raise branch.error("branches to the entry block")
        self.first_ops = set()
        for block in function.body.blocks:
            self.check_phis(block)
            self.check_dominance(block)
            if block is function.body.entry:
                self.first_ops = set(block.ops)
        returned = [] if function.result is VOID else [function.result]
        for op in function.instructions():
            if op.name != "ret":
                self.conform_operands(op, RULES[op.name](op))
            elif len(op.operands) == len(returned):
                self.conform_operands(op, returned)
            else:
                raise op.error(f"is in a function that returns '{format_type(function.result)}'")

    def check_phis(self, block: Block) -> None:
        for phi in phis(block):
            if set(phi.incoming) != set(predecessors(block)):
                raise phi.error("must have one value for each predecessor of its block")

    def check_dominance(self, block: Block) -> None:
        earlier: set[Operation | None] = {None}  # constants and parameters have no op
        for op in instructions(block):
            if op.name == "phi":
                if op.prev is not None and op.prev.name != "phi":
                    raise op.error("must come before the other instructions of its block")
                for value, source in zip(op.operands, op.incoming):
                    self.check_use(op, value, source.terminator)
            else:
                for value in op.operands:
                    if value.op not in earlier and value.op not in self.first_ops:
                        self.check_use(op, value, op)
            earlier.add(op)

    def check_use(self, user: Instruction, value: Value, place: Operation) -> None:
        if value.op is None or value.op.parent is None:
            return
        if not self.dominance.tree(place.block.region).is_reachable(place.block):
            return
        if not self.dominance.reaches(value, place):
            raise user.error("uses a value whose definition does not dominate it").note(
                value.loc, "defined here"
            )

    def conform_operands(self, op: Instruction, required: Sequence[Type]) -> None:
        operands = op.operands
        for position, (value, type) in enumerate(zip(op.operands, required)):
            is_plain = value.op.parent if value.op else not isinstance(value, Aggregate)
            if value.type is type and is_plain:
                continue
            place = op.incoming[position].terminator if op.incoming else op
            if operands is op.operands:
                operands = list(operands)
            operands[position] = self.conform(Builder(op.loc, place.parent, place), value, type)
        if operands is not op.operands:
            op.set_operands(operands)

    def conform(self, builder: Builder, value: Value, type: Type) -> Value:
        """`value` as one of `type`, with any instruction that this takes made by `builder`."""
        if not differ_in_pointee_at_most(value.type, type):
            raise error(
                builder.loc, f"expected '{format_type(type)}', found '{format_type(value.type)}'"
            )
        expression = constant_expression(value)
        if expression is not None and builder.block is not None:
            expression = builder.copy(expression, expression.operands, value.type)
            value = expression.result
        if value not in self.checked:
            self.checked.add(value)
            if expression is not None:
                self.conform_operands(expression, RULES[expression.name](expression))
            elif isinstance(value, Aggregate):
                self.conform_elements(Builder(builder.loc), value)
        if value.type is type:
            return value
        if isinstance(value, (Zero, Undefined)):
            return value.__class__(type)
        return builder.value("bitcast", type, value)

    def conform_elements(self, builder: Builder, constant: Aggregate) -> None:
        type, count = constant.type, len(constant.elements)
        if count != member_count(type):
            raise error(
                builder.loc, f"a constant of '{format_type(type)}' cannot have {count} elements"
            )
        constant.elements = [
            self.conform(builder, element, builder.member(type, index))
            for index, element in enumerate(constant.elements)
        ]
