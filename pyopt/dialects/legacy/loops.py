"""The scf dialect with the rules and the words of November 2020.

    scf.parallel ... {                          scf.parallel ... {
      scf.reduce(%a) : f32 { ... }       =>       scf.reduce(%a, %b : f32, i32) { ... }, { ... }
      scf.reduce(%b) : i32 { ... }              }
    }

The ops have today's classes, so all but a reduction is upgraded by a change of definition.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.dialects import scf
from pyopt.dialects.common.region_flow import Edge, RegionBranch
from pyopt.dialects.legacy.names import define_old
from pyopt.dialects.scf.branches import parse_if
from pyopt.dialects.scf.for_loop import parse_for
from pyopt.dialects.scf.parallel import parse_iteration_space, verify_iteration_space
from pyopt.dialects.scf.while_loop import parse_while, verify_terminators
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Region, Value, types_of
from pyopt.ir.definition import OpDef, segment_sizes
from pyopt.ir.fields import ONE_BLOCK, OPERAND_SEGMENTS, Body, Operand
from pyopt.ir.types import INDEX
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser

_ENDS_IN_YIELD: Final = traits.ImplicitTerminator("scf.yield")
_YIELD_PARENTS: Final = ("scf.if", "scf.for", "scf.parallel", "scf.while")

YIELD = define_old("scf.yield", scf.YieldOp, scf.YIELD.format, traits.RETURN_LIKE)


@YIELD.verifier
def verify_yield(op: scf.YieldOp) -> None:
    parent = op.block.region.op
    if parent.name not in _YIELD_PARENTS and parent.definition is not scf.EXECUTE_REGION:
        raise op.error(f"expects parent op to be one of '{', '.join(_YIELD_PARENTS)}'")


def _verify_edges(op: RegionBranch) -> None:
    def place(region: Region | None, otherwise: str) -> str:
        return f"Region #{op.regions.index(region)}" if region else otherwise

    for edge in op.edges():
        source = place(None if edge.source is op else edge.source.block.region, "parent operands")
        way = f"control flow edge from {source} to {place(edge.target, 'parent results')}"
        _verify_edge(op, edge, way)


def _verify_edge(op: Operation, edge: Edge, way: str) -> None:
    if len(edge.operands) != len(edge.inputs):
        raise op.error(
            f" region {way}: source has {len(edge.operands)} operands, "
            f"but target successor needs {len(edge.inputs)}"
        )
    for index, (operand, input) in enumerate(zip(edge.operands, edge.inputs)):
        if operand.type is not input.type:
            raise op.error(
                f" along {way}: source type #{index} '{operand.type}' "
                f"should match input type #{index} '{input.type}'"
            )


# scf.for and scf.if

FOR = define_old(
    "scf.for", scf.ForOp, "", _ENDS_IN_YIELD, lower_bound=c.INDEX, upper_bound=c.INDEX, step=c.INDEX
)
FOR.parser(parse_for)


@FOR.verifier
def verify_for(loop: scf.ForOp) -> None:
    step = constant_int(loop.step)
    if step is not None and step <= 0:
        raise loop.error("constant step operand must be positive")
    if loop.body.arg_types[:1] != [INDEX]:
        raise loop.error(
            "expected body first argument to be an index argument for the induction variable"
        )
    carried = [
        ("loop-carried values", "iter operand", loop.init_args),
        ("basic block args", "iter region arg", loop.iter_args),
    ]
    for plural, _, values in carried:
        if len(values) != len(loop.results):
            raise loop.error(f"mismatch in number of {plural} and defined values")
    for index, result in enumerate(loop.results):
        for _, noun, values in carried:
            if values[index].type is not result.type:
                raise loop.error(f"types mismatch between {index}th {noun} and defined value")
    _verify_edges(loop)


IF = define_old("scf.if", scf.IfOp, "", _ENDS_IN_YIELD, traits.NO_REGION_ARGUMENTS)
IF.parser(parse_if)


@IF.verifier
def verify_if(op: scf.IfOp) -> None:
    if op.results and op.else_block is None:
        raise op.error("must have an else block if defining values")
    _verify_edges(op)


# scf.while

WHILE = define_old("scf.while", scf.WhileOp, "", traits.SINGLE_BLOCK)
WHILE.parser(parse_while)
WHILE.verifier(verify_terminators)


@WHILE.verifier
def verify_while(loop: scf.WhileOp) -> None:
    passed = loop.condition_op.args
    _verify_passed(loop, passed, loop.after_body.args, "'after' region arguments")
    _verify_passed(loop, passed, loop.results, "op results")
    _verify_edges(loop)


def _verify_passed(
    loop: scf.WhileOp, passed: Sequence[Value], targets: Sequence[Value], noun: str
) -> None:
    what = f"trailing operands of the 'before' block terminator and {noun}"
    if len(passed) != len(targets):
        raise loop.error(f"expects the same number of {what}")
    for index, (found, wanted) in enumerate(zip(types_of(passed), types_of(targets))):
        if found is not wanted:
            raise loop.error(f"expects the same types for {what}").note(
                loop.loc, f"for argument {index}, found '{found}' and '{wanted}'"
            )


# scf.parallel and its reductions


class ReduceOp(Operation):
    value = Operand()
    reduction = Body(ONE_BLOCK, "reductionOperator")


REDUCE = define_old(
    "scf.reduce",
    ReduceOp,
    "`(` $value `)` `:` type($value) $reduction attr-dict",
    traits.has_parent("scf.parallel"),
)
REDUCE_RETURN = define_old(
    "scf.reduce.return",
    scf.ReduceReturnOp,
    scf.REDUCE_RETURN.format,
    traits.has_parent("scf.reduce"),
    traits.TERMINATOR,
)


@REDUCE.verifier
def verify_reduce(op: ReduceOp) -> None:
    block = op.reduction.entry
    if block.last is None:
        raise op.error("the block inside reduce should not be empty")
    if block.arg_types != [op.value.type] * 2:
        raise op.error(f"expects two arguments to reduce block of type '{op.value.type}'")
    if block.last.definition is not REDUCE_RETURN:
        raise op.error("the block inside reduce should be terminated with a 'scf.reduce.return' op")


@REDUCE_RETURN.verifier
def verify_reduce_return(op: scf.ReduceReturnOp) -> None:
    type = op.block.args[0].type
    if op.value.type is not type:
        raise op.error(f"needs to have type '{type}' (the type of the enclosing ReduceOp)")


PARALLEL = define_old("scf.parallel", scf.ParallelOp, "", _ENDS_IN_YIELD)
PARALLEL.verifier(verify_iteration_space)


@PARALLEL.parser
def parse_parallel(p: Parser, state: OpState) -> None:
    """Results without initial values are left for the verifier to refuse."""
    ivs, groups = parse_iteration_space(p)
    inits = p.operands("()") if p.accept("init") else []
    state.types = p.optional_arrow_types()
    state.regions = (p.body(ivs),)
    groups.append(p.resolve_each(inits, state.types, state.at) if inits else [])
    state.operands = [value for group in groups for value in group]
    state.attrs = p.attr_dict() | {OPERAND_SEGMENTS: segment_sizes(groups)}


def _reductions(loop: scf.ParallelOp) -> list[ReduceOp]:
    return [op for op in loop.body.ops if isinstance(op, ReduceOp)]


@PARALLEL.verifier
def verify_parallel(loop: scf.ParallelOp) -> None:
    end, reductions = loop.body.terminator, _reductions(loop)
    if end.operands:
        raise end.error("not allowed to have operands inside 'scf.parallel'")
    for noun, count in [("reductions", len(reductions)), ("initial values", len(loop.init_vals))]:
        if count != len(loop.results):
            raise loop.error(
                f"expects number of results: {len(loop.results)} "
                f"to be the same as number of {noun}: {count}"
            )
    for reduce, result in zip(reductions, loop.results):
        for type in reduce.operand_types:
            if type is not result.type:
                raise reduce.error(
                    f"expects type of reduce: '{type}' "
                    f"to be the same as result type: '{result.type}'"
                )


_TODAY: Final[dict[OpDef[Any], OpDef[Any]]] = {
    YIELD: scf.YIELD,
    FOR: scf.FOR,
    IF: scf.IF,
    WHILE: scf.WHILE,
    PARALLEL: scf.PARALLEL,
    REDUCE_RETURN: scf.REDUCE_RETURN,
}


def upgrade_loops(root: Operation) -> None:
    """For verified IR."""
    for op in root.walk_post_order():
        op.attrs, op.definition = op.attrs, _TODAY.get(op.definition, op.definition)
        if isinstance(op, scf.ParallelOp):
            _join_reductions(op)


def _join_reductions(loop: scf.ParallelOp) -> None:
    end, parts = loop.body.terminator, _reductions(loop)
    values, regions = [part.value for part in parts], [part.reduction.take() for part in parts]
    loop.body.insert(scf.REDUCE.build(end.loc, values, reductions=regions))
    for op in [*parts, end]:
        op.erase()
