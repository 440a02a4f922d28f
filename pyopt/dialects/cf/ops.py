"""`cf.assert`, `cf.br` and `cf.cond_br`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir import constraints as c
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign, define
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import Effect
from pyopt.ir.fields import WRITE, Attr, Operand, Operands, OptionalAttr, Successor
from pyopt.ir.interfaces import BRANCH, BranchLike
from pyopt.ir.traits import PURE


class AssertOp(Operation):
    arg = Operand(c.I1)
    msg = Attr(c.STRING_ATTR)


ASSERT = define("cf.assert", AssertOp, "$arg `,` $msg attr-dict")


@ASSERT.effects
def may_abort(op: AssertOp) -> list[Effect]:
    return [Effect(WRITE)]


class BranchOp(BranchLike):
    dest_operands = Operands()
    dest = Successor()

    def operands_to(self, successor: int) -> list[Value]:
        return self.dest_operands

    def set_edge_operands(self, edges: Sequence[Sequence[Value]]) -> None:
        self.set_operands(edges[0])


def edge_format(dest: str) -> str:
    return f"${dest} (`(` ${dest}_operands^ `:` type(${dest}_operands) `)`)?"


BR = define("cf.br", BranchOp, f"{edge_format('dest')} attr-dict", BRANCH, PURE)


class CondBranchOp(BranchLike):
    condition = Operand(c.I1)
    true_dest_operands = Operands()
    false_dest_operands = Operands()
    branch_weights = OptionalAttr(c.DENSE_I32_ARRAY)
    true_dest = Successor()
    false_dest = Successor()

    def operands_to(self, successor: int) -> list[Value]:
        return self.false_dest_operands if successor else self.true_dest_operands

    def set_edge_operands(self, edges: Sequence[Sequence[Value]]) -> None:
        assign(self, true_dest_operands=edges[0], false_dest_operands=edges[1])


COND_BR = define(
    "cf.cond_br",
    CondBranchOp,
    "$condition (`weights` `(` $branch_weights^ `)`)? "
    f"`,` {edge_format('true_dest')} `,` {edge_format('false_dest')} attr-dict",
    BRANCH,
    PURE,
)


@COND_BR.verifier
def verify_weights(op: CondBranchOp) -> None:
    weights = op.branch_weights.values if op.branch_weights else ()
    if weights and len(weights) != 2:
        raise error(
            op.loc,
            f"expects number of branch weights to match number of successors: {len(weights)} vs 2",
        )
    if weights and not any(weights):
        raise error(op.loc, "branch weights cannot all be zero")
