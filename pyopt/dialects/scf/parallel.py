"""`scf.parallel`, whose iterations may run in any order, and the reductions that end its body.

%sum = scf.parallel (%i, %j) = (%a, %b) to (%c, %d) step (%e, %f) init (%zero) -> f32 {
  scf.reduce(%value : f32) {
  ^bb0(%lhs: f32, %rhs: f32):
    scf.reduce.return %combined : f32
  }
}
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf.common import CountedLoop, Range
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign, define, segment_sizes
from pyopt.ir.fields import ONE_BLOCK, OPERAND_SEGMENTS, Bodies, Operand, Operands, Results
from pyopt.ir.types import INDEX
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Argument

# scf.reduce


class ReduceReturnOp(Operation):
    value = Operand()


class ReduceOp(Operation):
    values = Operands()
    reductions = Bodies(ONE_BLOCK)


REDUCE_RETURN = define(
    "scf.reduce.return",
    ReduceReturnOp,
    "$value attr-dict `:` type($value)",
    traits.has_parent("scf.reduce"),
    traits.PURE,
    traits.TERMINATOR,
)
REDUCE = define(
    "scf.reduce",
    ReduceOp,
    "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict",
    traits.has_parent("scf.parallel"),
    traits.TERMINATOR,
    traits.RECURSIVE_EFFECTS,
)


@REDUCE_RETURN.verifier
def verify_reduce_return(op: ReduceReturnOp) -> None:
    for argument in op.block.args[:1]:
        if op.value.type is not argument.type:
            raise op.error(f"must have type '{argument.type}' (the type of the reduction inputs)")


@REDUCE.printer
def print_reduce(op: ReduceOp, p: Printer) -> str | None:
    if not op.values:
        return None if op.attrs else " "  # the attributes would be read as a region
    regions = ", ".join([p.region(region) for region in op.reductions])
    return f"({p.typed_names(op.values)}) {regions}{p.attr_dict(op.attrs)}"


@REDUCE.region_verifier
def verify_reductions(op: ReduceOp) -> None:
    if len(op.reductions) != len(op.values):
        raise op.error(
            f"expects number of reduction regions: {len(op.reductions)} "
            f"to be the same as number of reduction operands: {len(op.values)}"
        )
    for index, (value, region) in enumerate(zip(op.values, op.reductions)):
        if region.entry.arg_types != [value.type] * 2:
            raise op.error(
                f"expected two block arguments with type '{value.type}' "
                f"in the {index}-th reduction region"
            )
        if region.entry.terminator.definition is not REDUCE_RETURN:
            raise op.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


# scf.parallel


class ParallelOp(CountedLoop):
    lower_bound = Operands(c.INDEX)
    upper_bound = Operands(c.INDEX)
    step = Operands(c.INDEX)
    init_vals = Operands()
    values = Results()

    @property
    def ranges(self) -> list[Range]:
        return [Range(*bounds) for bounds in zip(self.lower_bound, self.upper_bound, self.step)]

    def set_ranges(self, ranges: Sequence[Range]) -> None:
        assign(
            self,
            lower_bound=[range.lower for range in ranges],
            upper_bound=[range.upper for range in ranges],
            step=[range.step for range in ranges],
        )

    @property
    def reduce_op(self) -> ReduceOp:
        end = self.body.terminator
        assert isinstance(end, ReduceOp)
        return end


PARALLEL = define(
    "scf.parallel",
    ParallelOp,
    "",
    traits.ImplicitTerminator(REDUCE.name),
    traits.VERIFIES_CONSTANTS,
    traits.ALLOCATION_SCOPE,
    traits.RECURSIVE_EFFECTS,
)


def parse_iteration_space(p: Parser) -> tuple[list[Argument], list[list[Value]]]:
    """`(%i) = (%a) to (%b) step (%c)`, as the induction variables and the three lists of bounds."""
    induction_vars = p.delimited("()", lambda: p.argument(INDEX))
    groups: list[list[Value]] = []
    for separator in ("=", "to", "step"):
        p.expect(separator)
        at = p.pos
        refs = p.operands("()")
        if len(refs) != len(induction_vars):
            raise p.error(f"expected {len(induction_vars)} operands", at)
        groups.append(p.resolve_all(refs, INDEX))
    return induction_vars, groups


@PARALLEL.parser
def parse_parallel(p: Parser, state: OpState) -> None:
    induction_vars, groups = parse_iteration_space(p)
    inits = p.operands("()") if p.accept("init") else []
    state.types = p.optional_arrow_types()
    state.regions = (p.body(induction_vars),)
    attrs = p.attr_dict()
    groups.append(p.resolve_each(inits, state.types, state.at))
    state.operands = [value for group in groups for value in group]
    state.attrs = {**attrs, OPERAND_SEGMENTS: segment_sizes(groups)}


@PARALLEL.printer
def print_parallel(loop: ParallelOp, p: Printer) -> str:
    return (
        f" ({p.names(loop.body.args)}) = ({p.names(loop.lower_bound)})"
        f" to ({p.names(loop.upper_bound)}) step ({p.names(loop.step)})"
        f"{f' init ({p.names(loop.init_vals)})' if loop.init_vals else ''}"
        f"{p.optional_arrow_types(loop.result_types)} {p.region(loop.region, args=False)}"
        f"{p.attr_dict(loop.attrs, (OPERAND_SEGMENTS,))}"
    )


@PARALLEL.verifier
def verify_iteration_space(loop: ParallelOp) -> None:
    steps, induction_vars = loop.step, loop.body.args
    if not steps:
        raise loop.error("needs at least one tuple element for lowerBound, upperBound and step")
    if any(number is not None and number <= 0 for number in map(constant_int, steps)):
        raise loop.error("constant step operand must be positive")
    if len(induction_vars) != len(steps):
        raise loop.error(
            f"expects the same number of induction variables: {len(induction_vars)} "
            f"as bound and step values: {len(steps)}"
        )
    if any(induction_var.type is not INDEX for induction_var in induction_vars):
        raise loop.error("expects arguments for the induction variable to be of index type")
    if not len(loop.lower_bound) == len(loop.upper_bound) == len(steps):
        raise loop.error("expects as many lower bounds and upper bounds as steps")


@PARALLEL.verifier
def verify_results(loop: ParallelOp) -> None:
    end = loop.body.terminator
    if not isinstance(end, ReduceOp):
        raise loop.error("expects body to terminate with 'scf.reduce'").note(
            end.loc, "terminator here"
        )
    count = len(loop.results)
    for noun, found in [("reductions", end.reductions), ("initial values", loop.init_vals)]:
        if len(found) != count:
            raise loop.error(
                f"expects number of results: {count} "
                f"to be the same as number of {noun}: {len(found)}"
            )
    for index, (value, result) in enumerate(zip(end.values, loop.results)):
        if value.type is not result.type:
            raise end.error(
                f"expects type of {index}-th reduction operand: '{value.type}' "
                f"to be the same as the {index}-th result type: '{result.type}'"
            )
