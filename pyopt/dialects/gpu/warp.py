"""`gpu.warp_execute_on_lane_0`: one lane works on the vectors that all lanes hold parts of."""

from __future__ import annotations

from math import prod

from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Operand, Operands, Results
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, Type, VectorType
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class WarpOp(Operation):
    lane = Operand(c.INDEX)
    args = Operands()
    warp_size = Attr(c.I64_ATTR)
    outputs = Results()
    body = Body(ONE_BLOCK, label="warpRegion")


WARP_EXECUTE_ON_LANE_0 = define(
    "gpu.warp_execute_on_lane_0", WarpOp, "", t.ImplicitTerminator("gpu.yield"), t.RECURSIVE_EFFECTS
)


@WARP_EXECUTE_ON_LANE_0.parser
def parse_warp(p: Parser, state: OpState) -> None:
    p.expect("(")
    state.operands = [p.resolve(p.operand(), INDEX)]
    p.expect(")")
    p.expect("[")
    size = IntegerAttr.get(p.integer())
    p.expect("]")
    if p.accept("args"):
        p.expect("(")
        state.operands += p.typed_operands()
        p.expect(")")
    state.types = p.optional_arrow_types()
    state.regions = (p.body(),)
    state.attrs = p.attr_dict() | {"warp_size": size}


@WARP_EXECUTE_ON_LANE_0.printer
def print_warp(op: WarpOp, p: Printer) -> str:
    text = f"({p.name(op.lane)})[{op.warp_size.value}]"
    if op.args:
        text += f" args({p.typed_names(op.args)})"
    if op.results:
        text += f" -> ({p.types(op.result_types)})"
    text += f" {p.region(op.body, terminator=bool(op.results))}"
    return text + p.attr_dict(op.attrs, ("warp_size",))


@WARP_EXECUTE_ON_LANE_0.region_verifier
def verify_warp(op: WarpOp) -> None:
    arguments, yielded = op.body.entry.args, op.body.entry.terminator.operands
    if len(op.args) != len(arguments):
        raise op.error("expected same number op arguments and block arguments.")
    if len(yielded) != len(op.results):
        raise op.error("expected same number of yield operands and return values.")
    for whole, part in [*zip(arguments, op.args), *zip(yielded, op.results)]:
        if whole.type is not part.type:
            _verify_distribution(op, whole.type, part.type)


def _verify_distribution(op: WarpOp, whole: Type, part: Type) -> None:
    if not (isinstance(whole, VectorType) and isinstance(part, VectorType)):
        raise op.error("expected vector type for distributed operands.")
    if whole.rank != part.rank or whole.element is not part.element:
        raise op.error("expected distributed vectors to have same rank and element type.")
    for axis, (size, share) in enumerate(zip(whole.shape, part.shape)):
        if size % share:
            raise op.error(
                f"expected expanded vector dimension #{axis} ({size}) to be a multipler "  # sic
                f"of the distributed vector dimension ({share})"
            )
    if prod(whole.shape) != prod(part.shape) * op.warp_size.value:
        raise op.error(
            f"incompatible distribution dimensions from '{whole}' to '{part}' "
            f"with warp size = {op.warp_size.value}"
        )
