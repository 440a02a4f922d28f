"""`scf.while`: its `before` region decides whether to go on, and its `after` region leads back.

%r = scf.while (%a = %init) : (i32) -> f32 {
  scf.condition(%go) %value : f32
} do {
^bb0(%b: f32):
  scf.yield %next : i32
}
"""

from __future__ import annotations

from pyopt.dialects.common.region_flow import REGION_BRANCH, Edge, RegionBranch
from pyopt.dialects.scf.common import YIELD, named_arguments
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.fields import ONE_BLOCK, Body, Operand, Operands, Results
from pyopt.ir.interfaces import LoopLike
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class ConditionOp(Operation):
    condition = Operand(c.I1)
    args = Operands()


CONDITION = define(
    "scf.condition",
    ConditionOp,
    "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    traits.has_parent("scf.while"),
    traits.PURE,
    traits.TERMINATOR,
)


class WhileOp(LoopLike, RegionBranch):
    inits = Operands()
    values = Results()
    before = Body(ONE_BLOCK)
    after = Body(ONE_BLOCK)

    @property
    def before_body(self) -> Block:
        return self.before.entry

    @property
    def after_body(self) -> Block:
        return self.after.entry

    @property
    def condition_op(self) -> ConditionOp:
        end = self.before_body.terminator
        assert isinstance(end, ConditionOp)
        return end

    @property
    def yielded(self) -> list[Value]:
        return self.after_body.terminator.operands

    @property
    def forwards_all_arguments(self) -> bool:
        """Whether the condition passes on each argument of `before` once, and nothing else."""
        passed, args = self.condition_op.args, self.before_body.args
        return len(passed) == len(args) and set(passed) == set(args)

    def edges(self) -> list[Edge]:
        condition = self.condition_op
        return [
            Edge(self, self.inits, self.before, self.before_body.args),
            Edge(condition, condition.args, None, self.results),
            Edge(condition, condition.args, self.after, self.after_body.args),
            Edge(self.after_body.terminator, self.yielded, self.before, self.before_body.args),
        ]


WHILE = define(
    "scf.while",
    WhileOp,
    "",
    traits.SINGLE_BLOCK,
    traits.RECURSIVE_EFFECTS,
    REGION_BRANCH,
    traits.SAME_THREAD,
)


@WHILE.parser
def parse_while(p: Parser, state: OpState) -> None:
    names, inits = p.assignments() if p.peek() == "(" else ([], [])
    at = p.pos
    p.expect(":")
    type = p.function_type()
    if len(type.inputs) != len(inits):
        raise p.error(
            "expected as many input types as operands "
            f"(expected {len(inits)} got {len(type.inputs)})",
            at,
        )
    state.types = list(type.results)
    state.operands = p.resolve_each(inits, type.inputs)
    before = p.region(named_arguments(names, type.inputs))
    p.expect("do")
    state.regions = (before, p.region())
    state.attrs = p.keyword_attr_dict()


@WHILE.printer
def print_while(loop: WhileOp, p: Printer) -> str:
    inits = f" {p.assignments(loop.before_body.args, loop.inits)}" if loop.inits else ""
    return (
        f"{inits} : {p.function_type(loop.operand_types, loop.result_types)}"
        f" {p.region(loop.before, args=False)} do {p.region(loop.after)}"
        f"{p.keyword_attr_dict(loop.attrs)}"
    )


@WHILE.verifier
def verify_terminators(loop: WhileOp) -> None:
    for label, block, expected in [
        ("before", loop.before_body, CONDITION.name),
        ("after", loop.after_body, YIELD.name),
    ]:
        if block.terminator.name != expected:
            raise loop.error(f"expects the '{label}' region to terminate with '{expected}'").note(
                block.terminator.loc, "terminator here"
            )
